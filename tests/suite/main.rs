//! The suite. It runs on the device that `HIPTHRUST_DEVICE` names, and compares with `std`.

#[path = "../common/mod.rs"]
mod common;
mod support;

mod cache;
mod comparators;
mod differential;
mod discard;
mod every_algorithm;
mod folds;
mod forms;
mod functions;
mod half_sums;
mod interop;
mod long_inputs;
mod maps;
mod meaning;
mod memory;
mod merge;
mod pending_faults;
mod protocol;
mod radix;
mod records;
mod reports;
mod rows;
mod sample_sort;
mod searches;
mod segmented_folds;
mod segments;
mod selects;
mod streams;
mod top_k;
