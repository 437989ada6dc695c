//! The even finish of a long radix sort, for when the device has chosen it.

use super::{Digits, RadixArgs};
use crate::Result;
use crate::drivers::sort::buckets::{BucketList, Listed};
use crate::drivers::sort::job::Job;
use crate::drivers::sort::pairs::Pairs;
use crate::exec::PLAIN;
use crate::kernel::{Loops, Only, Ptr, Tile, kernels, shared};

shared! {
    struct FinishArgs {
        passes: RadixArgs,
        list: BucketList,
    }
}

kernels! { in "sort/radix/finish.hpp":
    struct RadixFindBuckets<'a> { order: Only<'a>, keys: Pairs, stride: usize }
        takes FinishArgs, Digits;
    struct RadixFinish<'a> { order: Only<'a>, pairs: Pairs, stride: usize, loops: Loops }
        takes FinishArgs, Digits;
}

/// Sorts on chip the buckets that the passes have left, or lists them for the bucket sort.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Finish(pub Tile);

impl Finish {
    /// The items for each block. The last round of a tile is room for buckets to vary.
    pub fn stride(self) -> usize {
        self.0.len() - self.0.threads as usize
    }

    /// Returns where the device has the length to split, which is zero unless it chose that.
    pub(in crate::drivers::sort) fn run(
        self,
        job: Job<'_>,
        passes: RadixArgs,
        listed: Listed,
    ) -> Result<Ptr<usize>> {
        let (Job { gpu, key, pairs, .. }, stride) = (job, self.stride());
        let (order, blocks) = (Only(key.order), pairs.len().div_ceil(stride));
        let passes = RadixArgs { buckets: Some(gpu.scratch.take(blocks)), ..passes };
        let args = FinishArgs { passes, list: listed.list };
        let find = RadixFindBuckets { order, keys: pairs.only_keys(), stride };
        // SAFETY: each block has a first bucket, and the list has room for two spans from each.
        unsafe {
            gpu.launch(&find, PLAIN, blocks.div_ceil(PLAIN.len() - 1), &args)?;
            // Most plans have no use for it, and fewer blocks are then over sooner.
            let (blocks, loops) = gpu.blocks_for(blocks, true, 32);
            gpu.launch(&RadixFinish { order, pairs, stride, loops }, self.0, blocks, &args)?;
        }
        // That length is the first field.
        Ok(passes.plan.expect("the device chooses before a finish").cast())
    }
}
