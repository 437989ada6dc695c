//! The tiles of the set operations.

use crate::exec::tuning::{ALL, AMD, AMPERE, HOPPER, Row, Table, VOLTA};

/// An odd count of items keeps the threads' shares on different banks of shared memory. It is at
/// most 32.
pub(super) const SET_OPS: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 4, threads: 256, items: 11, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 4, threads: 256, items: 27, resident: 4, timed: true },
    Row { on: AMD | VOLTA, bytes: 8, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 8, threads: 256, items: 13, resident: 4, timed: false },
    Row { on: AMD | VOLTA, bytes: 16, threads: 256, items: 3, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 16, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: ALL, bytes: 64, threads: 128, items: 3, resident: 0, timed: false },
]);
