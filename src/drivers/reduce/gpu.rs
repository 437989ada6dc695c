//! A reduction on a GPU.

use crate::Result;
use crate::exec::Gpu;
use crate::items::Items;
use crate::kernel::{Functor, Tile, kernels};

kernels! { in "reduce/reduce.hpp":
    /// Writes each tile's total, or if there is one tile, the output. It takes the input's length.
    struct Reduce<'a> {
        input: &'a Items<'a>,
        init: Option<&'a Items<'a>>,
        op: &'a dyn Functor,
        totals: &'a Items<'a>,
        output: &'a Items<'a>,
    } takes usize;
}

pub(super) unsafe fn reduce(
    gpu: Gpu<'_>,
    tile: Tile,
    input: &Items<'_>,
    init: Option<&Items<'_>>,
    op: &dyn Functor,
    output: &Items<'_>,
) -> Result<()> {
    let totals: &Items<'_> = &gpu.scratch.items(input.item, input.len.div_ceil(tile.len()));
    // SAFETY: the caller vouches for the items, and there is a total for each tile.
    unsafe {
        gpu.launch(&Reduce { input, init, op, totals, output }, tile, totals.len, &input.len)?;
        if totals.len > 1 { reduce(gpu, tile, totals, init, op, output) } else { Ok(()) }
    }
}
