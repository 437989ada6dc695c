//! The segmented sort's tiles.

use crate::exec::tuning::{AMD, AMPERE, HOPPER, Row, Table, VOLTA};

/// By the wider of key and value. A block sorts the segments that start in three quarters of it.
pub(super) const SHORT: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 4, threads: 256, items: 7, resident: 4, timed: false },
    Row { on: AMPERE, bytes: 4, threads: 256, items: 17, resident: 4, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 256, items: 17, resident: 4, timed: true },
    Row { on: AMD | VOLTA, bytes: 8, threads: 256, items: 5, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 8, threads: 256, items: 11, resident: 0, timed: false },
    Row { on: AMD | VOLTA, bytes: 16, threads: 256, items: 3, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 16, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: AMD | VOLTA, bytes: 64, threads: 128, items: 3, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 64, threads: 128, items: 5, resident: 0, timed: false },
]);
