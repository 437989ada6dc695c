//! Sorts of host data that is too big for the device, or for the policy's limit.
//!
//! The data crosses the link twice, and is sorted where it lies:
//!
//! 1. Each chunk is sorted on the device, and becomes a *run*.
//! 2. [`cuts`] divides all the runs at the same keys, into *parts* that each fit a chunk.
//! 3. Each part is gathered from the runs, sorted on the device, and written to its final place.
//!    [`shelf`] first moves what lies there to where earlier parts were read from.
//!
//! The host never compares two keys. So a comparator may read device memory, and the result is that
//! of one sort on the device.

mod cuts;
mod lanes;
mod plan;
mod shelf;
mod table;

use crate::drivers::sort::{self, Data, SortOrder};
use crate::exec::Call;
use crate::function::captures::Captured;
use crate::memory::region::Region;
use crate::policy::progress::Progress;
use crate::runtime::uses::Uses;
use crate::{ErrorKind, Policy, Result};
use cuts::Cuts;
use lanes::{Lanes, Pieces};
use plan::Plan;
use shelf::HostShelf;
use table::Table;

/// Sorts all at once if there is room. Otherwise host data goes in pieces, and device data takes less scratch.
pub(crate) fn sort<'a>(
    policy: &'a Policy,
    mut data: Data<'a>,
    order: &'a dyn SortOrder,
) -> Result<()> {
    let error = match sort::sort(Call::pooled(policy), data.clone(), order) {
        // Memory runs out before anything is written.
        Err(error) if error.kind() == ErrorKind::OutOfMemory && policy.stream().is_some() => error,
        result => return result.map(drop),
    };
    if !table::is_on_host(&data) {
        return sort::sort_leaner(policy, &data, order, error).map(drop);
    }
    if captured_by(order).any(|region| region.home.is_none()) {
        // Each piece would need the whole of a table that is in host memory.
        return match sort::sort(Call::pooled(&policy.on_cpu()), data, order) {
            Err(other) if other.kind() == ErrorKind::WrongDevice => Err(error),
            result => result.map(drop),
        };
    }
    let len = data.cut(&mut Call::pooled(policy))?;
    if len.live.is_some() {
        return Err(error);
    }
    let plan = Plan::within_limit(policy, &data, order, error)?;
    if policy.is_dry_run {
        return Ok(());
    }
    settle(policy, &data, order)?;
    // What the first try took would count against the limit.
    policy.trim_pool();

    let table = Table::of_outputs(&data)?;
    let (plan, lanes) = Lanes::reserve(policy, plan, &table, order)?;
    let mut shelf = HostShelf::new(&table, plan.shelf)?;
    // SAFETY: the call holds the borrows of all the columns.
    unsafe {
        table.fill_from(&data)?;
        in_pieces(policy, &table, &plan, &lanes, &mut shelf)
    }
}

fn captured_by(order: &dyn SortOrder) -> impl Iterator<Item = Region<'_>> {
    let mut captured: Vec<Captured<'_>> = Vec::new();
    order.function().captured_slices(&mut captured);
    captured.into_iter().flat_map(Captured::regions)
}

/// Waits for the work on all that the sort touches, since the host and other streams are about to.
/// The host gets the result, so a fault that may have spoilt any of it is an error.
fn settle(policy: &Policy, data: &Data<'_>, order: &dyn SortOrder) -> Result<()> {
    let homes = |regions: Vec<Region<'_>>, step: fn(&Uses) -> Result<()>| {
        regions.iter().filter_map(|region| region.home).try_for_each(|home| step(home.uses))
    };
    policy.stream().map_or(Ok(()), |stream| stream.wait())?;
    homes(captured_by(order).collect(), Uses::settle)?;
    homes(table::regions([&data.keys].into_iter().chain(&data.values)), Uses::settle)?;
    homes(table::regions(data.keys_out.iter().chain(&data.values_out)), Uses::wait)?;
    policy.stream().map_or(Ok(()), |stream| stream.pending_fault())
}

/// # Safety
///
/// The table's items are valid, and ours to rearrange.
unsafe fn in_pieces(
    policy: &Policy,
    table: &Table,
    plan: &Plan,
    lanes: &Lanes<'_>,
    shelf: &mut HostShelf<'_>,
) -> Result<()> {
    let progress = Progress::new(policy, 2 * table.len * table.row_bytes());
    // SAFETY: the table's items are valid and ours to move, the lanes were made for its rows, and the
    // cuts are of its runs.
    unsafe {
        lanes.sort_each(&mut Runs { table, plan }, &progress)?;
        lanes.free_device_memory();
        let cuts = Cuts::find(&lanes.plain_policy(policy.memory_limit), table, plan, lanes.order)?;
        lanes.regain_device_memory()?;

        let mut parts = Parts { shelf, cuts: &cuts, done: 0 };
        let sorted: Result<()> = lanes.sort_each(&mut parts, &progress);
        // After a failure, the parts that are left go to their places as they are.
        for part in parts.done..parts.count() {
            let len: usize = parts.gather(part, lanes.buffer());
            parts.commit(part, lanes.buffer(), len);
        }
        sorted
    }
}

/// The chunks of the input, each of which goes back to where it came from.
struct Runs<'a> {
    table: &'a Table,
    plan: &'a Plan,
}

impl Pieces for Runs<'_> {
    fn count(&self) -> usize {
        self.plan.shelf.runs()
    }

    unsafe fn gather(&self, run: usize, buffer: &Table) -> usize {
        let rows = self.plan.run(run);
        // SAFETY: the buffer holds a chunk.
        unsafe { table::copy([(buffer, 0, self.table, rows.clone())]) };
        rows.len()
    }

    unsafe fn commit(&mut self, run: usize, buffer: &Table, len: usize) {
        // SAFETY: these are the run's own items.
        unsafe { table::copy([(self.table, self.plan.run(run).start, buffer, 0..len)]) };
    }
}

/// The parts of the output, in order.
struct Parts<'a, 't> {
    shelf: &'a mut HostShelf<'t>,
    cuts: &'a Cuts,
    /// How many are in their final places.
    done: usize,
}

impl Pieces for Parts<'_, '_> {
    fn count(&self) -> usize {
        self.cuts.parts()
    }

    unsafe fn gather(&self, part: usize, buffer: &Table) -> usize {
        // SAFETY: a part fits a chunk, and has not been committed.
        unsafe { self.shelf.read(self.cuts.ranges(part), buffer) }
    }

    unsafe fn commit(&mut self, part: usize, buffer: &Table, len: usize) {
        // SAFETY: the buffer holds the part's own items, and the parts come in order.
        unsafe { self.shelf.replace(self.cuts.ranges(part), buffer, len) };
        self.done = part + 1;
    }
}
