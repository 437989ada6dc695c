//! A search on a GPU.

use super::{Search, tuning};
use crate::Result;
use crate::exec::{Gpu, Len, PLAIN, Target};
use crate::items::Items;
use crate::kernel::{Functor, Loops, Ptr, Tile, held_bytes, kernels, shared};

/// The most shared memory that a block's tree takes.
const TREE_BYTES: usize = 32 << 10;

/// A smaller tree, for items that overflow the cache. The nearest cache shares its memory on NVIDIA,
/// and then has better use for it.
const SMALL_TREE_BYTES: usize = 8 << 10;

/// The bytes that memory gives at once. An index need be no finer, and starts at a multiple.
const LINE_BYTES: usize = 128;

/// An index takes at most one part in so many of the output.
const OUTPUT_PARTS: usize = 16;

/// Needles take a wave each while a compute unit has no more than so many.
const WAVES_A_UNIT: usize = 16;

/// Fewer items than this lie in a line or two, and a thread finds its way through them as quickly.
const MIN_WAVE_LEN: usize = 64;

shared! {
    struct SearchArgs {
        /// The items and the needles of one row, or else all.
        len: Len,
        in_row: usize,
        /// The needles from `first` up to this are answered.
        needles: Len,
        first: usize,
        /// The index has one item in so many.
        stride: usize,
        /// Those of the tree, a power of two.
        leaves: u32,
    }
}

kernels! { in "search/each.hpp":
    struct SearchByWaves<'a> {
        sorted: &'a Items<'a>,
        needles: &'a Items<'a>,
        is_before: &'a dyn Functor,
        output: &'a Items<'a>,
        finds: bool,
    } takes SearchArgs;

    struct SearchEach<'a> {
        sorted: &'a Items<'a>,
        needles: &'a Items<'a>,
        is_before: &'a dyn Functor,
        output: &'a Items<'a>,
        finds: bool,
        index_bytes: usize,
    } takes SearchArgs;
}

kernels! { in "search/many.hpp":
    struct SearchIndex<'a> { sorted: &'a Items<'a>, index: &'a Items<'a> } takes SearchArgs;
    struct SearchMany<'a> {
        sorted: &'a Items<'a>,
        index: Option<&'a Items<'a>>,
        needles: &'a Items<'a>,
        is_before: &'a dyn Functor,
        output: &'a Items<'a>,
        finds: bool,
        holds_all: bool,
        max_leaves: usize,
        index_bytes: usize,
        loops: Loops,
    } takes SearchArgs;
}

/// All that the choice of a method depends on.
#[derive(Clone, Copy)]
struct Shape {
    len: usize,
    needles: usize,
    item_bytes: usize,
    /// The wider of an item and a needle.
    widest: usize,
    /// Those of an output that may hold an index for a while, or else 0.
    spare_bytes: usize,
    has_rows: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    /// A wave takes one needle, and waits for a fifth as many loads in a row as a thread would.
    Waves,
    /// A thread takes so many needles.
    Threads(u32),
    /// Each block keeps the top of the search on chip.
    Tree(Tile),
    /// Below the tree comes an index of one item in so many.
    Indexed(Tile, usize),
}

fn choose(
    Shape { len, needles, item_bytes, widest, spare_bytes, has_rows }: Shape,
    target: Target,
) -> Method {
    let limits = target.limits;
    let is_many: bool = len > 0 && needles >= limits.search_tree_from;
    if has_rows {
        return Method::Threads(if is_many && widest <= 8 { 4 } else { 1 });
    }
    let Some(tile) = tuning::MANY.find(target.arch, widest).filter(|_| is_many) else {
        let is_few: bool = needles <= WAVES_A_UNIT * target.units && len >= MIN_WAVE_LEN;
        return if is_few { Method::Waves } else { Method::Threads(1) };
    };
    let bytes: usize = len.saturating_mul(item_bytes);
    let from: usize = limits.search_index_from_bytes;
    if bytes < from.max(1) {
        return Method::Tree(tile);
    }
    // The index should stay in the cache, beside the probes that pass through it.
    let room: usize = (spare_bytes / OUTPUT_PARTS).min((from / 4).max(TREE_BYTES));
    let stride: usize =
        bytes.div_ceil(room.max(1)).max(LINE_BYTES / item_bytes).next_power_of_two();
    if room >= LINE_BYTES && stride <= len {
        Method::Indexed(tile, stride)
    } else {
        Method::Tree(tile)
    }
}

