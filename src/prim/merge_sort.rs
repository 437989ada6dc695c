//! Drives hip/merge_sort/: sort each tile, then partition and merge until one run is left.

use std::ptr::null;

use super::by_index::Move;
use super::gpu::{Columns, GpuEngine, pair_config};
use super::tuning::{self, Tile};
use crate::Result;
use crate::kernel::Kernel;

const PARTITION_THREADS: u32 = 128;

/// `MergeArgs` of hip/merge_sort/common.hpp.
#[repr(C)]
struct Args {
    columns: Columns,
    records: *const u8,
    cuts: *mut u8,
    broken: *mut u8,
    run_tiles: usize,
}

/// # Safety
///
/// As for `Engine::sort`.
pub(super) unsafe fn sort(gpu: &GpuEngine<'_>, keys: Move, values: Move) -> Result<()> {
    // SAFETY: the caller vouches for the columns.
    unsafe { sort_through(gpu, null(), keys, values) }
}

/// # Safety
///
/// As for `Engine::sort_indices`.
pub(super) unsafe fn sort_indices(gpu: &GpuEngine<'_>, indices: Move) -> Result<()> {
    // SAFETY: the caller vouches for the column, and its items are positions in the records.
    unsafe { sort_through(gpu, gpu.shape.keys.src, indices, Move::NOTHING) }
}

/// Unless `records` is null, each key is an index into them.
unsafe fn sort_through(
    gpu: &GpuEngine<'_>,
    records: *const u8,
    keys: Move,
    values: Move,
) -> Result<()> {
    // A thread that compares through indices holds two records, and so gets fewer items.
    let held_bytes: usize =
        if records.is_null() { keys.item_bytes.max(values.item_bytes) } else { 16 };
    let tile: Tile = gpu.tile(tuning::merge(gpu.family(), held_bytes));
    let tiles: usize = gpu.shape.len.div_ceil(tile.len());
    let merges: usize = tiles.next_power_of_two().ilog2() as usize;

    let [a, b, c, d] = pair_config(keys, values);
    let indirect = ("INDIRECT", u64::from(!records.is_null()));
    let config = [a, b, c, d, indirect, ("ITEMS", tile.items.into()), ("TILE", tile.len() as u64)];
    let kernel =
        |header, name, threads| Kernel::new(header, name, threads, &config).with(gpu.order);
    let sort_tiles = kernel("merge_sort/sort_tiles.hpp", "MergeSortTiles", tile.threads);
    let partition = kernel("merge_sort/partition.hpp", "MergePartition", PARTITION_THREADS);
    let merge = kernel("merge_sort/merge.hpp", "MergeTiles", tile.threads);

    let (keys, values) = (gpu.ping_pong(keys, merges + 1), gpu.ping_pong(values, merges + 1));
    let cuts: *mut u8 = gpu.scratch.take(if merges > 0 { tiles } else { 0 }, 8);
    let broken: *mut u8 = gpu.scratch.take(merges, 4);
    let args = |pass: usize, broken: *mut u8, run_tiles: usize| Args {
        columns: gpu.columns(keys(pass), values(pass)),
        records,
        cuts,
        broken,
        run_tiles,
    };

    // SAFETY: the columns are the caller's or as long, with a cut for each tile and a flag for each
    // merge. Only the first pass can be in place, and a tile is read whole before it is written.
    unsafe {
        gpu.call.launch(sort_tiles, tiles, &args(0, broken, merges))?;
        for done in 0..merges {
            let args: Args = args(done + 1, broken.wrapping_add(4 * done), 1 << done);
            gpu.call.launch(partition, tiles.div_ceil(PARTITION_THREADS as usize - 1), &args)?;
            gpu.call.launch(merge, tiles, &args)?;
        }
    }
    Ok(())
}
