//! The last step of a long sort on a GPU. Earlier kernels have split the items into buckets that
//! are in order with each other, and have listed those that are not yet sorted within.
//!
//! One block sorts each on chip. A bucket that is too long for that is sorted in tiles and merged,
//! by as many blocks as it has tiles. So however the split went, the time is that of a merge sort
//! at the worst.

mod gpu;
mod key;
mod tuning;

pub(super) use gpu::{BucketList, Buckets, Counters};
pub(super) use key::{OnePart, SortKey};

use crate::exec::Target;
use crate::kernel::Tile;

/// The widest key that buckets are merged by.
pub(super) const MAX_COMPARED: usize = 16;

/// All that the choice of a method depends on, beside the device.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// Those of an item and its value together, in registers.
    pub pair_bytes: usize,
    /// Those of a [`SortKey`].
    pub key_bytes: usize,
    pub is_word: bool,
}

/// How a block sorts a bucket.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    /// By scaling each word to a bin: see hip/block/scaling_sort.hpp.
    Scaling(Tile),
    Merging(Tile),
}

impl Method {
    pub fn tile(self) -> Tile {
        let (Self::Scaling(tile) | Self::Merging(tile)) = self;
        tile
    }
}

/// The usual method, and one for longer buckets if the device has room for it.
pub(super) fn choose(shape: Shape, target: Target) -> (Method, Option<Method>) {
    let (tables, bytes, method): (_, usize, fn(Tile) -> Method) = match shape.is_word {
        true => (
            [tuning::SCALING, tuning::BIG_SCALING],
            shape.pair_bytes.max(shape.key_bytes + 4),
            Method::Scaling,
        ),
        false => ([tuning::MERGING, tuning::BIG_MERGING], shape.key_bytes, Method::Merging),
    };
    (method(tables[0].tile(target.arch, bytes)), tables[1].find(target.arch, bytes).map(method))
}
