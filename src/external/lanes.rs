//! Sends chunks through the device. Each lane has a stream, a pool and a page-locked buffer, so one
//! chunk's copies overlap another's sort, and the host's work on a third.

use super::plan::{self, Plan};
use super::table::Table;
use crate::drivers::sort::{self, SortOrder};
use crate::exec::Call;
use crate::policy::progress::Progress;
use crate::runtime::launcher::Waiting;
use crate::{ErrorKind, Policy, Result};

/// Sets of rows that each fit a chunk. They are committed in order, and only once they are whole
/// and sorted, so no failure of the device can lose a row.
pub(super) trait Pieces {
    fn count(&self) -> usize;
    /// Copies a piece into the buffer, and gives its length.
    ///
    /// # Safety
    ///
    /// The buffer has room for a chunk, and nothing else is using it or writing the piece.
    unsafe fn gather(&self, piece: usize, buffer: &Table) -> usize;
    /// Takes back the piece's rows, in any order.
    ///
    /// # Safety
    ///
    /// The buffer holds the `len` rows that `gather` gave for this piece, and the device is done with
    /// it.
    unsafe fn commit(&mut self, piece: usize, buffer: &Table, len: usize);
}

struct Lane {
    policy: Policy,
    buffer: Table,
    /// The blocks that the sort of a whole chunk takes.
    leases: Vec<usize>,
}

impl Lane {
    /// Blocks that grew with the pieces, one by one, could come to more than these.
    fn fill_pool(&self) -> Result<()> {
        let leases = self.leases.iter().map(|&bytes| self.policy.pool().lease(bytes));
        leases.collect::<Result<Vec<_>>>().map(drop)
    }
}

pub(super) struct Lanes<'a> {
    lanes: Vec<Lane>,
    pub order: &'a dyn SortOrder,
}

impl<'a> Lanes<'a> {
    /// Takes the memory for `plan`, or for the largest smaller one that there is room for.
    pub fn reserve(
        policy: &Policy,
        mut plan: Plan,
        table: &Table,
        order: &'a dyn SortOrder,
    ) -> Result<(Plan, Self)> {
        let lane = |chunk: usize| -> Result<Lane> {
            let mut own: Policy = policy.sibling()?;
            own.waiting = if policy.waiting == Waiting::AfterEachKernel {
                policy.waiting
            } else {
                Waiting::Never
            };
            let leases: Vec<usize> = plan::leases(&own, &table.row, chunk, order)?;
            let buffer = Table::new(policy.place(), &table.row, chunk)?;
            let lane = Lane { buffer, policy: own, leases };
            lane.fill_pool().map(|()| lane)
        };
        loop {
            match ((0..plan.lanes).map(|_| lane(plan.shelf.chunk)).collect(), plan.smaller()) {
                (Ok(lanes), _) => return Ok((plan, Self { lanes, order })),
                (Err(error), Some(smaller)) if error.kind() == ErrorKind::OutOfMemory => {
                    plan = smaller
                }
                (Err(error), _) => return Err(error),
            }
        }
    }

    /// Room for a chunk, which is free between calls of [`Lanes::sort_each`].
    pub fn buffer(&self) -> &Table {
        &self.lanes[0].buffer
    }

    pub fn free_device_memory(&self) {
        for lane in &self.lanes {
            lane.policy.trim_pool();
        }
    }

    /// Takes back what [`Lanes::free_device_memory`] gave up, and no more.
    pub fn regain_device_memory(&self) -> Result<()> {
        self.free_device_memory();
        self.lanes.iter().try_for_each(Lane::fill_pool)
    }

    /// A policy for other work between calls of [`Lanes::sort_each`].
    pub fn plain_policy(&self, memory_limit: Option<usize>) -> Policy {
        let mut policy: Policy = self.lanes[0].policy.clone();
        policy.memory_limit = memory_limit;
        policy
    }

    /// # Safety
    ///
    /// The pieces have the rows that these lanes were made for.
    pub unsafe fn sort_each(&self, pieces: &mut dyn Pieces, progress: &Progress<'_>) -> Result<()> {
        let (count, lanes) = (pieces.count(), self.lanes.len());
        let mut lens: Vec<usize> = vec![0; lanes];
        let result: Result<()> = (0..count + lanes).try_for_each(|step| {
            let (Lane { policy, buffer, .. }, len) =
                (&self.lanes[step % lanes], &mut lens[step % lanes]);
            if let Some(piece) = step.checked_sub(lanes) {
                policy.synchronize()?;
                // SAFETY: the buffer holds that piece, and the device is done with it.
                unsafe { pieces.commit(piece, buffer, *len) };
                progress.advance(*len * buffer.row_bytes());
            }
            if step < count {
                // SAFETY: the lane is idle.
                *len = unsafe { pieces.gather(step, buffer) };
                sort::sort(Call::pooled(policy), buffer.data(*len, Some(policy)), self.order)?;
            }
            Ok(())
        });
        // The first failure is the one to report, but every lane must leave its buffer alone.
        self.lanes.iter().map(|lane| lane.policy.synchronize()).fold(result, Result::and)
    }
}
