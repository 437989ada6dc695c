//! Sorts the short segments on a GPU, and lists the long ones.

use super::{Method, choose};
use crate::Result;
use crate::drivers::long_segments::{LongSegments, SegmentList};
use crate::drivers::merge_sort::{Comparison, Merging, Shape};
use crate::drivers::pairs::{Columns, Pairs};
use crate::drivers::segments::{SegmentArgs, Segments};
use crate::exec::Gpu;
use crate::items::Items;
use crate::kernel::{Ptr, Tile, kernels, shared};

shared! {
    struct MarkArgs {
        segments: SegmentArgs,
        /// A bit for each position where a segment starts, and for where the last one ends.
        heads: Ptr<u32>,
        window: usize,
        /// A segment is short if it ends within this of the start of the window that it starts in.
        reach: usize,
        list: SegmentList,
    }

    struct ShortArgs {
        columns: Columns,
        records: Option<Ptr>,
        heads: Ptr<u32>,
    }
}

kernels! { in "segmented_sort/mark.hpp":
    struct SegmentsMark<'a> { offsets: &'a Items<'a> } takes MarkArgs, Columns;
}

kernels! { in "segmented_sort/short.hpp":
    struct SegmentsShort<'a> { merging: Merging<'a>, window: usize, row: usize } takes ShortArgs;
}

/// Puts every item at the output, with the short segments sorted. If any can be long, it returns
/// their list, cut into tiles of `long_tile`. Both columns have an output.
pub(super) unsafe fn sort_short(
    gpu: Gpu<'_>,
    segments: &Segments<'_>,
    by: Comparison<'_>,
    pairs: Pairs,
    long_tile: Tile,
) -> Result<Option<LongSegments>> {
    let Method { tile, window, row, may_be_long } =
        gpu.chose("segmented_sort", choose(Shape::of(by, pairs), gpu.target));
    let (len, columns, offsets) = (pairs.len, pairs.columns(), segments.offsets);
    let (state, heads) =
        gpu.zeroed(|scratch| (scratch.take(1), scratch.take((len + tile.len()) / 32 + 2)))?;
    // At most one long segment starts in a window.
    let buffers = [columns.to, pairs.spare(gpu.scratch, may_be_long)];
    let long = LongSegments::new(gpu.scratch, state, pairs, buffers, long_tile, len / window + 1);
    let mark =
        MarkArgs { segments: segments.args, heads, window, reach: tile.len(), list: long.list };
    let short = SegmentsShort { merging: Merging::new(by, pairs, tile.len()), window, row };
    // SAFETY: the caller vouches for the pairs, and the list has room for any valid offsets.
    unsafe {
        gpu.launch_over(&SegmentsMark { offsets }, offsets.len, &mark)?;
        gpu.launch(
            &short,
            tile,
            len.div_ceil(window),
            &ShortArgs { columns, records: by.records, heads },
        )?;
    }
    Ok(may_be_long.then_some(long))
}
