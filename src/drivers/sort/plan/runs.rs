//! The step for an input that is sorted runs already.

use super::Shape;
use crate::drivers::sort::buckets;
use crate::drivers::sort::merge::runs::{MAX_MERGED_RUNS, MergeRuns};
use crate::exec::{Len, Target};
use crate::kernel::Tile;

/// A tile has a spacing to spare for each run. That is to be one part in so many of it.
const SPARE_PARTS: usize = 4;

/// A closer sample would take too long to sort, and a wider one would save nothing.
const SPACINGS: std::ops::RangeInclusive<usize> = 12..=128;

/// `None` if a whole sort must do: the runs are too many, their items are too big or in place, or only
/// the device knows their whole length.
pub(in crate::drivers::sort) fn of_runs(
    Shape { key_bytes, value_bytes, is_in_place, .. }: Shape,
    len: Len,
    runs: usize,
    target: Target<'_>,
) -> Option<MergeRuns> {
    let tile: Tile = buckets::tuning::MERGING.find(target.arch, key_bytes.max(value_bytes))?;
    // Each run may leave all but one of a thread's slots empty.
    let room: usize = tile.len().checked_sub(runs * (tile.items as usize - 1))?;
    let spacing: usize = (room / SPARE_PARTS / runs).min(*SPACINGS.end());
    let suits: bool = key_bytes > 0
        && !is_in_place
        && len.live.is_none()
        && len.most < target.limits.narrow_below
        && runs <= MAX_MERGED_RUNS as usize
        && SPACINGS.contains(&spacing);
    suits.then(|| MergeRuns {
        tile,
        runs: runs as u32,
        spacing: spacing as u32,
        per_tile: (room / spacing - runs) as u32,
    })
}
