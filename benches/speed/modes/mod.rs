//! The ways to run the cases and report their times.

mod cpu;
pub mod criterion;
pub mod first_call;
pub mod host;
mod measure;
mod profile;
pub mod search;
pub mod table;
