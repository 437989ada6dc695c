//! A list of segments too long for one block, cut into tiles. A kernel writes it, and the radix and
//! merge sorts each have passes that work through it.

use super::pairs::{Buffer, Pairs};
use crate::exec::Gpu;
use crate::kernel::{Ptr, Tile, shared};

/// A tile's entries in a radix pass's table: one for each value of a digit.
pub(super) const ENTRIES: usize = 256;

shared! {
    /// One tile of a long segment.
    pub(super) struct SegmentTile {
        /// The segment's place among the items.
        begin: usize,
        len: usize,
        /// Which of the segment's tiles this is.
        index: usize,
        /// As in a merge sort. That of a segment's first tile serves all of them.
        broken_pass: u32,
    }

    pub(super) struct SegmentList {
        /// Those of one segment lie together, in order.
        tiles: Ptr<SegmentTile>,
        /// [`ENTRIES`] times their number. It starts as zero.
        entries: Ptr<usize>,
        tile_len: usize,
        /// Where the items are before and after the passes, and a buffer to take turns with.
        home: Buffer,
        spare: Buffer,
    }
}

/// A list, and what the host knows of it.
#[derive(Clone, Copy)]
pub(super) struct LongSegments {
    pub list: SegmentList,
    pub pairs: Pairs,
    pub tile: Tile,
    pub most_tiles: usize,
}

impl LongSegments {
    /// A pass has no more blocks than this, each of which takes tiles in turn.
    pub fn blocks(self, gpu: Gpu<'_>) -> usize {
        self.most_tiles.min(gpu.blocks_per_unit(16))
    }
}
