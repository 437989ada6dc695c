//! Every sort: its arguments are checked, a plan is made, and the plan is run.
//!
//! | File | Job |
//! | --- | --- |
//! | `data.rs` | A call's arguments, and the way from lazy ones to plain columns |
//! | `key.rs` | What an order gives the methods |
//! | `plan.rs` | Every choice that the host makes for a GPU, as one value |
//! | `run.rs` | Takes the plan's buffers, and hands each step to its method |
//! | `trips/`, `radix/`, `sample/`, `merge/`, `buckets/`, `words/`, `segments/` | A method runs one step. It chooses nothing, and calls no other method |
//! | `pairs.rs`, `route.rs`, `job.rs`, `long_segments.rs`, `indices.rs` | What the methods share |
//! | `lean/` | A sort within a memory budget, made of shorter sorts |
//! | `shelf.rs` | The books of a merge in place, for that and for the sort of host data in pieces |
//! | `lone_column.rs` | A sort by one column, as an argsort |
//! | `cpu/` | The sorts on the CPU |

pub(crate) mod buckets;
pub(super) mod cpu;
mod data;
mod indices;
mod job;
mod key;
mod lean;
pub(crate) mod lone_column;
mod long_segments;
pub(crate) mod merge;
pub(super) mod pairs;
pub(crate) mod plan;
pub(crate) mod radix;
mod route;
pub(super) mod run;
pub(crate) mod sample;
mod segments;
pub(crate) mod shelf;
mod trips;
mod words;

pub(crate) use cpu::Sorting;
pub(crate) use data::Data;
pub(crate) use key::{Key, SortOrder, Word};

use super::segments::{Segments, Unchecked};
use crate::args::Bounds;
use crate::exec::{Arg, Budget, Call, Derivation, Executor, Len};
use crate::kernel::survey::Survey;
use crate::{Error, ErrorKind, Policy, Result};

pub(crate) fn sort<'a>(
    mut call: Call<'a>,
    mut data: Data<'a>,
    order: &'a dyn SortOrder,
) -> Result<usize> {
    show_key(&call, order);
    let len: Len = data.cut(&mut call)?;
    call.derive(Derivation::UnlessEmpty, len, 0)?;
    let call = call.applying(order.function()).taking_unsteady(true).packing_columns();
    let call = call.prepare(&mut data.args(len.most)?)?;
    let budget: Option<Budget<'_>> = call.budget();
    // SAFETY: the columns have been cut alike, and are the call's arguments.
    call.run(&|executor| unsafe {
        match (executor, budget) {
            (Executor::Gpu(gpu), Some(budget)) => lean::sort(gpu, &data, order, budget),
            _ => sort_checked(executor, &data, order, None),
        }
    })
}

/// A sort of device data that found no room for its usual scratch, which gave this `error`, in ever
/// less of it. Memory runs out before anything is written.
pub(crate) fn sort_leaner(
    policy: &Policy,
    data: &Data<'_>,
    order: &dyn SortOrder,
    error: Error,
) -> Result<usize> {
    let item: usize =
        data.keys.bytes() + data.values_out.as_ref().map_or(0, |values| values.bytes());
    let limits = (2..=7).map(|halvings| data.keys.len.saturating_mul(item) >> halvings);
    for limit in limits.filter(|limit| policy.memory_limit.is_none_or(|own| *limit < own)) {
        match sort(Call::pooled(&policy.memory_limit(limit)), data.clone(), order) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {}
            result => return result,
        }
    }
    Err(error)
}

/// Many sorts in one call. No item leaves its segment.
pub(crate) fn segmented_sort<'a>(
    mut call: Call<'a>,
    mut data: Data<'a>,
    bounds: Bounds<'a>,
    order: &'a dyn SortOrder,
) -> Result<usize> {
    show_key(&call, order);
    let len: Len = data.cut(&mut call)?;
    let mut segments = Unchecked::new(&mut call, bounds, len)?;
    let call = call.applying(order.function()).refusing(segments.can_refuse());
    let mut args: Vec<Arg<'_, 'a>> = data.args(segments.longest())?;
    args.push(segments.arg());
    // SAFETY: the columns have been cut alike. Bad offsets stop the CPU and leave a GPU no segments.
    call.prepare(&mut args)?.run(&|executor| unsafe {
        let mut segments: Segments<'_> = segments.check(executor)?;
        let Some(positions) = data.local_positions() else {
            return sort_checked(executor, &data, order, Some(segments));
        };
        if let Executor::Gpu(_) = executor {
            segments.counts_locally = true;
            return sort_checked(executor, &data, order, Some(segments));
        }
        // The CPU's sorts count from the start of the input, so these go as any values do.
        segments.number(executor, &positions.clone().counts(u128::MAX, None))?;
        sort_checked(executor, &data.with_values(positions), order, Some(segments))
    })
}

/// Under `debug_sync`, says which words were found in the order, or why none was.
pub(super) fn show_key(call: &Call<'_>, order: &dyn SortOrder) {
    if call.is_debugging() {
        log::info!("the order's key: {}", Survey::of(order.function()).key.report);
    }
}

/// Sorts the whole of the data, or each of its segments.
///
/// # Safety
///
/// The columns are equally long, and are arguments or written scratch of the call that `executor`
/// runs. Their keys have the order's type, and any segments lie inside them.
pub(super) unsafe fn sort_checked(
    executor: Executor<'_>,
    data: &Data<'_>,
    order: &dyn SortOrder,
    segments: Option<Segments<'_>>,
) -> Result<()> {
    // SAFETY: this function's contract is that of `as_pairs` and of both sorts.
    unsafe {
        data.as_pairs(executor, |pairs| match executor {
            Executor::Gpu(gpu) => run::sort(gpu, order.key(), pairs, segments),
            Executor::Cpu(cpu) => cpu::sort(cpu, order, pairs, segments),
        })
    }
}
