//! The steps for a whole input. The longer it is, the more launches are worth their cost.

use super::{BucketSort, Planner, SampleSort, Steps, class_of};
use crate::backend::Arch;
use crate::drivers::sort::buckets::{self, Buckets};
use crate::drivers::sort::key::Word;
use crate::drivers::sort::merge::segments::LongMerges;
use crate::drivers::sort::merge::{self, Merges};
use crate::drivers::sort::radix::finish::Finish;
use crate::drivers::sort::radix::{self, MIN_SAVED, PassLimits, Passes, Tally};
use crate::drivers::sort::route::Route;
use crate::drivers::sort::sample::{self, MAX_LEVEL_BITS, Sample, Split};
use crate::kernel::Tile;
use crate::tuning::settings;

/// From here there are enough of a radix pass's very largest tiles.
const MIN_HUGE_TILES: usize = 1 << 26;

/// From here a histogram's copies save more time than it takes to zero and to sum them.
const MIN_LONG_HISTOGRAM: usize = 1 << 24;

/// So many radix passes take no longer than two trips.
const PASSES_FOR_TWO_TRIPS: u32 = 2;

/// A merge sort's small tiles serve until there are this many, which is enough to fill a GPU.
const MAX_SMALL_TILES: usize = 128;

/// A sample sort notes each item's bucket in a byte. That must be a small share of the scratch, and
/// a tile of pairs must fit on chip.
pub(super) const SPLIT_PAIR_BYTES: std::ops::RangeInclusive<usize> = 8..=32;

/// The widest key that buckets are merged by.
pub(super) const MAX_SPLIT_KEY: usize = 16;

/// For buckets that fill at most so many hundredths of a tile on average, the samples that each
/// needs for only one bucket in 10,000 to be too long.
const OVERSAMPLING: [(usize, usize); 5] = [(30, 8), (42, 16), (56, 32), (66, 64), (75, 128)];

/// Past this many hundredths, a bigger tile costs less than the larger sample.
const MAX_USUAL_FILL: usize = 56;

/// A chunk has several tiles only where that leaves this many chunks, enough to fill a GPU.
const MIN_CHUNKS: usize = 2048;

/// The buckets in a row, among which neighbours may be joined.
const JOINED: u32 = 16;

/// One block probes for so many keys. Each prefix then gives about one match for each key that
/// shares it, whatever the length.
const KEYS_PER_PROBE: usize = 1 << 22;
const MAX_PROBES: usize = 256;

