//! The radix sort: a stable pass for each digit of a word, least significant first.

pub(super) mod finish;
pub(super) mod segments;
pub(super) mod tuning;

use std::fmt;

use super::job::Job;
use super::key::Word;
use super::pairs::{Buffer, Columns, Pairs};
use super::route::{Place, Route};
use crate::Result;
use crate::exec::PLAIN;
use crate::kernel::{Loops, Only, Ptr, Tile, kernels, shared, shared_code, shared_enum};

shared_code! { pub(super) Digits:
    /// The width of a digit.
    const DIGIT_BITS: u32 = 8;
    /// A digit's values.
    const DIGITS: u32 = 1 << DIGIT_BITS;
    const MAX_PASSES: u32 = 64 / DIGIT_BITS;
    /// A finish costs between one pass and two, so it must replace this many.
    const MIN_SAVED: u32 = 2;
    functions:
}

const COPY_BACK: Tile = Tile::plain(512);

/// The keys that one block of the histogram may count. Each of 32 copies of a count has 16 bits.
const MAX_COUNTED: usize = 15 << 17;

shared! {
    /// What the device decides for a long input. It starts as zeros.
    pub(super) struct RadixPlan {
        /// The length, if the keys are to be split by a sample. They then get no pass.
        split_len: usize,
        /// Many threads watch the field above, which is slow if others write to its cache line.
        gap: [u32; 30],
        is_unsorted: u32,
        /// How many passes run, and which digit each one sorts by.
        passes: u32,
        digits: [u32; MAX_PASSES as usize],
        /// If there is a finish, the passes sort only by the bits from `prefix_shift` up.
        finish: FinishKind,
        prefix_shift: u32,
        /// For each digit, how many probed keys share all from there up with another.
        matches: [u32; MAX_PASSES as usize],
    }

    /// What the device may choose.
    #[derive(Debug, Default, PartialEq)]
    pub(crate) struct PassLimits {
        /// The largest bucket to aim for, or 0 if there is no finish.
        bucket: u32,
        /// The most passes before each kind of finish. The second is never the lesser.
        before_crowded: u32,
        before_even: u32,
        /// The most passes in all. Keys that need more are split.
        passes: u32,
        /// The digits below those that are counted. All are taken to vary.
        hidden: u32,
        /// How many samples the histogram probes.
        probes: u32,
    }

    /// Some of the items.
    pub(super) struct Interval {
        begin: usize,
        end: usize,
    }

    pub(super) struct RadixArgs {
        /// Where the whole sort reads and writes.
        columns: Columns,
        /// The two buffers that the passes take turns on. `home` is the output, if that is wanted.
        home: Buffer,
        spare: Buffer,
        /// For each digit, the count of each of its values.
        totals: Ptr,
        /// A count for each tile and each value of a digit.
        table: Ptr,
        /// For each pass with look-back, the number of the next tile to start.
        tickets: Ptr<u32>,
        /// For each buffer in turn, room for the joined pairs that its columns do not hold.
        spills: [Ptr<u8>; 2],
        /// `None` if every digit gets its pass.
        plan: Option<Ptr<RadixPlan>>,
        /// For each block of the finish, the bucket that its first position lies in.
        buckets: Option<Ptr<Interval>>,
        limits: PassLimits,
        /// How many of the histogram's blocks work on each probe.
        probe_team: u32,
        /// See [`Route::for_each_count`].
        routes: u64,
        tiles: usize,
        tile_len: u32,
        /// The word's bits that matter.
        begin: u32,
        end: u32,
        pass: u32,
    }
}

/// How the buckets that the passes leave are sorted.
#[derive(Clone, Copy)]
#[repr(u32)]
#[allow(clippy::enum_variant_names, reason = "the names stand alone in C++")]
pub(super) enum FinishKind {
    /// The passes leave none.
    NoFinish,
    /// By `RadixFinish`, which is the fastest where keys are spread evenly.
    EvenFinish,
    /// By the bucket sort.
    CrowdedFinish,
}
shared_enum!(FinishKind: NoFinish, EvenFinish, CrowdedFinish);

impl fmt::Debug for RadixPlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.finish {
            _ if self.split_len > 0 => write!(f, "splitters"),
            FinishKind::NoFinish => write!(f, "{} passes", self.passes),
            FinishKind::EvenFinish => write!(f, "{} passes and an even finish", self.passes),
            FinishKind::CrowdedFinish => write!(f, "{} passes and a crowded finish", self.passes),
        }
    }
}

kernels! { in "sort/radix/histogram.hpp":
    struct RadixHistogram<'a> {
        order: Only<'a>,
        keys: Pairs,
        offset_bytes: usize,
        passes: u32,
        probes: bool,
        can_split: bool,
    } takes RadixArgs, Digits;
}

kernels! { in "sort/radix/plan.hpp":
    struct RadixChoosePasses { offset_bytes: usize } takes RadixArgs, Digits;

    /// Copies the items to the output, if the passes have left them elsewhere.
    struct RadixCopyBack { pairs: Pairs } takes RadixArgs, Digits;
}

kernels! { in "sort/radix/count.hpp":
    struct RadixCount<'a> { order: Only<'a>, keys: Pairs, offset_bytes: usize } takes RadixArgs, Digits;
    struct RadixScan { offset_bytes: usize } takes RadixArgs, Digits;
}

kernels! { in "sort/radix/scatter.hpp":
    struct RadixScatter<'a> { order: Only<'a>, pairs: Pairs, offset_bytes: usize, tally: Tally, joins: bool, loops: Loops }
        takes RadixArgs, Digits;
}

