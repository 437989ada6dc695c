//! Sorts the short segments by comparisons, many to a block, and lists the long ones.

use super::tuning;
use crate::Result;
use crate::drivers::long_segments::{Leftover, LongSegments, SegmentList};
use crate::drivers::merge_sort::{Comparison, Merging, Shape};
use crate::drivers::pairs::{Columns, Pairs};
use crate::drivers::segments::{SegmentArgs, Segments};
use crate::exec::{Gpu, Target};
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

/// How a GPU shares out the segments. A block takes those that start in its `window`, and that end
/// within its tile. Any other is long.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Method {
    tile: Tile,
    window: usize,
    /// Where no segment of a window is longer, a thread sorts each in its registers.
    row: usize,
    may_be_long: bool,
}

/// `longest` is the most that a segment can have.
fn choose(shape: Shape, longest: usize, target: Target) -> Method {
    let tile: Tile = target.tile(tuning::SHORT, shape.held_bytes());
    let row: usize = if shape.held_bytes() <= 8 { 16 } else { 4 };
    let window: usize = tile.len() * 3 / 4 / 32 * 32;
    Method { tile, window, row, may_be_long: shape.len.min(window + longest) > tile.len() }
}

/// Puts every item at the output, with the short segments sorted. If any can be long, it returns
/// their list, cut into tiles of `long_tile`.
pub(super) unsafe fn sort(
    gpu: Gpu<'_>,
    Segments { offsets, width, args, .. }: Segments<'_>,
    by: Comparison<'_>,
    mut pairs: Pairs,
    long_tile: Tile,
) -> Result<Option<Leftover>> {
    let method: Method = choose(Shape::of(by, pairs), width.unwrap_or(pairs.len), gpu.target);
    let Method { tile, window, row, may_be_long } = gpu.chose("segmented_sort", method);
    pairs.keys.dst = pairs.home(gpu.scratch, true).keys;
    let (len, columns) = (pairs.len, pairs.columns());
    let (state, heads) =
        gpu.zeroed(|scratch| (scratch.take(1), scratch.take((len + tile.len()) / 32 + 2)))?;
    // At most one long segment starts in a window.
    let buffers = [columns.to, pairs.spare(gpu.scratch, may_be_long)];
    let long = LongSegments::new(gpu.scratch, state, pairs, buffers, long_tile, len / window + 1);
    let mark = MarkArgs { segments: args, heads, window, reach: tile.len(), list: long.list };
    let short = SegmentsShort { merging: Merging::new(by, pairs, tile.len()), window, row };
    let short_args = ShortArgs { columns, records: by.records, heads };
    // SAFETY: the caller vouches for the pairs, and the list has room for any valid offsets.
    unsafe {
        gpu.launch_over(&SegmentsMark { offsets }, offsets.len, &mark)?;
        gpu.launch(&short, tile, len.div_ceil(window), &short_args)?;
    }
    Ok(may_be_long.then_some(Leftover { segments: long, spacing: window, is_at_home: true }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_method_follows_the_items_and_the_length() {
        for (len, key_bytes, method) in [
            (4352, 4, "Method { tile: 256x17, window: 3264, row: 16, may_be_long: false }"),
            (4352, 16, "Method { tile: 256x7, window: 1344, row: 4, may_be_long: true }"),
        ] {
            let shape = Shape { len, key_bytes, value_bytes: 0, indirect: false };
            assert_eq!(
                format!("{:?}", choose(shape, len, crate::backend::Arch::Hopper.into())),
                method
            );
        }
    }
}
