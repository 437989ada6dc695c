//! Merge passes over a list of long segments. They do nothing if the list is empty.

use super::gpu::{MergeArgs, Merging};
use super::{Comparison, Shape, tuning};
use crate::Result;
use crate::drivers::long_segments::{LongSegments, SegmentList};
use crate::drivers::pairs::Pairs;
use crate::exec::{Gpu, Target};
use crate::kernel::{Ptr, Tile, kernels, shared};

shared! {
    struct SegmentMergeArgs {
        list: SegmentList,
        records: Option<Ptr>,
        /// Counted from 1. A segment that needs fewer sits this one out.
        pass: usize,
    }
}

kernels! { in "merge_sort/segments.hpp":
    struct SegmentsSortTiles<'a> { merging: Merging<'a> } takes SegmentMergeArgs, MergeArgs;
    struct SegmentsMerge<'a> { merging: Merging<'a> } takes SegmentMergeArgs, MergeArgs;
    struct SegmentsCopyBack { pairs: Pairs } takes SegmentMergeArgs, MergeArgs;
}

/// The tile that the list must be cut into.
pub(in crate::drivers) fn tile(shape: Shape, target: Target) -> Tile {
    tuning::BIG.tile(target.arch, shape.held_bytes())
}

pub(in crate::drivers) unsafe fn sort(
    gpu: Gpu<'_>,
    by: Comparison<'_>,
    long: LongSegments,
) -> Result<()> {
    let (LongSegments { list, pairs, tile, .. }, blocks) = (long, long.blocks(gpu));
    let merging = Merging::new(by, pairs, tile.len());
    let passes: usize = pairs.len.div_ceil(tile.len()).next_power_of_two().ilog2() as usize;
    let args = |pass: usize| SegmentMergeArgs { list, records: by.records, pass };
    // SAFETY: the caller vouches for the list.
    unsafe {
        gpu.launch(&SegmentsSortTiles { merging }, tile, blocks, &args(0))?;
        (1..=passes).try_for_each(|pass| {
            gpu.launch(&SegmentsMerge { merging }, tile, blocks, &args(pass))
        })?;
        if by.may_be_broken {
            gpu.launch(&SegmentsCopyBack { pairs }, tile, blocks, &args(0))?;
        }
    }
    Ok(())
}
