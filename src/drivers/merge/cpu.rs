//! A merge of two inputs on the CPU, cut into chunks of the output.

use crate::exec::cpu::{chunks, partition_point};
use crate::fault::Faults;
use crate::items::Items;
use crate::items::function::Relation;

/// How many of the first `taken` merged items come from `a`.
pub(in crate::drivers) unsafe fn merge_path(
    taken: usize,
    a: &Items<'_>,
    b: &Items<'_>,
    less: &dyn Relation,
    faults: &Faults,
) -> usize {
    // SAFETY: the search is bounded by the lengths.
    partition_point(taken.saturating_sub(b.len), taken.min(a.len), |i| unsafe {
        !less.holds(b.read_one(taken - 1 - i, faults).at(0), a.read_one(i, faults).at(0), faults)
    })
}

/// If the inputs turn out not to be sorted, the output is still a permutation of them.
pub(super) unsafe fn merge(
    a: &Items<'_>,
    b: &Items<'_>,
    output: &Items<'_>,
    less: &dyn Relation,
    faults: &Faults,
) {
    // SAFETY: the cuts that are used fit together.
    unsafe {
        // For each chunk of the output: its end, and how many items of `a` come before that.
        let mut cuts: Vec<(usize, usize)> = chunks(output.len, output, |_, range| {
            (range.end, merge_path(range.end, a, b, less, faults))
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
