//! Sorts segments whose keys are one word each. Waves sort the shortest in their registers, and
//! list the others by length: for a block to sort on chip, or for radix passes.

use super::tuning;
use crate::Result;
use crate::drivers::bucket_sort;
use crate::drivers::long_segments::{Leftover, LongSegments, SegmentList};
use crate::drivers::pairs::{Columns, Pairs, held_bytes};
use crate::drivers::radix_sort::{self, RadixKey};
use crate::drivers::segments::{SegmentArgs, Segments};
use crate::exec::{Gpu, Target};
use crate::items::Items;
use crate::kernel::{Functor, Only, Ptr, Tile, kernels, shared};

/// The most lanes that share a segment, at either wave size.
const MAX_LANES: usize = 32;

/// A lane's fewest items.
const MIN_ITEMS: usize = 4;

/// The threads of the smallest block that sorts a segment.
const MIN_THREADS: u32 = 128;

/// The most sizes of block that one call launches.
const MAX_SIZES: usize = 3;

/// Below this many items, the usual block sorts any number of segments as fast as one more launch.
const MIN_SMALL_BLOCKS: usize = 1 << 19;

/// From this many items there are waves to spare, and each takes a few loads of segments.
const MIN_BUSY: usize = 1 << 22;

shared! {
    /// The segments for one size of block.
    struct BlockList {
        /// Each one's start, above 16 bits of its length.
        spans: Option<Ptr<u64>>,
        count: Option<Ptr<usize>>,
        /// The longest that it takes, or 0 if it is not in use.
        capacity: usize,
    }

    struct WordArgs {
        columns: Columns,
        part: u32,
        counts_locally: bool,
    }

    struct WaveArgs {
        words: WordArgs,
        segments: SegmentArgs,
        /// How many blocks the earlier launches had.
        first_block: usize,
        /// How many segments a block takes. It is at most its threads.
        per_block: usize,
        lists: [BlockList; MAX_SIZES],
        long_list: SegmentList,
    }

    struct BlockArgs {
        words: WordArgs,
        list: BlockList,
    }
}

kernels! { in "segmented_sort/in_waves.hpp":
    /// Without `sorts`, no segment is short enough, and it only lists them.
    struct SegmentsInWaves<'a> {
        offsets: &'a Items<'a>,
        order: &'a dyn Functor,
        pairs: Pairs,
        max_lanes: usize,
        sorts: bool,
        loops: bool,
    } takes WaveArgs;
}

kernels! { in "segmented_sort/in_blocks.hpp":
    struct SegmentsInBlocks<'a> { order: Only<'a>, pairs: Pairs, knots: u32 } takes BlockArgs;
}

