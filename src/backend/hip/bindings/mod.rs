//! `bindgen`'s output for HIP 5.2.3, whose functions and values ROCm 6 and 7 keep.
//! `ci/regenerate-bindings` writes it.

#![allow(warnings, clippy::all, clippy::undocumented_unsafe_blocks, reason = "generated")]

pub(super) mod compiler;
pub(super) mod runtime;
