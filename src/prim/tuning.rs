//! Block sizes and items per thread, by GPU family and item size.
//!
//! The NVIDIA column was timed on an H100 for the common sizes, and keeps to the 99 KiB of shared
//! memory that every GPU from `sm_80` has. The AMD columns were never timed: they were chosen from
//! the registers and LDS that the compiler reports, which `ci/check-amd` prints.

use super::by_index::MAX_CARRIED_VALUE;
use crate::Policy;
use crate::backend::{Family, Properties};
use crate::order::narrow::MAX_MERGE_KEY;

/// The work of one block.
#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub threads: u32,
    pub items: u32,
}

impl Tile {
    pub fn len(self) -> usize {
        (self.threads * self.items) as usize
    }
}

impl From<(u32, u32)> for Tile {
    fn from((threads, items): (u32, u32)) -> Self {
        Self { threads, items }
    }
}

/// Items of up to so many bytes, then threads and items per thread on CDNA, RDNA and NVIDIA.
type Row = (usize, [(u32, u32); 3]);

/// By key and value together. A block has at least one thread for each of the 256 digits. A tile
/// has at least 14 KiB, so that its counts stay under 15% of the data even at 64 bits each.
const RADIX: &[Row] = &[
    (1, [(1024, 16), (1024, 16), (512, 28)]),
    (2, [(512, 16), (512, 16), (512, 24)]),
    (3, [(512, 12), (512, 12), (512, 24)]),
    (4, [(256, 16), (256, 16), (512, 24)]),
    (8, [(256, 12), (256, 12), (384, 24)]),
    (12, [(256, 8), (256, 8), (256, 24)]),
    (16, [(256, 6), (256, 6), (256, 16)]),
    (32, [(256, 4), (256, 4), (256, 8)]),
];

/// For a short input, where the time of one tile is the time of the pass.
const SMALL_RADIX: &[Row] =
    &[(16, [(256, 4), (256, 4), (512, 4)]), (32, [(256, 4), (256, 4), (256, 4)])];

/// For finishing buckets on chip. A block has 256 threads or 512.
const FINISH: &[Row] = &[
    (4, [(512, 9), (512, 9), (512, 9)]),
    (8, [(512, 7), (512, 9), (512, 9)]),
    (16, [(256, 7), (256, 7), (512, 9)]),
    (32, [(256, 5), (256, 5), (256, 9)]),
];

/// For an input that takes one block, smallest first, since a block's time follows its tile and not
/// its input. On AMD, more items a thread would spill scalar registers.
const ONE_BLOCK: [&[Row]; 3] = [
    &[(32, [(512, 2), (512, 2), (512, 2)])],
    &[(16, [(512, 4), (512, 4), (256, 8)]), (32, [(512, 2), (512, 2), (256, 8)])],
    &[(16, [(512, 4), (512, 4), (512, 8)]), (32, [(512, 2), (512, 2), (256, 8)])],
];

/// By key alone. An odd count spreads the threads' runs over the banks of shared memory.
const MERGE: &[Row] = &[
    (4, [(256, 11), (256, 11), (256, 17)]),
    (8, [(256, 7), (256, 7), (256, 11)]),
    (16, [(256, 3), (256, 5), (128, 11)]),
    (32, [(128, 3), (128, 3), (128, 7)]),
    (64, [(128, 3), (128, 3), (128, 5)]),
];

/// The slots that such a tile leaves free for a four-way merge. Tiles still start on cache lines.
pub(super) const MERGE_GAP: usize = 32;

/// For a short input, where the time of one tile is the time of the pass.
const SMALL_MERGE: &[Row] = &[
    (4, [(256, 7), (256, 7), (512, 5)]),
    (8, [(256, 5), (256, 5), (512, 3)]),
    (16, [(256, 3), (256, 3), (512, 1)]),
    (32, [(128, 3), (128, 3), (512, 1)]),
    (64, [(256, 1), (256, 1), (256, 1)]),
];

const ANY: usize = usize::MAX;

