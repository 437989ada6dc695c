//! A merge of two inputs on the CPU, cut into chunks of the output.

use crate::exec::cpu::{chunks, partition_point};
use crate::fault::Faults;
use crate::items::Items;
use crate::items::function::Relation;

/// If the inputs turn out not to be sorted, the output is still a permutation of them.
pub(super) unsafe fn merge(
    a: &Items<'_>,
    b: &Items<'_>,
    output: &Items<'_>,
    less: &dyn Relation,
    faults: &Faults,
) {
    // SAFETY: each search is bounded by the lengths, and the cuts that are used fit together.
    unsafe {
        // For each chunk of the output: its end, and how many items of `a` come before that.
        let mut cuts: Vec<(usize, usize)> = chunks(output.len, output, |_, range| {
            let end: usize = range.end;
            let a_first = |i: usize| {
                !less.holds(
                    b.read_one(end - 1 - i, faults).at(0),
                    a.read_one(i, faults).at(0),
                    faults,
                )
            };
            (end, partition_point(end.saturating_sub(b.len), end.min(a.len), a_first))
        });
        cuts.insert(0, (0, 0));
        if !cuts.windows(2).all(|pair| pair[1].1.wrapping_sub(pair[0].1) <= pair[1].0 - pair[0].0) {
            cuts.iter_mut().for_each(|(end, cut)| *cut = a.len.min(*end));
        }
        chunks(output.len, output, |number, range| {
            let from_a = cuts[number].1..cuts[number + 1].1;
            let from_b = range.start - from_a.start..range.end - from_a.end;
            let (a_len, b_len) = (from_a.len(), from_b.len());
            let (a, b, mut i, mut j) = (a.read(from_a, faults), b.read(from_b, faults), 0, 0);
            for at in range {
                let takes_b: bool =
                    i == a_len || (j < b_len && less.holds(b.at(j), a.at(i), faults));
                output.write(at, 1, if takes_b { b.at(j) } else { a.at(i) }, faults);
                (i, j) = (i + usize::from(!takes_b), j + usize::from(takes_b));
            }
        });
    }
}
