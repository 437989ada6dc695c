//! The radix sort of a whole input on a GPU.

use std::fmt;
use std::ops::Range;

use super::{
    DIGIT_BITS, MIN_SAVED, Offsets, RadixKey, digit_count, min_big_tiles, tuning, usual_pass,
};
use crate::Result;
use crate::drivers::pairs::{Buffer, Columns, Pairs, held_bytes};
use crate::exec::{Gpu, PLAIN};
use crate::kernel::{Functor, Only, Ptr, Tile, kernels, shared, shared_enum};

const DIGITS: usize = 1 << DIGIT_BITS;
pub(super) const MAX_PASSES: usize = 64 / DIGIT_BITS;

/// For the kernels that only read through the keys.
const STREAMING: Tile = Tile::plain(512);

shared! {
    struct OneBlockArgs {
        columns: Columns,
        /// The bits that matter, counted from the bottom of the whole key.
        begin: u32,
        end: u32,
    }

    /// What the device decides for a long input. It starts as zeros.
    pub(super) struct RadixPlan {
        /// The length, if the keys are to be split by a sample. They then get no pass.
        split_len: usize,
        /// Many threads watch the field above, which is slow if others write to its cache line.
        gap: [u32; 30],
        is_unsorted: u32,
        /// How many passes run, and which of the part's digits each one sorts by.
        passes: u32,
        digits: [u32; MAX_PASSES],
        /// If there is a finish, the passes sort only by the bits from `prefix_shift` up.
        finish: Finish,
        prefix_shift: u32,
        /// For each digit, how many probed keys share all from there up with another.
        matches: [u32; MAX_PASSES],
    }

    /// What a plan may choose.
    #[derive(Default)]
    pub(super) struct PlanLimits {
        /// The largest bucket to aim for, or 0 if there is no finish.
        bucket: u32,
        /// The most passes before each kind of finish. The second is never the lesser.
        before_crowded: u32,
        before_even: u32,
        /// The most passes in all. Keys that need more are split.
        passes: u32,
    }

    /// Some of the items.
    pub(super) struct Stretch {
        begin: usize,
        end: usize,
    }

    pub(super) struct RadixArgs {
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
        limits: PlanLimits,
        /// How many samples the histogram probes, and how many of its blocks work on each.
        probes: u32,
        probe_team: u32,
        tiles: usize,
        tile_len: u32,
        /// The part of the key, and its bits that matter.
        part: u32,
        begin: u32,
        end: u32,
        pass: u32,
        /// Whether an input is its own output, so that the first pass must not write there.
        in_place: bool,
    }
}

/// How the buckets that the passes leave are sorted.
#[derive(Clone, Copy)]
#[repr(u32)]
#[allow(clippy::enum_variant_names, reason = "the names stand alone in C++")]
pub(super) enum Finish {
    /// The passes leave none.
    NoFinish,
    /// By `RadixFinish`, which is the fastest where keys are spread evenly.
    EvenFinish,
    /// By the bucket sort.
    CrowdedFinish,
}
shared_enum!(Finish: NoFinish, EvenFinish, CrowdedFinish);

impl fmt::Debug for RadixPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.finish {
            _ if self.split_len > 0 => write!(f, "splitters"),
            Finish::NoFinish => write!(f, "{} passes", self.passes),
            Finish::EvenFinish => write!(f, "{} passes and an even finish", self.passes),
            Finish::CrowdedFinish => write!(f, "{} passes and a crowded finish", self.passes),
        }
    }
}

kernels! { in "radix_sort/one_block.hpp":
    struct RadixOneBlock<'a> { order: Only<'a>, pairs: Pairs } takes OneBlockArgs;
}

kernels! { in "radix_sort/histogram.hpp":
    struct RadixHistogram<'a> {
        order: Only<'a>,
        keys: Pairs,
        offset_bytes: usize,
        passes: usize,
        probes: bool,
        can_split: bool,
    } takes RadixArgs;
}

kernels! { in "radix_sort/plan.hpp":
    struct RadixChoosePasses { offset_bytes: usize, min_saved: usize } takes RadixArgs;

    /// Copies the items to the output, if the passes have left them elsewhere.
    struct RadixCopyBack { pairs: Pairs } takes RadixArgs;
}

kernels! { in "radix_sort/count.hpp":
    struct RadixCount<'a> { order: Only<'a>, keys: Pairs, offset_bytes: usize } takes RadixArgs;
    struct RadixScan { offset_bytes: usize } takes RadixArgs;
}

kernels! { in "radix_sort/scatter.hpp":
    struct RadixScatter<'a> { order: Only<'a>, pairs: Pairs, offset_bytes: usize, offsets: Offsets, loops: bool }
        takes RadixArgs;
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
}

