//! A long radix sort, whose method the device chooses: see hip/kernels/radix_sort/plan.hpp.
//!
//! The host launches the kernels of every method, and those that are not chosen return at once.

use super::gpu::{MAX_PASSES, Passes, PlanLimits, RadixArgs};
use super::{MIN_SAVED, passes_for};
use crate::Result;
use crate::drivers::bucket_sort::{self, BucketList, Buckets, Counters, SortKey};
use crate::drivers::pairs::Pairs;
use crate::drivers::sample_sort::{self, SampleSort, Zeroed};
use crate::exec::PLAIN;
use crate::kernel::{Only, Tile, kernels, shared};

/// One block probes for so many keys. Each prefix then gives about one match for each key that
/// shares it, whatever the length.
const KEYS_PER_PROBE: usize = 1 << 22;
const MAX_PROBES: usize = 256;

shared! {
    struct FinishArgs {
        passes: RadixArgs,
        list: BucketList,
    }
}

kernels! { in "radix_sort/finish.hpp":
    struct RadixFindBuckets<'a> { order: Only<'a>, keys: Pairs, stride: usize }
        takes FinishArgs;
    struct RadixFinish<'a> { order: Only<'a>, pairs: Pairs, stride: usize, loops: bool }
        takes FinishArgs;
}

/// `finish` is the tile of the even finish.
pub(super) unsafe fn sort(
    passes: &Passes<'_>,
    words: SortKey<'_>,
    finish: Tile,
    split: Option<sample_sort::Method>,
) -> Result<()> {
    // SAFETY: the caller vouches for the pairs.
    unsafe {
        match passes.digits() {
            1 => passes.run(),
            ..=MIN_SAVED => without_finish(passes),
            _ => with_finish(passes, words, finish, split),
        }
    }
}

/// With so few digits, a plan can only leave some out.
unsafe fn without_finish(passes: &Passes<'_>) -> Result<()> {
    let (gpu, mut args) = (passes.gpu, passes.take_buffers());
    let plan = gpu.zeroed(|scratch| (passes.take_counters(&mut args), scratch.take(1)))?.1;
    let limits = PlanLimits { passes: MAX_PASSES as u32, ..PlanLimits::default() };
    let args = RadixArgs { plan: Some(plan), table: Some(passes.take_table()), limits, ..args };
    // SAFETY: the caller vouches for the pairs, and each table was taken at its size.
    unsafe {
        passes.launch_passes(&args, passes.digits())?;
        passes.copy_back(&args).and_then(|()| gpu.show("radix_sort", plan))
    }
}

unsafe fn with_finish(
    passes: &Passes<'_>,
    words: SortKey<'_>,
    finish: Tile,
    split: Option<sample_sort::Method>,
) -> Result<()> {
    let (gpu, pairs, mut args) = (passes.gpu, passes.pairs, passes.take_buffers());
    // The last round of a tile is room for buckets to vary.
    let stride: usize = finish.len() - finish.threads as usize;
    let (blocks, buffers) = (pairs.len.div_ceil(stride), [args.home, args.spare]);

    split.inspect(|split| split.reserve(gpu, pairs));
    let (plan, counters, zeroed) = gpu.zeroed(|scratch| {
        passes.take_counters(&mut args);
        (
            scratch.take(1),
            Counters::take(scratch),
            split.map(|split| Zeroed::take(gpu, split, pairs)),
        )
    })?;
    // Each block of the finish has a first bucket, and lists at most two stretches.
    let take_tables = || (Some(passes.take_table()), Some(gpu.scratch.take(blocks)));
    let usual: bucket_sort::Method = bucket_sort::choose(words.shape(pairs), gpu.target).0;
    let take_list = || Buckets::new(gpu, usual, words, pairs, buffers, counters, 2 * blocks);
    // One list serves both methods, unless splitting needs a bigger tile, which is slower.
    let (sample_sort, (own_list, tables)) = match split.zip(zeroed) {
        Some((split, zeroed)) => {
            let take_more = || ((split.finish != usual).then(take_list), take_tables());
            let (sort, more) =
                SampleSort::new(gpu, split, words, pairs, buffers, zeroed, 2 * blocks, take_more);
            (Some(sort), more)
        }
        None => (None, (Some(take_list()), take_tables())),
    };
    let lists = [own_list, sample_sort.as_ref().map(|sort| sort.buckets)].into_iter().flatten();
    let list: BucketList = lists.clone().next().expect("one method or the other has a list").list;

    let most_passes: usize = split.map_or(passes.digits(), passes_for);
    (args.table, args.buckets, args.plan) = (tables.0, tables.1, Some(plan));
    args.probes = (pairs.len / KEYS_PER_PROBE).clamp(1, MAX_PROBES) as u32;
    args.probe_team = (passes.digits() as u32 / args.probes).max(1);
    // A level of splitting costs about a pass and a half.
    let before_finish = |split: sample_sort::Method| split.levels.max(2) as usize + 1;
    args.limits = PlanLimits {
        // Random buckets vary, so the aim is a little under what the finish holds.
        bucket: (finish.len() * 15 / 16) as u32,
        before_crowded: split.map_or(most_passes, before_finish) as u32,
        // Splitting into the biggest tiles costs about a pass more.
        before_even: split.map_or(most_passes, |split| {
            (before_finish(split) + usize::from(split.finish != usual)).min(most_passes)
        }) as u32,
        passes: most_passes as u32,
    };
    let (order, all) = (Only(passes.order), FinishArgs { passes: args, list });
    // SAFETY: the caller vouches for the pairs, and only the chosen method's kernels write.
    unsafe {
        passes.launch_passes(&args, most_passes)?;
        gpu.launch(
            &RadixFindBuckets { order, keys: pairs.only_keys(), stride },
            PLAIN,
            blocks.div_ceil(PLAIN.len() - 1),
            &all,
        )?;
        let (blocks, loops) = gpu.blocks_for(blocks, pairs.live.is_some(), 12);
        gpu.launch(&RadixFinish { order, pairs, stride, loops }, finish, blocks, &all)?;
        gpu.show("radix_sort", plan)?;
        // The plan's first field is the length to split.
        sample_sort.map_or(Ok(()), |sort| sort.split(Some(plan.cast())))?;
        lists.into_iter().try_for_each(|buckets| buckets.sort(gpu))
    }
}