/// All that the choice of a method depends on, beside the device.
#[derive(Clone, Copy)]
struct Shape {
    pair_bytes: usize,
    word_bytes: usize,
    /// The usual length of a segment, and the most.
    mean: usize,
    longest: usize,
    /// Whether every segment has that length.
    is_even: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Method {
    /// A wave takes any segment that fits the items of [`MAX_LANES`].
    waves: Tile,
    /// By rising size. The first that a longer segment fits takes it, and any other is long.
    blocks: Vec<Tile>,
}

/// The tiles that a block can sort a segment in, by rising size, and the usual one. Only one that
/// takes a multiprocessor to itself is bigger than that.
fn block_tiles(shape: Shape, target: Target) -> (Vec<Tile>, Tile) {
    let (pair_bytes, key_bytes) = (shape.pair_bytes, shape.word_bytes);
    let (usual, big) =
        bucket_sort::choose(bucket_sort::Shape { pair_bytes, key_bytes, is_word: true }, target);
    let usual: Tile = usual.tile();
    let smaller = (0..).map(|halvings| MIN_THREADS << halvings).take_while(|n| *n <= usual.threads);
    let shrunk =
        |threads| Tile { threads, resident: usual.resident * usual.threads / threads, ..usual };
    (smaller.map(shrunk).chain(big.map(bucket_sort::Method::tile)).collect(), usual)
}

fn choose(shape: Shape, target: Target) -> Method {
    let mut waves: Tile = target.tile(tuning::IN_WAVES, shape.pair_bytes.max(shape.word_bytes + 4));
    // Lanes are best used by teams of a power of two, with no more items than they need.
    let lanes: usize = shape.mean.div_ceil(waves.items as usize).next_power_of_two().min(MAX_LANES);
    let items: usize = shape.mean.div_ceil(lanes).next_multiple_of(2);
    waves.items = items.clamp(MIN_ITEMS, waves.items as usize) as u32;
    let in_waves: usize = MAX_LANES * waves.items as usize;

    let (mut blocks, usual) = block_tiles(shape, target);
    let for_mean = blocks
        .iter()
        .copied()
        .find(|tile| tile.len() >= shape.mean)
        .filter(|_| shape.mean > in_waves);
    // Each size costs a launch, so segments of other lengths share a few.
    let for_others = |tile: &Tile| match tile.threads {
        _ if shape.is_even => false,
        MIN_THREADS => shape.longest >= MIN_SMALL_BLOCKS,
        threads => {
            threads == usual.threads || (threads > usual.threads && 2 * shape.mean > usual.len())
        }
    };
    blocks.retain(|tile| Some(*tile) == for_mean || for_others(tile));
    let enough = blocks.iter().position(|tile| tile.len() >= shape.longest);
    blocks.truncate(if shape.longest <= in_waves {
        0
    } else {
        enough.map_or(MAX_SIZES, |i| i + 1)
    });
    Method { waves, blocks }
}

/// Sorts the segments that fit on chip, and copies the items that are in none. If any segment can
/// be long, it returns their list, cut into tiles of `long_tile`.
pub(super) unsafe fn sort(
    gpu: Gpu<'_>,
    segments: Segments<'_>,
    key: &RadixKey<'_>,
    pairs: Pairs,
    long_tile: Tile,
) -> Result<Option<Leftover>> {
    let shape = Shape {
        pair_bytes: held_bytes(pairs.key_bytes()) + held_bytes(pairs.value_bytes()),
        word_bytes: key.word_bytes,
        mean: segments.mean_len(),
        longest: segments.width.unwrap_or(pairs.len),
        is_even: segments.width.is_some(),
    };
    let Method { waves, blocks } = gpu.chose("segmented_sort", choose(shape, gpu.target));
    let (len, count, in_waves) =
        (pairs.len, segments.args.count.most, MAX_LANES * waves.items as usize);

    // The scratch may not depend on the number of offsets, so it is sized for any method.
    let (tiles, usual) = block_tiles(shape, gpu.target);
    let on_chip: usize = if shape.is_even { tiles[tiles.len() - 1] } else { usual }.len();
    let (may_be_long, spacing) = (shape.longest > on_chip, segments.width.unwrap_or(on_chip));
    let shortest: [usize; MAX_SIZES] = match segments.width {
        Some(width) => [if blocks.is_empty() { usize::MAX } else { width }, usize::MAX, usize::MAX],
        None => [MAX_LANES * MIN_ITEMS, tiles[0].len(), tiles[0].len()],
    };
    let take_counters = || (gpu.scratch.take::<[usize; MAX_SIZES]>(1), gpu.scratch.take(1));
    let (counts, state) = match shape.longest > in_waves {
        true => gpu.zeroed(|_| take_counters())?,
        false => take_counters(),
    };
    let lists: [BlockList; MAX_SIZES] = std::array::from_fn(|i| BlockList {
        spans: Some(gpu.scratch.take(len / shortest[i])),
        count: Some(Ptr::new(counts.cast::<usize>().at(i))),
        capacity: blocks.get(i).map_or(0, |tile| tile.len()),
    });
    let buffers = [pairs.home(gpu.scratch, may_be_long), pairs.spare(gpu.scratch, may_be_long)];
    let listed = Pairs { len: if may_be_long { len } else { 0 }, ..pairs };
    let long =
        LongSegments::new(gpu.scratch, state, listed, buffers, long_tile, listed.len / spacing);

    let (part, _) = radix_sort::parts(&key.bits).next().expect("the key has a bit");
    let words =
        WordArgs { columns: pairs.columns(), part, counts_locally: segments.counts_locally };
    let per_block: usize = segments_per_block(waves, shape.mean, len);
    let args = WaveArgs {
        words,
        segments: segments.args,
        first_block: 0,
        per_block,
        lists,
        long_list: long.list,
    };
    let (offsets, order, sorts) =
        (segments.offsets, key.order, !shape.is_even || shape.longest <= in_waves);
    // There are enough blocks to copy the items outside the segments, however few those are.
    let copying: usize =
        if shape.is_even { 0 } else { len.div_ceil(4096).min(gpu.blocks_per_unit(8)) };
    // SAFETY: the caller vouches for the pairs, and each list has room for any valid offsets.
    unsafe {
        let kernel =
            SegmentsInWaves { offsets, order, pairs, max_lanes: MAX_LANES, sorts, loops: true };
        // HIP counts a launch's threads in 32 bits.
        let (all, most) = (count.div_ceil(per_block).max(copying), u32::MAX / waves.threads);
        for first_block in (0..all).step_by(most as usize) {
            let blocks: usize = (all - first_block).min(most as usize);
            gpu.launch(&kernel, waves, blocks, &WaveArgs { first_block, ..args })?;
        }
        let mut shorter: usize = in_waves;
        for (tile, list) in blocks.into_iter().zip(lists) {
            // A list that is likely to be empty gets no more blocks than fill the GPU.
            let is_likely: bool = (shorter + 1..=tile.len()).contains(&shape.mean);
            let most: usize =
                gpu.blocks_per_unit(if is_likely { 1024 } else { tile.resident as usize });
            let kernel = SegmentsInBlocks { order: Only(order), pairs, knots: tile.threads / 4 };
            gpu.launch(
                &kernel,
                tile,
                count.min(len / shorter).min(most),
                &BlockArgs { words, list },
            )?;
            shorter = tile.len();
        }
    }
    Ok(may_be_long.then_some(Leftover { segments: long, spacing, is_at_home: false }))
}

/// As many segments of the mean length as keep a block's lanes busy.
fn segments_per_block(waves: Tile, mean: usize, len: usize) -> usize {
    let (threads, lanes) = (waves.threads as usize, mean.div_ceil(waves.items as usize));
    let loads: usize = if len >= MIN_BUSY { 4 } else { 1 };
    match MAX_LANES / lanes {
        0 => threads,
        per_load => threads.min(threads / MAX_LANES * per_load * loads),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::Arch::*;

    #[test]
    fn the_method_follows_the_lengths() {
        for (arch, mean, is_even, method) in [
            (Hopper, 3, true, "128x4 []"),
            (Hopper, 8, true, "128x8 []"),
            (Hopper, 100, true, "128x14 []"),
            (Hopper, 576, true, "128x18 []"),
            (Cdna, 512, true, "128x8 [128x8]"),
            (Hopper, 577, true, "128x18 [128x10]"),
            (Hopper, 2048, true, "128x18 [256x10]"),
            (Hopper, 9216, true, "128x18 [1024x9]"),
            (Hopper, 9217, true, "128x18 []"),
            (Hopper, 8, false, "128x8 [128x10, 512x10]"),
            (Hopper, 2048, false, "128x18 [128x10, 256x10, 512x10]"),
            (Hopper, 4096, false, "128x18 [128x10, 512x10, 1024x9]"),
        ] {
            let longest: usize = if is_even { mean } else { 1 << 20 };
            let shape = Shape { pair_bytes: 8, word_bytes: 4, mean, longest, is_even };
            let Method { waves, blocks } = choose(shape, arch.into());
            assert_eq!(format!("{waves:?} {blocks:?}"), method);
        }
    }
}
