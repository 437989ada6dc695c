//! The tiles of a reduction of segments.

use crate::exec::tuning::{ALL, AMD, AMPERE, ANY, HOPPER, Row, Table, VOLTA};

/// By the widest item on the way from the input. A thread's items are a power of two, up to 32.
pub(super) const FOLD: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 4, threads: 256, items: 16, resident: 0, timed: false },
    Row { on: AMPERE, bytes: 4, threads: 256, items: 32, resident: 4, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 128, items: 32, resident: 8, timed: true },
    Row { on: AMD | VOLTA, bytes: 8, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 8, threads: 256, items: 16, resident: 4, timed: false },
    Row { on: AMD | VOLTA, bytes: 16, threads: 256, items: 4, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 16, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: ALL, bytes: 32, threads: 256, items: 2, resident: 0, timed: false },
    Row { on: ALL, bytes: 256, threads: 256, items: 1, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 64, items: 1, resident: 0, timed: false },
]);

/// By the size of a total.
pub(super) const JOIN: Table = Table(&[
    Row { on: AMD | VOLTA | AMPERE, bytes: 4, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 256, items: 16, resident: 4, timed: true },
    Row { on: ALL, bytes: 16, threads: 256, items: 4, resident: 0, timed: false },
    Row { on: ALL, bytes: 256, threads: 256, items: 1, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 64, items: 1, resident: 0, timed: false },
]);
