//! A selection's tiles. A thread's items are bits of one word, so it has at most 16.

use crate::exec::tuning::{ALL, AMD, ANY, HOPPER, Row, Table};

/// For a block that takes a long segment, by the wider of an item and a key.
pub(super) const LONG: Table = Table(&[
    Row { on: HOPPER, bytes: 4, threads: 512, items: 16, resident: 2, timed: true },
    Row { on: !AMD, bytes: 8, threads: 512, items: 8, resident: 2, timed: false },
    Row { on: AMD, bytes: 8, threads: 512, items: 8, resident: 0, timed: false },
    Row { on: ALL, bytes: 16, threads: 512, items: 4, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 256, items: 2, resident: 0, timed: false },
]);

/// For the blocks that share a segment, by the same. Its items are also the most that a thread
/// takes of a short segment.
pub(super) const SIFT: Table = Table(&[
    Row { on: HOPPER, bytes: 8, threads: 256, items: 16, resident: 0, timed: true },
    Row { on: !HOPPER, bytes: 4, threads: 256, items: 16, resident: 0, timed: false },
    Row { on: ALL, bytes: 16, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 256, items: 4, resident: 0, timed: false },
]);