/// The digits that passes can sort by, which are those of a word's top 64 bits.
pub(super) fn digits_of(word: Word) -> u32 {
    (word.end - word.begin).div_ceil(DIGIT_BITS).min(MAX_PASSES)
}

/// The bits that a job's digits come from.
fn word_of(job: Job<'_>) -> Word {
    let word: Word = job.key.word.expect("a plan takes digits only from a word");
    Word { begin: word.begin.max(word.end.saturating_sub(64)), ..word }
}

/// How a tile learns how many items with each digit the earlier tiles have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tally {
    /// From those tiles, as they run. This is Onesweep (Adinets and Merrill, 2022).
    LookBack,
    /// From a table that earlier kernels have filled, so that no block waits for another.
    FromTable,
    /// By counting the whole input itself, in less time than another launch takes. That is for the one
    /// pass over under 2^16 items.
    Recount,
}
shared_enum!(Tally: LookBack, FromTable, Recount);

/// Passes through global memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Passes {
    pub tile: Tile,
    pub tally: Tally,
    /// Whether each key lies beside its value between two passes.
    pub joins: bool,
    /// Its items are the copies of each count.
    pub histogram: Tile,
    /// With `limits`, the longest that the device may take.
    pub route: Route,
    /// The rows of the table of counts, which is at least one for each tile unless they recount.
    pub rows: usize,
    /// `None` if every digit gets its pass.
    pub limits: Option<PassLimits>,
}

impl Passes {
    /// Leaves the pairs at their output, unless the limits allow a finish. That must follow, and
    /// takes the result.
    pub(super) fn run(self, job: Job<'_>) -> Result<RadixArgs> {
        let (Self { tile, tally, route, .. }, Job { gpu, key, pairs, home, spare }) = (self, job);
        let (word, limits) = (word_of(job), self.limits.unwrap_or_default());
        // An entry of the look-back table has two bits of state beside its count.
        let (offset_bytes, digits) = (job.count_bytes(2), digits_of(word));
        let tiles: usize = pairs.len().div_ceil(tile.len());
        // Anything that starts as zeros costs a launch.
        let counted: usize = if tally == Tally::Recount { 0 } else { MAX_PASSES as usize };
        let totals: usize = counted * DIGITS as usize * offset_bytes;
        let spilt: usize = if self.joins { 2 * tile.len() + 4 } else { 0 };
        let args = RadixArgs {
            columns: pairs.columns(),
            home,
            spare,
            totals: gpu.zeroed::<u8>(totals)?.cast(),
            table: gpu.scratch.take_words(offset_bytes, self.rows * DIGITS as usize),
            tickets: gpu.zeroed(counted)?,
            spills: [(); 2].map(|()| gpu.scratch.take(spilt * 2 * pairs.key_bytes())),
            plan: self.limits.map(|_| gpu.zeroed(1)).transpose()?,
            buckets: None,
            limits,
            probe_team: (digits / limits.probes.max(1)).max(1),
            routes: route.for_each_count(),
            tiles,
            tile_len: tile.len() as u32,
            begin: word.begin,
            end: word.end,
            pass: 0,
        };
        let (order, keys) = (Only(key.order), pairs.only_keys());
        // A kernel that only streams the keys fills the GPU, but for a few probes.
        let room: usize = gpu.blocks_per_unit(self.histogram.resident as usize);
        let room: usize = room.saturating_sub(MAX_PASSES as usize).max(1);
        let rounds: usize = pairs.len().div_ceil(room * MAX_COUNTED);
        let streaming: usize = pairs.len().div_ceil(4096).min(rounds * room);
        // SAFETY: each table has an entry for every tile or digit, and each pass reads the buffer
        // that the one before it wrote.
        unsafe {
            if tally == Tally::LookBack {
                let (probes, can_split) = (limits.probes > 0, route.moves < digits + limits.hidden);
                let histogram =
                    RadixHistogram { order, keys, offset_bytes, passes: digits, probes, can_split };
                let blocks: usize = streaming + (limits.probes * args.probe_team) as usize;
                gpu.launch(&histogram, self.histogram, blocks, &args)?;
            }
            if args.plan.is_some() {
                gpu.launch(&RadixChoosePasses { offset_bytes }, PLAIN, 1, &args)?;
            }
            for args in (0..route.moves).map(|pass| RadixArgs { pass, ..args }) {
                if tally == Tally::FromTable {
                    gpu.launch(&RadixCount { order, keys, offset_bytes }, tile, tiles, &args)?;
                    gpu.launch(&RadixScan { offset_bytes }, PLAIN, DIGITS as usize, &args)?;
                }
                let may_loop: bool = pairs.length().live.is_some() && tally == Tally::LookBack;
                let (blocks, loops) = gpu.blocks_for(tiles, may_loop, 4);
                gpu.launch(
                    &RadixScatter { order, pairs, offset_bytes, tally, joins: self.joins, loops },
                    tile,
                    blocks,
                    &args,
                )?;
            }
            if limits.bucket == 0 && (args.plan.is_some() || route.end() != Place::Home) {
                gpu.launch(
                    &RadixCopyBack { pairs },
                    COPY_BACK,
                    streaming.max(gpu.blocks_per_unit(4)).min(tiles),
                    &args,
                )?;
            }
            args.plan.map_or(Ok(()), |plan| gpu.show("sort", plan)).map(|()| args)
        }
    }
}
