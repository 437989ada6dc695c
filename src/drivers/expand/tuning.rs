//! The tiles of an expansion.

use crate::exec::tuning::{ALL, AMD, AMPERE, ANY, HOPPER, Row, Table, VOLTA};

/// The counts that a block takes, by the bytes of a position in the output. An odd number for each
/// thread spreads the threads' rows over the banks of shared memory.
pub(super) const EXPAND: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 4, threads: 256, items: 7, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 4, threads: 256, items: 15, resident: 4, timed: true },
    Row { on: ALL, bytes: ANY, threads: 256, items: 7, resident: 0, timed: false },
]);
