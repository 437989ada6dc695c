//! Drives hip/merge_sort/: sort each tile, then merge until one run is left.
//!
//! | Length | A pass |
//! | --- | --- |
//! | short | one launch merges runs two by two |
//! | long | a partition, then a launch that merges runs four by four |

use std::ptr::{null, null_mut};

use super::by_index::Move;
use super::gpu::{Columns, GpuEngine, compared_bytes, pair_config};
use super::machine::{PLAIN_THREADS, plain_blocks};
use super::segments;
use super::tuning::{self, Tile};
use crate::Result;
use crate::kernel::{Functor, Kernel};

const PARTITION_THREADS: u32 = 64;

/// From this many bytes a pass takes longer than the partition that saves it.
const MIN_FOUR_WAY_BYTES: usize = 48 << 20;

/// A pass takes this many tiles at a time, which keeps its cuts under 4 MiB.
const BATCH: usize = 100_000;

/// `Cut` and `MergeStatus` of hip/kernels/merge_sort/common.hpp.
const CUT_BYTES: usize = 32;
const STATUS_BYTES: usize = 8;

/// `MergeArgs` of hip/kernels/merge_sort/common.hpp.
#[derive(Clone, Copy)]
#[repr(C)]
struct Args {
    columns: Columns,
    records: *const u8,
    status: *mut u8,
    cuts: *mut u8,
    first_tile: usize,
    tiles: usize,
    run_tiles: usize,
    pass: usize,
}

/// # Safety
///
/// As for `Engine::sort`.
pub(super) unsafe fn sort(gpu: &GpuEngine<'_>, keys: Move, values: Move) -> Result<()> {
    // SAFETY: the caller vouches for the columns.
    unsafe { sort_by(gpu, gpu.order, null(), keys, values) }
}

/// Sorts the indices beside the fields that the order reads, or if those are too many, alone.
///
/// # Safety
///
/// As for `Engine::sort_indices`.
pub(super) unsafe fn sort_indices(gpu: &GpuEngine<'_>, indices: Move) -> Result<()> {
    #[repr(C)]
    struct Args {
        records: *const u8,
        keys: *mut u8,
        len: usize,
    }
    let (records, len) = (gpu.shape.keys.src, gpu.shape.len);
    let Some((order, key_bytes)) = gpu.narrowed else {
        // SAFETY: the caller vouches for the column, and its items are positions in the records.
        return unsafe { sort_by(gpu, gpu.order, records, indices, Move::NOTHING) };
    };
    let keys = Move::in_place(gpu.machine.scratch.take(len, key_bytes), key_bytes);
    let narrow = Kernel::new("kernels/merge_sort/narrow.hpp", "MergeNarrow", PLAIN_THREADS, &[]);
    let args = Args { records, keys: keys.dst, len };
    // SAFETY: the caller vouches for the records and the indices, and the keys are as many.
    unsafe {
        gpu.call.launch(narrow.with(order), plain_blocks(gpu.call, len), &args)?;
        sort_by(gpu, order, null(), keys, indices)
    }
}

/// The moves of `passes` passes that take a column to its destination, through two buffers in turn.
/// If an in-place column has an odd count, the first pass is in place too.
fn ping_pong(gpu: &GpuEngine<'_>, items: Move, passes: usize) -> impl Fn(usize) -> Move + use<> {
    let take = |needed: bool| {
        gpu.machine.scratch.take(if needed { gpu.shape.len } else { 0 }, items.item_bytes)
    };
    let spare: *mut u8 = take(passes > 1);
    let home: *mut u8 = if items.dst.is_null() { take(passes > 2) } else { items.dst };
    let dst = move |pass: usize| match passes - 1 - pass {
        0 => items.dst,
        left if left % 2 == 1 => spare,
        _ => home,
    };
    move |pass| Move {
        src: if pass == 0 { items.src } else { dst(pass - 1) },
        dst: dst(pass),
        ..items
    }
}