/// `spare` is the output as plain integers, if it takes positions. A search takes no scratch, so an
/// index lies at the end of that, and the needles whose answers belong there go last, without it.
///
/// # Safety
///
/// The output is as long as the needles, and `spare` is the same memory.
pub(super) unsafe fn search(
    gpu: Gpu<'_>,
    search: Search<'_>,
    spare: Option<&Items<'_>>,
) -> Result<()> {
    let Search { sorted, needles, is_before, output, finds, rows } = search;
    let is_whole: bool = sorted.live.is_none() && needles.live.is_none();
    let spare: Option<(Ptr, usize)> = spare
        .filter(|spare| is_whole && !spare.is_pinned())
        .and_then(|spare| Some((spare.as_plain()?, spare.bytes())));
    let shape = Shape {
        len: sorted.len,
        needles: needles.len,
        item_bytes: sorted.bytes(),
        widest: sorted.widest().max(needles.widest()),
        spare_bytes: spare.map_or(0, |(_, bytes)| bytes * needles.len),
        has_rows: rows.is_some(),
    };
    let args = SearchArgs {
        len: rows.map_or(sorted.length(), |[items, _]| items.into()),
        in_row: rows.map_or(needles.len, |[_, needles]| needles),
        needles: needles.length(),
        first: 0,
        stride: 1,
        leaves: 0,
    };
    // SAFETY: the lengths agree. The index lies inside the output, past the answers that are written
    // while it is read, and the last launch overwrites all of it.
    unsafe {
        match (gpu.chose("search", choose(shape, gpu.target)), spare) {
            (Method::Waves, _) => {
                let threads: usize = needles.len * gpu.target.arch.wave() as usize;
                let kernel = SearchByWaves { sorted, needles, is_before, output, finds };
                gpu.launch(&kernel, PLAIN, threads.div_ceil(PLAIN.len()), &args)
            }
            (Method::Threads(items), _) => {
                let index_bytes: usize = gpu.target.limits.count_bytes(sorted.len.max(needles.len));
                let kernel = SearchEach { sorted, needles, is_before, output, finds, index_bytes };
                let tile = Tile { items, ..PLAIN };
                let blocks: usize = needles.len.div_ceil(tile.len()).min(gpu.blocks_per_unit(64));
                gpu.launch(&kernel, tile, blocks, &args)
            }
            (Method::Indexed(tile, stride), Some((start, bytes))) => {
                let entries: usize = sorted.len / stride;
                let first: usize =
                    needles.len - (entries * sorted.bytes() + LINE_BYTES).div_ceil(bytes);
                let start = start.bytes().wrapping_add(first * bytes);
                let start = Ptr::new(start.map_addr(|at| at.next_multiple_of(LINE_BYTES)).cast());
                let index: &Items<'_> = &Items::buffer(start, sorted.item, entries);
                let indexed = SearchArgs { needles: first.into(), stride, ..args };
                gpu.launch_over(&SearchIndex { sorted, index }, entries, &indexed)?;
                many(gpu, tile, search, Some(index), indexed)?;
                many(gpu, tile, search, None, SearchArgs { first, ..args })
            }
            (Method::Tree(tile) | Method::Indexed(tile, _), _) => {
                many(gpu, tile, search, None, args)
            }
        }
    }
}

/// Launches `SearchMany` on the needles that `args` names.
///
/// # Safety
///
/// The output is as long as the needles, and any index has been written for `args.stride`.
unsafe fn many(
    gpu: Gpu<'_>,
    tile: Tile,
    Search { sorted, needles, is_before, output, finds, .. }: Search<'_>,
    index: Option<&Items<'_>>,
    args: SearchArgs,
) -> Result<()> {
    let (count, limits) = (args.needles.most - args.first, gpu.target.limits);
    let is_big: bool = sorted.len.saturating_mul(sorted.bytes()) >= limits.search_index_from_bytes;
    let max_leaves: usize = if is_big { SMALL_TREE_BYTES } else { TREE_BYTES }
        / held_bytes(sorted.bytes().max(4)).next_power_of_two();
    let holds_all: bool = index.is_none() && sorted.len < max_leaves;
    // Blocks that come and go share out the work better, if their trees are quick to copy.
    let rounds: usize = if sorted.len < tile.threads as usize { 8 } else { 1 };
    let blocks: usize =
        count.div_ceil(tile.len()).min(gpu.blocks_per_unit(rounds * tile.resident as usize));
    // A level that has more items than a block has needles costs more to copy than it saves.
    let leaves: usize =
        if holds_all { sorted.len + 1 } else { (count / blocks.max(1) / 4).clamp(2, max_leaves) };
    let index_bytes: usize = limits.count_bytes(sorted.len.saturating_mul(2));
    let kernel = SearchMany {
        sorted,
        index,
        needles,
        is_before,
        output,
        finds,
        holds_all,
        max_leaves,
        index_bytes,
        loops: Loops(true),
    };
    let args = SearchArgs { leaves: leaves.next_power_of_two() as u32, ..args };
    // SAFETY: the tree fits `max_leaves`, and the rest is this function's contract.
    unsafe { gpu.launch(&kernel, tile, blocks, &args) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_method_follows_the_needles_and_the_items() {
        const M: usize = 1 << 20;
        for (len, needles, bytes, spare_bytes, method) in [
            (131_072, 257, 4, 0, "Waves"),
            (9, 257, 4, 0, "Threads(1)"),
            (99, M - 1, 4, 0, "Threads(1)"),
            (9, M, 4, 0, "Tree(512x8)"),
            (9, M, 16, 0, "Tree(512x4)"),
            (9, M, 17, 0, "Threads(1)"),
            (0, M, 4, 0, "Threads(1)"),
            (15 * M, 20 * M, 4, 80 * M, "Tree(512x8)"),
            (100 * M, 20 * M, 4, 80 * M, "Indexed(512x8, 128)"),
            (100 * M, 100 * M, 4, 800 * M, "Indexed(512x8, 32)"),
            (100 * M, 20 * M, 4, 0, "Tree(512x8)"),
        ] {
            let shape = Shape {
                len,
                needles,
                item_bytes: bytes,
                widest: bytes,
                spare_bytes,
                has_rows: false,
            };
            assert_eq!(format!("{:?}", choose(shape, crate::backend::Arch::Cdna.into())), method);
        }
    }
}
