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
    struct SegmentsMerge<'a> { merging: Merging<'a>, chained: bool }
        takes SegmentMergeArgs, MergeArgs;
    struct SegmentsCopyBack { pairs: Pairs } takes SegmentMergeArgs, MergeArgs;
}

/// The tile that the list must be cut into.
pub(in crate::drivers) fn tile(shape: Shape, target: Target) -> Tile {
    tuning::BIG.tile(target.arch, shape.held_bytes())
}

/// The same for a list so short that the time of one tile is the time of a pass.
pub(in crate::drivers) fn small_tile(shape: Shape, target: Target) -> Tile {
    tuning::SMALL.tile(target.arch, shape.held_bytes())
}

pub(in crate::drivers) unsafe fn sort(
    gpu: Gpu<'_>,
    by: Comparison<'_>,
    long: LongSegments,
) -> Result<()> {
    let kernel = SegmentsSortTiles { merging: Merging::new(by, long.pairs, long.tile.len()) };
    let args = SegmentMergeArgs { list: long.list, records: by.records, pass: 0 };
    // SAFETY: the caller vouches for the list.
    unsafe {
        gpu.launch(&kernel, long.tile, long.blocks(gpu), &args).and_then(|()| merge(gpu, by, long))
    }
}

/// Merges tiles that have been sorted, each into the buffer that `pass_of` in the kernels names.
pub(in crate::drivers) unsafe fn merge(
    gpu: Gpu<'_>,
    by: Comparison<'_>,
    long: LongSegments,
) -> Result<()> {
    let LongSegments { list, pairs, tile, .. } = long;
    let (merging, chained) = (Merging::new(by, pairs, tile.len()), !gpu.target.overrides.no_spin);
    let passes: usize = pairs.len.div_ceil(tile.len()).next_power_of_two().ilog2() as usize;
    let (launches, blocks) = match chained {
        true => (passes.min(1), long.most_tiles.min(gpu.blocks_per_unit(4))),
        false => (passes, long.blocks(gpu)),
    };
    let args = |pass: usize| SegmentMergeArgs { list, records: by.records, pass };
    // SAFETY: the caller vouches for the list.
    unsafe {
        for pass in 1..=launches {
            gpu.launch(&SegmentsMerge { merging, chained }, tile, blocks, &args(pass))?;
        }
        if by.may_be_broken {
            gpu.launch(&SegmentsCopyBack { pairs }, tile, blocks, &args(0))?;
        }
    }
    Ok(())
}
