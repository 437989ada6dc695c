//! Radix passes over a list of long segments. They do nothing if the list is empty.

use super::gpu::MAX_PASSES;
use super::{Offsets, RadixKey, Shape, digit_count, parts, tuning};
use crate::Result;
use crate::drivers::long_segments::{ENTRIES, Leftover, LongSegments, SegmentList};
use crate::drivers::pairs::{self, Buffer, Columns, Pairs};
use crate::drivers::scan::{self, Scan};
use crate::drivers::segments::Segments;
use crate::exec::{Executor, Gpu, Len, PLAIN, Target};
use crate::items::Items;
use crate::items::function::Fold;
use crate::kernel::{Only, Ptr, Tile, kernels, shared};
use crate::op::{Folding, Plus};

shared! {
    struct SegmentPassArgs {
        list: SegmentList,
        from: Buffer,
        to: Buffer,
        /// An entry for each tile and each value of a digit.
        table: Ptr,
        /// With look-back: for each `spacing` items, the count of each value of each of the part's
        /// digits, in the segment that starts among them.
        totals: Ptr,
        spacing: usize,
        /// For each pass with look-back, the number of the next tile to start.
        tickets: Ptr<u32>,
        part: u32,
        /// The part's lowest bit that matters, and how many digits it has from there.
        begin: u32,
        digits: u32,
        /// Which of the part's passes this is, and the digit that it sorts by.
        pass: u32,
        digit: u32,
        counts_locally: bool,
    }
}

kernels! { in "radix_sort/segment_counts.hpp":
    struct SegmentsClear { offset_bytes: usize } takes SegmentPassArgs, Columns;
    struct SegmentsHistogram<'a> { order: Only<'a>, keys: Pairs, offset_bytes: usize, passes: usize }
        takes SegmentPassArgs, Columns;
    struct SegmentsCount<'a> { order: Only<'a>, keys: Pairs, offset_bytes: usize }
        takes SegmentPassArgs, Columns;
}

kernels! { in "radix_sort/segment_scatter.hpp":
    struct SegmentsScatter<'a> { order: Only<'a>, pairs: Pairs, offset_bytes: usize, offsets: Offsets }
        takes SegmentPassArgs, Columns;
}

kernels! { in "radix_sort/segment_steps.hpp":
    /// It takes the arguments of the last pass, with the input of the first.
    struct SegmentsAllSteps<'a> {
        order: Only<'a>,
        pairs: Pairs,
        offset_bytes: usize,
        offsets: Offsets,
        passes: usize,
        loops: bool,
    } takes SegmentPassArgs, Columns;
}

/// The tile that the list must be cut into.
pub(in crate::drivers) fn tile(shape: Shape, target: Target) -> Tile {
    target.tile(tuning::PASS, shape.held_bytes())
}

