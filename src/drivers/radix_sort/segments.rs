//! Radix passes over a list of long segments. They do nothing if the list is empty.

use super::{DIGIT_BITS, RadixKey, Shape, parts, tuning};
use crate::Result;
use crate::drivers::long_segments::{ENTRIES, LongSegments, SegmentList};
use crate::drivers::pairs::{self, Columns, Pairs};
use crate::drivers::scan::{self, Scan};
use crate::exec::{Executor, Gpu, Len, Target};
use crate::items::Items;
use crate::items::function::Fold;
use crate::kernel::{Only, Ptr, Tile, kernels, shared};
use crate::op::{Folding, Plus};

shared! {
    struct SegmentPassArgs {
        list: SegmentList,
        /// For each segment, each value of the digit and each tile: a count, and then its prefix sum.
        table: Ptr,
        part: u32,
        shift: u32,
        from_spare: bool,
    }
}

kernels! { in "radix_sort/segments.hpp":
    struct SegmentsCount<'a> { order: Only<'a>, pairs: Pairs, offset_bytes: usize }
        takes SegmentPassArgs, Columns;
    struct SegmentsScatter<'a> { order: Only<'a>, pairs: Pairs, offset_bytes: usize }
        takes SegmentPassArgs, Columns;
}

/// The tile that the list must be cut into.
pub(in crate::drivers) fn tile(shape: Shape, target: Target) -> Tile {
    tuning::SEGMENT_PASS.tile(target.arch, shape.held_bytes())
}

pub(in crate::drivers) unsafe fn sort(
    gpu: Gpu<'_>,
    key: &RadixKey<'_>,
    long: LongSegments,
) -> Result<()> {
    let mut digits: Vec<(u32, u32)> = parts(&key.bits)
        .flat_map(|(part, bits)| bits.step_by(DIGIT_BITS).map(move |shift| (part, shift)))
        .collect();
    // Sorting by the top digit again changes nothing, but brings the items back home.
    if digits.len() % 2 == 1 {
        digits.extend_from_within(digits.len() - 1..);
    }

    let (LongSegments { list, pairs, tile, .. }, order) = (long, Only(key.order));
    let offset_bytes: usize = gpu.target.overrides.count_bytes(pairs.len);
    let len = Len { most: long.most_tiles * ENTRIES, live: Some(list.state.cast()) };
    let table: Ptr = gpu.scratch.take_words(offset_bytes, len.most);
    let counts = &Items::buffer(table, pairs::word(offset_bytes), len.most);
    let (zero, op): (Items<'_>, &dyn Fold) = match offset_bytes {
        4 => (Items::constant(&0u32, 1), &Folding::<u32, Plus>::new(&Plus)),
        _ => (Items::constant(&0u64, 1), &Folding::<u64, Plus>::new(&Plus)),
    };
    let sums =
        Scan { len, input: counts, op, output: counts, heads: None, init: Some(&zero), runs: None };

    for (done, (part, shift)) in digits.into_iter().enumerate() {
        let args = SegmentPassArgs { list, table, part, shift, from_spare: done % 2 == 1 };
        // SAFETY: the caller vouches for the list. The scan stops where the written counts do.
        unsafe {
            gpu.launch(
                &SegmentsCount { order, pairs, offset_bytes },
                tile,
                long.blocks(gpu),
                &args,
            )?;
            gpu.scratch.scope(|| scan::run(Executor::Gpu(gpu), sums))?;
            gpu.launch(
                &SegmentsScatter { order, pairs, offset_bytes },
                tile,
                long.blocks(gpu),
                &args,
            )?;
        }
    }
    Ok(())
}
