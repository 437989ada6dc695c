//! The merge sort of a whole input on a GPU.

use super::{Comparison, Method};
use crate::Result;
use crate::drivers::pairs::{Buffer, Columns, Pairs};
use crate::exec::{Gpu, PLAIN};
use crate::kernel::{Only, Parameter, Parameters, Ptr, Tile, kernels, shared};

const PARTITION: Tile = Tile::plain(64);

/// A four-way pass takes this many tiles at a time, which keeps its cuts under 4 MiB.
const BATCH: usize = 100_000;

shared! {
    /// How many items of each of four runs go to earlier tiles.
    pub(super) struct Cut {
        at: [usize; 4],
    }

    pub(super) struct MergeArgs {
        columns: Columns,
        records: Option<Ptr>,
        /// The pass whose output is no permutation, or 0. `None` if there are no passes.
        broken_pass: Option<Ptr<u32>>,
        /// Whether the sorted tiles are in order with each other. Only four-way passes look.
        is_sorted: Option<Ptr<u32>>,
        /// For a four-way pass, one for each tile of the batch, and one for the tile after it.
        cuts: Option<Ptr<Cut>>,
        /// The batch of tiles that this launch covers.
        first_tile: usize,
        tiles: usize,
        /// The tiles in each run that this pass reads.
        run_tiles: usize,
        /// Counted from 1.
        pass: usize,
    }
}

/// What every kernel that compares takes: its order, and the constants `INDIRECT` and `TILE`.
#[derive(Clone, Copy)]
pub(in crate::drivers) struct Merging<'a> {
    order: Only<'a>,
    pairs: Pairs,
    indirect: bool,
    tile_len: usize,
}

impl<'a> Merging<'a> {
    pub fn new(by: Comparison<'a>, pairs: Pairs, tile_len: usize) -> Self {
        Self { order: Only(by.order), pairs, indirect: by.records.is_some(), tile_len }
    }
}

impl Parameter for Merging<'_> {
    fn add_to<'a>(&'a self, _: &'static str, all: &mut Parameters<'a>) {
        self.order.add_to("order", all);
        self.pairs.add_to("pairs", all);
        self.indirect.add_to("indirect", all);
        all.constant::<u32>("tile", self.tile_len as u64);
    }
}

kernels! { in "merge_sort/sort_tiles.hpp":
    struct MergeSortTiles<'a> { merging: Merging<'a> } takes MergeArgs;
}

kernels! { in "merge_sort/merge_two.hpp":
    struct MergeTwo<'a> { merging: Merging<'a> } takes MergeArgs;
}

kernels! { in "merge_sort/partition.hpp":
    struct MergePartition<'a> { merging: Merging<'a> } takes MergeArgs;
}

kernels! { in "merge_sort/merge_four.hpp":
    struct MergeFour<'a> { merging: Merging<'a> } takes MergeArgs;
}

kernels! { in "merge_sort/copy_back.hpp":
    /// Copies the items to the output, if the passes stopped early and left them elsewhere.
    struct MergeCopyBack { pairs: Pairs } takes MergeArgs;
}

pub(super) unsafe fn sort(
    gpu: Gpu<'_>,
    method: Method,
    by: Comparison<'_>,
    pairs: Pairs,
) -> Result<()> {
    let (tile, ways): (Tile, usize) = match method {
        Method::TwoWay(tile) => (tile, 2),
        Method::FourWay(tile) => (tile, 4),
    };
    let (tiles, merging) =
        (pairs.len.div_ceil(method.tile_len()), Merging::new(by, pairs, method.tile_len()));
    let passes: usize = tiles.next_power_of_two().ilog2().div_ceil(ways.ilog2()) as usize;
    let batch: usize = tiles.min(if gpu.target.overrides.long { 5 } else { BATCH });

    // The tiles' sort is pass 0. Passes take turns on two buffers, so that the last ends at the
    // output. In place, pass 0 may therefore write where it reads.
    let (whole, scratch) = (pairs.columns(), gpu.scratch);
    let (spare, home) = (pairs.spare(scratch, passes > 0), pairs.home(scratch, passes > 1));
    let after = |pass: usize| -> Buffer {
        match passes - pass {
            0 => whole.to,
            left if left % 2 == 1 => spare,
            _ => home,
        }
    };
    let partitions: bool = ways == 4 && passes > 0;
    let broken_pass: Option<Ptr<u32>> = (passes > 0).then(|| scratch.take(1));
    let (is_sorted, cuts) = partitions.then(|| (scratch.take(1), scratch.take(batch + 1))).unzip();
    let args = |pass: usize| MergeArgs {
        columns: Columns {
            from: pass.checked_sub(1).map_or(whole.from, after),
            to: after(pass),
            ..whole
        },
        records: by.records,
        broken_pass,
        is_sorted,
        cuts,
        first_tile: 0,
        tiles,
        run_tiles: ways.pow(pass.saturating_sub(1) as u32),
        pass,
    };

    // SAFETY: the caller vouches for the pairs, and a tile is read whole before it is written.
    unsafe {
        if tiles == 1 {
            return gpu.launch_alone(&MergeSortTiles { merging }, tile, &args(0));
        }
        gpu.launch(&MergeSortTiles { merging }, tile, tiles, &args(0))?;
        for pass in 1..=passes {
            if !partitions {
                gpu.launch(&MergeTwo { merging }, tile, tiles, &args(pass))?;
                continue;
            }
            for first_tile in (0..tiles).step_by(batch) {
                let args =
                    MergeArgs { first_tile, tiles: batch.min(tiles - first_tile), ..args(pass) };
                gpu.launch(
                    &MergePartition { merging },
                    PARTITION,
                    args.tiles / PARTITION.len() + 1,
                    &args,
                )?;
                gpu.launch(&MergeFour { merging }, tile, args.tiles, &args)?;
            }
        }
        if partitions || (passes > 0 && (by.may_be_broken || pairs.live.is_some())) {
            let blocks: usize = tiles.min(gpu.blocks_per_unit(8));
            gpu.launch(&MergeCopyBack { pairs }, PLAIN, blocks, &args(passes))?;
        }
    }
    Ok(())
}