/// Unless `records` is null, each key is an index into them.
unsafe fn sort_by(
    gpu: &GpuEngine<'_>,
    order: &dyn Functor,
    records: *const u8,
    keys: Move,
    values: Move,
) -> Result<()> {
    let len: usize = gpu.shape.len;
    let held_bytes: usize = compared_bytes(records, keys, values);
    if let Some(all) = gpu.shape.segments {
        let tile: Tile = tuning::merge(gpu.family(), held_bytes, usize::MAX);
        // SAFETY: the caller vouches for the columns.
        return unsafe {
            let long = segments::sort_short(gpu, all, order, records, [keys, values], tile)?;
            long.map_or(Ok(()), |long| long.by_merge())
        };
    }
    let is_long: bool = gpu.machine.overrides.long
        || len.saturating_mul(keys.item_bytes + values.item_bytes) >= MIN_FOUR_WAY_BYTES;
    let tile: Tile =
        gpu.tile(tuning::merge(gpu.family(), held_bytes, if is_long { usize::MAX } else { len }));
    let (tile_len, ways) =
        if is_long { (tile.len() - tuning::MERGE_GAP, 4usize) } else { (tile.len(), 2) };
    let tiles: usize = len.div_ceil(tile_len);
    let passes: usize = tiles.next_power_of_two().ilog2().div_ceil(ways.ilog2()) as usize;
    let batch: usize = tiles.min(if gpu.machine.overrides.long { 5 } else { BATCH });

    let pair @ [a, b, c, d] = pair_config(keys, values);
    let indirect = ("INDIRECT", u64::from(!records.is_null()));
    let config = [a, b, c, d, indirect, ("ITEMS", tile.items.into()), ("TILE", tile_len as u64)];
    let kernel = |header, name, threads| Kernel::new(header, name, threads, &config).with(order);
    let sort_tiles = kernel("kernels/merge_sort/sort_tiles.hpp", "MergeSortTiles", tile.threads);
    let merge_two = kernel("kernels/merge_sort/merge_two.hpp", "MergeTwo", tile.threads);
    let partition = kernel("kernels/merge_sort/partition.hpp", "MergePartition", PARTITION_THREADS);
    let merge_four = kernel("kernels/merge_sort/merge_four.hpp", "MergeFour", tile.threads);
    let settle = Kernel::new("kernels/merge_sort/settle.hpp", "MergeSettle", PLAIN_THREADS, &pair);

    let (keys, values) = (ping_pong(gpu, keys, passes + 1), ping_pong(gpu, values, passes + 1));
    let take = |needed: bool, count: usize, bytes: usize| match needed && passes > 0 {
        true => gpu.machine.scratch.take(count, bytes),
        false => null_mut(),
    };
    let (status, cuts) = (take(true, 1, STATUS_BYTES), take(is_long, batch + 1, CUT_BYTES));
    let args = |pass: usize| Args {
        columns: gpu.columns(keys(pass), values(pass)),
        records,
        status,
        cuts,
        first_tile: 0,
        tiles,
        run_tiles: ways.pow(pass.saturating_sub(1) as u32),
        pass,
    };

    // SAFETY: the columns are the caller's or as long, with a cut for each tile of a batch and one
    // more. Only the first launch can be in place, and a tile is read whole before it is written.
    unsafe {
        gpu.call.launch(sort_tiles, tiles, &args(0))?;
        for pass in 1..=passes {
            if !is_long {
                gpu.call.launch(merge_two, tiles, &args(pass))?;
                continue;
            }
            for first_tile in (0..tiles).step_by(batch) {
                let args = Args { first_tile, tiles: batch.min(tiles - first_tile), ..args(pass) };
                gpu.call.launch(partition, args.tiles / PARTITION_THREADS as usize + 1, &args)?;
                gpu.call.launch(merge_four, args.tiles, &args)?;
            }
        }
        if passes > 0 && (is_long || gpu.shape.runs_user_code) {
            let blocks: usize = tiles.min(gpu.call.properties().units as usize * 8);
            gpu.call.launch(settle, blocks, &args(passes))?;
        }
    }
    Ok(())
}
