//! Runs a plan on a GPU: takes its buffers, and hands each step to its method.

mod steps;

use steps::take_steps;

use super::indices;
use super::job::Job;
use super::key::Key;
use super::long_segments::LongSegments;
use super::pairs::{Column, Pairs};
use super::plan::{self, Carried, Plan, Rounds, Shape, Stage, Steps};
use super::words::survey::{Findings, gates};
use super::words::{Fields, Round, mark};
use crate::Result;
use crate::drivers::segments::Segments;
use crate::exec::{Executor, Gpu};
use crate::items::Items;
use crate::kernel::Ptr;

/// Sorts the whole of the pairs, or each of their segments.
///
/// # Safety
///
/// The key is of an order on the pairs' keys, and any segments lie inside the pairs.
pub(in crate::drivers) unsafe fn sort(
    gpu: Gpu<'_>,
    key: Key<'_>,
    pairs: Pairs,
    segments: Option<Segments<'_>>,
) -> Result<()> {
    let key: Key<'_> = key.within(gpu.target.limits);
    let plan_for = |pairs: Pairs| plan::plan(shape_of(pairs, segments), key, gpu.target);

    // The size may not fall as the length grows.
    let mut floor: usize = 0;
    for len in plan::rival_lens(pairs.len(), key, gpu.target.limits, segments.is_some()) {
        let pairs: Pairs = pairs.first(len);
        floor =
            floor.max(gpu.floor(|gpu| Sort { gpu, key, pairs, segments }.run(&plan_for(pairs)))?);
    }
    let plan: Plan = gpu.chose("sort", plan_for(pairs));
    gpu.scratch.at_least(floor, || Sort { gpu, key, pairs, segments }.run(&plan))
}

/// Sorts pairs that are so many sorted runs.
///
/// # Safety
///
/// As for [`sort`]. `starts` is written scratch, with where each run starts, and then the length.
pub(super) unsafe fn merge(
    gpu: Gpu<'_>,
    key: Key<'_>,
    pairs: Pairs,
    runs: usize,
    starts: Ptr<usize>,
) -> Result<()> {
    let key: Key<'_> = key.within(gpu.target.limits);
    // SAFETY: the key is of an order on the pairs' keys, and so on a sample of those.
    unsafe {
        let sort = |pairs: Pairs| sort(gpu, key, pairs, None);
        let step = plan::of_runs(shape_of(pairs, None), pairs.length(), runs, gpu.target);
        match gpu.chose("merge of runs", step) {
            Some(step) => step.run(Job::new(gpu, key, pairs, [false; 2]), starts, sort),
            None => sort(pairs),
        }
    }
}

fn shape_of(pairs: Pairs, segments: Option<Segments<'_>>) -> Shape {
    Shape {
        len: pairs.len(),
        key_bytes: pairs.key_bytes(),
        value_bytes: pairs.value_bytes(),
        is_in_place: pairs.is_in_place(),
        segments: segments.map(|all| (all.mean_len(), all.width.is_some())),
    }
}

/// The arguments of [`sort`], which keep its contract. Each plan that it is given was made for them.
#[derive(Clone, Copy)]
struct Sort<'a> {
    gpu: Gpu<'a>,
    key: Key<'a>,
    pairs: Pairs,
    segments: Option<Segments<'a>>,
}

impl<'a> Sort<'a> {
    fn run(self, plan: &Plan) -> Result<()> {
        let (gpu, len) = (self.gpu, self.pairs.length());
        let findings: Option<Ptr<Findings>> =
            plan.survey.map(|survey| survey.run(gpu, self.fields(self.pairs), len)).transpose()?;
        let Some((otherwise, verdict)) = plan.otherwise.as_ref().zip(findings) else {
            return self.stage(&plan.stage, findings);
        };
        let mut stages = gates(verdict).into_iter().zip([&plan.stage, otherwise]);
        stages.try_for_each(|(gate, stage)| {
            gpu.behind(gate, || gpu.scratch.scope(|| self.stage(stage, findings)))
        })
    }

