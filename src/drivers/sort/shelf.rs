//! Lets a merge's output overwrite the runs that it is made from, with little spare memory.
//!
//! The runs are divided into *blocks*, each of which lies in a *slot*. A block whose rows have all
//! gone to the output frees its slot. One that is still needed, and lies where the output is about
//! to go, moves to a free slot first.
//!
//! The host keeps these books for host data. A sort of device data may not wait, so there the device
//! does, by the same functions. Many threads may call any one of them at once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::kernel::shared;
use crate::{DeviceType, device};

/// At most one block of each run is partly used, and so wastes part of a slot. The ends of the
/// output and of the data waste a few more.
const MORE_SLOTS: usize = 3;

/// A run has so many blocks for each run that there is, which keeps the spare slots to a fraction of one.
pub(crate) const BLOCKS_PER_RUN: usize = 4;

/// What a slot holds when it has no block that is still needed.
const NOTHING: u32 = u32::MAX;

shared! {
    /// Rows to copy. Those past the data's length are in the spare slots.
    #[derive(DeviceType)]
    pub(crate) struct RowSpan {
        from: usize,
        to: usize,
        len: usize,
    }
}

impl RowSpan {
    pub const NONE: Self = Self { from: 0, to: 0, len: 0 };
}

/// The lengths of the data, of a run and of a block, in rows. A run is a whole number of blocks, and
/// the slots are under 2^32.
#[derive(Clone, Copy, Debug, DeviceType)]
pub(crate) struct Shelf {
    pub len: usize,
    pub chunk: usize,
    pub block: usize,
}

#[device]
impl Shelf {
    pub fn runs(&self) -> usize {
        self.len.div_ceil(self.chunk)
    }

    /// The first row of a run, or the end of the data.
    pub fn start_of(&self, run: usize) -> usize {
        self.len.min(run * self.chunk)
    }

    pub fn blocks(&self) -> usize {
        self.len.div_ceil(self.block)
    }

    /// The spare slots come after the data's own.
    pub fn slots(&self) -> usize {
        self.blocks() + self.runs() + MORE_SLOTS
    }

    pub fn spare_rows(&self) -> usize {
        (self.slots() - self.blocks()) * self.block
    }

    /// The books have three entries for each slot, and then the number of free slots.
    pub fn entries(&self) -> usize {
        3 * self.slots() + 1
    }

    /// The entries that say where a block lies, what a slot holds, and which slots are free.
    fn slot_of(&self, block: usize) -> usize {
        block
    }

    fn block_in(&self, slot: usize) -> usize {
        self.slots() + slot
    }

    fn free(&self, i: usize) -> usize {
        2 * self.slots() + i
    }

    fn free_count(&self) -> usize {
        3 * self.slots()
    }

    fn first_row(&self, slot: usize) -> usize {
        slot.min(self.blocks()).saturating_mul(self.block).min(self.len)
            + slot.saturating_sub(self.blocks()) * self.block
    }

    /// The rows that a slot has room for, or a block has. The data's last may be short.
    fn rows_in(&self, slot: usize) -> usize {
        self.first_row(slot + 1) - self.first_row(slot)
    }

    /// What an entry of the books starts as.
    pub fn opening(&self, entry: usize) -> u32 {
        let (blocks, i) = (self.blocks(), entry % self.slots());
        match entry / self.slots() {
            0 | 1 if i < blocks => i as u32,
            0 | 1 => NOTHING,
            2 => (blocks + i) as u32,
            _ => (self.slots() - blocks) as u32,
        }
    }

    /// Where a block's share of the rows from `begin` to `end` lies now, and how far into those it starts.
    pub fn find(&self, books: &[AtomicU32], block: usize, begin: usize, end: usize) -> RowSpan {
        let own: usize = block * self.block;
        let (first, last) = (begin.max(own), end.min(own + self.block));
        if first >= last {
            return RowSpan::NONE;
        }
        let slot: usize = books[self.slot_of(block)].load(Relaxed) as usize;
        RowSpan { from: self.first_row(slot) + first - own, to: first - begin, len: last - first }
    }

    /// Gives up a block's share of those rows. They go on from the last that its run gave up.
    pub fn release(&self, books: &[AtomicU32], block: usize, begin: usize, end: usize) {
        let past: usize = self.first_row(block + 1);
        if begin < past && past <= end {
            let slot: usize = books[self.slot_of(block)].load(Relaxed) as usize;
            books[self.block_in(slot)].store(NOTHING, Relaxed);
            if self.rows_in(slot) == self.block {
                let i: usize = books[self.free_count()].fetch_add(1, Relaxed) as usize;
                books[self.free(i)].store(slot as u32, Relaxed);
            }
        }
    }

    /// The move that clears a slot for the output, once as many rows have been given up as that is
    /// about to have. It then ends at `end`.
    pub fn vacate(&self, books: &[AtomicU32], slot: usize, end: usize) -> RowSpan {
        let block: u32 = books[self.block_in(slot)].swap(NOTHING, Relaxed);
        if block == NOTHING {
            return RowSpan::NONE;
        }
        loop {
            let i: usize = books[self.free_count()].fetch_sub(1, Relaxed) as usize - 1;
            let free: u32 = books[self.free(i)].load(Relaxed);
            let to: usize = self.first_row(free as usize);
            // A slot that the output has reached is of no more use.
            if to >= end {
                books[self.slot_of(block as usize)].store(free, Relaxed);
                books[self.block_in(free as usize)].store(block, Relaxed);
                return RowSpan {
                    from: self.first_row(slot),
                    to,
                    len: self.rows_in(block as usize),
                };
            }
        }
    }
}
