//! A list of segments too long for one block, cut into tiles. A kernel writes it, and the radix and
//! merge sorts each have passes that work through it.

use std::fmt;

use super::pairs::{Buffer, Pairs};
use crate::exec::{Gpu, Scratch};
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
        /// In a segment's first tile, the steps that all its tiles have been through in one launch.
        steps_done: u32,
    }

    /// It starts as zeros.
    pub(super) struct SegmentState {
        /// [`ENTRIES`] times the number of tiles.
        entries: usize,
        /// The next tile to start, counted over all the steps of one launch.
        ticket: usize,
        /// For each merge pass, whether any segment is long enough to need it.
        needs_pass: [u32; 48],
    }

    pub(super) struct SegmentList {
        /// Those of one segment lie together, in order.
        tiles: Ptr<SegmentTile>,
        state: Ptr<SegmentState>,
        tile_len: usize,
        /// Where the items are before and after the passes, and a buffer to take turns with.
        home: Buffer,
        spare: Buffer,
    }
}

impl fmt::Debug for SegmentState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} merge passes", self.needs_pass.iter().sum::<u32>())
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
    /// An empty list, with room for `most_segments` whose items are all among the pairs.
    pub fn new(
        scratch: &Scratch,
        state: Ptr<SegmentState>,
        pairs: Pairs,
        [home, spare]: [Buffer; 2],
        tile: Tile,
        most_segments: usize,
    ) -> Self {
        // Only a segment's last tile is not full.
        let most_tiles: usize = pairs.len / tile.len() + most_segments;
        let list = SegmentList {
            tiles: scratch.take(most_tiles),
            state,
            tile_len: tile.len(),
            home,
            spare,
        };
        Self { list, pairs, tile, most_tiles }
    }

    /// A pass has no more blocks than this, each of which takes tiles in turn.
    pub fn blocks(self, gpu: Gpu<'_>) -> usize {
        self.most_tiles.min(gpu.blocks_per_unit(16))
    }
}

/// The segments that a segmented sort could not sort on chip.
#[derive(Clone, Copy)]
pub(super) struct Leftover {
    pub segments: LongSegments,
    /// No two of them start between the same two multiples of this.
    pub spacing: usize,
    /// Whether their items have been copied home, or still lie at the input.
    pub is_at_home: bool,
}
