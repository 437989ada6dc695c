//! Drives hip/kernels/reduce/reduce.hpp, and the algorithms that are a fold.

use std::mem::offset_of;

use super::job::{Arg, Job, Use};
use super::machine::{Launch, Machine, On};
use super::tuning;
use crate::DeviceType;
use crate::backend::cpu;
use crate::error::{Result, refuse};
use crate::function::erased::{Fold, Relation};
use crate::items::{Items, Kind};
use crate::kernel::Functor;
use crate::op::{Folding, Min, Plus};
use crate::order::Order;
use crate::order::relation::Least;

/// The output of a call that gives one value.
pub(super) fn single<'a>(role: &'static str, result: Items<'a>) -> Result<Arg<'a>> {
    if result.len != 1 {
        refuse!(
            LengthMismatch,
            "lengths differ: the {role} is 1 item, but its output has {}",
            result.len
        );
    }
    Ok(Arg(Use::Fills, role, result))
}

/// `init` is a constant.
pub(crate) fn reduce<'a>(
    job: Job<'a>,
    items: Items<'a>,
    init: Items<'a>,
    op: &'a dyn Fold,
    result: Items<'a>,
) -> Result<usize> {
    items.check_held()?;
    let args = [Arg(Use::Reads, "inputs", items), single("result", result)?];
    // SAFETY: the result has one item, of the inputs' type.
    job.applying(op).run(args, |machine, [items, result]| unsafe {
        machine.reduce(items, &machine.on_device(&init)?, op, result)
    })
}

/// Counts the flags that are set.
pub(crate) fn count<'a>(job: Job<'a>, flags: Items<'a>, result: Items<'a>) -> Result<usize> {
    let args = [Arg(Use::Reads, "inputs", flags), single("count", result)?];
    // SAFETY: the result is one `usize`.
    job.run(args, |machine, [flags, result]| unsafe { machine.count(flags, result) })
}

/// Whether `in_order` holds between all neighbours.
pub(crate) fn is_sorted<'a>(
    job: Job<'a>,
    items: Items<'a>,
    in_order: &'a dyn Relation,
    result: Items<'a>,
) -> Result<usize> {
    let all = Folding::<bool, Min>::new(&Min);
    reduce(job, items.neighbours(in_order), Items::constant(&true, 1), &all, result)
}

/// The position of the first least item, or 0 if there are none.
pub(crate) fn least<'a, T: DeviceType>(
    job: Job<'a>,
    items: Items<'a>,
    order: &impl Order<T>,
    result: Items<'a>,
) -> Result<usize> {
    items.check_held()?;
    let (op, at) = (Least::new(order)?, [offset_of!((T, usize), 0), offset_of!((T, usize), 1)]);
    let args = [Arg(Use::Reads, "inputs", items), single("position", result)?];
    // SAFETY: the result is one `usize`, and takes that field of a pair.
    job.applying(&op).run(args, |machine, [items, result]| unsafe {
        if items.len == 0 {
            return machine.copy(&Items::constant(&0usize, 1), result);
        }
        let positions = Items::new::<usize>(items.len, Kind::Counting(0));
        let pairs = Kind::Zip(vec![(at[0], items.clone()), (at[1], positions)]);
        let result = Items::new::<(T, usize)>(1, Kind::Zip(vec![(at[1], result.clone())]));
        machine.reduce(&Items::new::<(T, usize)>(items.len, pairs), &Items::default(), &op, &result)
    })
}

impl Machine<'_> {
    /// # Safety
    ///
    /// See [`Machine`].
    pub(super) unsafe fn count(&self, flags: &Items<'_>, result: &Items<'_>) -> Result<()> {
        let (ones, sum) = (flags.clone().widened(false), Folding::<u64, Plus>::new(&Plus));
        // SAFETY: the caller vouches for the items.
        unsafe { self.reduce(&ones, &Items::constant(&0u64, 1), &sum, result) }
    }

    /// Makes the scratch as large as [`count`](Self::count) needs, so that it is the same without
    /// one.
    pub(super) fn reserve_for_count(&self, flags: &Items<'_>) {
        if let On::Gpu(call) = self.on {
            let tiles: usize =
                flags.len / self.tile(call, tuning::reduce, flags.widest().max(8)).len();
            self.scratch.scope(|| self.scratch.take(2 * tiles + 512, 8));
        }
    }

    /// `init` may be left out if there are items.
    unsafe fn reduce(
        &self,
        items: &Items<'_>,
        init: &Items<'_>,
        op: &dyn Fold,
        result: &Items<'_>,
    ) -> Result<()> {
        // SAFETY: the caller vouches for the items, and each round has a total for each tile.
        unsafe {
            if items.len == 0 {
                return self.copy(init, result);
            }
            if let Some(wider) = op.accumulator() {
                let (items, init) = (wider.input(items), wider.input(init));
                return self.reduce(&items, &init, wider.op, &wider.output(result));
            }
            let on_cpu = |faults: &_| cpu::fold::reduce(items, init, op, result, faults);
            let Some(call) = self.gpu_or(on_cpu) else { return Ok(()) };
            let tile = self.tile(call, tuning::reduce, items.widest());
            let mut input: Items<'_> = items.clone();
            loop {
                let totals: Items<'_> = self.spare(items.item, input.len.div_ceil(tile.len()));
                let parts: [(&str, &dyn Functor); 5] = [
                    ("input", &input),
                    ("init", init),
                    ("op", op),
                    ("totals", &totals),
                    ("output", result),
                ];
                let config = [("ITEMS", tile.items.into())];
                let launch = Launch {
                    header: "kernels/reduce/reduce.hpp",
                    name: "Reduce",
                    threads: tile.threads,
                    config: &config,
                    parts: &parts,
                };
                launch.on(call, totals.len, &input.len)?;
                if totals.len == 1 {
                    return Ok(());
                }
                input = totals;
            }
        }
    }
}
