//! The sort of more than one tile by one part of the key.

use std::ops::Range;

use super::{Args, held_bytes};
use crate::Result;
use crate::kernel::{Functor, Kernel};
use crate::prim::by_index::Move;
use crate::prim::gpu::{GpuEngine, pair_config};
use crate::prim::machine::PLAIN_THREADS;
use crate::prim::tuning::{self, Tile};

const DIGIT_BITS: usize = 8;
const DIGITS: usize = 1 << DIGIT_BITS;
const MAX_PASSES: usize = 64 / DIGIT_BITS;
const HISTOGRAM_THREADS: u32 = 512;

/// Up to here a block reads all the keys in less time than two more launches take. The counts must
/// also fit 16 bits.
const MAX_RECOUNTED: usize = 1 << 15;

/// Below this, big tiles are too few to fill a GPU.
const MIN_BIG_TILES: usize = 1 << 20;

/// From here a pass takes as long as all the launches that a plan adds.
const MIN_PLANNED: usize = 1 << 22;

/// A finish costs between one pass and two, so it must replace this many.
const MIN_SAVED: usize = 2;

/// Room for `RadixPlan` of hip/kernels/radix_sort/common.hpp.
const PLAN_BYTES: usize = 64;

/// `Offsets` of hip/kernels/radix_sort/scatter.hpp.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Offsets {
    LookBack,
    FromTable,
    Recount,
}