impl Passes<'_> {
    pub fn digits(&self) -> usize {
        digit_count(&self.bits)
    }

    /// An entry of the look-back table has two bits of state beside its count.
    fn offset_bytes(&self) -> usize {
        if self.gpu.target.overrides.wide || self.pairs.len >= 1 << 30 { 8 } else { 4 }
    }

    /// Takes the two buffers, and returns the arguments with no tables yet.
    pub fn take_buffers(&self) -> RadixArgs {
        let (pairs, scratch, in_place) = (self.pairs, self.gpu.scratch, self.pairs.is_in_place());
        RadixArgs {
            columns: pairs.columns(),
            spare: pairs.spare(scratch, in_place || self.digits() > 1),
            home: pairs.home(scratch, self.digits() > 2),
            totals: None,
            table: None,
            tickets: None,
            plan: None,
            buckets: None,
            limits: PlanLimits::default(),
            probes: 0,
            probe_team: 0,
            tiles: pairs.len.div_ceil(self.tile.len()),
            tile_len: self.tile.len() as u32,
            part: self.part,
            begin: self.bits.start,
            end: self.bits.end,
            pass: 0,
            in_place,
        }
    }

    /// Takes the counters, which must start as zeros.
    pub fn take_counters(&self, args: &mut RadixArgs) {
        args.totals = Some(self.gpu.scratch.take_words(self.offset_bytes(), MAX_PASSES * DIGITS));
        args.tickets = Some(self.gpu.scratch.take(MAX_PASSES));
    }

    pub fn take_table(&self) -> Ptr {
        // The size may not fall where the tiles get bigger, and so fewer.
        let (len, target) = (self.pairs.len, self.gpu.target);
        let bytes: usize =
            held_bytes(self.pairs.key_bytes()) + held_bytes(self.pairs.value_bytes());
        let short: usize = tuning::SHORT_PASS.tile(target.arch, bytes).len();
        let usual: usize = usual_pass(bytes, target).len().min(self.tile.len());
        let tiles: usize = len.div_ceil(usual).max(len.min(min_big_tiles(target)).div_ceil(short));
        self.gpu.scratch.take_words(self.offset_bytes(), tiles * DIGITS)
    }

    /// Gives every digit its pass.
    pub unsafe fn run(&self) -> Result<()> {
        let mut args: RadixArgs = self.take_buffers();
        if self.offsets != Offsets::Recount {
            self.gpu.zeroed(|_| self.take_counters(&mut args))?;
            args.table = Some(self.take_table());
        }
        // SAFETY: the caller vouches for the pairs, and each table was taken at its size.
        unsafe {
            self.launch_passes(&args, self.digits())?;
            if args.in_place && self.digits() % 2 == 1 { self.copy_back(&args) } else { Ok(()) }
        }
    }

    /// Launches the histogram, the choice of any plan, and so many passes.
    pub unsafe fn launch_passes(&self, args: &RadixArgs, passes: usize) -> Result<()> {
        let Self { gpu, pairs, tile, offsets, .. } = *self;
        let (order, keys, offset_bytes) =
            (Only(self.order), pairs.only_keys(), self.offset_bytes());
        // SAFETY: the caller vouches for the arguments.
        unsafe {
            if offsets == Offsets::LookBack {
                let (probes, can_split) = (args.probes > 0, passes < self.digits());
                let histogram = RadixHistogram {
                    order,
                    keys,
                    offset_bytes,
                    passes: self.digits(),
                    probes,
                    can_split,
                };
                gpu.launch(
                    &histogram,
                    Tile { resident: 4, ..STREAMING },
                    self.streaming_blocks() + (args.probes * args.probe_team) as usize,
                    args,
                )?;
            }
            if args.plan.is_some() {
                gpu.launch(
                    &RadixChoosePasses { offset_bytes, min_saved: MIN_SAVED },
                    PLAIN,
                    1,
                    args,
                )?;
            }
            for pass in 0..passes as u32 {
                let args = RadixArgs { pass, ..*args };
                if offsets == Offsets::FromTable {
                    gpu.launch(&RadixCount { order, keys, offset_bytes }, tile, args.tiles, &args)?;
                    gpu.launch(&RadixScan { offset_bytes }, PLAIN, DIGITS, &args)?;
                }
                let may_loop: bool = pairs.live.is_some() && offsets == Offsets::LookBack;
                let (blocks, loops) = gpu.blocks_for(args.tiles, may_loop, 4);
                let scatter = RadixScatter { order, pairs, offset_bytes, offsets, loops };
                gpu.launch(&scatter, tile, blocks, &args)?;
            }
        }
        Ok(())
    }

    pub unsafe fn copy_back(&self, args: &RadixArgs) -> Result<()> {
        // SAFETY: the caller vouches for the arguments.
        unsafe {
            self.gpu.launch(
                &RadixCopyBack { pairs: self.pairs },
                STREAMING,
                self.streaming_blocks(),
                args,
            )
        }
    }

    /// A kernel that only streams the keys needs no more blocks than fill the GPU. There is
    /// room left for a few probes.
    fn streaming_blocks(&self) -> usize {
        self.pairs
            .len
            .div_ceil(4096)
            .min(self.gpu.blocks_per_unit(4).saturating_sub(MAX_PASSES).max(1))
    }
}
