//! Search, merge and histogram. See [`items`](super::items) for what they need.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Shared;
use super::items::{Chunk, chunks};
use crate::function::erased::{Faults, Relation};
use crate::items::Items;
use crate::refusal::Refusal;

/// Up to here a task counts on its own first, so that threads do not fight over the bins.
const MAX_LOCAL_BINS: usize = 4096;

unsafe fn holds(relation: &dyn Relation, a: *const u8, b: *const u8, faults: &Faults) -> bool {
    let mut holds = [false];
    // SAFETY: the caller vouches for the items.
    unsafe { relation.test(a, b, &mut holds, faults) };
    holds[0]
}

/// The first number from `low` to `high` that is not before the point.
fn partition_point(mut low: usize, mut high: usize, is_before: impl Fn(usize) -> bool) -> usize {
    while low < high {
        let middle: usize = low + (high - low) / 2;
        if is_before(middle) { low = middle + 1 } else { high = middle }
    }
    low
}

pub(crate) unsafe fn search(
    sorted: &Items<'_>,
    needles: &Items<'_>,
    output: &Items<'_>,
    is_before: &dyn Relation,
    faults: &Faults,
) {
    // SAFETY: the chunks are in bounds, and apart.
    chunks(needles.len, needles, |_, range| unsafe {
        let chunk: Chunk = needles.read(range.clone(), faults);
        for (i, at) in range.enumerate() {
            let position: usize = partition_point(0, sorted.len, |middle| {
                holds(is_before, sorted.read_one(middle, faults).at(0), chunk.at(i), faults)
            });
            output.write(at, 1, (&raw const position).cast(), faults);
        }
    });
}

/// If the inputs turn out not to be sorted, the output is still a permutation of them.
pub(crate) unsafe fn merge(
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
                !holds(
                    less,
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
                    i == a_len || (j < b_len && holds(less, b.at(j), a.at(i), faults));
                output.write(at, 1, if takes_b { b.at(j) } else { a.at(i) }, faults);
                (i, j) = (i + usize::from(!takes_b), j + usize::from(takes_b));
            }
        });
    }
}

/// Adds to the `len` totals. `bins` is widened.
pub(crate) unsafe fn histogram(bins: &Items<'_>, totals: *mut u64, len: usize, faults: &Faults) {
    let totals = Shared(totals);
    // SAFETY: the chunks are in bounds, and so is each bin that is counted.
    chunks(bins.len, bins, |_, range| unsafe {
        let add = |bin: usize, count: u64| {
            AtomicU64::from_ptr(totals.at(bin)).fetch_add(count, Ordering::Relaxed)
        };
        let mut local: Vec<u64> = vec![0; if len <= MAX_LOCAL_BINS { len } else { 0 }];
        let chunk: Chunk = bins.read(range.clone(), faults);
        for bin in (0..range.len()).map(|i| chunk.get::<usize>(i)) {
            match local.get_mut(bin) {
                Some(count) => *count += 1,
                None if bin < len => _ = add(bin, 1),
                None => faults.refuse(Refusal::BadBin, bin as u64, len as u64, bins.is_signed()),
            }
        }
        local
            .into_iter()
            .enumerate()
            .filter(|(_, count)| *count > 0)
            .for_each(|(bin, count)| _ = add(bin, count));
    });
}
