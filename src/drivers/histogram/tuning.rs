//! The histogram's tiles.

use crate::exec::tuning::{ALL, AMD, AMPERE, ANY, HOPPER, Row, Table, VOLTA};

/// By the widest item on the way to a bin number.
pub(super) const COUNT: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 16, threads: 512, items: 4, resident: 0, timed: false },
    Row { on: AMPERE, bytes: 16, threads: 512, items: 8, resident: 0, timed: false },
    Row { on: HOPPER, bytes: 16, threads: 512, items: 8, resident: 0, timed: true },
    Row { on: ALL, bytes: ANY, threads: 256, items: 1, resident: 0, timed: false },
]);
