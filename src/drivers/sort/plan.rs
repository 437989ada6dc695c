//! Every choice that the host makes for a sort on a GPU. Only a long radix sort leaves one to the
//! device, in hip/kernels/sort/radix/plan.hpp. `debug_sync` shows both.

mod keys;
mod runs;
mod segments;
#[cfg(test)]
mod tests;
mod trips;
mod whole;

pub(super) use runs::of_runs;

use super::buckets::Buckets;
use super::key::{Key, Word};
use super::merge::{Merges, segments::LongMerges};
use super::pairs::held_pair_bytes;
use super::radix::{Passes, finish::Finish, segments::LongPasses};
use super::sample::{Sample, Split};
use super::segments::{by_comparisons::Windows, by_words::Short};
use super::trips::{OneBlock, OneTrip, TwoTrips};
use super::words::survey::Survey;
use crate::exec::Target;
use crate::order::narrow::MAX_MERGE_KEY;
use crate::tuning::Limits;

/// Up to one wide load, a value costs less to carry than an index and a gather do.
pub(super) const MAX_CARRIED_VALUE: usize = 16;

/// Up to here no plan takes more scratch than that of a longer input.
const MIN_TABLES: usize = 1 << 15;

/// A merge through indices reads keys at random, so it carries larger ones than a radix sort does.
pub(super) const fn max_carried_key(has_word: bool) -> usize {
    if has_word { 16 } else { MAX_MERGE_KEY }
}

/// All that a plan depends on, beside the key and the device.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The most items that there can be.
    pub len: usize,
    pub key_bytes: usize,
    pub value_bytes: usize,
    /// Whether a column's input is its own output.
    pub is_in_place: bool,
    /// The segments' usual length, and whether they all have it.
    pub segments: Option<(usize, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Plan {
    /// A look at every key, if the stage needs one.
    pub survey: Option<Survey>,
    pub stage: Stage,
    /// What runs in the stage's place, if the survey finds the keys of no use.
    pub otherwise: Option<Stage>,
}

/// One whole sort.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stage {
    pub carried: Carried,
    /// What the steps go by, unless they compare.
    pub word: Option<Word>,
    pub steps: Steps,
    /// What follows, if that word is only a key's first.
    pub rounds: Option<Rounds>,
    /// How the comparator sorts what the whole key leaves tied.
    pub ties: Option<(Windows, Option<LongMerges>)>,
}

/// The later rounds of a sort by words. Each merges the long runs of ties by their next words, and
/// the comparator merges those that the last one leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rounds {
    pub count: u32,
    pub merges: LongMerges,
}

/// What the steps move. With indices, whatever is left behind is gathered at the end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Carried {
    KeysAndValues,
    KeysAndIndices,
    /// Each key's word, or the fields of it that are read.
    CutKeysAndIndices,
    /// One word of each key at a time.
    WordsAndIndices,
    /// As the two above, but a key that has no value and is no bigger than an index can be its own.
    CutKeysAndKeys,
    WordsAndKeys,
    /// The keys are compared where they lie.
    Indices,
}

/// The steps of a sort, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Steps {
    /// No two keys can differ, so the items keep their order.
    Copy,
    OneBlock(OneBlock),
    OneTrip(OneTrip),
    /// The merges are of any buckets that are too long.
    TwoTrips(TwoTrips, LongMerges),
    Passes(Passes),
    Merges(Merges),
    /// The merges of a long segment, which is the whole input.
    OneSegment(LongMerges),
    Split(SampleSort),
    /// The device chooses: which digits get a pass, whether to finish on chip, or to split.
    Planned {
        passes: Passes,
        finish: Finish,
        buckets: Option<BucketSort>,
        split: Option<SampleSort>,
    },
    SegmentsByWords(Short, Option<LongPasses>),
    SegmentsCompared(Windows, Option<LongMerges>),
}

/// A sample is drawn and sorted, the items are split by it, and the buckets are sorted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SampleSort(pub Sample, pub LongMerges, pub Split, pub BucketSort);

/// The listed buckets are sorted on chip, and the tiles of any that are too long are merged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BucketSort(pub Buckets, pub LongMerges);

pub(crate) fn plan(shape: Shape, key: Key<'_>, target: Target<'_>) -> Plan {
    let plainly = |stage: Stage| Plan { survey: None, stage, otherwise: None };
    if shape.len == 0 || shape.key_bytes == 0 || key.is_empty() {
        let planner = Planner::new(shape, key, target, Carried::KeysAndValues);
        return plainly(planner.stage_of(Steps::Copy));
    }
    let keyed: Option<Plan> = key.word.is_none().then(|| keys::plan(shape, key, target)).flatten();
    keyed.unwrap_or_else(|| plainly(Planner::new(shape, key, target, carried(shape, key)).stage()))
}

fn carried(Shape { key_bytes, value_bytes, .. }: Shape, key: Key<'_>) -> Carried {
    let is_too_big: bool = key_bytes > max_carried_key(key.word.is_some());
    // Cutting fields out pays if that and a gather move fewer bytes than carrying the records does.
    let pays = |fields: usize| is_too_big || (key_bytes > 16 && 2 * (fields + 4) <= key_bytes);
    match (key.word, key.fields) {
        (Some(_), _) if is_too_big => Carried::CutKeysAndIndices,
        (None, Some((_, fields))) if pays(fields.size()) => Carried::CutKeysAndIndices,
        _ if is_too_big => Carried::Indices,
        _ if value_bytes > MAX_CARRIED_VALUE => Carried::KeysAndIndices,
        _ => Carried::KeysAndValues,
    }
}

