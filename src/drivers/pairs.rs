//! What a sort's passes move: a column of keys, and perhaps one of values, as plain bytes.

use std::alloc::Layout;

use crate::exec::{Len, Scratch};
use crate::kernel::{Parameter, Parameters, Ptr, shared, widest_load};

/// Where one column comes from and goes to. The two are the same or do not overlap.
#[derive(Clone, Copy)]
pub(super) struct Column {
    /// `None` if each item is its own position.
    pub src: Option<Ptr>,
    /// `None` if the result is not wanted.
    pub dst: Option<Ptr>,
    /// Its size is not zero.
    pub item: Layout,
}

impl Column {
    /// Scratch to be sorted where it lies.
    pub fn in_place(items: Ptr, item: Layout) -> Self {
        Self { src: Some(items), dst: Some(items), item }
    }

    pub fn is_in_place(self) -> bool {
        self.src.is_some() && self.src == self.dst
    }

    /// The same column once a sort has put it at its destination.
    pub fn sorted(self) -> Self {
        Self { src: self.dst, ..self }
    }

    /// The widest load that suits every item.
    fn align(self) -> u32 {
        let addresses: usize = self.src.map_or(0, Ptr::addr) | self.dst.map_or(0, Ptr::addr);
        widest_load(self.item.size() | addresses) as u32
    }
}

/// The columns of one sort. There is at least one item.
#[derive(Clone, Copy)]
pub(super) struct Pairs {
    pub len: usize,
    /// See [`Len`].
    pub live: Option<Ptr<usize>>,
    pub keys: Column,
    pub values: Option<Column>,
}

shared! {
    /// One place where the pairs can lie. A column is `None` as in [`Column`], or if there is none.
    pub(super) struct Buffer {
        keys: Option<Ptr>,
        values: Option<Ptr>,
    }

    /// Where one pass reads and writes.
    pub(super) struct Columns {
        from: Buffer,
        to: Buffer,
        len: Len,
    }
}

impl Pairs {
    pub fn new(Len { most, live }: Len, keys: Column, values: Option<Column>) -> Self {
        Self { len: most, live, keys, values }
    }

    pub fn length(self) -> Len {
        Len { most: self.len, live: self.live }
    }

    /// A buffer with what `place` gives for each column.
    pub fn buffer(self, mut place: impl FnMut(Column) -> Option<Ptr>) -> Buffer {
        Buffer { keys: place(self.keys), values: self.values.and_then(place) }
    }

    pub fn columns(self) -> Columns {
        Columns {
            from: self.buffer(|column| column.src),
            to: self.buffer(|column| column.dst),
            len: self.length(),
        }
    }

    /// A second buffer for passes to take turns with, or none if it is not `needed`.
    pub fn spare(self, scratch: &Scratch, needed: bool) -> Buffer {
        self.buffer(|column| needed.then(|| scratch.take_like(column.item, self.len)))
    }

    /// The destination, with scratch for a column that is not wanted if passes have `needed` it.
    pub fn home(self, scratch: &Scratch, needed: bool) -> Buffer {
        self.buffer(|column| {
            column.dst.or_else(|| needed.then(|| scratch.take_like(column.item, self.len)))
        })
    }

    /// Whether a pass that wrote to the destination would spoil its own input.
    pub fn is_in_place(self) -> bool {
        self.keys.is_in_place() || self.values.is_some_and(Column::is_in_place)
    }

    pub fn key_bytes(self) -> usize {
        self.keys.item.size()
    }

    pub fn value_bytes(self) -> usize {
        self.values.map_or(0, |values| values.item.size())
    }

    /// The same, for a kernel that reads only the keys, and so need not depend on the values.
    pub fn only_keys(self) -> Self {
        Self { values: None, ..self }
    }
}

/// As a kernel's field, it gives the constants that `KeyColumn` and `ValueColumn` read.
impl Parameter for Pairs {
    fn add_to<'a>(&'a self, _: &'static str, all: &mut Parameters<'a>) {
        all.constant::<u32>("key_bytes", self.key_bytes() as u64);
        all.constant::<u32>("key_align", self.keys.align().into());
        all.constant::<u32>("value_bytes", self.value_bytes() as u64);
        all.constant::<u32>("value_align", self.values.map_or(1, Column::align).into());
    }
}

/// The layout of an unsigned integer of 4 or 8 bytes, such as an index.
pub(super) fn word(bytes: usize) -> Layout {
    if bytes == 4 { Layout::new::<u32>() } else { Layout::new::<u64>() }
}

/// The bytes of an item in registers and shared memory. See `Held` in hip/core/item.hpp.
pub(super) fn held_bytes(bytes: usize) -> usize {
    if bytes < 3 { bytes } else { bytes.next_multiple_of(4) }
}
