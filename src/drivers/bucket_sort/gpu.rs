//! The list of buckets, and the kernels that work through it.

use std::fmt;

use super::{Method, SortKey};
use crate::Result;
use crate::drivers::long_segments::{LongSegments, SegmentList, SegmentState};
use crate::drivers::merge_sort;
use crate::drivers::pairs::{Buffer, Columns, Pairs};
use crate::exec::{Gpu, Scratch};
use crate::kernel::{Only, Ptr, Tile, kernels, shared};

/// More knots keep the bins more even, but take longer to sort and to search.
const THREADS_PER_KNOT: u32 = 4;

shared! {
    /// One or more neighbouring buckets that fit on chip together.
    pub(in crate::drivers) struct Bucket {
        begin: usize,
        len: u32,
        /// Whether the items need only be copied home.
        is_sorted: bool,
    }

    /// It starts as zeros.
    pub(in crate::drivers) struct BucketState {
        count: usize,
        /// How many have been handed out, beyond each block's first.
        ticket: u32,
        /// Whether the items lie in the spare buffer, and not at home.
        from_spare: bool,
    }

    pub(in crate::drivers) struct BucketList {
        buckets: Ptr<Bucket>,
        state: Ptr<BucketState>,
        /// The most items that fit on chip.
        capacity: usize,
        oversized: SegmentList,
        /// Whether the keys are a result, as in every sort but an argsort.
        wants_keys: bool,
    }
}

impl fmt::Debug for BucketState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} buckets", self.count)
    }
}

kernels! { in "bucket_sort/by_scaling.hpp":
    struct BucketsByScaling<'a> { order: Only<'a>, pairs: Pairs, knots: u32 } takes BucketList, Columns;
}

kernels! { in "bucket_sort/by_merging.hpp":
    struct BucketsByMerging<'a> { order: Only<'a>, pairs: Pairs, tile: usize } takes BucketList, Columns;
}

/// The part of a list that must start as zeros.
#[derive(Clone, Copy)]
pub(in crate::drivers) struct Counters(Ptr<BucketState>, Ptr<SegmentState>);

impl Counters {
    pub fn take(scratch: &Scratch) -> Self {
        Self(scratch.take(1), scratch.take(1))
    }
}

/// A list, and what the host knows of it.
#[derive(Clone, Copy)]
pub(in crate::drivers) struct Buckets<'a> {
    pub list: BucketList,
    key: SortKey<'a>,
    method: Method,
    oversized: LongSegments,
    most: usize,
}

impl<'a> Buckets<'a> {
    /// An empty list, with room for `most` buckets. `buffers` is home and the spare.
    pub fn new(
        gpu: Gpu<'_>,
        method: Method,
        key: SortKey<'a>,
        pairs: Pairs,
        buffers: [Buffer; 2],
        counters: Counters,
        most: usize,
    ) -> Self {
        let (capacity, shape) = (method.tile().len(), merge_sort::Shape::of(key.of_items, pairs));
        let mut tile: Tile = merge_sort::segments::tile(shape, gpu.target);
        if tile.len() > capacity {
            tile = merge_sort::segments::small_tile(shape, gpu.target);
        }
        assert!(tile.len() <= capacity, "the tuning tables give a bucket room for a merge's tile");
        let oversized =
            LongSegments::new(gpu.scratch, counters.1, pairs, buffers, tile, pairs.len / capacity);
        // Sorted items are listed a tile at a time.
        let most: usize = most + pairs.len / capacity;
        let list = BucketList {
            buckets: gpu.scratch.take(most),
            state: counters.0,
            capacity,
            oversized: oversized.list,
            wants_keys: pairs.keys.dst.is_some(),
        };
        Self { list, key, method, oversized, most }
    }

    /// Leaves every listed item at home, in order.
    pub unsafe fn sort(self, gpu: Gpu<'_>) -> Result<()> {
        let (Self { list, key, oversized, .. }, tile) = (self, self.method.tile());
        let (order, pairs) = (Only(key.cut), oversized.pairs);
        // Blocks take buckets in turn, so a launch with an empty list is over soon.
        let resident: usize = if tile.resident > 0 { tile.resident as usize } else { 4 };
        let blocks: usize = self.most.min(gpu.blocks_per_unit(resident));
        // SAFETY: the caller vouches for the list.
        unsafe {
            match self.method {
                Method::Scaling(_) => {
                    let knots: u32 = tile.threads / THREADS_PER_KNOT;
                    gpu.launch(&BucketsByScaling { order, pairs, knots }, tile, blocks, &list)
                }
                Method::Merging(_) => gpu.launch(
                    &BucketsByMerging { order, pairs, tile: tile.len() },
                    tile,
                    blocks,
                    &list,
                ),
            }?;
            merge_sort::segments::merge(gpu, key.of_items, oversized)?;
            gpu.show("bucket_sort", list.state)
                .and_then(|()| gpu.show("bucket_sort", oversized.list.state))
        }
    }
}
