//! The search's tiles.

use crate::exec::tuning::{ALL, HOPPER, Row, Table};

/// By the wider of an item and a needle. Wider ones are searched for one at a time.
pub(super) const WINDOWS: Table = Table(&[
    Row { on: HOPPER, bytes: 4, threads: 256, items: 8, resident: 0, timed: true },
    Row { on: !HOPPER, bytes: 4, threads: 256, items: 8, resident: 0, timed: false },
    Row { on: ALL, bytes: 16, threads: 256, items: 4, resident: 0, timed: false },
]);
