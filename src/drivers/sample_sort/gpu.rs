//! The sample sort's scratch and launches.

use super::{Method, tuning};
use crate::Result;
use crate::drivers::bucket_sort::{BucketList, Buckets, Counters, SortKey};
use crate::drivers::long_segments::{LongSegments, SegmentList, SegmentState};
use crate::drivers::merge_sort;
use crate::drivers::pairs::{Buffer, Column, Columns, Pairs};
use crate::exec::{Gpu, Len, PLAIN};
use crate::kernel::{Only, Ptr, Tile, kernels, shared};

/// A chunk has several tiles only where that leaves this many chunks, enough to fill a GPU.
const MIN_CHUNKS: usize = 2048;

/// From this many buckets, there are enough to join some.
const MIN_JOINED: usize = 2048;

/// The buckets in a row, among which neighbours may be joined.
const JOINED: usize = 16;

const CHECK_ORDER: Tile = Tile { threads: 256, items: 4, resident: 0 };

shared! {
    struct OrderArgs {
        columns: Columns,
        /// It starts as zero, and stays so if the items are in order.
        unsorted_len: Ptr<usize>,
    }

    struct Splitting {
        /// With a live length of zero, no kernel does anything.
        len: Len,
        /// The most items go into `2^bits` buckets, and any number into at least `2^min_bits`.
        bits: u32,
        min_bits: u32,
    }

    struct SampleArgs {
        keys: Ptr,
        split: Splitting,
        oversampling: usize,
        sample: SegmentList,
        splitters: Ptr,
        /// For each bucket, whether all its keys are equal.
        is_uniform: Ptr<bool>,
    }

    /// Some tiles of one group.
    struct Chunk {
        begin: usize,
        len: u32,
        group: u32,
    }

    struct LevelArgs {
        from: Buffer,
        to: Buffer,
        split: Splitting,
        level: u32,
        levels: u32,
        groups: usize,
        /// Where each group begins. The first level has one, and does not look.
        group_bounds: Ptr<usize>,
        bucket_bounds: Ptr<usize>,
        splitters: Ptr,
        is_uniform: Ptr<bool>,
        /// How many of the last level's buckets one of this level's holds.
        final_buckets: usize,
        /// For each item, its bucket in its group.
        ids: Ptr<u8>,
        chunks: Ptr<Chunk>,
        most_chunks: usize,
        /// For each tile and bucket, the count in the chunk's earlier tiles.
        tile_counts: Ptr<u16>,
        /// For each chunk and bucket a count, and then the position at which those items go.
        chunk_counts: Ptr,
        /// For each bucket, its count. They start as zeros.
        totals: Ptr,
        /// The buckets of a group, and how many of them a block finds the offsets of.
        fan: u32,
        width: u32,
        /// A chunk has `2^chunk_bits` tiles.
        chunk_bits: u32,
    }

    struct ListArgs {
        split: Splitting,
        bounds: Ptr<usize>,
        is_uniform: Ptr<bool>,
        from_spare: bool,
        list: BucketList,
    }
}

kernels! { in "sample_sort/check_order.hpp":
    struct SampleCheckOrder<'a> { order: Only<'a>, keys: Pairs } takes OrderArgs;
    struct SampleCopySorted { pairs: Pairs } takes OrderArgs;
}

kernels! { in "sample_sort/sample.hpp":
    struct SampleDraw<'a> { order: Only<'a>, keys: Pairs } takes SampleArgs, Columns;
    struct SampleSplitters<'a> { order: Only<'a> } takes SampleArgs, Columns;
}

kernels! { in "sample_sort/classify.hpp":
    struct SampleClassify<'a> { order: Only<'a>, keys: Pairs, tile: u32, offset_bytes: usize }
        takes LevelArgs;
}

kernels! { in "sample_sort/offsets.hpp":
    struct SampleOffsets { tile: u32, offset_bytes: usize } takes LevelArgs;
}

kernels! { in "sample_sort/scatter.hpp":
    struct SampleScatter { pairs: Pairs, tile: u32, offset_bytes: usize, loops: bool }
        takes LevelArgs;
}

kernels! { in "sample_sort/list.hpp":
    struct SampleList {} takes ListArgs, Columns;
}

/// The scratch that must start as zeros.
pub(in crate::drivers) struct Zeroed {
    counters: Counters,
    sample_state: Ptr<SegmentState>,
    /// For each level.
    totals: Vec<Ptr>,
}

