//! The front end: Thrust's names, on scratch from the policy's pool.

pub(crate) mod sort;
mod staging;