/// Defines a function that looks a tile up by the family and the bytes of an item.
macro_rules! tables {
    ($($(#[$doc:meta])* $name:ident: $rows:expr;)*) => {$(
        $(#[$doc])*
        pub(super) fn $name(family: Family, bytes: usize) -> Tile {
            look_up(&$rows, family, bytes)
        }
    )*};
}

tables! {
    /// For the kernels of hip/kernels/map/map.hpp.
    stream: [
        (2, [(256, 8), (256, 8), (256, 16)]),
        (16, [(256, 4), (256, 4), (256, 4)]),
        (ANY, [(256, 1), (256, 1), (256, 1)]),
    ];
    histogram: [(16, [(512, 4), (512, 4), (512, 8)]), (ANY, [(256, 1), (256, 1), (256, 1)])];
    reduce: [
        (4, [(256, 8), (256, 8), (256, 32)]),
        (8, [(256, 8), (256, 8), (256, 16)]),
        (16, [(256, 4), (256, 4), (256, 4)]),
        (256, [(256, 1), (256, 1), (256, 1)]),
        (ANY, [(64, 1), (64, 1), (64, 1)]),
    ];
    /// An odd count spreads the threads' rows over the banks of shared memory. It is under 32.
    scan: [
        (4, [(256, 7), (256, 7), (256, 31)]),
        (8, [(256, 7), (256, 7), (256, 15)]),
        (16, [(256, 3), (256, 3), (256, 7)]),
        (256, [(256, 1), (256, 1), (256, 1)]),
        (ANY, [(64, 1), (64, 1), (64, 1)]),
    ];
    keyed_scan: [
        (4, [(256, 5), (256, 7), (256, 23)]),
        (8, [(256, 5), (256, 5), (256, 11)]),
        (16, [(256, 3), (256, 3), (256, 5)]),
        (256, [(256, 1), (256, 1), (256, 1)]),
        (ANY, [(64, 1), (64, 1), (64, 1)]),
    ];
select: [
        (4, [(256, 8), (256, 8), (256, 32)]),
        (8, [(256, 8), (256, 8), (256, 16)]),
        (16, [(256, 4), (256, 4), (512, 8)]),
        (ANY, [(256, 1), (256, 1), (256, 1)]),
    ];
    merge_inputs: [
        (4, [(256, 11), (256, 11), (256, 23)]),
        (8, [(256, 7), (256, 7), (256, 11)]),
        (16, [(256, 3), (256, 5), (128, 11)]),
        (64, [(128, 3), (128, 3), (128, 5)]),
    ];
    /// For the short segments, of which a block takes all that start in three quarters of a tile.
    short_segments: [
        (4, [(256, 7), (256, 7), (256, 17)]),
        (8, [(256, 5), (256, 5), (256, 11)]),
        (16, [(256, 3), (256, 3), (256, 7)]),
        (64, [(128, 3), (128, 3), (128, 5)]),
    ];
    /// For a radix pass over the long ones, by key and value together.
    segment_radix: [
        (8, [(256, 8), (256, 8), (256, 16)]),
        (16, [(256, 4), (256, 4), (256, 8)]),
        (32, [(256, 4), (256, 4), (256, 4)]),
    ];
}

/// The bytes of a pair in registers. See `Held` in hip/core/item.hpp.
pub(super) fn held_bytes(key_bytes: usize, value_bytes: usize) -> usize {
    let held = |bytes: usize| if bytes < 3 { bytes } else { bytes.next_multiple_of(4) };
    held(key_bytes) + held(value_bytes)
}

pub(super) fn radix(family: Family, pair_bytes: usize) -> Tile {
    look_up(RADIX, family, pair_bytes)
}

/// A tile that takes a multiprocessor to itself, where that pays: its longer runs of each digit
/// waste less of the output's cache lines. It needs an H100's shared memory, and an input of many
/// tiles.
pub(super) fn huge_radix(properties: &Properties, pair_bytes: usize, len: usize) -> Option<Tile> {
    let pays: bool = properties.target == "sm_90" && pair_bytes == 8 && len >= 1 << 26;
    pays.then_some(Tile { threads: 768, items: 24 })
}

pub(super) fn small_radix(family: Family, pair_bytes: usize) -> Tile {
    look_up(SMALL_RADIX, family, pair_bytes)
}

pub(super) fn finish(family: Family, pair_bytes: usize) -> Tile {
    look_up(FINISH, family, pair_bytes)
}

/// The smallest that holds `len` items, if any does.
pub(super) fn one_block(family: Family, pair_bytes: usize, len: usize) -> Option<Tile> {
    ONE_BLOCK
        .into_iter()
        .map(|table| look_up(table, family, pair_bytes))
        .find(|tile| len <= tile.len())
}

/// Small tiles serve until there are enough to fill a GPU.
pub(super) fn merge(family: Family, key_bytes: usize, len: usize) -> Tile {
    let small: Tile = look_up(SMALL_MERGE, family, key_bytes);
    if len <= 128 * small.len() { small } else { look_up(MERGE, family, key_bytes) }
}

fn look_up(table: &[Row], family: Family, bytes: usize) -> Tile {
    let (_, tiles) = table.iter().find(|row| bytes <= row.0).expect("bigger items go by index");
    tiles[family as usize].into()
}

/// The lengths around which tests must look: of a radix sort's one block and its big tile, and of a
/// merge sort's small and big tiles. `None` on the CPU.
pub fn tile_lens(policy: &Policy, key_bytes: usize, value_bytes: usize) -> Option<[usize; 4]> {
    let family: Family = policy.stream()?.device.gpu.properties().family;
    let value: usize = if value_bytes > MAX_CARRIED_VALUE { 4 } else { value_bytes };
    let pair: usize = held_bytes(key_bytes.min(16), value);
    let held: usize = if key_bytes > MAX_MERGE_KEY { 16 } else { key_bytes.max(value) };
    Some([
        look_up(ONE_BLOCK[2], family, pair).len(),
        radix(family, pair).len(),
        merge(family, held, 0).len(),
        merge(family, held, usize::MAX).len() - MERGE_GAP,
    ])
}