impl Zeroed {
    pub fn take(gpu: Gpu<'_>, method: Method, pairs: Pairs) -> Self {
        let (scratch, offset_bytes) = (gpu.scratch, gpu.target.overrides.count_bytes(pairs.len));
        let totals = (1..=method.levels)
            .map(|level| scratch.take_words(offset_bytes, 1 << method.bits_after(level)));
        Self {
            totals: totals.collect(),
            counters: Counters::take(scratch),
            sample_state: scratch.take(1),
        }
    }
}

/// A sample sort with its scratch laid out.
pub(in crate::drivers) struct SampleSort<'a, 'g> {
    gpu: Gpu<'g>,
    method: Method,
    key: SortKey<'a>,
    pairs: Pairs,
    sample: LongSegments,
    levels: Vec<LevelArgs>,
    /// What is left to sort once the items are split.
    pub buckets: Buckets<'a>,
}

impl<'a, 'g> SampleSort<'a, 'g> {
    /// `buffers` is home and the spare. A caller that may split the items in another way asks for a
    /// list of at least `listed` buckets, and takes that way's own scratch in `take_more`.
    #[allow(clippy::too_many_arguments, reason = "it lays out the caller's scratch too")]
    pub fn new<R>(
        gpu: Gpu<'g>,
        method: Method,
        key: SortKey<'a>,
        pairs: Pairs,
        buffers @ [home, spare]: [Buffer; 2],
        zeroed: Zeroed,
        listed: usize,
        take_more: impl FnOnce() -> R,
    ) -> (Self, R) {
        let (scratch, len, tile_len) =
            (gpu.scratch, pairs.len, gpu.chose("sample_sort", method).scatter.len());
        let (splitters, is_uniform) =
            (scratch.take_like(key.key, method.buckets()), scratch.take(method.buckets()));

        // The sample, the items' bytes and the list are needed one after another.
        let take_sample = || {
            let len: usize = method.sample_len();
            let keys = Pairs::new(
                len.into(),
                Column::in_place(scratch.take_like(key.key, len), key.key),
                None,
            );
            let tile: Tile = merge_sort::segments::small_tile(
                merge_sort::Shape::of(key.of_keys, keys),
                gpu.target,
            );
            let buffers = [keys.columns().to, keys.spare(scratch, true)];
            LongSegments::new(scratch, zeroed.sample_state, keys, buffers, tile, 1)
        };
        let take_list = || {
            let most: usize = listed.max(method.buckets());
            (
                Buckets::new(gpu, method.finish, key, pairs, buffers, zeroed.counters, most),
                take_more(),
            )
        };
        let (sample, (ids, (buckets, more))) =
            scratch.either(take_sample, || scratch.either(|| scratch.take(len), take_list));

        // Small tiles make fewer chunks, or the chunks' counts would outgrow `Method::reserve`.
        let is_small: bool = tile_len * key.shape(pairs).pair_bytes <= 48 << 10;
        // A tile's counts have 16 bits, and so limit a chunk.
        let chunk_bits: u32 = (len / tile_len / (MIN_CHUNKS >> u32::from(is_small)))
            .max(gpu.target.overrides.split.map_or(1, |_| 2))
            .min(0xffff / tile_len + 1)
            .ilog2();
        let (mut from, mut group_bounds) = (pairs.columns().from, None);
        let level = |(level, totals): (u32, Ptr)| {
            let (before, after) = (method.bits_after(level), method.bits_after(level + 1));
            let (groups, fan) = (1usize << before, 1usize << (after - before));
            let most_chunks: usize = ((len / tile_len) >> chunk_bits) + groups;
            // The levels end at home, unless they started there and their count is odd.
            let changes: u32 =
                if pairs.is_in_place() { level + 1 } else { method.levels - level - 1 };
            let to: Buffer = if changes % 2 == 1 { spare } else { home };
            let bucket_bounds: Ptr<usize> = scratch.take(groups * fan);
            let offset_bytes: usize = gpu.target.overrides.count_bytes(len);
            let (chunks, tile_counts, chunk_counts) = scratch.scope(|| {
                let chunk_counts: Ptr = scratch.take_words(offset_bytes, most_chunks * fan);
                (
                    scratch.take(most_chunks),
                    scratch.take((len / tile_len + groups) * fan),
                    chunk_counts,
                )
            });
            LevelArgs {
                from: std::mem::replace(&mut from, to),
                to,
                split: Splitting { len: pairs.length(), bits: method.bits, min_bits: method.bits },
                level,
                levels: method.levels,
                groups,
                group_bounds: group_bounds.replace(bucket_bounds).unwrap_or(bucket_bounds),
                bucket_bounds,
                splitters,
                is_uniform,
                final_buckets: 1 << (method.bits - after),
                ids,
                chunks,
                most_chunks,
                tile_counts,
                chunk_counts,
                totals,
                fan: fan as u32,
                width: fan.min(if level == 0 { 4 } else { 32 }) as u32,
                chunk_bits,
            }
        };
        let levels: Vec<LevelArgs> = (0..).zip(zeroed.totals.iter().copied()).map(level).collect();
        (Self { gpu, method, key, pairs, sample, levels, buckets }, more)
    }

