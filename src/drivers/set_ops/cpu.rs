//! A set operation on the CPU: each chunk picks its items, and then writes them after those before.

use std::ops::Range;

use super::Combine;
use crate::drivers::chain::Capacity;
use crate::drivers::merge::cpu::merge_path;
use crate::exec::cpu::{chunks, each_task, partition_point};
use crate::fault::Faults;
use crate::items::Items;
use crate::items::chunk::Chunk;

/// A chunk's stretch of each input, and the slots that it keeps of the two, taken end to end.
struct Picks {
    from: [Range<usize>; 2],
    slots: Vec<u32>,
}

pub(super) unsafe fn combine(combine: Combine<'_>, capacity: Capacity, faults: &Faults) {
    let Combine { a, b, len, longest, output, .. } = combine;
    // SAFETY: the cuts are in bounds. The chunks' outputs are apart, and end by the admitted count.
    unsafe {
        let picks: Vec<Picks> = chunks(len.most, a, |_, range| {
            let [first, end] = [range.start, range.end].map(|taken| cut(combine, taken, faults));
            // Cuts cross only if the inputs are not sorted.
            let is_crossed: bool = end[0] < first[0] || end[1] < first[1];
            let from = [0, 1].map(|i| first[i]..if is_crossed { first[i] } else { end[i] });
            Picks { slots: pick(combine, from.clone(), faults), from }
        });
        let mut starts: Vec<usize> = picks.iter().map(|picks| picks.slots.len()).collect();
        let count: usize = starts.iter_mut().fold(0, |sum, own| sum + std::mem::replace(own, sum));
        let count: usize = count.min(longest.most);
        let (true, Some(output)) = (capacity.admit(count, faults), output) else { return };
        each_task(picks.len(), &|number| {
            let Picks { from: [from_a, from_b], slots } = &picks[number];
            let (a, b) = (a.read(from_a.clone(), faults), b.read(from_b.clone(), faults));
            for (at, &slot) in (starts[number]..count).zip(slots) {
                let in_b: Option<usize> = (slot as usize).checked_sub(from_a.len());
                output.write(at, 1, in_b.map_or(a.at(slot as usize), |j| b.at(j)), faults);
            }
        });
    }
}

/// How many items of each input are among the first `taken`, or one more if that completes a pair.
/// See hip/kernels/set_ops/balanced_path.hpp.
unsafe fn cut(
    Combine { a, b, less, .. }: Combine<'_>,
    taken: usize,
    faults: &Faults,
) -> [usize; 2] {
    // SAFETY: each search is bounded by the lengths.
    unsafe {
        let i: usize = merge_path(taken, a, b, less, faults);
        let j: usize = taken - i;
        if j == b.len {
            return [i, j];
        }
        let next: Chunk = b.read_one(j, faults);
        let ties_before = |items: &Items<'_>, end: usize| {
            let is_less = |at| less.holds(items.read_one(at, faults).at(0), next.at(0), faults);
            end - partition_point(0, end, is_less)
        };
        let unpaired: usize = ties_before(a, i).saturating_sub(ties_before(b, j));
        let ties = |at| !less.holds(next.at(0), b.read_one(at, faults).at(0), faults);
        let end: usize = partition_point(j, b.len.min(j + unpaired.div_ceil(2)), ties);
        [i - (end - j).min(unpaired / 2), end]
    }
}

/// Walks a stretch of each input, by one item or one pair a step, and lists the slots to keep.
unsafe fn pick(
    combine: Combine<'_>,
    [from_a, from_b]: [Range<usize>; 2],
    faults: &Faults,
) -> Vec<u32> {
    let (Combine { a, b, less, keeps, .. }, a_len, b_len) = (combine, from_a.len(), from_b.len());
    let (mut slots, mut i, mut j) = (Vec::new(), 0, 0);
    // SAFETY: the stretches are in bounds, and only items inside them are compared.
    unsafe {
        let (a, b) = (a.read(from_a, faults), b.read(from_b, faults));
        while i < a_len || j < b_len {
            let only_b: bool = i == a_len || (j < b_len && less.holds(b.at(j), a.at(i), faults));
            let only_a: bool = !only_b && (j == b_len || less.holds(a.at(i), b.at(j), faults));
            let (is_kept, slot) = match (only_a, only_b) {
                (true, _) => (keeps.a, i),
                (_, true) => (keeps.b, a_len + j),
                _ => (keeps.pairs, i),
            };
            if is_kept {
                slots.push(slot as u32);
            }
            (i, j) = (i + usize::from(!only_b), j + usize::from(!only_a));
        }
    }
    slots
}
