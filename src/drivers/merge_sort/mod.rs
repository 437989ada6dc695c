//! The merge sort: each block sorts a tile, and passes then merge the runs until one is left.

pub(super) mod cpu;
mod gpu;
pub(super) mod segments;
mod tuning;

pub(super) use gpu::Merging;

use super::pairs::Pairs;
use crate::Result;
use crate::exec::{Gpu, Target};
use crate::kernel::{Functor, Ptr, Tile};
use crate::tuning::settings;

/// From this many bytes a pass takes longer than the partition that saves it.
const MIN_FOUR_WAY_BYTES: usize = 48 << 20;

/// Small tiles serve until there are this many, which is enough to fill a GPU.
const MAX_SMALL_TILES: usize = 128;

/// The slots that a tile leaves free for a four-way merge. Tiles still start on cache lines.
const GAP: usize = 32;

/// An order that is known only by comparing items.
#[derive(Clone, Copy)]
pub(super) struct Comparison<'a> {
    pub order: &'a dyn Functor,
    /// If given, each key is an index into these, and it is they that are compared.
    pub records: Option<Ptr>,
    /// Whether the order may contradict itself, as a user's can.
    pub may_be_broken: bool,
    /// Finds the same order on just the fields that it reads, and their layout.
    pub fields: Option<&'a dyn Fn() -> Option<(&'a dyn Functor, std::alloc::Layout)>>,
}

impl<'a> Comparison<'a> {
    /// An order that is known to be consistent, on the keys themselves.
    pub fn valid(order: &'a dyn Functor) -> Self {
        Self { order, records: None, may_be_broken: false, fields: None }
    }
}

/// All that the choice of a method depends on, beside the device.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub len: usize,
    pub key_bytes: usize,
    pub value_bytes: usize,
    /// Whether the keys are indices of what is compared.
    pub indirect: bool,
}

impl Shape {
    pub(super) fn of(by: Comparison<'_>, pairs: Pairs) -> Self {
        let (key_bytes, value_bytes) = (pairs.key_bytes(), pairs.value_bytes());
        Self { len: pairs.len, key_bytes, value_bytes, indirect: by.records.is_some() }
    }

    /// The bytes by which a tile is chosen. A thread that compares through indices holds two
    /// records, and so gets fewer items.
    pub(super) fn held_bytes(self) -> usize {
        if self.indirect { 16 } else { self.key_bytes.max(self.value_bytes) }
    }
}

/// What a pass does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    /// One launch merges runs two by two. Each block finds its own stretch of them.
    TwoWay(Tile),
    /// A partition, and then a launch that merges runs four by four.
    FourWay(Tile),
}

impl Method {
    /// The items in a tile.
    pub fn tile_len(self) -> usize {
        match self {
            Self::TwoWay(tile) => tile.len(),
            Self::FourWay(tile) => tile.len() - GAP,
        }
    }
}

pub(crate) fn choose(shape: Shape, target: Target) -> Method {
    let (bytes, held) =
        (shape.len.saturating_mul(shape.key_bytes + shape.value_bytes), shape.held_bytes());
    let big: Tile = target.tuned_tile(tuning::BIG, &settings::MERGE_SORT, held);
    let min_four_way: usize = target.threshold(MIN_FOUR_WAY_BYTES, &settings::FOUR_WAY_BYTES);
    if bytes >= min_four_way || target.overrides.long {
        return Method::FourWay(big);
    }
    let is_short: bool = shape.len <= MAX_SMALL_TILES * tuning::SMALL.tile(target.arch, held).len();
    Method::TwoWay(if is_short { target.tile(tuning::SMALL, held) } else { big })
}

/// Sorts the whole of the pairs.
pub(super) unsafe fn sort(gpu: Gpu<'_>, by: Comparison<'_>, pairs: Pairs) -> Result<()> {
    let method: Method = gpu.chose("merge_sort", choose(Shape::of(by, pairs), gpu.target));
    // SAFETY: the caller vouches for the pairs.
    unsafe { gpu::sort(gpu, method, by, pairs) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::Arch::*;

    #[test]
    fn the_method_follows_the_bytes() {
        for (arch, len, key_bytes, indirect, method) in [
            (Hopper, 128 * 2560, 4, false, "TwoWay(512x5)"),
            (Hopper, 128 * 2560 + 1, 4, false, "TwoWay(256x17)"),
            (Hopper, (12 << 20) - 1, 4, false, "TwoWay(256x17)"),
            (Hopper, 12 << 20, 4, false, "FourWay(256x17)"),
            (Hopper, 12 << 20, 4, true, "FourWay(128x11)"),
            (Cdna, 3 << 20, 16, false, "FourWay(256x3)"),
        ] {
            let shape = Shape { len, key_bytes, value_bytes: 0, indirect };
            assert_eq!(format!("{:?}", choose(shape, arch.into())), method);
        }
    }
}
