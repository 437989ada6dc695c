//! Divides sorted runs into parts, so that each part's rows all come before the next one's.
//!
//! Rows are ranked by key and then by position, so no two tie, and a key that repeats is divided
//! like any other. The first row of each block is a sample. Every so many samples, in rank order,
//! one is a splitter, and the samples before it tell in which block of each run it falls. Binary
//! searches then find the exact places, with one sort on the device for each round of them all.

use std::ops::Range;

use rayon::slice::ParallelSliceMut;

use super::plan::Plan;
use super::table::{self, Table};
use crate::drivers::sort::SortOrder;
use crate::drivers::sort::shelf::Shelf;
use crate::items::Items;
use crate::memory::region::Region;
use crate::runtime::device::Place;
use crate::{Policy, Result};

pub(super) struct Cuts {
    runs: usize,
    /// For each boundary of a part, the row at which it divides each run.
    rows: Vec<usize>,
}

/// The rows, which are in ascending order, as a stable sort of their keys would order them. Each
/// is given by its number in `rows`.
///
/// # Safety
///
/// Each of `rows` is a row of the table, and holds a valid key.
unsafe fn ranked(
    policy: &Policy,
    table: &Table,
    rows: &[usize],
    order: &dyn SortOrder,
) -> Result<Vec<usize>> {
    let keys = Table::new(Place::Cpu, &table.row.only_keys(), rows.len())?;
    let mut numbers: Vec<usize> = (0..rows.len()).collect();
    // SAFETY: each row is copied to a place of its own.
    unsafe {
        table::copy(rows.iter().enumerate().map(|(i, &row)| (&keys, i, table, row..row + 1)))
    };
    let mut data = keys.data(rows.len(), None);
    let values = Items::of::<usize>(Region {
        ptr: numbers.as_mut_ptr().cast(),
        len: rows.len(),
        home: None,
    });
    (data.values, data.values_out) = (Some(values.clone()), Some(values));
    if policy.memory_limit.is_some() {
        // What an earlier round left in the pool would come on top of what this one takes.
        policy.trim_pool();
    }
    super::sort(policy, data, order).map(|()| numbers)
}

impl Cuts {
    /// Whatever the order says, even if it contradicts itself, the parts share out all the rows,
    /// and none is longer than a chunk.
    ///
    /// # Safety
    ///
    /// The table's rows are valid.
    pub unsafe fn find(
        policy: &Policy,
        table: &Table,
        plan: &Plan,
        order: &dyn SortOrder,
    ) -> Result<Self> {
        let shelf: Shelf = plan.shelf;
        let (runs, blocks_per_run) = (shelf.runs(), shelf.chunk / shelf.block);
        let heads: Vec<usize> = (0..shelf.len).step_by(shelf.block).collect();
        // SAFETY: the table's rows are valid, and only numbers below its length are ranked.
        let rank = |rows: &[usize]| unsafe { ranked(policy, table, rows, order) };

        // A part holds its own samples' blocks at most, and the rest of one more from each run.
        let per_part: usize = blocks_per_run - runs;
        let (mut splitters, mut searches) = (Vec::<usize>::new(), Vec::<Range<usize>>::new());
        let mut seen: Vec<usize> = vec![0; runs];
        for (i, block) in rank(&heads)?.into_iter().enumerate() {
            if i > 0 && i % per_part == 0 {
                splitters.push(heads[block]);
                searches.extend(seen.iter().enumerate().map(|(run, &blocks)| {
                    let Range { start, end } = plan.run(run);
                    start + (blocks * shelf.block).saturating_sub(shelf.block - 1)
                        ..end.min(start + blocks * shelf.block)
                }));
            }
            seen[block / blocks_per_run] += 1;
        }

        let middle = |search: &Range<usize>| search.start.midpoint(search.end);
        while searches.iter().any(|search| !search.is_empty()) {
            let open = searches.iter().filter(|search| !search.is_empty());
            let mut rows: Vec<usize> = open.map(middle).chain(splitters.iter().copied()).collect();
            rows.par_sort_unstable();
            rows.dedup();
            let mut ranks: Vec<usize> = vec![0; rows.len()];
            rank(&rows)?.into_iter().enumerate().for_each(|(rank, number)| ranks[number] = rank);
            let rank_of = |row: usize| ranks[rows.partition_point(|&other| other < row)];
            for (of_splitter, &splitter) in searches.chunks_mut(runs).zip(&splitters) {
                let bar: usize = rank_of(splitter);
                for search in of_splitter.iter_mut().filter(|search| search.start < search.end) {
                    let row: usize = middle(search);
                    if rank_of(row) < bar { search.start = row + 1 } else { search.end = row }
                }
            }
        }

        let mut rows: Vec<usize> = (0..runs).map(|run| plan.run(run).start).collect();
        for (i, search) in searches.iter().enumerate() {
            rows.push(search.start.max(rows[i]));
        }
        rows.extend((0..runs).map(|run| plan.run(run).end));
        Ok(Self { runs, rows })
    }

    pub fn parts(&self) -> usize {
        self.rows.len() / self.runs - 1
    }

    /// A part's rows in each run.
    pub fn ranges(&self, part: usize) -> impl Iterator<Item = Range<usize>> {
        let (starts, ends) = self.rows[part * self.runs..].split_at(self.runs);
        starts.iter().zip(ends).map(|(&start, &end)| start..end)
    }
}
