//! Drives hip/kernels/search/search.hpp, hip/kernels/merge/merge.hpp and hip/kernels/histogram/histogram.hpp.

use std::ptr::null_mut;

use super::job::{Arg, Job, Use, same_len};
use super::machine::{Launch, PLAIN_THREADS, plain_blocks};
use super::tuning;
use crate::args::{Limit, check_positions};
use crate::backend::cpu;
use crate::error::{Result, refuse};
use crate::function::erased::Relation;
use crate::items::{Items, Kind};
use crate::kernel::Functor;
use crate::order::narrow::MAX_MERGE_KEY;

/// The most bins that a block counts in shared memory.
const MAX_ON_CHIP: usize = 8192;

/// For each needle, writes how many of the sorted items are before it.
pub(crate) fn search<'a>(
    job: Job<'a>,
    sorted: Items<'a>,
    needles: Items<'a>,
    (positions, limit): (Items<'a>, Limit),
    is_before: &'a dyn Relation,
) -> Result<usize> {
    sorted.check_held()?;
    check_positions(limit, sorted.len, sorted.len)?;
    let args = [
        Arg(Use::Reads, "sorted items", sorted),
        Arg(Use::Reads, "needles", needles),
        Arg(Use::Fills, "positions", positions),
    ];
    same_len(&args[1], &args[2])?;
    // SAFETY: the lengths agree.
    job.applying(is_before).run(args, |machine, [sorted, needles, positions]| unsafe {
        let output: Items<'_> = positions.clone().counts(limit.1, null_mut());
        let call = machine
            .gpu_or(|faults| cpu::search::search(sorted, needles, &output, is_before, faults));
        let Some(call) = call.filter(|_| needles.len > 0) else { return Ok(()) };
        let parts: [(&str, &dyn Functor); 4] = [
            ("sorted", sorted),
            ("needles", needles),
            ("is_before", is_before),
            ("output", &output),
        ];
        let launch = Launch {
            header: "kernels/search/search.hpp",
            name: "Search",
            threads: PLAIN_THREADS,
            config: &[],
            parts: &parts,
        };
        launch.on(call, plain_blocks(call, needles.len), &[needles.len, sorted.len])
    })
}

pub(crate) fn merge<'a>(
    job: Job<'a>,
    a: Items<'a>,
    b: Items<'a>,
    output: Items<'a>,
    less: &'a dyn Relation,
) -> Result<usize> {
    #[repr(C)]
    struct Args([usize; 2], *mut u8, *mut u8);

    output.check_held()?;
    let len: usize = output.len;
    if a.len.checked_add(b.len) != Some(len) {
        refuse!(
            LengthMismatch,
            "lengths differ: the inputs have {} and {} items, the outputs have {len}",
            a.len,
            b.len
        );
    }
    let args = [
        Arg(Use::Reads, "first inputs", a),
        Arg(Use::Reads, "second inputs", b),
        Arg(Use::Fills, "outputs", output),
    ];
    // SAFETY: the lengths agree, and there is a cut for each tile and for the end.
    job.applying(less).run(args, |machine, [a, b, output]| unsafe {
        let call = machine.gpu_or(|faults| cpu::search::merge(a, b, output, less, faults));
        let Some(call) = call.filter(|_| len > 0) else { return Ok(()) };
        let indirect: bool = a.widest().max(b.widest()) > MAX_MERGE_KEY;
        let tile = machine.tile(
            call,
            tuning::merge_inputs,
            if indirect { MAX_MERGE_KEY } else { a.bytes() },
        );
        let tiles: usize = len.div_ceil(tile.len());
        let args =
            Args([a.len, b.len], machine.scratch.take(tiles + 1, 8), machine.scratch.take(1, 4));
        let parts: [(&str, &dyn Functor); 4] =
            [("a", a), ("b", b), ("less", less), ("output", output)];
        let config = [
            ("ITEMS", tile.items.into()),
            ("TILE", tile.len() as u64),
            ("INDIRECT", indirect.into()),
        ];
        let launch = |name, threads| Launch {
            header: "kernels/merge/merge.hpp",
            name,
            threads,
            config: &config,
            parts: &parts,
        };
        launch("MergeCuts", 64).on(call, tiles / 64 + 1, &args)?;
        launch("MergeInputs", tile.threads).on(call, tiles, &args)?;
        launch("MergeRepair", PLAIN_THREADS).on(
            call,
            tiles.min(call.properties().units as usize * 4),
            &args,
        )
    })
}

/// `bins` is widened.
pub(crate) fn histogram<'a>(
    job: Job<'a>,
    bins: Items<'a>,
    (counts, limit): (Items<'a>, Limit),
) -> Result<usize> {
    #[repr(C)]
    struct Args([usize; 2], *mut u8);

    let args = [Arg(Use::Reads, "bin numbers", bins), Arg(Use::Fills, "counts", counts)];
    // SAFETY: there is a total for each count, and each bin number is checked.
    job.refusing(true).run(args, |machine, [bins, counts]| unsafe {
        let totals: *mut u8 = machine.zeroed(counts.len.saturating_mul(8).max(8))?;
        let call = machine
            .gpu_or(|faults| cpu::search::histogram(bins, totals.cast(), counts.len, faults));
        if let Some(call) = call.filter(|_| bins.len > 0) {
            let tile = machine.tile(call, tuning::histogram, bins.widest());
            let on_chip: usize = if counts.len <= MAX_ON_CHIP { MAX_ON_CHIP } else { 0 };
            let config = [("ITEMS", tile.items.into()), ("ON_CHIP", on_chip as u64)];
            let launch = Launch {
                header: "kernels/histogram/histogram.hpp",
                name: "Histogram",
                threads: tile.threads,
                config: &config,
                parts: &[("bins", bins)],
            };
            // A block's counts have 32 bits.
            let most: usize = (call.properties().units as usize * 4).max((bins.len >> 31) + 1);
            launch.on(
                call,
                bins.len.div_ceil(tile.len()).min(most),
                &Args([bins.len, counts.len], totals),
            )?;
        }
        let totals = Items::new::<u64>(counts.len, Kind::Buffer(totals, None));
        machine.copy(&totals, &counts.clone().counts(limit.1, null_mut()))
    })
}