/// Lengths fall into classes, sixteen to each doubling. Within one, a plan's tiles and tables are
/// chosen alike, so its scratch grows with the length.
fn class_of(len: usize) -> std::ops::Range<usize> {
    let step: usize = 1 << len.max(1).ilog2().saturating_sub(4);
    len / step * step..(len / step * step).saturating_add(step)
}

/// The lengths below `len` whose plans may take more scratch than its own. One is the last that
/// leaves the key unused. For a whole input, the others are the longest of each class a little
/// shorter, since a plan's tables are a small share of its scratch.
pub(super) fn rival_lens(
    len: usize,
    key: Key<'_>,
    limits: &Limits,
    has_segments: bool,
) -> impl Iterator<Item = usize> {
    let fields = key.shape.filter(|_| key.word.is_none());
    let unkeyed = fields.and_then(|fields| keys::keys_from(fields, limits).checked_sub(1));
    let before = |len: &usize| class_of(*len).start.checked_sub(1);
    std::iter::successors(before(&len), before)
        .take_while(move |rival| !has_segments && *rival > (len / 8 * 7).max(MIN_TABLES))
        .chain(unkeyed.filter(|rival| *rival < len))
}

/// The choices for the columns that the steps move.
#[derive(Clone, Copy)]
struct Planner<'a> {
    shape: Shape,
    key: Key<'a>,
    target: Target<'a>,
    carried: Carried,
}

impl<'a> Planner<'a> {
    /// `shape` and `key` are those of the caller's columns.
    fn new(shape: Shape, key: Key<'a>, target: Target<'a>, carried: Carried) -> Self {
        let index: usize = target.limits.count_bytes(shape.len);
        let beside = |key_bytes: usize, value_bytes: usize, is_in_place: bool| Shape {
            key_bytes,
            value_bytes,
            is_in_place,
            ..shape
        };
        let (shape, key): (Shape, Key<'_>) = match carried {
            Carried::KeysAndValues => (shape, key),
            Carried::KeysAndIndices => (beside(shape.key_bytes, index, shape.is_in_place), key),
            Carried::CutKeysAndIndices | Carried::WordsAndIndices => {
                let cut = key.cut(shape.key_bytes);
                (beside(cut.layout.size(), index, true), cut.key)
            }
            Carried::CutKeysAndKeys | Carried::WordsAndKeys => {
                let cut = key.cut(shape.key_bytes);
                (beside(cut.layout.size(), shape.key_bytes, true), cut.key)
            }
            Carried::Indices => (beside(index, 0, false), key),
        };
        Self { shape, key, target, carried }
    }

    fn stage(self) -> Stage {
        self.stage_of(match (self.shape.segments, self.key.word) {
            (None, Some(word)) => self.by_digits(word),
            (None, None) => self.by_comparisons(),
            (Some(lens), Some(word)) => self.segments_by_words(lens, word),
            (Some(lens), None) => {
                let (windows, long) = self.windows(lens);
                Steps::SegmentsCompared(windows, long)
            }
        })
    }

    fn stage_of(self, steps: Steps) -> Stage {
        Stage { carried: self.carried, word: self.key.word, steps, rounds: None, ties: None }
    }

    /// Whether the keys are indices of what is compared.
    fn is_indirect(self) -> bool {
        self.carried == Carried::Indices
    }

    /// The bytes of a pair in registers.
    fn pair_bytes(self) -> usize {
        held_pair_bytes(self.shape.key_bytes, self.shape.value_bytes)
    }

    /// The bytes of the part of a key that is compared.
    fn cut_bytes(self) -> usize {
        self.key.cut(self.shape.key_bytes).layout.size()
    }

    /// The bytes by which the tile of a sort on chip is chosen.
    fn on_chip_bytes(self) -> usize {
        self.key.word.map_or(self.cut_bytes(), |word| self.pair_bytes().max(word.bytes + 4))
    }

    /// The bytes by which a merge's tile is chosen. A thread that compares through indices holds two
    /// records, and so gets fewer items.
    fn merged_bytes(self) -> usize {
        if self.is_indirect() { 16 } else { self.shape.key_bytes.max(self.shape.value_bytes) }
    }
}

impl Steps {
    /// Whether they need a home for keys that are not wanted, and a spare buffer.
    pub fn buffers(&self) -> [bool; 2] {
        match self {
            Self::Copy | Self::OneBlock(_) => [false; 2],
            Self::OneTrip(OneTrip(_, route))
            | Self::Passes(Passes { route, .. })
            | Self::Merges(Merges { route, .. }) => route.buffers(),
            Self::TwoTrips(..) | Self::OneSegment(_) | Self::Split(_) | Self::Planned { .. } => {
                [true; 2]
            }
            Self::SegmentsByWords(_, long) => [long.is_some(); 2],
            Self::SegmentsCompared(_, long) => [true, long.is_some()],
        }
    }
}
