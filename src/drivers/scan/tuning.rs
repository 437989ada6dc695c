//! The scans' tiles, by the widest item on the way from an input.
//!
//! An odd count of items spreads the threads' rows over the banks of shared memory. It is under 32.

use crate::exec::tuning::{ALL, AMD, AMPERE, ANY, CDNA, HOPPER, RDNA, Row, Table, VOLTA};

pub(super) const PLAIN_SCAN: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 4, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: AMPERE, bytes: 4, threads: 256, items: 31, resident: 4, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 256, items: 31, resident: 4, timed: true },
    Row { on: AMD | VOLTA, bytes: 8, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 8, threads: 256, items: 15, resident: 4, timed: false },
    Row { on: AMD | VOLTA, bytes: 16, threads: 256, items: 3, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 16, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: ALL, bytes: 256, threads: 256, items: 1, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 64, items: 1, resident: 0, timed: false },
]);

pub(super) const BY_KEY: Table = Table(&[
    Row { on: CDNA, bytes: 4, threads: 256, items: 5, resident: 0, timed: false },
    Row { on: RDNA | VOLTA, bytes: 4, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: AMPERE, bytes: 4, threads: 256, items: 23, resident: 4, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 256, items: 23, resident: 4, timed: true },
    Row { on: AMD | VOLTA, bytes: 8, threads: 256, items: 5, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 8, threads: 256, items: 11, resident: 0, timed: false },
    Row { on: AMD | VOLTA, bytes: 16, threads: 256, items: 3, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 16, threads: 256, items: 5, resident: 0, timed: false },
    Row { on: ALL, bytes: 256, threads: 256, items: 1, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 64, items: 1, resident: 0, timed: false },
]);
