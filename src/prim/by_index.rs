//! Decides what goes through a sort's passes: the items themselves, or for big ones their indices,
//! after which they are gathered once. It is the same on every device.

use std::ops::Range;
use std::ptr::null;

use super::scratch::Scratch;
use crate::items::roles::Segments;
use crate::order::narrow::MAX_MERGE_KEY;
use crate::{Algorithm, Result};

/// Up to one wide load, a value costs less to carry than an index and a gather do.
pub(super) const MAX_CARRIED_VALUE: usize = 16;

/// A merge through indices reads keys at random, so it carries larger ones than a radix sort does.
pub(super) const fn max_carried_key(algorithm: Algorithm) -> usize {
    match algorithm {
        Algorithm::Radix => 16,
        Algorithm::Merge => MAX_MERGE_KEY,
    }
}

/// Where one column comes from and goes to. The two are the same or do not overlap.
#[derive(Clone, Copy)]
pub(super) struct Move {
    /// Null if each item is its own position.
    pub src: *const u8,
    /// Null if the result is not wanted.
    pub dst: *mut u8,
    pub item_bytes: usize,
}

impl Move {
    /// The values of a sort that has none.
    pub const NOTHING: Self = Self { src: null(), dst: std::ptr::null_mut(), item_bytes: 0 };

    pub fn positions(dst: *mut u8, item_bytes: usize) -> Self {
        Self { src: null(), dst, item_bytes }
    }

    pub fn in_place(items: *mut u8, item_bytes: usize) -> Self {
        Self { src: items, dst: items, item_bytes }
    }

    pub fn is_in_place(&self) -> bool {
        self.src == self.dst && !self.src.is_null()
    }
}

pub(crate) struct Shape<'a> {
    pub(super) len: usize,
    pub(super) keys: Move,
    pub(super) values: Move,
    pub(super) algorithm: Algorithm,
    pub(super) key_range: Range<u32>,
    /// Whether the order may fault or contradict itself.
    pub(super) runs_user_code: bool,
    /// The bytes of an index among the items.
    pub(super) index_bytes: usize,
    /// What to sort, if not the whole input.
    pub(super) segments: Option<Segments<'a>>,
}

impl Shape<'_> {
    /// Each 64-bit part of the key that matters, least significant first, with its bits that do.
    pub(super) fn key_parts(&self) -> impl Iterator<Item = (u32, Range<u32>)> + Clone + use<> {
        let Range { start, end } = self.key_range;
        (start / 64..end.div_ceil(64))
            .map(move |part| (part, start.saturating_sub(part * 64)..(end - part * 64).min(64)))
    }

    /// The bytes of one part of a computed key.
    pub(super) fn part_bytes(&self) -> usize {
        if self.key_range.end <= 32 { 4 } else { 8 }
    }
}

/// The steps of a sort on one kind of device. Every column has the shape's length, which is not
/// zero, and items that are not empty unless they are values.
///
/// Each method needs its pointers to be valid on that device, except in a rehearsal.
pub(super) trait Engine {
    /// Whether to go by index even if the keys are small enough to carry.
    fn prefers_indices(&self) -> bool {
        false
    }

    /// Sorts by carrying the items. The values are the shape's own, or indices.
    unsafe fn sort(&self, keys: Move, values: Move) -> Result<()>;

    /// Writes the indices of the shape's keys in sorted order.
    unsafe fn sort_indices(&self, indices: Move) -> Result<()>;

    /// Writes `src[indices[i]]` to `dst[i]`. Null `indices` count up from zero.
    unsafe fn gather(&self, items: Move, indices: *const u8, index_bytes: usize) -> Result<()>;

    unsafe fn copy(&self, items: Move) -> Result<()>;
}

/// # Safety
///
/// The shape's columns are valid on the engine's device, and `scratch` is the engine's.
pub(super) unsafe fn sort(engine: &dyn Engine, scratch: &Scratch, shape: &Shape<'_>) -> Result<()> {
    let Shape { len, keys, values, algorithm, index_bytes, .. } = *shape;
    let is_wanted = |items: &Move| len > 0 && items.item_bytes > 0 && !items.dst.is_null();
    let all_tie: bool = algorithm == Algorithm::Radix && shape.key_range.is_empty();
    let big_keys: bool = keys.item_bytes > max_carried_key(algorithm) || engine.prefers_indices();

    // SAFETY: each column is the caller's, or was taken from the scratch at the same length.
    unsafe {
        if len == 0 || keys.item_bytes == 0 || all_tie {
            return [keys, values].into_iter().filter(is_wanted).try_for_each(
                |items| match items {
                    _ if items.src.is_null() => engine.gather(items, null(), 4),
                    _ if items.is_in_place() => Ok(()),
                    _ => engine.copy(items),
                },
            );
        }
        if !big_keys && values.item_bytes <= MAX_CARRIED_VALUE {
            return engine.sort(keys, values);
        }

        let indices = Move::positions(scratch.take(len, index_bytes), index_bytes);
        scratch.scope(|| {
            if big_keys { engine.sort_indices(indices) } else { engine.sort(keys, indices) }
        })?;
        for items in big_keys.then_some(keys).into_iter().chain([values]).filter(is_wanted) {
            if items.is_in_place() {
                let copy: *mut u8 = scratch.scope(|| scratch.take(len, items.item_bytes));
                engine.copy(Move { dst: copy, ..items })?;
                engine.gather(Move { src: copy, ..items }, indices.dst, index_bytes)?;
            } else {
                engine.gather(items, indices.dst, index_bytes)?;
            }
        }
    }
    Ok(())
}
