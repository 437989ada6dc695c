//! The radix sort: a stable pass for each 8-bit digit of the key, least significant first.
//!
//! The longer the input, the more launches are worth their cost. [`choose`] has the thresholds.

pub(super) mod cpu;
mod gpu;
mod planned;
pub(super) mod segments;
mod tuning;

use std::ops::Range;

use super::bucket_sort::{self, OnePart, SortKey};
use super::pairs::{Pairs, held_bytes};
use super::sample_sort;
use crate::Result;
use crate::exec::{Gpu, Target};
use crate::kernel::{Functor, Tile, shared_enum};
use crate::tuning::settings;

const DIGIT_BITS: usize = 8;

/// Up to here a block reads all the keys in less time than two more launches take. The counts must
/// also fit 16 bits.
const MAX_RECOUNTED: usize = 1 << 15;

/// Below this, big tiles are too few to fill a GPU.
const MIN_BIG_TILES: usize = 3 << 18;

/// From here a sample sort takes less time than a pass for each of six digits or more.
const MIN_SPLIT: usize = 1 << 18;

/// From here a pass takes as long as all the launches that a plan adds.
const MIN_PLANNED: usize = 1 << 22;

/// The same for items of up to 4 bytes, whose passes are shorter.
const MIN_PLANNED_NARROW: usize = 1 << 23;

/// From here there are enough of the very largest tiles.
const MIN_HUGE_TILES: usize = 1 << 26;

/// A finish costs between one pass and two, so it must replace this many.
const MIN_SAVED: usize = 2;

/// An order that gives each item a key to take digits from.
#[derive(Clone)]
pub(super) struct RadixKey<'a> {
    pub order: &'a dyn Functor,
    /// The bits of the key that matter. There is at least one.
    pub bits: Range<u32>,
    /// The bytes of a part of the key as the order gives it: 4 or 8.
    pub word_bytes: usize,
}

/// Each 64-bit part of a key that has some of `bits`, least significant first, with those bits.
pub(super) fn parts(bits: &Range<u32>) -> impl Iterator<Item = (u32, Range<u32>)> + use<> {
    let Range { start, end } = *bits;
    (start / 64..end.div_ceil(64))
        .map(move |part| (part, start.saturating_sub(part * 64)..(end - part * 64).min(64)))
}

fn digit_count(bits: &Range<u32>) -> usize {
    bits.len().div_ceil(DIGIT_BITS)
}

/// The most passes that cost no more than a sample sort.
fn passes_for(split: sample_sort::Method) -> usize {
    (2 * split.levels as usize).max(4)
}

/// All that the choice of a method depends on, beside the device.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub len: usize,
    pub key_bytes: usize,
    pub value_bytes: usize,
    /// Those of one 64-bit part of the key.
    pub digits: usize,
}

impl Shape {
    /// For the first part of a key.
    pub(super) fn of(key: &RadixKey<'_>, pairs: Pairs) -> Self {
        let digits: usize = parts(&key.bits).next().map_or(0, |(_, bits)| digit_count(&bits));
        Self {
            len: pairs.len,
            key_bytes: pairs.key_bytes(),
            value_bytes: pairs.value_bytes(),
            digits,
        }
    }

    /// The bytes of a pair in registers.
    fn held_bytes(self) -> usize {
        held_bytes(self.key_bytes) + held_bytes(self.value_bytes)
    }
}

/// How a tile learns how many items with each digit the earlier tiles have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Offsets {
    /// From those tiles, as they run. This is Onesweep (Adinets and Merrill, 2022).
    LookBack,
    /// From a table that earlier kernels have filled, so that no block waits for another.
    FromTable,
    /// By counting the whole of a short input itself, which costs less than any other launch.
    Recount,
}
shared_enum!(Offsets: LookBack, FromTable, Recount);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    /// One block does every pass, in shared memory.
    OneBlock(Tile),
    /// Every digit gets a pass through global memory.
    Passes(Tile, Offsets),
    /// The digits are too many to be worth a look, so the keys are split by a sample.
    Split(sample_sort::Method),
    /// The device chooses: which digits get a pass, whether to finish on chip, or to split.
    Planned { pass: Tile, finish: Tile, split: Option<sample_sort::Method> },
}

fn min_big_tiles(target: Target) -> usize {
    target.threshold(MIN_BIG_TILES, &settings::RADIX_BIG_TILES)
}

fn usual_pass(bytes: usize, target: Target) -> Tile {
    target.tuned_tile(tuning::PASS, &settings::RADIX_PASS, bytes)
}

