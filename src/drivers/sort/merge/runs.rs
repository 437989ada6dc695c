//! Merges many sorted runs in one pass. Only the device knows their lengths.
//!
//! Evenly spaced items are a sample. Once that is sorted, every so many of it cut all the runs. Each
//! run has under one spacing more between two cuts than its samples show, so a tile holds them all.

use super::Merging;
use crate::Result;
use crate::drivers::sort::job::Job;
use crate::drivers::sort::pairs::{self, Column, Columns, Pairs};
use crate::drivers::sort::route::Place;
use crate::exec::PLAIN;
use crate::kernel::{Gate, Loops, Ptr, Tile, kernels, shared, shared_code};

shared_code! { pub(in crate::drivers::sort) ManyRuns:
    const MAX_MERGED_RUNS: u32 = 64;
    functions:
}

shared! {
    struct RunsArgs {
        columns: Columns,
        /// Where each run starts, and then where the last ends.
        starts: Ptr<usize>,
        sample: Ptr,
        /// The number of each sample, in their sorted order.
        numbers: Ptr<u32>,
        /// For each tile and then for the end, where it begins in each run.
        cuts: Ptr<u32>,
        /// Set if the order has contradicted itself, so that the output is no permutation.
        is_broken: Ptr<u32>,
        runs: u32,
        tiles: u32,
        spacing: u32,
        per_tile: u32,
    }
}

kernels! { in "sort/merge/runs.hpp":
    struct RunsDraw { keys: Pairs } takes RunsArgs, ManyRuns;
    struct RunsCut<'a> { merging: Merging<'a>, loops: Loops } takes RunsArgs, ManyRuns;
    struct RunsMerge<'a> { merging: Merging<'a> } takes RunsArgs, ManyRuns;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MergeRuns {
    pub tile: Tile,
    pub runs: u32,
    /// The items from one sample to the next, and the samples from one cut to the next.
    pub spacing: u32,
    pub per_tile: u32,
}

impl MergeRuns {
    /// The pairs are under 2^32, and are not in place. `sort` sorts others of the same key.
    ///
    /// # Safety
    ///
    /// `starts` is written scratch, which rises from 0 to the pairs' length.
    pub(in crate::drivers::sort) unsafe fn run(
        self,
        job @ Job { gpu, pairs, .. }: Job<'_>,
        starts: Ptr<usize>,
        sort: impl FnOnce(Pairs) -> Result<()>,
    ) -> Result<()> {
        let Self { tile, runs, spacing, per_tile } = self;
        let (samples, item) = (pairs.len().div_ceil(spacing as usize), pairs.keys().item);
        let tiles: usize = samples.div_ceil(per_tile as usize);
        let cuts: usize = (tiles + 1) * runs as usize;
        let args = RunsArgs {
            columns: pairs.columns(),
            starts,
            sample: gpu.scratch.take_like(item, samples),
            numbers: gpu.scratch.take(samples),
            cuts: gpu.scratch.take(cuts),
            is_broken: gpu.scratch.take(1),
            runs,
            tiles: tiles as u32,
            spacing,
            per_tile,
        };
        let numbers = Column { src: None, dst: Some(args.numbers.cast()), item: pairs::word(4) };
        let merging = Merging::new(job, tile.len());
        // SAFETY: each step fills what the next reads. A cut lies inside its run, and a tile checks
        // that its cuts fit it.
        unsafe {
            gpu.launch_over(&RunsDraw { keys: pairs.only_keys() }, samples, &args)?;
            sort(Pairs::new(samples.into(), Column::in_place(args.sample, item), Some(numbers)))?;
            let cut = RunsCut { merging, loops: Loops(true) };
            gpu.launch(&cut, PLAIN, cuts.div_ceil(PLAIN.len()), &args)?;
            gpu.launch(&RunsMerge { merging }, tile, tiles, &args)?;
        }
        if !job.may_be_broken() {
            return Ok(());
        }
        gpu.behind(Gate { flag: Some(args.is_broken), open: 1 }, || {
            job.copy(Place::Input, job.home)
        })
    }
}
