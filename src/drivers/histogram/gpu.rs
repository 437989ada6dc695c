//! A histogram on a GPU.

use super::{MAX_ON_CHIP, Method};
use crate::Result;
use crate::exec::Gpu;
use crate::items::Items;
use crate::kernel::{Ptr, kernels, shared};

shared! {
    struct HistogramArgs {
        len: usize,
        bins: usize,
        /// They start as zeros.
        counts: Ptr<u64>,
    }
}

kernels! { in "histogram/histogram.hpp":
    struct Histogram<'a> {
        bins: &'a Items<'a>,
        /// The bins that shared memory has room for, or 0 to count in global memory.
        on_chip: usize,
    } takes HistogramArgs;
}

pub(super) unsafe fn count(
    gpu: Gpu<'_>,
    method: Method,
    numbers: &Items<'_>,
    counts: Ptr<u64>,
    bins: usize,
) -> Result<()> {
    let (tile, on_chip) = match method {
        Method::OnChip(tile) => (tile, MAX_ON_CHIP),
        Method::InGlobalMemory(tile) => (tile, 0),
    };
    // A block's counts have 32 bits.
    let most: usize = gpu.blocks_per_unit(4).max((numbers.len >> 31) + 1);
    let blocks: usize = numbers.len.div_ceil(tile.len()).min(most);
    let args = HistogramArgs { len: numbers.len, bins, counts };
    // SAFETY: the caller vouches for the counts.
    unsafe { gpu.launch(&Histogram { bins: numbers, on_chip }, tile, blocks, &args) }
}
