//! The radix sort of a whole input on a GPU.

use std::fmt;
use std::ops::Range;

use super::{DIGIT_BITS, MIN_BIG_TILES, MIN_SAVED, Offsets, RadixKey, Shape, tuning};
use crate::Result;
use crate::drivers::pairs::{Buffer, Columns, Pairs};
use crate::exec::{Gpu, PLAIN};
use crate::kernel::{Functor, Only, Ptr, Tile, kernels, shared};

const DIGITS: usize = 1 << DIGIT_BITS;
const MAX_PASSES: usize = 64 / DIGIT_BITS;

/// For the kernels that only read through the keys.
const STREAMING: Tile = Tile::plain(512);

shared! {
    struct OneBlockArgs {
        columns: Columns,
        /// The bits that matter, counted from the bottom of the whole key.
        begin: u32,
        end: u32,
    }

    /// What the device decides for a long input, once it has seen the histogram. It starts as zeros.
    struct RadixPlan {
        is_unsorted: u32,
        /// How many passes run, and which of the part's digits each one sorts by.
        passes: u32,
        digits: [u32; MAX_PASSES],
        /// Whether the passes sort only by the bits from `prefix_shift` up, leaving buckets to finish.
        finishes: u32,
        prefix_shift: u32,
        /// How many stretches were too much for the finish.
        overflows: u32,
    }

    /// Some of the items.
    struct Stretch {
        begin: usize,
        end: usize,
    }

    struct RadixArgs {
        /// Where the whole sort reads and writes.
        columns: Columns,
        /// The two buffers that the passes take turns on. `home` is the output, if that is wanted.
        home: Buffer,
        spare: Buffer,
        /// For each of the part's digits, the count of each of its values.
        totals: Option<Ptr>,
        /// A count for each tile and each value of a digit.
        table: Option<Ptr>,
        /// For each pass with look-back, the number of the next tile to start.
        tickets: Option<Ptr<u32>>,
        /// `None` if every digit gets its pass.
        plan: Option<Ptr<RadixPlan>>,
        /// For each block of the finish, the bucket that its first position lies in.
        buckets: Option<Ptr<Stretch>>,
        overflows: Option<Ptr<Stretch>>,
        tiles: usize,
        /// The part of the key, and its bits that matter.
        part: u32,
        begin: u32,
        end: u32,
        pass: u32,
        /// Whether an input is its own output, so that the first pass must not write there.
        in_place: bool,
    }
}

impl fmt::Debug for RadixPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { passes, overflows, .. } = self;
        match self.finishes {
            0 => write!(f, "{passes} passes"),
            _ => write!(f, "{passes} passes and a finish, with {overflows} overflows"),
        }
    }
}

kernels! { in "radix_sort/one_block.hpp":
    struct RadixOneBlock<'a> { order: Only<'a>, pairs: Pairs } takes OneBlockArgs;
}

kernels! { in "radix_sort/histogram.hpp":
    struct RadixHistogram<'a> { order: Only<'a>, keys: Pairs, offset_bytes: usize, passes: usize }
        takes RadixArgs;
}

kernels! { in "radix_sort/plan.hpp":
    struct RadixChoosePasses {
        offset_bytes: usize,
        /// The largest bucket to aim for, or 0 if there is no finish.
        bucket: usize,
        min_saved: usize,
    } takes RadixArgs;

    /// Copies the items to the output, if the passes have left them elsewhere.
    struct RadixCopyBack { pairs: Pairs } takes RadixArgs;
}

kernels! { in "radix_sort/count.hpp":
    struct RadixCount<'a> { order: Only<'a>, keys: Pairs, offset_bytes: usize } takes RadixArgs;
    struct RadixScan { offset_bytes: usize } takes RadixArgs;
}

kernels! { in "radix_sort/scatter.hpp":
    struct RadixScatter<'a> { order: Only<'a>, pairs: Pairs, offset_bytes: usize, offsets: Offsets }
        takes RadixArgs;
}

kernels! { in "radix_sort/finish.hpp":
    struct RadixFindBuckets<'a> { order: Only<'a>, keys: Pairs, stride: usize } takes RadixArgs;
    struct RadixFinish<'a> { order: Only<'a>, pairs: Pairs, stride: usize } takes RadixArgs;
}

kernels! { in "radix_sort/overflow.hpp":
    struct RadixOverflow<'a> { order: Only<'a>, pairs: Pairs } takes RadixArgs;
}

pub(super) unsafe fn one_block(
    gpu: Gpu<'_>,
    tile: Tile,
    key: &RadixKey<'_>,
    pairs: Pairs,
) -> Result<()> {
    let args = OneBlockArgs { columns: pairs.columns(), begin: key.bits.start, end: key.bits.end };
    // SAFETY: the caller vouches for the pairs, which are read whole before they are written.
    unsafe { gpu.launch_alone(&RadixOneBlock { order: Only(key.order), pairs }, tile, &args) }
}

/// The sort of more than one tile by one part of the key.
pub(super) struct Passes<'a> {
    pub gpu: Gpu<'a>,
    pub order: &'a dyn Functor,
    pub pairs: Pairs,
    pub part: u32,
    pub bits: Range<u32>,
    pub tile: Tile,
    pub offsets: Offsets,
    /// The tile of the finish, if the device is to plan the passes.
    pub finish: Option<Tile>,
}

