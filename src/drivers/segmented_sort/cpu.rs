//! Checks a segmented sort's offsets on the CPU, and shares out its segments.

use std::ops::Range;

use rayon::prelude::*;

use crate::fault::{Faults, Refusal};
use crate::items::Items;
use crate::items::chunk::Chunk;

/// Offsets are read this many at a time.
const BATCH: usize = 4096;

/// Calls `work` with each batch of offsets and the position of its first. Batches overlap by one.
unsafe fn each_batch(all: &Items<'_>, faults: &Faults, mut work: impl FnMut(usize, &[usize])) {
    let len: usize = all.len;
    for start in (0..len).step_by(BATCH) {
        let range: Range<usize> = start..len.min(start + BATCH + 1);
        // SAFETY: the range is in bounds, and the offsets are widened.
        let offsets: Vec<usize> = unsafe {
            let chunk: Chunk = all.read(range.clone(), faults);
            (0..range.len()).map(|i| chunk.get(i)).collect()
        };
        work(start, &offsets);
    }
}

/// Notes a fault unless the offsets suit `len` items.
pub(super) unsafe fn check(all: &Items<'_>, len: usize, faults: &Faults) {
    let (count, signed) = (all.len as u64, all.is_signed());
    let check = |start: usize, offsets: &[usize]| {
        if let Some(&past) = offsets.iter().find(|&&offset| offset > len) {
            faults.refuse(Refusal::BadOffset, past as u64, len as u64, signed);
        } else if let Some(i) = offsets.windows(2).position(|pair| pair[0] > pair[1]) {
            faults.refuse(Refusal::FallingOffset, (start + i + 1) as u64, count, false);
        }
    };
    // SAFETY: the caller vouches for the offsets.
    unsafe { each_batch(all, faults, check) }
}

/// Calls `work` with each segment that has two items or more, in parallel. The offsets were
/// checked.
pub(super) unsafe fn each_segment(
    all: &Items<'_>,
    faults: &Faults,
    work: &(dyn Fn(Range<usize>) + Sync),
) {
    let sort = |_, offsets: &[usize]| {
        offsets
            .par_windows(2)
            .filter(|ends| ends[1] - ends[0] > 1)
            .for_each(|ends| work(ends[0]..ends[1]));
    };
    // SAFETY: the caller vouches for the offsets.
    unsafe { each_batch(all, faults, sort) }
}
