//! Drives hip/segments/: the sort of many segments in one call, planned on the device.
//!
//! One launch sorts the short segments on chip, many to a block. The long ones are cut into tiles,
//! and get radix passes or merge passes as a whole input would. Those launches do nothing if there
//! are none.

use std::ops::Range;
use std::ptr::null_mut;

use super::by_index::Move;
use super::gpu::{Columns, GpuEngine, compared_bytes, pair_config};
use super::machine::{Launch, Machine, PLAIN_THREADS, plain_blocks};
use super::tuning::{self, Tile};
use crate::Result;
use crate::backend::cpu;
use crate::items::roles::{Room, Scan, Segments};
use crate::items::{Items, Kind};
use crate::kernel::{Functor, Kernel};
use crate::op::{Folding, Plus};

/// `ENTRIES` and `SegmentTile` of hip/kernels/segmented_sort/common.hpp.
const ENTRIES: usize = 256;
const TILE_BYTES: usize = 32;

/// `SegmentPlan` of hip/kernels/segmented_sort/common.hpp.
#[derive(Clone, Copy)]
#[repr(C)]
struct Plan {
    heads: *mut u8,
    tiles: *mut u8,
    entries: *mut u8,
    window: usize,
    reach: usize,
    tile_len: usize,
}

/// `SegmentArgs` of hip/kernels/segmented_sort/common.hpp.
#[derive(Clone, Copy)]
#[repr(C)]
struct Args {
    columns: Columns,
    records: *const u8,
    spare: [*mut u8; 2],
    plan: Plan,
    table: *mut u8,
    part: usize,
    shift: usize,
    pass: usize,
}

impl<'a> Segments<'a> {
    /// # Safety
    ///
    /// See [`Machine`].
    pub(super) unsafe fn check(
        machine: &Machine<'_>,
        offsets: &'a Items<'a>,
        len: usize,
    ) -> Result<Self> {
        let segments = Self { offsets, failed: machine.zeroed(4)?.cast() };
        let none: *mut u8 = null_mut();
        let plan =
            Plan { heads: none, tiles: none, entries: none, window: 0, reach: 0, tile_len: 0 };
        // SAFETY: the caller vouches for the offsets, and the check does not look at the plan.
        unsafe {
            machine.gpu_or(|faults| cpu::segments::check(segments, len, faults));
            segments.launch(machine, "SegmentsCheck", len, plan)?;
        }
        machine.checkpoint().map(|()| segments)
    }

    unsafe fn launch(
        self,
        machine: &Machine<'_>,
        name: &'static str,
        len: usize,
        plan: Plan,
    ) -> Result<()> {
        #[repr(C)]
        struct Args([usize; 2], *mut u32, Plan);

        let offsets: &Items<'_> = self.offsets;
        let Some(call) = machine.gpu_or(|_| ()).filter(|_| offsets.len > 0) else { return Ok(()) };
        let launch = Launch {
            header: "kernels/segmented_sort/plan.hpp",
            name,
            threads: PLAIN_THREADS,
            config: &[],
            parts: &[("offsets", offsets)],
        };
        // SAFETY: the caller vouches for the offsets and the plan.
        unsafe {
            launch.on(
                call,
                plain_blocks(call, offsets.len),
                &Args([offsets.len, len], self.failed, plan),
            )
        }
    }
}

/// The passes over the long segments.
pub(super) struct Passes<'a> {
    gpu: &'a GpuEngine<'a>,
    order: &'a dyn Functor,
    args: Args,
    pair: [(&'static str, u64); 4],
    tile: Tile,
    most_tiles: usize,
}

/// Puts every item at the output, with the short segments sorted. Returns what is left to do, if
/// any segment can be long. Unless `records` is null, each key is an index into them.
///
/// # Safety
///
/// As for `Engine::sort`. Both columns have an output.
pub(super) unsafe fn sort_short<'a>(
    gpu: &'a GpuEngine<'a>,
    segments: Segments<'_>,
    order: &'a dyn Functor,
    records: *const u8,
    [keys, values]: [Move; 2],
    long_tile: Tile,
) -> Result<Option<Passes<'a>>> {
    let (len, scratch) = (gpu.shape.len, gpu.machine.scratch);
    let held_bytes: usize = compared_bytes(records, keys, values);
    let short: Tile = gpu.tile(tuning::short_segments(gpu.family(), held_bytes));
    let (reach, window) = (short.len(), short.len() * 3 / 4 / 32 * 32);
    let may_be_long: bool = len > reach;
    // At most one long segment starts in a window, and only its last tile is not full.
    let most_tiles: usize = if may_be_long { len / long_tile.len() + len / window + 1 } else { 0 };
    let entries: *mut u8 = gpu.machine.zeroed(8 + ((len + reach) / 32 + 2) * 4)?;
    let tiles: *mut u8 = scratch.take(most_tiles, TILE_BYTES);
    let plan = Plan {
        heads: entries.wrapping_add(8),
        tiles,
        entries,
        window,
        reach,
        tile_len: long_tile.len(),
    };
    let spare = [keys, values]
        .map(|items| scratch.take(if may_be_long { len } else { 0 }, items.item_bytes));
    let args = Args {
        columns: gpu.columns(keys, values),
        records,
        spare,
        plan,
        table: null_mut(),
        part: 0,
        shift: 0,
        pass: 0,
    };

    let pair @ [a, b, c, d] = pair_config(keys, values);
    let indirect = ("INDIRECT", u64::from(!records.is_null()));
    let config = [
        a,
        b,
        c,
        d,
        indirect,
        ("ITEMS", short.items.into()),
        ("TILE", reach as u64),
        ("WINDOW", window as u64),
        ("ROW", if held_bytes <= 8 { 16 } else { 4 }),
    ];
    let kernel =
        Kernel::new("kernels/segmented_sort/short.hpp", "SegmentsShort", short.threads, &config);
    let kernel = Kernel { resident: if held_bytes <= 4 { 4 } else { 0 }, ..kernel };
    // SAFETY: the caller vouches for the columns, and the plan has room for any valid offsets.
    unsafe {
        segments.launch(gpu.machine, "SegmentsMark", len, plan)?;
        gpu.call.launch(kernel.with(order), len.div_ceil(window), &args)?;
    }
    Ok(may_be_long.then_some(Passes { gpu, order, args, pair, tile: long_tile, most_tiles }))
}

