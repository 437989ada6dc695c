//! The ways to run the cases and report their times.

mod cpu;
pub mod criterion;
pub mod first_call;
mod measure;
mod profile;
pub mod search;
pub mod table;
