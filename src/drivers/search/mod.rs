//! `lower_bound` and `upper_bound`: a binary search for each needle. It is small enough for one file.

use crate::Result;
use crate::args::{Integers, check_positions};
use crate::exec::cpu::{chunks, partition_point};
use crate::exec::{Arg, Call, Executor};
use crate::fault::Faults;
use crate::items::Items;
use crate::items::chunk::Chunk;
use crate::items::function::Relation;
use crate::kernel::{Functor, kernels, shared};

shared! {
    struct SearchArgs {
        needles: usize,
        len: usize,
    }
}

kernels! { in "search/search.hpp":
    struct Search<'a> {
        sorted: &'a Items<'a>,
        needles: &'a Items<'a>,
        is_before: &'a dyn Functor,
        output: &'a Items<'a>,
    } takes SearchArgs;
}

/// For each needle, writes how many of the sorted items are before it.
pub(crate) fn search<'a>(
    call: Call<'a>,
    mut sorted: Items<'a>,
    mut needles: Items<'a>,
    Integers { items: mut positions, limit }: Integers<'a>,
    is_before: &'a dyn Relation,
) -> Result<usize> {
    sorted.check_held()?;
    check_positions(limit, sorted.len, sorted.len)?;
    let args = &mut [
        Arg::reads("sorted items", &mut sorted),
        Arg::reads("needles", &mut needles),
        Arg::fills("positions", &mut positions),
    ];
    args[1].same_len(&args[2])?;
    let call = call.applying(is_before).prepare(args)?;
    let (sorted, needles, output) = (&sorted, &needles, &positions.counts(limit.1, None));
    // SAFETY: the lengths agree.
    call.run(&|executor| unsafe {
        match executor {
            Executor::Gpu(gpu) => {
                let args = SearchArgs { needles: needles.len, len: sorted.len };
                gpu.launch_over(&Search { sorted, needles, is_before, output }, needles.len, &args)
            }
            Executor::Cpu(cpu) => {
                cpu.run(|faults| on_cpu(sorted, needles, output, is_before, faults))
            }
        }
    })
}

unsafe fn on_cpu(
    sorted: &Items<'_>,
    needles: &Items<'_>,
    output: &Items<'_>,
    is_before: &dyn Relation,
    faults: &Faults,
) {
    // SAFETY: the chunks are in bounds, and apart.
    chunks(needles.len, needles, |_, range| unsafe {
        let chunk: Chunk = needles.read(range.clone(), faults);
        for (i, at) in range.enumerate() {
            let position: usize = partition_point(0, sorted.len, |middle| {
                is_before.holds(sorted.read_one(middle, faults).at(0), chunk.at(i), faults)
            });
            output.write(at, 1, (&raw const position).cast(), faults);
        }
    });
}
