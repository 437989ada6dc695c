//! The tiles of a search for the first hit.

use crate::exec::tuning::{ALL, AMD, AMPERE, ANY, HOPPER, Row, Table, VOLTA};

/// By the widest item on the way from the input. A tile is long, since each costs a ticket.
pub(super) const FIND: Table = Table(&[
    Row { on: AMD | VOLTA, bytes: 4, threads: 256, items: 16, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 4, threads: 256, items: 32, resident: 4, timed: false },
    Row { on: AMD | VOLTA, bytes: 8, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: AMPERE | HOPPER, bytes: 8, threads: 256, items: 16, resident: 4, timed: false },
    Row { on: ALL, bytes: 16, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: ALL, bytes: 64, threads: 256, items: 2, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 256, items: 1, resident: 0, timed: false },
]);