    /// `pairs` has the sort's keys, before or after they are moved.
    fn fields(self, pairs: Pairs) -> Fields<'a> {
        // SAFETY: the key is of an order on those.
        unsafe { Fields::new(self.key, pairs.keys()) }
    }

    fn stage(mut self, stage: &Stage, findings: Option<Ptr<Findings>>) -> Result<()> {
        let counts_locally: bool = stage.carried == Carried::KeysAndValues
            && matches!(stage.steps, Steps::SegmentsByWords(..));
        if !counts_locally {
            self.write_local_positions()?;
        }
        let (pairs, executor) = (self.pairs, Executor::Gpu(self.gpu));
        let indirect = Key { records: pairs.keys().src, ..self.key };
        // SAFETY: each column is one of the pairs', or scratch of their length, and every method
        // leaves a permutation.
        unsafe {
            match stage.carried {
                Carried::KeysAndValues => self.carrying(stage, pairs),
                Carried::KeysAndIndices => {
                    indices::sort_through(executor, pairs, false, |indices| {
                        self.carrying(
                            stage,
                            Pairs::new(pairs.length(), pairs.keys(), Some(indices)),
                        )
                    })
                }
                Carried::CutKeysAndKeys | Carried::WordsAndKeys => {
                    self.by_handles(stage, findings, self.key, pairs)
                }
                _ => indices::sort_through(executor, pairs, true, |indices| {
                    self.by_handles(
                        stage,
                        findings,
                        indirect,
                        Pairs::new(pairs.length(), indices, None),
                    )
                }),
            }
        }
    }

    /// Makes any positions that count from the start of each segment plain values, in place.
    fn write_local_positions(&mut self) -> Result<()> {
        let segments = self.segments.as_mut().filter(|segments| segments.counts_locally);
        let Some((segments, Column { dst: Some(dst), item, .. })) =
            segments.zip(self.pairs.values())
        else {
            return Ok(());
        };
        let (len, keys) = (self.pairs.length(), self.pairs.keys());
        segments.counts_locally = false;
        let positions = Items::buffer(dst, item, len.most).with_length(len).counts(u128::MAX, None);
        // SAFETY: the positions are the pairs' output, and are written before the sort starts.
        unsafe {
            self.pairs = Pairs::new(len, keys, Some(Column::in_place(dst, item)));
            segments.number(Executor::Gpu(self.gpu), &positions)
        }
    }

    /// The pairs have the sort's keys, which the steps move.
    fn carrying(self, stage: &Stage, pairs: Pairs) -> Result<()> {
        let (gpu, key) = (self.gpu, Key { word: stage.word, ..self.key });
        let pairs: Pairs = pairs.keeping_keys(gpu.scratch, stage.ties.is_some());
        gpu.scratch.scope(|| {
            // SAFETY: the key is of an order on the sort's keys.
            let job = unsafe { Job::new(gpu, key, pairs, stage.steps.buffers()) };
            take_steps(job, &stage.steps, self.segments)
        })?;
        self.sort_ties(stage, self.key, pairs.sorted())
    }

    /// Sorts a handle of each key.
    ///
    /// # Safety
    ///
    /// The handles are the sort's keys or their indices, and `compared` is the order on those.
    unsafe fn by_handles(
        self,
        stage: &Stage,
        findings: Option<Ptr<Findings>>,
        compared: Key<'a>,
        handles: Pairs,
    ) -> Result<()> {
        let (Self { gpu, pairs, segments, .. }, buffers) = (self, stage.steps.buffers());
        let cut = Key { word: stage.word, ..self.key }.cut(pairs.key_bytes());
        // SAFETY: the words or cut keys are written before they are sorted, by their own key.
        gpu.scratch.scope(|| unsafe {
            let beside = |keys: Column| Pairs::new(pairs.length(), keys, Some(handles.keys()));
            let job: Job<'_> = match stage.rounds.zip(findings) {
                Some((rounds, findings)) => {
                    let words = beside(Column::scratch(gpu.scratch, cut.layout, pairs.len()));
                    let job = Job::new(gpu, cut.key, words, [true; 2]);
                    return self.by_words(job, &stage.steps, rounds, findings, compared);
                }
                None if stage.carried == Carried::Indices => {
                    Job::new(gpu, compared, handles, buffers)
                }
                None => {
                    Job::new(gpu, cut.key, beside(indices::cut_keys(gpu, cut, pairs)?), buffers)
                }
            };
            take_steps(job, &stage.steps, segments)
        })?;
        self.sort_ties(stage, compared, handles.sorted())
    }

    /// `sorted` has the sort's keys or their indices, and `compared` is the order on those.
    fn sort_ties(self, stage: &Stage, compared: Key<'a>, sorted: Pairs) -> Result<()> {
        let Some((windows, long)) = stage.ties else { return Ok(()) };
        let fields = self.fields(if compared.records.is_some() { self.pairs } else { sorted });
        // SAFETY: `compared` is of an order on the sorted pairs' keys, or on their records.
        let job = unsafe { Job::new(self.gpu, compared, sorted, [true, long.is_some()]) };
        steps::sort_marked(job, windows, long, |marks| mark::mark_ties(job, fields, marks))
    }

    /// The job has room for a word of each record, and for its handle. `steps` sort the first words.
    fn by_words(
        self,
        job: Job<'a>,
        steps: &Steps,
        Rounds { count, merges }: Rounds,
        findings: Ptr<Findings>,
        compared: Key<'a>,
    ) -> Result<()> {
        let fields = self.fields(self.pairs).as_own_handles(compared.records.is_none());
        let sorted = Job { pairs: job.pairs.sorted(), ..job };
        let mut round = Round::first(job, fields, findings, merges.tile)?;
        for number in 0..=count {
            round.write_words()?;
            match round.runs() {
                None => job.gpu.scratch.scope(|| take_steps(job, steps, None)),
                Some(runs) => merges.run(sorted, runs),
            }?;
            round = round.sort_ties(number == count)?;
        }
        // The comparator takes what still ties, which bounds the time on any keys.
        let compared: Job<'_> = sorted.of_values(compared);
        round.runs().map_or(Ok(()), |runs: LongSegments| merges.run(compared, runs.of(compared)))
    }
}