impl Passes<'_> {
    unsafe fn launch(&self, kernel: Kernel<'_>, args: &Args) -> Result<()> {
        let blocks: usize = self.most_tiles.min(self.gpu.call.properties().units as usize * 16);
        // SAFETY: the arguments are those that `sort_short` made.
        unsafe { self.gpu.call.launch(kernel, blocks, args) }
    }

    pub unsafe fn by_merge(&self) -> Result<()> {
        let Self { order, args, pair: [a, b, c, d], tile, .. } = *self;
        let indirect = ("INDIRECT", u64::from(!args.records.is_null()));
        let config =
            [a, b, c, d, indirect, ("ITEMS", tile.items.into()), ("TILE", tile.len() as u64)];
        let kernel =
            |name| Kernel::new("kernels/segmented_sort/merge.hpp", name, tile.threads, &config);
        let passes: u32 = self.gpu.shape.len.div_ceil(tile.len()).next_power_of_two().ilog2();
        // SAFETY: as for `sort_short`.
        unsafe {
            self.launch(kernel("SegmentsSortTiles").with(order), &args)?;
            for pass in 1..=passes as usize {
                self.launch(kernel("SegmentsMerge").with(order), &Args { pass, ..args })?;
            }
            if self.gpu.shape.runs_user_code {
                self.launch(kernel("SegmentsSettle"), &args)?;
            }
        }
        Ok(())
    }

    /// Sorts by each of `parts` in turn: a part of the key, and its bits that matter.
    pub unsafe fn by_radix(&self, parts: impl Iterator<Item = (u32, Range<u32>)>) -> Result<()> {
        let Self { gpu, order, pair: [a, b, c, d], tile, .. } = *self;
        let mut digits: Vec<(u32, u32)> = parts
            .flat_map(|(part, bits)| bits.step_by(8).map(move |shift| (part, shift)))
            .collect();
        // Sorting by the top digit again changes nothing, but brings the items back to the output.
        if digits.len() % 2 == 1 {
            digits.extend_from_within(digits.len() - 1..);
        }

        let (len, offset_bytes) = (self.most_tiles * ENTRIES, gpu.shape.index_bytes);
        let table: *mut u8 = gpu.machine.scratch.take(len, offset_bytes);
        let (narrow, wide) = (Folding::<u32, Plus>::new(&Plus), Folding::<u64, Plus>::new(&Plus));
        let (counts, init, op) = match offset_bytes {
            4 => (
                Items::new::<u32>(len, Kind::Buffer(table, None)),
                Items::constant(&0u32, 1),
                &narrow as _,
            ),
            _ => (
                Items::new::<u64>(len, Kind::Buffer(table, None)),
                Items::constant(&0u64, 1),
                &wide as _,
            ),
        };
        let none = &Items::default();
        let scan = Scan {
            heads: none,
            input: &counts,
            init: &init,
            op,
            output: &counts,
            keys: none,
            keys_out: none,
        };

        let config =
            [a, b, c, d, ("ITEMS", tile.items.into()), ("OFFSET_BYTES", offset_bytes as u64)];
        let kernel = |name| {
            Kernel::new("kernels/segmented_sort/radix.hpp", name, tile.threads, &config).with(order)
        };
        for (done, (part, shift)) in digits.into_iter().enumerate() {
            let args = Args {
                table,
                part: part as usize,
                shift: shift as usize,
                pass: done + 1,
                ..self.args
            };
            // SAFETY: as for `sort_short`. The scan stops where the counts that were written do.
            unsafe {
                self.launch(kernel("SegmentsCount"), &args)?;
                gpu.machine
                    .scratch
                    .scope(|| gpu.machine.scan(scan, Room::NONE, args.plan.entries))?;
                self.launch(kernel("SegmentsScatter"), &args)?;
            }
        }
        Ok(())
    }
}
