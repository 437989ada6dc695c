//! Lets the output overwrite the runs that it is made from, with about a chunk of spare memory.
//!
//! The table and the spare are divided into *slots* of one block. A block whose rows have all gone
//! to the output frees its slot. One that is still needed, and lies where the output is about to
//! go, moves to a free slot first.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::plan::Plan;
use super::table::{self, Table};
use crate::Result;
use crate::runtime::device::Place;

/// At most one block of each run is partly used, and so wastes part of a slot. The ends of the
/// output and of the table waste a few more.
const MORE_SLOTS: usize = 3;

pub(super) struct Shelf<'a> {
    table: &'a Table,
    spare: Table,
    block: usize,
    /// Where each block of the runs is now. The spare's slots are numbered after the table's.
    slot_of: Vec<usize>,
    /// The block in each slot, if it is still needed.
    block_in: Vec<Option<usize>>,
    /// The last is taken first, since the output gets there last.
    free: BinaryHeap<usize>,
    /// The rows of the output so far.
    written: usize,
}

impl<'a> Shelf<'a> {
    pub fn new(table: &'a Table, plan: &Plan) -> Result<Self> {
        let (blocks, spares) = (plan.blocks(), plan.runs() + MORE_SLOTS);
        Ok(Self {
            table,
            spare: Table::new(Place::Cpu, &table.row, spares * plan.block)?,
            block: plan.block,
            slot_of: (0..blocks).collect(),
            block_in: (0..blocks + spares).map(|slot| (slot < blocks).then_some(slot)).collect(),
            free: (blocks..blocks + spares).collect(),
            written: 0,
        })
    }

    /// A slot's table and its first row there.
    fn place(&self, slot: usize) -> (&Table, usize) {
        match slot.checked_sub(self.slot_of.len()) {
            Some(spare) => (&self.spare, spare * self.block),
            None => (self.table, slot * self.block),
        }
    }

    /// The rows that a block began with. The last block may be short.
    fn rows_of(&self, block: usize) -> Range<usize> {
        block * self.block..self.table.len.min((block + 1) * self.block)
    }

    fn blocks_of(&self, rows: &Range<usize>) -> Range<usize> {
        if rows.is_empty() { 0..0 } else { rows.start / self.block..rows.end.div_ceil(self.block) }
    }

    /// Copies ranges of the runs to the buffer, end to end, and gives their length.
    ///
    /// # Safety
    ///
    /// None of their rows has been replaced, and the buffer is idle.
    pub unsafe fn read(&self, ranges: impl Iterator<Item = Range<usize>>, buffer: &Table) -> usize {
        let (mut copies, mut len) = (Vec::new(), 0);
        for rows in ranges {
            for block in self.blocks_of(&rows) {
                let ((from, first), own) = (self.place(self.slot_of[block]), self.rows_of(block));
                let (start, end) =
                    (rows.start.max(own.start) - own.start, rows.end.min(own.end) - own.start);
                copies.push((buffer, len, from, first + start..first + end));
                len += end - start;
            }
        }
        // SAFETY: the copies write apart, and only to the buffer.
        unsafe { table::copy(copies) };
        len
    }

    /// Gives up ranges of the runs, and adds the buffer's `len` rows to the output in their stead.
    ///
    /// # Safety
    ///
    /// Each range goes on from where the last one of its run ended, and together they have `len` rows.
    pub unsafe fn replace(
        &mut self,
        ranges: impl Iterator<Item = Range<usize>>,
        buffer: &Table,
        len: usize,
    ) {
        for rows in ranges {
            for block in self.blocks_of(&rows) {
                if self.rows_of(block).end <= rows.end {
                    let slot: usize = self.slot_of[block];
                    self.block_in[slot] = None;
                    let is_whole: bool =
                        slot + 1 != self.slot_of.len() || self.rows_of(slot).len() == self.block;
                    self.free.extend(is_whole.then_some(slot));
                }
            }
        }
        let output: Range<usize> = self.written..self.written + len;
        let (in_the_way, mut moves) = (self.blocks_of(&output), Vec::new());
        for slot in in_the_way.clone() {
            let Some(block) = self.block_in[slot].take() else { continue };
            let to: usize = self
                .free
                .pop()
                .filter(|&to| to >= in_the_way.end)
                .expect("the spare has a slot for each run");
            (self.slot_of[block], self.block_in[to]) = (to, Some(block));
            moves.push((to, slot * self.block..slot * self.block + self.rows_of(block).len()));
        }
        // SAFETY: each block moves to a free slot past the output, which then holds nothing needed.
        unsafe {
            table::copy(moves.into_iter().map(|(slot, rows)| {
                let (to, first) = self.place(slot);
                (to, first, self.table, rows)
            }));
            table::copy([(self.table, output.start, buffer, 0..len)]);
        }
        self.written = output.end;
    }
}
