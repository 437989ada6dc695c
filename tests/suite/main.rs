//! The suite. It runs on the device that `HIPTHRUST_DEVICE` names, and compares with `std`.

#[path = "../common/mod.rs"]
mod common;
mod support;

mod atomics;
mod cache;
mod comparators;
mod cpu_sort;
mod differential;
mod discard;
mod every_algorithm;
mod expand;
mod find;
mod folds;
mod forms;
mod frames;
mod functions;
mod growth;
mod half_sums;
mod host_data;
mod interop;
mod long_inputs;
mod maps;
mod meaning;
mod memory;
mod merge;
mod pending_faults;
mod pinned;
mod prefix;
mod protocol;
mod radix;
mod records;
mod reports;
mod rows;
mod sample_sort;
mod scatter_reduce;
mod searches;
mod segmented_folds;
mod segments;
mod selects;
mod sets;
mod shuffle;
mod streams;
mod top_k;
mod updates;