pub(in crate::drivers) unsafe fn sort(
    gpu: Gpu<'_>,
    segments: Segments<'_>,
    key: &RadixKey<'_>,
    Leftover { segments: long, spacing, is_at_home }: Leftover,
) -> Result<()> {
    let LongSegments { list, pairs, tile, most_tiles } = long;
    let (order, keys, overrides) = (Only(key.order), pairs.only_keys(), gpu.target.overrides);
    let offsets: Offsets = if overrides.no_spin { Offsets::FromTable } else { Offsets::LookBack };
    // An entry of the look-back table has two bits of state beside its count.
    let offset_bytes: usize = overrides.count_bytes(pairs.len.saturating_mul(4));
    let digits = || parts(&key.bits).map(|(_, bits)| digit_count(&bits));
    let totals: usize = (pairs.len / spacing + 1) * digits().max().unwrap_or(0) * ENTRIES;
    let mut args = SegmentPassArgs {
        list,
        from: if is_at_home { list.home } else { pairs.columns().from },
        to: list.home,
        table: gpu.scratch.take_words(offset_bytes, most_tiles * ENTRIES),
        totals: gpu.scratch.take_words(offset_bytes, totals),
        spacing,
        tickets: gpu.scratch.take(MAX_PASSES + 1),
        part: 0,
        begin: 0,
        digits: 0,
        pass: 0,
        digit: 0,
        counts_locally: segments.counts_locally,
    };
    let blocks: usize = match segments.width {
        Some(width) => segments.args.count.most * width.div_ceil(tile.len()),
        None => most_tiles.min(pairs.len / tile.len() + segments.args.count.most),
    };
    let output = Buffer { keys: pairs.keys.dst, ..list.home };

    // The last pass must write home. Where the first may not, the top digit is sorted by twice.
    let mut left: usize = digits().sum();
    left += usize::from(left % 2 == 1 && (is_at_home || pairs.is_in_place()));
    for (part, bits) in parts(&key.bits) {
        let count: usize = digit_count(&bits);
        let passes: usize = if part == (key.bits.end - 1) / 64 { left } else { count };
        args = SegmentPassArgs { part, begin: bits.start, digits: count as u32, ..args };
        // SAFETY: the caller vouches for the list, and each table was taken at its size.
        unsafe {
            // Separate launches are faster, unless they find nothing to do.
            if offsets == Offsets::LookBack
                && digits().count() == 1
                && segments.mean_len() < spacing / 2
            {
                let (pass, digit) = (passes as u32 - 1, count as u32 - 1);
                let blocks: usize = blocks.min(gpu.blocks_per_unit(tile.resident as usize));
                let kernel = SegmentsAllSteps {
                    order,
                    pairs,
                    offset_bytes,
                    offsets,
                    passes: count,
                    loops: true,
                };
                return gpu.launch(
                    &kernel,
                    tile,
                    blocks,
                    &SegmentPassArgs { to: output, pass, digit, ..args },
                );
            }
            if offsets == Offsets::LookBack {
                let histogram = SegmentsHistogram { order, keys, offset_bytes, passes: count };
                gpu.launch(
                    &SegmentsClear { offset_bytes },
                    PLAIN,
                    blocks.min(long.blocks(gpu)),
                    &args,
                )?;
                gpu.launch(
                    &histogram,
                    Tile { resident: 4, ..Tile::plain(tile.threads) },
                    blocks,
                    &args,
                )?;
            }
            for pass in 0..passes {
                left -= 1;
                args.to = match left {
                    0 => output,
                    _ => [list.home, list.spare][left % 2],
                };
                (args.pass, args.digit) = (pass as u32, pass.min(count - 1) as u32);
                if offsets == Offsets::FromTable {
                    gpu.launch(&SegmentsCount { order, keys, offset_bytes }, tile, blocks, &args)?;
                    gpu.scratch.scope(|| sum_table(gpu, long, args.table, offset_bytes))?;
                }
                let scatter = SegmentsScatter { order, pairs, offset_bytes, offsets };
                gpu.launch(&scatter, tile, blocks, &args)?;
                args.from = args.to;
            }
        }
    }
    Ok(())
}

/// Turns the count in each entry of the listed tiles into the sum of those before it.
unsafe fn sum_table(
    gpu: Gpu<'_>,
    long: LongSegments,
    table: Ptr,
    offset_bytes: usize,
) -> Result<()> {
    let len = Len { most: long.most_tiles * ENTRIES, live: Some(long.list.state.cast()) };
    let counts = &Items::buffer(table, pairs::word(offset_bytes), len.most);
    let (zero, op): (Items<'_>, &dyn Fold) = match offset_bytes {
        4 => (Items::constant(&0u32, 1), &Folding::<u32, Plus>::new(&Plus)),
        _ => (Items::constant(&0u64, 1), &Folding::<u64, Plus>::new(&Plus)),
    };
    let sums =
        Scan { len, input: counts, op, output: counts, heads: None, init: Some(&zero), runs: None };
    // SAFETY: the caller vouches for the table. The scan stops where the written counts do.
    unsafe { scan::run(Executor::Gpu(gpu), sums) }
}