impl Passes<'_> {
    fn digits(&self) -> usize {
        self.bits.len().div_ceil(DIGIT_BITS)
    }

    /// One digit is not worth a plan.
    fn is_planned(&self) -> bool {
        self.finish.is_some() && self.digits() > 1
    }

    /// The tile of the finish, if there are enough digits for a plan to choose one.
    fn finish(&self) -> Option<Tile> {
        self.finish.filter(|_| self.digits() > MIN_SAVED)
    }

    /// An entry of the look-back table has two bits of state beside its count.
    fn offset_bytes(&self) -> usize {
        if self.gpu.target.overrides.wide || self.pairs.len >= 1 << 30 { 8 } else { 4 }
    }

    fn take_scratch(&self) -> Result<RadixArgs> {
        let Self { gpu, pairs, .. } = *self;
        let (len, in_place) = (pairs.len, pairs.is_in_place());
        let mut args = RadixArgs {
            columns: pairs.columns(),
            spare: pairs.spare(gpu.scratch, in_place || self.digits() > 1),
            home: pairs.home(gpu.scratch, self.digits() > 2),
            totals: None,
            table: None,
            tickets: None,
            plan: None,
            buckets: None,
            overflows: None,
            tiles: len.div_ceil(self.tile.len()),
            part: self.part,
            begin: self.bits.start,
            end: self.bits.end,
            pass: 0,
            in_place,
        };
        if self.offsets == Offsets::Recount {
            return Ok(args);
        }
        (args.totals, args.tickets, args.plan) = gpu.zeroed(|scratch| {
            let totals: Ptr = scratch.take_words(self.offset_bytes(), MAX_PASSES * DIGITS);
            (
                Some(totals),
                Some(scratch.take(MAX_PASSES)),
                self.is_planned().then(|| scratch.take(1)),
            )
        })?;

        // The size may not fall where the tiles get bigger, and so fewer.
        let bytes: usize = Shape::of(pairs).held_bytes();
        let [short, usual] =
            [tuning::SHORT_PASS, tuning::PASS].map(|t| t.tile(gpu.target.arch, bytes).len());
        let most_tiles: usize =
            args.tiles.max(len.div_ceil(usual)).max(len.min(MIN_BIG_TILES).div_ceil(short));
        args.table = Some(gpu.scratch.take_words(self.offset_bytes(), most_tiles * DIGITS));
        if let Some(finish) = self.finish() {
            // Each block has a first bucket, and leaves at most two stretches.
            let blocks: usize = len.div_ceil(stride(finish));
            (args.buckets, args.overflows) =
                (Some(gpu.scratch.take(blocks)), Some(gpu.scratch.take(2 * blocks)));
        }
        Ok(args)
    }

    pub unsafe fn run(&self) -> Result<()> {
        let Self { gpu, pairs, tile, offsets, .. } = *self;
        let (order, keys, offset_bytes) =
            (Only(self.order), pairs.only_keys(), self.offset_bytes());
        let args: RadixArgs = self.take_scratch()?;
        // A kernel that only streams the keys needs no more blocks than fill the GPU.
        let streaming_blocks: usize = pairs.len.div_ceil(4096).min(gpu.blocks_per_unit(4));

        // SAFETY: the caller vouches for the pairs, and each table was taken at its size.
        unsafe {
            if offsets == Offsets::LookBack {
                let histogram = RadixHistogram { order, keys, offset_bytes, passes: self.digits() };
                gpu.launch(&histogram, STREAMING, streaming_blocks, &args)?;
            }
            if self.is_planned() {
                // Random buckets vary, so the aim is a little under what the finish holds.
                let bucket: usize = self.finish().map_or(0, |finish| finish.len() * 15 / 16);
                gpu.launch(
                    &RadixChoosePasses { offset_bytes, bucket, min_saved: MIN_SAVED },
                    PLAIN,
                    1,
                    &args,
                )?;
            }
            for pass in 0..self.digits() as u32 {
                let args = RadixArgs { pass, ..args };
                if offsets == Offsets::FromTable {
                    gpu.launch(&RadixCount { order, keys, offset_bytes }, tile, args.tiles, &args)?;
                    gpu.launch(&RadixScan { offset_bytes }, PLAIN, DIGITS, &args)?;
                }
                gpu.launch(
                    &RadixScatter { order, pairs, offset_bytes, offsets },
                    tile,
                    args.tiles,
                    &args,
                )?;
            }
            if let Some(finish) = self.finish() {
                self.run_finish(finish, &args)?;
            }
            if self.is_planned() || (args.in_place && self.digits() % 2 == 1) {
                gpu.launch(&RadixCopyBack { pairs }, STREAMING, streaming_blocks, &args)?;
            }
            args.plan.map_or(Ok(()), |plan| gpu.show("radix_sort", plan))
        }
    }

    /// The kernels that do nothing unless the plan chose to finish on chip.
    unsafe fn run_finish(&self, tile: Tile, args: &RadixArgs) -> Result<()> {
        let (gpu, pairs, order, stride) = (self.gpu, self.pairs, Only(self.order), stride(tile));
        let blocks: usize = pairs.len.div_ceil(stride);
        let find = RadixFindBuckets { order, keys: pairs.only_keys(), stride };
        let small: Tile = tuning::SHORT_PASS.tile(gpu.target.arch, Shape::of(pairs).held_bytes());
        // SAFETY: as for `run`.
        unsafe {
            gpu.launch(&find, PLAIN, blocks.div_ceil(PLAIN.len()), args)?;
            gpu.launch(&RadixFinish { order, pairs, stride }, tile, blocks, args)?;
            gpu.launch(&RadixOverflow { order, pairs }, small, gpu.blocks_per_unit(4), args)
        }
    }
}

/// How far apart the blocks of a finish start. The last round of a tile is room for buckets to
/// vary.
fn stride(finish: Tile) -> usize {
    finish.len() - finish.threads as usize
}
