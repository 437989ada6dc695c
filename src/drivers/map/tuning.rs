//! The tiles of the kernels in which each item goes its own way.

use crate::exec::tuning::{ALL, AMD, AMPERE, ANY, HOPPER, Row, Table, VOLTA};

/// By the widest item on the way from the input.
pub(super) const STREAM: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 2, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 2, threads: 256, items: 16, resident: 4, timed: false },
    Row { on: !HOPPER, bytes: 16, threads: 256, items: 4, resident: 0, timed: false },
    Row { on: HOPPER, bytes: 16, threads: 256, items: 4, resident: 0, timed: true },
    Row { on: ALL, bytes: ANY, threads: 256, items: 1, resident: 0, timed: false },
]);
