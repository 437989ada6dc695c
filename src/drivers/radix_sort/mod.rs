//! The radix sort: a stable pass for each 8-bit digit of the key, least significant first.
//!
//! The longer the input, the more launches are worth their cost. [`choose`] has the thresholds.

pub(super) mod cpu;
mod gpu;
pub(super) mod segments;
mod tuning;

use std::ops::Range;

use super::pairs::Pairs;
use crate::Result;
use crate::exec::{Gpu, Target};
use crate::kernel::{Functor, Tile, shared_enum};

const DIGIT_BITS: usize = 8;

/// Up to here a block reads all the keys in less time than two more launches take. The counts must
/// also fit 16 bits.
const MAX_RECOUNTED: usize = 1 << 15;

/// Below this, big tiles are too few to fill a GPU.
const MIN_BIG_TILES: usize = 1 << 20;

/// From here a pass takes as long as all the launches that a plan adds.
const MIN_PLANNED: usize = 1 << 22;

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
}

/// Each 64-bit part of a key that has some of `bits`, least significant first, with those bits.
pub(super) fn parts(bits: &Range<u32>) -> impl Iterator<Item = (u32, Range<u32>)> + use<> {
    let Range { start, end } = *bits;
    (start / 64..end.div_ceil(64))
        .map(move |part| (part, start.saturating_sub(part * 64)..(end - part * 64).min(64)))
}

/// All that the choice of a method depends on, beside the device.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub len: usize,
    pub key_bytes: usize,
    pub value_bytes: usize,
}

impl Shape {
    pub(super) fn of(pairs: Pairs) -> Self {
        Self { len: pairs.len, key_bytes: pairs.key_bytes(), value_bytes: pairs.value_bytes() }
    }

    /// The bytes of a pair in registers. See `Held` in hip/core/item.hpp.
    fn held_bytes(self) -> usize {
        let held = |bytes: usize| if bytes < 3 { bytes } else { bytes.next_multiple_of(4) };
        held(self.key_bytes) + held(self.value_bytes)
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
    /// The device chooses from a histogram which digits get one, and may finish on chip.
    Planned { pass: Tile, finish: Tile },
}

pub(crate) fn choose(shape: Shape, target: Target) -> Method {
    let (Shape { len, .. }, bytes) = (shape, shape.held_bytes());
    let is_from = |threshold: usize| len >= threshold || target.overrides.long;
    let blocks = tuning::ONE_BLOCK.map(|table| table.tile(target.arch, bytes));
    if let Some(block) = blocks.into_iter().find(|block| len <= block.len()) {
        return Method::OneBlock(block);
    }
    let has_huge: bool = bytes == 8 && tuning::HUGE_PASS.find(target.arch, bytes).is_some();
    let table = match () {
        () if has_huge && len >= MIN_HUGE_TILES => tuning::HUGE_PASS,
        () if is_from(MIN_BIG_TILES) => tuning::PASS,
        () => tuning::SHORT_PASS,
    };
    let pass: Tile = target.tile(table, bytes);
    match () {
        () if !is_from(MAX_RECOUNTED + 1) => Method::Passes(pass, Offsets::Recount),
        () if target.overrides.no_spin => Method::Passes(pass, Offsets::FromTable),
        () if !is_from(MIN_PLANNED) => Method::Passes(pass, Offsets::LookBack),
        () => Method::Planned { pass, finish: tuning::FINISH.tile(target.arch, bytes) },
    }
}

/// Sorts the whole of the pairs. A key of over 64 bits is sorted one part at a time.
pub(super) unsafe fn sort(gpu: Gpu<'_>, key: &RadixKey<'_>, mut pairs: Pairs) -> Result<()> {
    let method: Method = gpu.chose("radix_sort", choose(Shape::of(pairs), gpu.target));
    let (tile, offsets, finish) = match method {
        // SAFETY: the caller vouches for the pairs.
        Method::OneBlock(tile) => return unsafe { gpu::one_block(gpu, tile, key, pairs) },
        Method::Passes(tile, offsets) => (tile, offsets, None),
        Method::Planned { pass, finish } => (pass, Offsets::LookBack, Some(finish)),
    };
    pairs.keys.dst = pairs.home(gpu.scratch, parts(&key.bits).count() > 1).keys;
    for (part, bits) in parts(&key.bits) {
        let passes =
            gpu::Passes { gpu, order: key.order, pairs, part, bits, tile, offsets, finish };
        // SAFETY: the caller vouches for the pairs, and each part leaves them at their outputs.
        gpu.scratch.scope(|| unsafe { passes.run() })?;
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
        for (arch, len, value_bytes, no_spin, method) in [
            (Hopper, 1024, 0, false, "OneBlock(512x2)"),
            (Hopper, 4096, 0, false, "OneBlock(512x8)"),
            (Cdna, 2049, 0, false, "Passes(256x4, Recount)"),
            (Hopper, 1 << 15, 0, true, "Passes(512x4, Recount)"),
            (Hopper, 1 << 16, 0, false, "Passes(512x4, LookBack)"),
            (Hopper, 1 << 20, 0, false, "Passes(512x24, LookBack)"),
            (Volta, 1 << 20, 0, false, "Passes(256x16, LookBack)"),
            (Hopper, 1 << 22, 0, true, "Passes(512x24, FromTable)"),
            (Hopper, 1 << 22, 4, false, "Planned { pass: 384x24, finish: 512x9 }"),
            (Hopper, 1 << 26, 4, false, "Planned { pass: 768x24, finish: 512x9 }"),
            (Ampere, 1 << 26, 4, false, "Planned { pass: 384x24, finish: 512x9 }"),
        ] {
            let mut target: Target = arch.into();
            target.overrides.no_spin = no_spin;
            assert_eq!(
                format!("{:?}", choose(Shape { len, key_bytes: 4, value_bytes }, target)),
                method
            );
        }
    }
}
