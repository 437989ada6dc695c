//! The merge sort: each block sorts a tile, and passes then merge the runs until one is left.

pub(super) mod runs;
pub(super) mod segments;
pub(super) mod tuning;

use super::job::Job;
use super::key::{Cut, Key};
use super::pairs::{Columns, Pairs};
use super::route::Route;
use crate::Result;
use crate::exec::PLAIN;
use crate::kernel::{Parameter, Parameters, Ptr, Tile, kernels, shared};

const PARTITION: Tile = Tile::plain(64);

/// The slots that a tile leaves free for a four-way merge. Tiles still start on cache lines.
const GAP: usize = 32;

shared! {
    /// How many items of each of four runs go to earlier tiles.
    pub(super) struct Quarters {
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
        cuts: Option<Ptr<Quarters>>,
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
pub(super) struct Merging<'a> {
    order: Cut<'a>,
    pairs: Pairs,
    indirect: bool,
    tile_len: usize,
}

impl<'a> Merging<'a> {
    pub fn new(Job { key, pairs, .. }: Job<'a>, tile_len: usize) -> Self {
        let order: Cut<'a> = Key { fields: None, ..key }.cut(pairs.key_bytes());
        Self { order, pairs, indirect: key.records.is_some(), tile_len }
    }
}

impl Parameter for Merging<'_> {
    fn add_to<'a>(&'a self, _: &'static str, all: &mut Parameters<'a>) {
        all.only(&self.order);
        self.pairs.add_to("pairs", all);
        self.indirect.add_to("indirect", all);
        all.constant::<u32>("tile", self.tile_len as u64);
    }
}

kernels! { in "sort/merge/sort_tiles.hpp":
    struct MergeSortTiles<'a> { merging: Merging<'a> } takes MergeArgs;
}

kernels! { in "sort/merge/merge_two.hpp":
    struct MergeTwo<'a> { merging: Merging<'a> } takes MergeArgs;
}

kernels! { in "sort/merge/partition.hpp":
    struct MergePartition<'a> { merging: Merging<'a> } takes MergeArgs;
}

kernels! { in "sort/merge/merge_four.hpp":
    struct MergeFour<'a> { merging: Merging<'a> } takes MergeArgs;
}

kernels! { in "sort/merge/copy_back.hpp":
    /// Copies the items to the output, if the passes stopped early and left them elsewhere.
    struct MergeCopyBack { pairs: Pairs } takes MergeArgs;
}

/// The items in a tile, for passes that merge so many runs at a time.
pub(crate) fn tile_len(tile: Tile, ways: u32) -> usize {
    tile.len() - if ways == 4 { GAP } else { 0 }
}

/// The sort of the tiles, and the passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Merges {
    pub tile: Tile,
    /// With 2, each block finds its own stretch of the runs. With 4, a partition comes first.
    pub ways: u32,
    pub route: Route,
}

impl Merges {
    pub(super) fn run(self, job: Job<'_>) -> Result<()> {
        let (Self { tile, ways, route }, Job { gpu, key, pairs, .. }) = (self, job);
        let (merging, passes) = (Merging::new(job, tile_len(tile, ways)), route.moves - 1);
        let (tiles, whole) = (pairs.len().div_ceil(merging.tile_len), pairs.columns());
        let (batch, partitions) =
            (tiles.min(gpu.target.limits.merge_batch), ways == 4 && passes > 0);
        let broken_pass: Option<Ptr<u32>> = (passes > 0).then(|| gpu.scratch.take(1));
        let (is_sorted, cuts) =
            partitions.then(|| (gpu.scratch.take(1), gpu.scratch.take(batch + 1))).unzip();
        // The tiles' sort is pass 0.
        let args = |pass: u32| MergeArgs {
            columns: Columns {
                from: job.at(route.after(pass)),
                to: if pass == passes { whole.to } else { job.at(route.after(pass + 1)) },
                ..whole
            },
            records: key.records,
            broken_pass,
            is_sorted,
            cuts,
            first_tile: 0,
            tiles,
            run_tiles: (ways as usize).pow(pass.saturating_sub(1)),
            pass: pass as usize,
        };

        // SAFETY: a tile is read whole before it is written, and each pass reads what the last wrote.
        unsafe {
            gpu.launch(&MergeSortTiles { merging }, tile, tiles, &args(0))?;
            for pass in 1..=passes {
                if !partitions {
                    gpu.launch(&MergeTwo { merging }, tile, tiles, &args(pass))?;
                    continue;
                }
                for first_tile in (0..tiles).step_by(batch) {
                    let args = MergeArgs {
                        first_tile,
                        tiles: batch.min(tiles - first_tile),
                        ..args(pass)
                    };
                    gpu.launch(
                        &MergePartition { merging },
                        PARTITION,
                        args.tiles / PARTITION.len() + 1,
                        &args,
                    )?;
                    gpu.launch(&MergeFour { merging }, tile, args.tiles, &args)?;
                }
            }
            if partitions || (passes > 0 && (key.may_be_broken || whole.len.live.is_some())) {
                gpu.launch(
                    &MergeCopyBack { pairs },
                    PLAIN,
                    tiles.min(gpu.blocks_per_unit(8)),
                    &args(passes),
                )?;
            }
        }
        Ok(())
    }
}
