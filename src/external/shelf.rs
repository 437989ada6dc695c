//! Makes the copies that a [`Shelf`] calls for, in host memory.

use std::ops::Range;
use std::sync::atomic::AtomicU32;

use super::table::{self, Table};
use crate::Result;
use crate::drivers::sort::shelf::{RowSpan, Shelf};
use crate::runtime::device::Place;

pub(super) struct HostShelf<'a> {
    shelf: Shelf,
    books: Vec<AtomicU32>,
    table: &'a Table,
    spare: Table,
    /// The rows of the output so far.
    written: usize,
}

impl<'a> HostShelf<'a> {
    pub fn new(table: &'a Table, shelf: Shelf) -> Result<Self> {
        let books = (0..shelf.entries()).map(|entry| shelf.opening(entry).into()).collect();
        let spare = Table::new(Place::Cpu, &table.row, shelf.spare_rows())?;
        Ok(Self { shelf, books, table, spare, written: 0 })
    }

    /// The table that has one of the shelf's rows, and its number there.
    fn place(&self, row: usize) -> (&Table, usize) {
        row.checked_sub(self.table.len).map_or((self.table, row), |row| (&self.spare, row))
    }

    fn blocks_of(&self, rows: &Range<usize>) -> Range<usize> {
        rows.start / self.shelf.block..rows.end.div_ceil(self.shelf.block)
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
                let span: RowSpan = self.shelf.find(&self.books, block, rows.start, rows.end);
                let (from, first) = self.place(span.from);
                copies.push((buffer, len + span.to, from, first..first + span.len));
            }
            len += rows.len();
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
        let (Self { shelf, books, .. }, output) = (&*self, self.written..self.written + len);
        for rows in ranges {
            self.blocks_of(&rows)
                .for_each(|block| shelf.release(books, block, rows.start, rows.end));
        }
        let moves = self.blocks_of(&output).map(|slot| {
            let RowSpan { from, to, len } = shelf.vacate(books, slot, output.end);
            let (table, first) = self.place(to);
            (table, first, self.table, from..from + len)
        });
        // SAFETY: each block moves to a free slot past the output, which then holds nothing needed.
        unsafe {
            table::copy(moves);
            table::copy([(self.table, output.start, buffer, 0..len)]);
        }
        self.written = output.end;
    }
}
