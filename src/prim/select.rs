//! The algorithms that write fewer items than they read, and say how many. Drives hip/kernels/select/select.hpp.
//!
//! In place, they write to scratch, which is copied back. If an output is shorter than the input,
//! the items are counted first, so that nothing is written unless all of it fits.

use std::alloc::Layout;
use std::ptr::{null, null_mut};

use super::chain::Chained;
use super::fold::single;
use super::job::{Arg, Job, Use, same_len};
use super::machine::Machine;
use super::map::Extent;
use super::tuning;
use crate::Result;
use crate::args::{Column, Limit};
use crate::backend::cpu;
use crate::function::erased::{Fold, Relation, Unary};
use crate::items::Items;
use crate::items::roles::{Room, Scan};
use crate::kernel::Functor;
use crate::op::{Folding, Plus};

/// What becomes of the keys, and of the values beside them.
#[derive(Clone, Copy)]
pub(crate) enum Selection<'a> {
    /// Those that pass the test are kept. With a second function, its result is the one tested.
    Passing(&'a dyn Unary, Option<&'a dyn Unary>),
    /// Those that pass come first, and then the rest.
    Partition(&'a dyn Unary),
    /// The first of each run is kept. The relation holds where a run starts.
    Firsts(&'a dyn Relation),
    /// The first key of each run is kept, and its values are folded.
    Runs(&'a dyn Relation, &'a dyn Fold),
}

impl<'a> Selection<'a> {
    fn flags(self, keys: Items<'a>) -> Items<'a> {
        match self {
            Self::Passing(test, None) | Self::Partition(test) => keys.mapped::<bool>(test),
            Self::Passing(first, Some(then)) => keys.mapped::<bool>(first).mapped::<bool>(then),
            Self::Firsts(starts) | Self::Runs(starts, _) => keys.neighbours(starts),
        }
    }
}

/// The values may be left out. If their column has a limit, they are counts that must not pass it.
pub(crate) fn select<'a>(
    job: Job<'a>,
    selection: Selection<'a>,
    keys: Column<'a>,
    values: Column<'a>,
    count: Items<'a>,
) -> Result<usize> {
    let (len, is_partition) = (keys.src.len, matches!(selection, Selection::Partition(_)));
    let roles = if values.src.is_given() { ["keys", "output keys"] } else { ["inputs", "outputs"] };
    let args = [
        Arg(Use::Reads, roles[0], selection.flags(keys.src.clone())),
        Arg(Use::Reads, roles[0], keys.src),
        Arg(Use::Updates, roles[1], keys.dst),
        Arg(Use::Reads, "values", values.src),
        Arg(Use::Updates, "output values", values.dst),
        single("count", count)?,
    ];
    same_len(&args[1], &args[3])?;
    args[3].2.check_held()?;
    if is_partition {
        same_len(&args[1], &args[2])?;
    }
    let outputs = [&args[2].2, &args[4].2].into_iter().filter(|items| items.is_given());
    let room: usize = outputs.map(|items| items.len).fold(len, usize::min);
    let largest: Option<u128> = values.limit.map(|(_, largest)| largest);
    let may_overflow: bool = largest.is_some_and(|largest| largest < len as u128);
    let mut job: Job<'a> = job.refusing(room < len || may_overflow);
    if let Selection::Runs(_, op) = selection {
        job = job.applying(op);
    }

    let in_place: [bool; 2] = [keys.is_in_place, values.is_in_place];
    // SAFETY: no more than `room` items are written, and a spare column is read as far as the
    // count.
    job.run(args, |machine, [flags, keys, keys_out, values, values_out, count]| unsafe {
        if len == 0 {
            return machine.copy(&Items::constant(&0usize, 1), count);
        }
        let needed: Items<'_> = machine.spare(Layout::new::<usize>(), 1);
        let address = |items: &Items<'_>| items.as_plain().unwrap_or(null_mut()).cast::<usize>();
        let mut room = Room { len: room, needed: null(), count: address(count) };
        machine.reserve_for_count(flags);
        if room.len < len || is_partition {
            machine.scratch.scope(|| machine.count(flags, &needed))?;
            room.needed = address(&needed);
        }
        let failed: *mut u32 = if may_overflow { machine.zeroed(4)?.cast() } else { null_mut() };
        let outputs: [&Items<'_>; 2] = [keys_out, values_out];
        let [keys_to, mut values_to] = [0, 1].map(|i| match in_place[i] {
            true => machine.spare(outputs[i].item, len),
            false => outputs[i].clone(),
        });

        match selection {
            Selection::Runs(_, op) => {
                if let Some(largest) = largest {
                    values_to = Items { item: values.item, ..values_to.counts(largest, failed) };
                }
                let init = &Items::default();
                let scan = Scan {
                    heads: flags,
                    input: values,
                    init,
                    op,
                    output: &values_to,
                    keys,
                    keys_out: &keys_to,
                };
                machine.scan(scan, room, null())
            }
            _ if values.is_given() => {
                let pairs: Items<'_> = keys.clone().beside(values.clone());
                machine.select(
                    flags,
                    keys,
                    &pairs,
                    &keys_to.clone().beside(values_to.clone()),
                    room,
                    false,
                )
            }
            _ => machine.select(flags, keys, values, &keys_to, room, is_partition),
        }?;
        let extent =
            Extent { len: room.len, count: if is_partition { null() } else { room.count }, failed };
        let spares = [keys_to, values_to].into_iter().zip(outputs).zip(in_place);
        spares
            .filter(|(_, in_place)| *in_place)
            .try_for_each(|((spare, output), _)| machine.copy_some(&spare, output, extent))
    })
}

/// Keeps the first of each run, and writes its length to `counts`.
pub(crate) fn run_lengths<'a>(
    job: Job<'a>,
    starts: &'a dyn Relation,
    items: Column<'a>,
    (counts, limit): (Items<'a>, Limit),
    count: Items<'a>,
) -> Result<usize> {
    let (len, narrow, wide) =
        (items.src.len, Folding::<u32, Plus>::new(&Plus), Folding::<u64, Plus>::new(&Plus));
    let (ones, sum): (Items<'_>, &dyn Fold) = match u32::try_from(len) {
        Ok(_) => (Items::constant(&1u32, len), &narrow),
        Err(_) => (Items::constant(&1u64, len), &wide),
    };
    let lengths = Column { limit: Some(limit), ..Column::apart(ones, counts) };
    select(job, Selection::Runs(starts, sum), items, lengths, count)
}

impl Machine<'_> {
    /// Moves the pairs if they are given, and otherwise the keys that the flags are computed from.
    unsafe fn select(
        &self,
        flags: &Items<'_>,
        keys: &Items<'_>,
        pairs: &Items<'_>,
        output: &Items<'_>,
        room: Room,
        partition: bool,
    ) -> Result<()> {
        let input: &Items<'_> = if pairs.is_given() { pairs } else { keys };
        // SAFETY: the caller vouches for the items.
        unsafe {
            let on_cpu =
                |faults: &_| cpu::fold::select(flags, input, output, room, partition, faults);
            let Some(call) = self.gpu_or(on_cpu) else { return Ok(()) };
            let tile = self.tile(call, tuning::select, input.widest().max(flags.widest()));
            let parts: [(&str, &dyn Functor); 3] =
                [("flags", flags), ("input", pairs), ("output", output)];
            let total_bytes: usize = self.count_bytes(input.len);
            Chained {
                header: "kernels/select/select.hpp",
                name: "Select",
                tile,
                total_bytes,
                partition,
                parts: &parts,
            }
            .run(self, call, input.len, room)
        }
    }
}
