//! The segments of a segmented sort. See [`items`](super::items) for what these need.

use std::ops::Range;

use rayon::prelude::*;

use super::items::Chunk;
use crate::function::erased::Faults;
use crate::items::roles::Segments;
use crate::refusal::Refusal;

/// Offsets are read this many at a time.
const BATCH: usize = 4096;

/// Calls `work` with each batch of offsets and the position of its first. Batches overlap by one.
unsafe fn each_batch(
    segments: Segments<'_>,
    faults: &Faults,
    mut work: impl FnMut(usize, &[usize]),
) {
    let len: usize = segments.offsets.len;
    for start in (0..len).step_by(BATCH) {
        let range: Range<usize> = start..len.min(start + BATCH + 1);
        // SAFETY: the range is in bounds, and the offsets are widened.
        let offsets: Vec<usize> = unsafe {
            let chunk: Chunk = segments.offsets.read(range.clone(), faults);
            (0..range.len()).map(|i| chunk.get(i)).collect()
        };
        work(start, &offsets);
    }
}

/// Notes a fault unless the offsets suit `len` items.
pub(crate) unsafe fn check(segments: Segments<'_>, len: usize, faults: &Faults) {
    let (count, signed) = (segments.offsets.len as u64, segments.offsets.is_signed());
    let check = |start: usize, offsets: &[usize]| {
        if let Some(&past) = offsets.iter().find(|&&offset| offset > len) {
            faults.refuse(Refusal::BadOffset, past as u64, len as u64, signed);
        } else if let Some(i) = offsets.windows(2).position(|pair| pair[0] > pair[1]) {
            faults.refuse(Refusal::FallingOffset, (start + i + 1) as u64, count, false);
        }
    };
    // SAFETY: the caller vouches for the offsets.
    unsafe { each_batch(segments, faults, check) }
}

/// Calls `work` with each segment that has two items or more, in parallel. The offsets were
/// checked.
pub(crate) unsafe fn each_segment(
    segments: Segments<'_>,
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
    unsafe { each_batch(segments, faults, sort) }
}