impl Planner<'_> {
    pub(super) fn by_digits(self, word: Word) -> Steps {
        let (len, bytes, target) = (self.shape.len, self.pair_bytes(), self.target);
        let (limits, digits) = (target.limits, radix::digits_of(word));
        let short_below: usize = limits.one_trip_below.min(limits.trips_below).min(1 << 16);
        let recounts: bool = digits == 1 && len < short_below;
        let one_trip: Option<Steps> =
            self.one_trip().filter(|_| !recounts || len < short_below / 4);
        // The passes over narrow items are short enough to win sooner.
        let are_passes_quick: bool =
            digits <= PASSES_FOR_TWO_TRIPS || (bytes <= 4 && len >= limits.trips_below / 4);
        let two_trips = || self.two_trips().filter(|_| !are_passes_quick);
        if let Some(steps) = one_trip.or_else(two_trips) {
            return steps;
        }
        let short: Tile = target.tile(radix::tuning::SHORT_PASS, bytes);
        let has_huge: bool = self.shape.key_bytes == 8
            && bytes == 8
            && radix::tuning::HUGE_PASS.find(target.arch, 8).is_some();
        let tile: Tile = match () {
            () if has_huge && len >= MIN_HUGE_TILES => target.tile(radix::tuning::HUGE_PASS, bytes),
            () if len >= limits.big_tiles_from => {
                target.tuned_tile(radix::tuning::PASS, &settings::RADIX_PASS, bytes)
            }
            () => short,
        };
        let tally: Tally = match () {
            () if recounts => Tally::Recount,
            () if limits.can_spin => Tally::LookBack,
            () => Tally::FromTable,
        };
        let route = Route { moves: digits, leaves_home: self.shape.is_in_place };
        // Short tiles have so many counts that the table keeps that size until big ones need more.
        let rows: usize = match tally {
            Tally::Recount => 0,
            _ => len.div_ceil(tile.len()).max(len.min(limits.big_tiles_from).div_ceil(short.len())),
        };
        let joins: bool = len >= limits.joined_passes_from
            && tally == Tally::LookBack
            && [[4, 4], [8, 8]].contains(&[self.shape.key_bytes, self.shape.value_bytes]);
        let histogram: Tile = radix::tuning::LONG_HISTOGRAM
            .find(target.arch, word.bytes)
            .filter(|_| len >= MIN_LONG_HISTOGRAM)
            .unwrap_or(radix::tuning::HISTOGRAM);
        let passes = Passes { tile, tally, joins, histogram, route, rows, limits: None };
        let plan_from: usize = if bytes <= 4 { limits.narrow_plan_from } else { limits.plan_from };
        let plans: bool = len >= plan_from && tally == Tally::LookBack && digits > 1;
        // Digits are counted only in the top 64 bits of a word, so passes alone cannot sort more.
        let hidden: u32 = (word.end - word.begin).div_ceil(radix::DIGIT_BITS) - digits;
        let split: Option<SampleSort> =
            self.sample_sort().filter(|split| digits + hidden > passes_worth(split));
        let splits: bool =
            hidden > 0 || (len >= limits.split_from.0 && digits >= limits.split_from.1);
        match split {
            Some(split) if !plans && splits => Steps::Split(split),
            _ if !plans => Steps::Passes(passes),
            // With so few digits, the device can only leave some out.
            _ if digits <= MIN_SAVED => {
                let limits = PassLimits { passes: digits, ..PassLimits::default() };
                Steps::Passes(Passes { limits: Some(limits), ..passes })
            }
            _ => self.planned(passes, split, word, hidden),
        }
    }

    fn planned(
        self,
        mut passes: Passes,
        mut split: Option<SampleSort>,
        word: Word,
        hidden: u32,
    ) -> Steps {
        let (len, digits) = (self.shape.len, passes.route.moves);
        let bytes: usize = self.pair_bytes().max(word.bytes + self.shape.value_bytes);
        let finish = Finish(radix::tuning::FINISH.tile(self.target.arch, bytes));
        // Each block of the finish lists at most two spans.
        let listed: usize = 2 * len.div_ceil(finish.stride());
        let usual: BucketSort = self.bucket_sort(self.bucket_tiles().0, listed);
        // One list serves both methods, unless splitting needs a bigger tile, which is slower.
        let shared: Option<&mut Buckets> =
            split.as_mut().map(|split| &mut split.3.0).filter(|own| own.tile == usual.0.tile);
        let buckets: Option<BucketSort> = shared.is_none().then_some(usual);
        shared.into_iter().for_each(|own| own.most = own.most.max(listed));

        passes.route.moves = split.as_ref().map_or(digits, passes_worth);
        // A level of splitting costs about a pass and a half, and the biggest tiles a pass more.
        let before_crowded: u32 = split.map_or(digits, |split| split.2.route.moves.max(2) + 1);
        passes.limits = Some(PassLimits {
            // Random buckets vary, so the aim is a little under what the finish holds.
            bucket: (finish.0.len() * 15 / 16) as u32,
            before_crowded,
            before_even: (before_crowded + u32::from(buckets.is_some())).min(passes.route.moves),
            passes: passes.route.moves,
            hidden,
            probes: (len / KEYS_PER_PROBE).clamp(1, MAX_PROBES) as u32,
        });
        Steps::Planned { passes, finish, buckets, split }
    }

    pub(super) fn by_comparisons(self) -> Steps {
        let (shape, limits) = (self.shape, self.target.limits);
        if let Some(steps) = self.one_trip().or_else(|| self.two_trips()) {
            return steps;
        }
        let is_long: bool = shape.len >= limits.compared_split_from && !self.is_indirect();
        if let Some(split) = is_long.then(|| self.sample_sort()).flatten() {
            return Steps::Split(split);
        }
        let (bytes, held) = (shape.key_bytes + shape.value_bytes, self.merged_bytes());
        let is_four_way: bool = shape.len.saturating_mul(bytes) >= limits.four_way_from_bytes;
        let small: Tile = self.target.tile(merge::tuning::SMALL, held);
        let tile: Tile = match shape.len <= MAX_SMALL_TILES * small.len() && !is_four_way {
            true => small,
            false => self.target.tuned_tile(merge::tuning::BIG, &settings::MERGE_SORT, held),
        };
        let ways: u32 = if is_four_way { 4 } else { 2 };
        let tiles: usize = shape.len.div_ceil(merge::tile_len(tile, ways));
        // The tiles' sort is the first move, and may write where it reads.
        let moves: u32 = 1 + tiles.next_power_of_two().ilog2().div_ceil(ways.ilog2());
        Steps::Merges(Merges { tile, ways, route: Route { moves, leaves_home: false } })
    }

    /// As few levels as will do, and within them small buckets, which pack well. `None` if the pairs
    /// do not suit a sample sort.
    fn sample_sort(self) -> Option<SampleSort> {
        let (target, bytes) = (self.target, self.pair_bytes());
        let key_bytes: usize = self.cut_bytes();
        if !SPLIT_PAIR_BYTES.contains(&bytes) || key_bytes > MAX_SPLIT_KEY {
            return None;
        }
        let (class, (usual, big)) = (class_of(self.shape.len), self.bucket_tiles());
        let len: usize = class.start.midpoint(class.end);
        let fill = |bits: u32, tile: Tile| (len >> bits).saturating_mul(100) / tile.len();
        let ([(smallest, _), .., (largest, _)], big) = (OVERSAMPLING, big.unwrap_or(usual));
        let levels: u32 = (1..=4).find(|levels| fill(levels * MAX_LEVEL_BITS, big) <= largest)?;
        let most_bits: u32 = levels * MAX_LEVEL_BITS;
        let finish: Tile = if fill(most_bits, usual) <= MAX_USUAL_FILL { usual } else { big };
        let bits = (levels..most_bits).find(|bits| fill(*bits, finish) <= smallest);
        let (levels, bits) =
            target.limits.split_shape.unwrap_or((levels, bits.unwrap_or(most_bits)));

        let scatter: Tile =
            target.tuned_tile(sample::tuning::SCATTER, &settings::SAMPLE_SCATTER, bytes);
        // Small tiles make fewer chunks, or the chunks' counts would be too much of the scratch.
        let min_chunks: usize = MIN_CHUNKS >> u32::from(scatter.len() * bytes <= 48 << 10);
        // A tile's counts have 16 bits, and so limit a chunk.
        let chunk_tiles: usize = (class.start / scatter.len() / min_chunks)
            .clamp(target.limits.chunk_tiles, 0xffff / scatter.len() + 1);
        let sample = Sample {
            bits,
            oversampling: oversampling(fill(bits, finish)),
            // A radix order's keys have had their look already, or are too few to need one.
            checks_order: self.key.word.is_none(),
        };
        let split = Split {
            route: Route { moves: levels, leaves_home: self.shape.is_in_place },
            classify: sample::tuning::CLASSIFY.tile(target.arch, key_bytes),
            has_copies: bits > 6 * levels && target.arch == Arch::Hopper,
            scatter,
            chunk_bits: chunk_tiles.ilog2(),
            joined: if 1 << bits >= target.limits.joined_from { JOINED.min(1 << bits) } else { 1 },
        };
        let sort: LongMerges =
            self.long_merges(merge::tuning::SMALL.tile(target.arch, key_bytes), true);
        Some(SampleSort(sample, sort, split, self.bucket_sort(finish, 1 << bits)))
    }

    /// The usual tile that buckets are sorted in, and a bigger one if the device has room for it.
    pub(super) fn bucket_tiles(self) -> (Tile, Option<Tile>) {
        use buckets::tuning::{BIG_MERGING, BIG_SCALING, MERGING, SCALING};
        let [usual, big] = match self.key.word {
            Some(_) => [SCALING, BIG_SCALING],
            None => [MERGING, BIG_MERGING],
        };
        let bytes: usize = self.on_chip_bytes();
        (usual.tile(self.target.arch, bytes), big.find(self.target.arch, bytes))
    }

    fn bucket_sort(self, tile: Tile, most: usize) -> BucketSort {
        let merges = [merge::tuning::BIG, merge::tuning::SMALL]
            .map(|table| table.tile(self.target.arch, self.merged_bytes()))
            .into_iter()
            .find(|merge| merge.len() <= tile.len())
            .expect("the tuning tables give a bucket room for a merge's tile");
        BucketSort(Buckets { tile, most }, self.long_merges(merges, false))
    }

    pub(super) fn long_merges(self, tile: Tile, sorts_tiles: bool) -> LongMerges {
        LongMerges { tile, sorts_tiles, is_chained: self.target.limits.can_spin }
    }
}

/// The most radix passes that cost no more than a sample sort.
fn passes_worth(SampleSort(_, _, split, _): &SampleSort) -> u32 {
    (2 * split.route.moves).max(4)
}

/// The samples for each bucket, if an average one fills so many hundredths of its tile.
pub(super) fn oversampling(fill: usize) -> usize {
    let [.., (_, most)] = OVERSAMPLING;
    OVERSAMPLING.into_iter().find(|(limit, _)| fill <= *limit).map_or(most, |(_, samples)| samples)
}
