//! The radix sort's tiles, by the bytes of a key and its value together.

use crate::exec::tuning::{ALL, AMD, AMPERE, CDNA, CDNA4, HOPPER, RDNA, Row, Table, VOLTA};
use crate::kernel::Tile;

/// A block has at least one thread for each of the 256 digits. A tile has at least 14 KiB, so that
/// its counts stay under 15% of the data even at 64 bits each.
pub(in crate::drivers::sort) const PASS: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 1, threads: 1024, items: 16, resident: 1, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 1, threads: 512, items: 28, resident: 2, timed: false },
    Row { on: CDNA, bytes: 2, threads: 1024, items: 12, resident: 1, timed: false },
    Row { on: RDNA | VOLTA, bytes: 2, threads: 512, items: 16, resident: 2, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 2, threads: 512, items: 24, resident: 2, timed: false },
    Row { on: AMD | VOLTA, bytes: 3, threads: 512, items: 12, resident: 2, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 3, threads: 512, items: 24, resident: 2, timed: false },
    Row { on: CDNA4 | RDNA, bytes: 4, threads: 1024, items: 8, resident: 1, timed: false },
    Row { on: CDNA, bytes: 4, threads: 1024, items: 7, resident: 1, timed: false },
    Row { on: VOLTA, bytes: 4, threads: 256, items: 16, resident: 2, timed: false },
    Row { on: AMPERE, bytes: 4, threads: 512, items: 24, resident: 2, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 512, items: 24, resident: 2, timed: true },
    Row { on: CDNA4, bytes: 8, threads: 1024, items: 16, resident: 1, timed: false },
    Row { on: AMD, bytes: 8, threads: 1024, items: 7, resident: 1, timed: false },
    Row { on: VOLTA, bytes: 8, threads: 256, items: 12, resident: 2, timed: false },
    Row { on: AMPERE, bytes: 8, threads: 384, items: 24, resident: 2, timed: false },
    Row { on: HOPPER, bytes: 8, threads: 512, items: 16, resident: 2, timed: true },
    Row { on: CDNA4, bytes: 12, threads: 1024, items: 8, resident: 1, timed: false },
    Row { on: AMD, bytes: 12, threads: 1024, items: 4, resident: 1, timed: false },
    Row { on: VOLTA, bytes: 12, threads: 256, items: 8, resident: 2, timed: false },
    Row { on: AMPERE, bytes: 12, threads: 256, items: 24, resident: 2, timed: false },
    Row { on: HOPPER, bytes: 12, threads: 256, items: 24, resident: 2, timed: true },
    Row { on: CDNA4, bytes: 16, threads: 1024, items: 8, resident: 1, timed: false },
    Row { on: AMD, bytes: 16, threads: 512, items: 7, resident: 1, timed: false },
    Row { on: VOLTA, bytes: 16, threads: 256, items: 6, resident: 2, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 16, threads: 256, items: 16, resident: 2, timed: false },
    Row { on: CDNA4, bytes: 32, threads: 1024, items: 4, resident: 1, timed: false },
    Row { on: AMD, bytes: 32, threads: 512, items: 5, resident: 1, timed: false },
    Row { on: VOLTA, bytes: 32, threads: 256, items: 4, resident: 2, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 32, threads: 256, items: 8, resident: 2, timed: false },
]);

/// For a short input, where the time of one tile is the time of the pass.
pub(in crate::drivers::sort) const SHORT_PASS: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 16, threads: 256, items: 4, resident: 2, timed: false },
    Row { on: AMPERE, bytes: 16, threads: 512, items: 4, resident: 2, timed: false },
    Row { on: HOPPER, bytes: 16, threads: 512, items: 4, resident: 2, timed: true },
    Row { on: ALL, bytes: 32, threads: 256, items: 4, resident: 2, timed: false },
]);

/// For bare 8-byte keys in an input of very many tiles. Such a tile takes a multiprocessor to itself,
/// and its longer runs of each digit waste less of the output's cache lines.
pub(in crate::drivers::sort) const HUGE_PASS: Table =
    Table(&[Row { on: HOPPER, bytes: 8, threads: 1024, items: 16, resident: 1, timed: true }]);

/// For the histogram of a long input, by the bytes of a word. A tile's items are the copies of each
/// count. With one for each bank of shared memory no two lanes collide, but that takes 16 KiB a digit.
pub(in crate::drivers::sort) const LONG_HISTOGRAM: Table = Table(&[
    Row { on: HOPPER, bytes: 4, threads: 512, items: 32, resident: 3, timed: true },
    Row { on: HOPPER, bytes: 8, threads: 1024, items: 32, resident: 1, timed: true },
]);

/// For any other.
pub(in crate::drivers::sort) const HISTOGRAM: Tile = Tile { threads: 512, items: 1, resident: 4 };

/// For finishing buckets on chip. A block has 256 threads or 512.
pub(in crate::drivers::sort) const FINISH: Table = Table(&[
    Row { on: !HOPPER, bytes: 4, threads: 512, items: 9, resident: 3, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 512, items: 9, resident: 3, timed: true },
    Row { on: CDNA, bytes: 8, threads: 512, items: 7, resident: 2, timed: false },
    Row { on: RDNA | VOLTA | AMPERE, bytes: 8, threads: 512, items: 9, resident: 2, timed: false },
    Row { on: HOPPER, bytes: 8, threads: 512, items: 9, resident: 2, timed: true },
    Row { on: CDNA4, bytes: 16, threads: 512, items: 7, resident: 2, timed: false },
    Row { on: AMD | VOLTA, bytes: 16, threads: 256, items: 7, resident: 2, timed: false },
    Row { on: AMPERE, bytes: 16, threads: 512, items: 9, resident: 2, timed: false },
    Row { on: HOPPER, bytes: 16, threads: 512, items: 9, resident: 2, timed: true },
    Row { on: CDNA4, bytes: 32, threads: 256, items: 7, resident: 2, timed: false },
    Row { on: AMD | VOLTA, bytes: 32, threads: 256, items: 5, resident: 2, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 32, threads: 256, items: 9, resident: 2, timed: false },
]);
