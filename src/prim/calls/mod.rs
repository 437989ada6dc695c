//! The public functions of [`prim`](super), which erase their types and call a driver.

pub(super) mod fold;
pub(super) mod other;
pub(super) mod select;
pub(super) mod sort;
