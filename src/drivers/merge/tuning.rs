//! The tiles of a merge of two inputs.

use crate::exec::tuning::{AMD, AMPERE, CDNA, HOPPER, RDNA, Row, Table, VOLTA};

/// An odd count of items spreads the threads' runs over the banks of shared memory.
pub(super) const MERGE: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 4, threads: 256, items: 11, resident: 0, timed: false },
    Row { on: AMPERE, bytes: 4, threads: 256, items: 23, resident: 4, timed: false },
    Row { on: HOPPER, bytes: 4, threads: 256, items: 23, resident: 4, timed: true },
    Row { on: AMD | VOLTA, bytes: 8, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 8, threads: 256, items: 11, resident: 0, timed: false },
    Row { on: CDNA, bytes: 16, threads: 256, items: 3, resident: 0, timed: false },
    Row { on: RDNA | VOLTA, bytes: 16, threads: 256, items: 5, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 16, threads: 128, items: 11, resident: 0, timed: false },
    Row { on: AMD | VOLTA, bytes: 64, threads: 128, items: 3, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 64, threads: 128, items: 5, resident: 0, timed: false },
]);
