//! `lower_bound`, `upper_bound`, `binary_search` and `partition_point`: a binary search for each needle.

mod cpu;
mod gpu;
mod tuning;

use crate::Result;
use crate::args::{Integers, check_positions};
use crate::exec::{Arg, Call, Executor};
use crate::items::Items;
use crate::items::function::Relation;

#[derive(Clone, Copy)]
struct Search<'a> {
    sorted: &'a Items<'a>,
    needles: &'a Items<'a>,
    is_before: &'a dyn Relation,
    output: &'a Items<'a>,
    /// Whether the output takes `bool`s that say if each needle is there, and not positions.
    finds: bool,
    rows: Option<Rows>,
}

/// The items and the needles of one row. A needle is then sought only in its own.
pub(crate) type Rows = [usize; 2];

/// For each needle, writes how many of the sorted items are before it.
pub(crate) fn search<'a>(
    call: Call<'a>,
    sorted: Items<'a>,
    needles: Items<'a>,
    positions: Integers<'a>,
    is_before: &'a dyn Relation,
) -> Result<usize> {
    search_rows(call, sorted, needles, None, positions, is_before)
}

/// A [`search`] in any rows, whose positions count from the start of each.
pub(crate) fn search_rows<'a>(
    call: Call<'a>,
    sorted: Items<'a>,
    needles: Items<'a>,
    rows: Option<Rows>,
    Integers { items: positions, limit }: Integers<'a>,
    is_before: &'a dyn Relation,
) -> Result<usize> {
    let is_whole =
        |[items, each]: Rows| needles.len == 0 || needles.len.div_ceil(each) * items <= sorted.len;
    assert!(rows.is_none_or(is_whole), "each needle has a row");
    run(call, sorted, needles, rows, positions, Some(limit), is_before)
}

/// For each needle, writes whether one of the sorted items ties with it.
pub(crate) fn contains<'a>(
    call: Call<'a>,
    sorted: Items<'a>,
    needles: Items<'a>,
    found: Items<'a>,
    less: &'a dyn Relation,
) -> Result<usize> {
    run(call, sorted, needles, None, found, None, less)
}

/// If the output takes positions, `limit` has the name of their type and the most that it holds.
fn run<'a>(
    mut call: Call<'a>,
    mut sorted: Items<'a>,
    mut needles: Items<'a>,
    rows: Option<Rows>,
    mut output: Items<'a>,
    limit: Option<(&'static str, u128)>,
    is_before: &'a dyn Relation,
) -> Result<usize> {
    sorted.check_held().and(needles.check_held())?;
    call.cut("sorted items", &mut sorted)?;
    let is_discarded: bool = output.is_discarded();
    if let (Some(limit), false) = (limit, is_discarded) {
        let width: usize = rows.map_or(sorted.len, |[items, _]| items);
        check_positions(limit, width, width)?;
    }
    let args = &mut [
        Arg::reads("sorted items", &mut sorted),
        Arg::reads("needles", &mut needles),
        Arg::fills(if limit.is_some() { "positions" } else { "outputs" }, &mut output),
    ];
    call.cut_alike(args, &[1, 2])?;
    let call = call.applying(is_before).prepare(args)?;
    // Any bytes are valid positions, but not valid `bool`s.
    let spare: Option<Items<'_>> = limit.map(|_| output.clone());
    let output: &Items<'_> = &match limit {
        Some((_, largest)) => output.counts(largest, None),
        None => output,
    };
    let search = Search {
        sorted: &sorted,
        needles: &needles,
        is_before,
        output,
        finds: limit.is_none(),
        rows,
    };
    // SAFETY: the lengths agree.
    call.run(&|executor| unsafe {
        match executor {
            _ if is_discarded => Ok(()),
            Executor::Gpu(gpu) => gpu::search(gpu, search, spare.as_ref()),
            Executor::Cpu(cpu) => cpu.run(|faults| cpu::search(search, faults)),
        }
    })
}