    /// Sets `unsorted_len` unless the items are in order, and if they are, copies them to the output.
    pub(super) unsafe fn check_order(&self, unsorted_len: Ptr<usize>) -> Result<()> {
        let (gpu, pairs) = (self.gpu, self.pairs);
        let args = OrderArgs { columns: pairs.columns(), unsorted_len };
        let blocks: usize = pairs.len.div_ceil(CHECK_ORDER.len()).min(gpu.blocks_per_unit(8));
        // SAFETY: the caller vouches for the pairs.
        unsafe {
            gpu.launch(
                &SampleCheckOrder { order: Only(self.key.cut), keys: pairs.only_keys() },
                CHECK_ORDER,
                blocks,
                &args,
            )?;
            if !pairs.keys.is_in_place() || pairs.values.is_some_and(|values| !values.is_in_place())
            {
                gpu.launch(&SampleCopySorted { pairs }, PLAIN, blocks, &args)?;
            }
        }
        Ok(())
    }

    /// Splits the items and lists the buckets. If `live` is given, and holds zero in place of the
    /// length, no kernel does anything.
    pub unsafe fn split(&self, live: Option<Ptr<usize>>) -> Result<()> {
        let Self { gpu, method, key, pairs, .. } = *self;
        let last: LevelArgs = self.levels[self.levels.len() - 1];
        let (order, keys, buckets) = (Only(key.cut), pairs.only_keys(), method.buckets());
        let joins: bool = buckets >= MIN_JOINED || gpu.target.overrides.split.is_some();
        let joined: u32 = if joins { JOINED.min(buckets) as u32 } else { 1 };
        let split = Splitting {
            len: Len { most: pairs.len, live: live.or(pairs.live) },
            bits: method.bits,
            min_bits: method.levels.max(joined.ilog2()).min(method.bits),
        };
        let (tile, offset_bytes) =
            (method.scatter.len() as u32, gpu.target.overrides.count_bytes(pairs.len));
        let classify: Tile = tuning::CLASSIFY.tile(gpu.target.arch, key.key.size());
        let blocks = |wanted: usize, per_unit: usize| wanted.min(gpu.blocks_per_unit(per_unit));
        let sample = SampleArgs {
            keys: pairs.keys.src.expect("keys have an input"),
            split,
            oversampling: method.oversampling,
            sample: self.sample.list,
            splitters: last.splitters,
            is_uniform: last.is_uniform,
        };
        let from_spare: bool = pairs.is_in_place() && method.levels % 2 == 1;
        let list = ListArgs {
            split,
            bounds: last.bucket_bounds,
            is_uniform: last.is_uniform,
            from_spare,
            list: self.buckets.list,
        };
        let row = Tile { threads: 64, items: joined, resident: 0 };

        // SAFETY: the caller vouches for the pairs, and each kernel reads what the last one wrote.
        unsafe {
            gpu.launch(
                &SampleDraw { order, keys },
                PLAIN,
                blocks(self.sample.pairs.len.div_ceil(PLAIN.len()), 8),
                &sample,
            )?;
            merge_sort::segments::sort(gpu, key.of_keys, self.sample)?;
            gpu.launch_over(&SampleSplitters { order }, buckets, &sample)?;
            for level in &self.levels {
                let args @ LevelArgs { groups, most_chunks, .. } = &LevelArgs { split, ..*level };
                let (slices, tiles) =
                    (groups * (args.fan / args.width) as usize, most_chunks << args.chunk_bits);
                gpu.launch(
                    &SampleClassify { order, keys, tile, offset_bytes },
                    classify,
                    blocks(*most_chunks, 32),
                    args,
                )?;
                gpu.launch(&SampleOffsets { tile, offset_bytes }, PLAIN, blocks(slices, 8), args)?;
                let (blocks, loops) = gpu.blocks_for(tiles, pairs.live.is_some(), 12);
                let scatter = SampleScatter { pairs, tile, offset_bytes, loops };
                gpu.launch(&scatter, method.scatter, blocks, args)?;
            }
            gpu.launch(&SampleList {}, row, buckets.div_ceil(row.len()), &list)
        }
    }
}