pub(super) struct Passes<'a> {
    gpu: &'a GpuEngine<'a>,
    order: &'a dyn Functor,
    args: Args,
    pair: [(&'static str, u64); 4],
    pair_bytes: usize,
    digits: usize,
    offsets: Offsets,
    offset_bytes: usize,
    tile: Tile,
    /// The tile of the finish, if the plan may choose one.
    finish: Option<Tile>,
}

impl<'a> Passes<'a> {
    /// Chooses the method, and takes its scratch.
    pub fn new(
        gpu: &'a GpuEngine<'a>,
        order: &'a dyn Functor,
        keys: Move,
        values: Move,
        part: u32,
        bits: Range<u32>,
    ) -> Self {
        let (len, overrides, digits) =
            (gpu.shape.len, gpu.machine.overrides, bits.len().div_ceil(DIGIT_BITS));
        let pair_bytes: usize = held_bytes(keys, values);
        let is_long = |from: usize| len >= from || overrides.long;
        let offsets: Offsets = match overrides.no_spin {
            _ if !is_long(MAX_RECOUNTED + 1) => Offsets::Recount,
            true => Offsets::FromTable,
            false => Offsets::LookBack,
        };
        let small: Tile = tuning::small_radix(gpu.family(), pair_bytes);
        let usual: Tile =
            if is_long(MIN_BIG_TILES) { tuning::radix(gpu.family(), pair_bytes) } else { small };
        let huge: Option<Tile> = tuning::huge_radix(gpu.call.properties(), pair_bytes, len);
        let tile: Tile = gpu.tile(huge.unwrap_or(usual));
        let planned: bool = is_long(MIN_PLANNED) && offsets == Offsets::LookBack && digits > 1;
        let finish: Option<Tile> =
            (planned && digits > MIN_SAVED).then(|| tuning::finish(gpu.family(), pair_bytes));
        // An entry of the look-back table has two bits of state beside its count.
        let offset_bytes: usize = if overrides.wide || len >= 1 << 30 { 8 } else { 4 };

        let mut args = Args::new(gpu.columns(keys, values), part, bits);
        let in_place: bool = keys.is_in_place() || (values.item_bytes > 0 && values.is_in_place());
        let take = |items: Move, needed: bool| {
            gpu.machine.scratch.take(if needed { len } else { 0 }, items.item_bytes)
        };
        (args.in_place, args.tiles) = (in_place.into(), len.div_ceil(tile.len()));
        args.spare = [keys, values].map(|items| take(items, in_place || digits > 1));
        args.home = [keys, values]
            .map(|items| if items.dst.is_null() { take(items, digits > 2) } else { items.dst });
        if offsets != Offsets::Recount {
            // These three lie together, to be zeroed at once.
            args.totals = gpu.machine.scratch.take(1, zeroed_bytes(offset_bytes));
            args.tickets = args.totals.wrapping_add(MAX_PASSES * DIGITS * offset_bytes);
            if planned {
                args.plan = args.tickets.wrapping_add(MAX_PASSES * 4);
            }
            // The size may not fall where the tiles get bigger, and so fewer.
            let while_small: usize = len.min(MIN_BIG_TILES).div_ceil(small.len());
            let most_tiles: usize = args.tiles.max(len.div_ceil(usual.len())).max(while_small);
            args.table = gpu.machine.scratch.take(most_tiles, DIGITS * offset_bytes);
        }
        if let Some(finish) = finish {
            // Each block has a first bucket, and leaves at most two stretches.
            let blocks: usize = len.div_ceil(stride(finish));
            (args.buckets, args.hard) =
                (gpu.machine.scratch.take(blocks, 16), gpu.machine.scratch.take(blocks, 32));
        }
        Self {
            gpu,
            order,
            args,
            pair: pair_config(keys, values),
            pair_bytes,
            digits,
            offsets,
            offset_bytes,
            tile,
            finish,
        }
    }

    /// The columns are valid on the device.
    pub unsafe fn run(&self) -> Result<()> {
        let Self { gpu, order, args, tile, pair: [a, b, c, d], .. } = *self;
        let planned: bool = !args.plan.is_null();
        // A kernel that only streams the keys needs no more blocks than fill the GPU.
        let streaming_blocks: usize =
            gpu.shape.len.div_ceil(4096).min(gpu.call.properties().units as usize * 4);
        let (items, offset) =
            (("ITEMS", tile.items.into()), ("OFFSET_BYTES", self.offset_bytes as u64));
        let scatter = [a, b, c, d, items, offset, ("OFFSETS", self.offsets as u64)];
        let scatter =
            Kernel::new("kernels/radix_sort/scatter.hpp", "RadixScatter", tile.threads, &scatter);
        let scatter =
            Kernel { resident: if tile.threads > 512 { 1 } else { 2 }, ..scatter.with(order) };

        // SAFETY: the columns are the caller's or as long, and `new` took each table at its size.
        unsafe {
            if self.offsets == Offsets::LookBack {
                let config = [a, b, offset, ("PASSES", self.digits as u64)];
                let histogram = Kernel::new(
                    "kernels/radix_sort/histogram.hpp",
                    "RadixHistogram",
                    HISTOGRAM_THREADS,
                    &config,
                );
                gpu.call.zero(args.totals, zeroed_bytes(self.offset_bytes))?;
                gpu.call.launch(histogram.with(order), streaming_blocks, &args)?;
            }
            if planned {
                // Random buckets vary, so the aim is a little under what the finish holds.
                let bucket =
                    ("BUCKET", self.finish.map_or(0, |finish| finish.len() as u64 * 15 / 16));
                let config = [offset, bucket, ("MIN_SAVED", MIN_SAVED as u64)];
                gpu.call.launch(
                    Kernel::new(
                        "kernels/radix_sort/plan.hpp",
                        "RadixChoosePasses",
                        PLAIN_THREADS,
                        &config,
                    ),
                    1,
                    &args,
                )?;
            }
            for pass in 0..self.digits as u32 {
                let args = Args { pass, ..args };
                if self.offsets == Offsets::FromTable {
                    let (header, config) = ("kernels/radix_sort/count.hpp", [a, b, items, offset]);
                    gpu.call.launch(
                        Kernel::new(header, "RadixCount", tile.threads, &config).with(order),
                        args.tiles,
                        &args,
                    )?;
                    gpu.call.launch(
                        Kernel::new(header, "RadixScan", PLAIN_THREADS, &[offset]),
                        DIGITS,
                        &args,
                    )?;
                }
                gpu.call.launch(scatter, args.tiles, &args)?;
            }
            if let Some(finish) = self.finish {
                self.finish(finish)?;
            }
            if planned || (args.in_place != 0 && self.digits % 2 == 1) {
                let settle = Kernel::new(
                    "kernels/radix_sort/plan.hpp",
                    "RadixSettle",
                    HISTOGRAM_THREADS,
                    &self.pair,
                );
                gpu.call.launch(settle, streaming_blocks, &args)?;
            }
        }
        Ok(())
    }

    /// The kernels that do nothing unless the plan chose to finish on chip.
    unsafe fn finish(&self, tile: Tile) -> Result<()> {
        let Self { gpu, order, args, pair: [a, b, c, d], .. } = *self;
        let (blocks, stride) =
            (gpu.shape.len.div_ceil(stride(tile)), ("STRIDE", stride(tile) as u64));
        let hard_tile: Tile = tuning::small_radix(gpu.family(), self.pair_bytes);
        let (find, finish) = ([a, b, stride], [a, b, c, d, stride, ("ITEMS", tile.items.into())]);
        let hard = [a, b, c, d, ("ITEMS", hard_tile.items.into())];
        let find =
            Kernel::new("kernels/radix_sort/finish.hpp", "RadixFindBuckets", PLAIN_THREADS, &find);
        let finish = Kernel {
            resident: if self.pair_bytes <= 4 { 3 } else { 2 },
            ..Kernel::new("kernels/radix_sort/finish.hpp", "RadixFinish", tile.threads, &finish)
        };
        let hard = Kernel::new(
            "kernels/radix_sort/finish_hard.hpp",
            "RadixFinishHard",
            hard_tile.threads,
            &hard,
        );
        // SAFETY: as for `run`.
        unsafe {
            gpu.call.launch(find.with(order), blocks.div_ceil(PLAIN_THREADS as usize), &args)?;
            gpu.call.launch(finish.with(order), blocks, &args)?;
            gpu.call.launch(hard.with(order), gpu.call.properties().units as usize * 4, &args)
        }
    }
}

/// The totals, the tickets and the plan.
fn zeroed_bytes(offset_bytes: usize) -> usize {
    MAX_PASSES * (DIGITS * offset_bytes + 4) + PLAN_BYTES
}

/// How far apart the blocks of a finish start. The last round of a tile is room for buckets to
/// vary.
fn stride(finish: Tile) -> usize {
    finish.len() - finish.threads as usize
}