pub(crate) fn choose(shape: Shape, target: Target) -> Method {
    let (Shape { len, .. }, bytes) = (shape, shape.held_bytes());
    let is_from = |threshold: usize| len >= threshold || target.overrides.long;
    let blocks = tuning::ONE_BLOCK.map(|table| table.tile(target.arch, bytes));
    if let Some(block) = blocks.into_iter().find(|block| len <= block.len()) {
        return Method::OneBlock(block);
    }
    let has_huge: bool = bytes == 8 && tuning::HUGE_PASS.find(target.arch, bytes).is_some();
    let pass: Tile = match () {
        () if has_huge && len >= MIN_HUGE_TILES => target.tile(tuning::HUGE_PASS, bytes),
        () if is_from(min_big_tiles(target)) => usual_pass(bytes, target),
        () => target.tile(tuning::SHORT_PASS, bytes),
    };
    let words = bucket_sort::Shape { pair_bytes: bytes, key_bytes: 8, is_word: true };
    let split =
        sample_sort::choose(len, words, target).filter(|split| shape.digits > passes_for(*split));
    let min_split: usize = target.threshold(MIN_SPLIT, &settings::RADIX_SPLIT);
    let pays_unplanned: bool =
        (len >= min_split && shape.digits >= 6) || target.overrides.split.is_some();
    let plans: bool = is_from(match bytes {
        ..=4 => target.threshold(MIN_PLANNED_NARROW, &settings::RADIX_NARROW_PLAN),
        _ => target.threshold(MIN_PLANNED, &settings::RADIX_PLAN),
    });
    match split {
        Some(split) if pays_unplanned && (!plans || target.overrides.no_spin) => {
            Method::Split(split)
        }
        _ if !is_from(MAX_RECOUNTED + 1) => Method::Passes(pass, Offsets::Recount),
        _ if target.overrides.no_spin => Method::Passes(pass, Offsets::FromTable),
        _ if !plans => Method::Passes(pass, Offsets::LookBack),
        _ => Method::Planned { pass, finish: tuning::FINISH.tile(target.arch, bytes), split },
    }
}

/// Sorts the whole of the pairs. A key of over 64 bits is sorted one part at a time.
pub(super) unsafe fn sort(gpu: Gpu<'_>, key: &RadixKey<'_>, mut pairs: Pairs) -> Result<()> {
    let shape = Shape::of(key, pairs);
    if let Method::OneBlock(tile) = choose(shape, gpu.target) {
        gpu.chose("radix_sort", Method::OneBlock(tile));
        // SAFETY: the caller vouches for the pairs.
        return unsafe { gpu::one_block(gpu, tile, key, pairs) };
    }
    pairs.keys.dst = pairs.home(gpu.scratch, parts(&key.bits).count() > 1).keys;
    for (part, bits) in parts(&key.bits) {
        let method = gpu
            .chose("radix_sort", choose(Shape { digits: digit_count(&bits), ..shape }, gpu.target));
        let order = OnePart { order: key.order, part };
        let words = SortKey::word(&order, key.word_bytes);
        let passes = |tile: Tile, offsets: Offsets| gpu::Passes {
            gpu,
            order: key.order,
            pairs,
            part,
            bits,
            tile,
            offsets,
        };
        // SAFETY: the caller vouches for the pairs, and each part leaves them at their outputs.
        gpu.scratch.scope(|| unsafe {
            match method {
                Method::OneBlock(_) => unreachable!("that does not depend on the digits"),
                Method::Passes(tile, offsets) => passes(tile, offsets).run(),
                Method::Split(split) => sample_sort::sort(gpu, split, words, pairs, false),
                Method::Planned { pass, finish, split } => {
                    planned::sort(&passes(pass, Offsets::LookBack), words, finish, split)
                }
            }
        })?;
        pairs = Pairs {
            keys: pairs.keys.sorted(),
            values: pairs.values.map(|values| values.sorted()),
            ..pairs
        };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::Arch::*;

    #[test]
    fn the_method_follows_the_length() {
        for (arch, len, [key_bytes, value_bytes], no_spin, method) in [
            (Hopper, 1024, [4, 0], false, "OneBlock(512x2)"),
            (Hopper, 4096, [4, 0], false, "OneBlock(512x8)"),
            (Cdna, 2049, [4, 0], false, "Passes(256x4, Recount)"),
            (Hopper, 1 << 15, [4, 0], true, "Passes(512x4, Recount)"),
            (Hopper, 1 << 16, [4, 0], false, "Passes(512x4, LookBack)"),
            (Hopper, 1 << 22, [4, 0], false, "Passes(512x24, LookBack)"),
            (Volta, 1 << 20, [4, 0], false, "Passes(256x16, LookBack)"),
            (Hopper, 1 << 23, [4, 0], true, "Passes(512x24, FromTable)"),
            (Hopper, 1 << 23, [4, 0], false, "Planned { pass: 512x24, finish: 512x9, split: None"),
            (Hopper, 1 << 22, [4, 4], false, "Planned { pass: 384x24, finish: 512x9, split: None"),
            (Hopper, 1 << 26, [4, 4], false, "Planned { pass: 768x24"),
            (Ampere, 1 << 26, [4, 4], false, "Planned { pass: 384x24"),
            (Hopper, (1 << 18) - 1, [8, 4], false, "Passes("),
            (Hopper, 1 << 18, [8, 4], false, "Split("),
            (Hopper, 1 << 22, [8, 4], false, "Planned { pass: 256x24, finish: 512x9, split: Some"),
            (Hopper, 1 << 22, [8, 4], true, "Split("),
        ] {
            let mut target: Target = arch.into();
            target.overrides.no_spin = no_spin;
            let shape = Shape { len, key_bytes, value_bytes, digits: key_bytes };
            let chosen: String = format!("{:?}", choose(shape, target));
            assert!(chosen.starts_with(method), "{len}: {chosen}");
        }
    }
}
