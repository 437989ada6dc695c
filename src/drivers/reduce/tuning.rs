//! The reduction's tiles.

use crate::exec::tuning::{ALL, AMD, AMPERE, ANY, HOPPER, Row, Table, VOLTA};

/// By the widest item on the way from the input. Left alone, the compiler would give a thread of
/// many items so many registers that few blocks fit.
pub(super) const REDUCE: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 4, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: AMPERE, bytes: 4, threads: 256, items: 32, resident: 4, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 256, items: 32, resident: 4, timed: true },
    Row { on: AMD | VOLTA, bytes: 8, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 8, threads: 256, items: 16, resident: 4, timed: false },
    Row { on: ALL, bytes: 16, threads: 256, items: 4, resident: 0, timed: false },
    Row { on: ALL, bytes: 256, threads: 256, items: 1, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 64, items: 1, resident: 0, timed: false },
]);
