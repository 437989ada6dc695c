//! The tiles of the steps before and after the sort and the fold of runs, which have their own.

use crate::exec::tuning::{ALL, ANY, Row, Table};

/// By the widest item on the way from an input.
pub(super) const STEPS: Table = Table(&[
    Row { on: ALL, bytes: 16, threads: 256, items: 4, resident: 0, timed: false },
    Row { on: ALL, bytes: ANY, threads: 256, items: 1, resident: 0, timed: false },
]);
