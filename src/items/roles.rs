//! Items in the parts that they play in a step, which a driver hands to a GPU or to the CPU.

use std::ptr::{null, null_mut};

use super::Items;
use crate::function::erased::Fold;

/// The parts of `Scan` in hip/kernels/scan/scan.hpp. `heads`, `init` and the keys may be left out. If the keys
/// are given, the heads are computed from them.
#[derive(Clone, Copy)]
pub(crate) struct Scan<'a> {
    pub heads: &'a Items<'a>,
    pub input: &'a Items<'a>,
    pub init: &'a Items<'a>,
    pub op: &'a dyn Fold,
    pub output: &'a Items<'a>,
    pub keys: &'a Items<'a>,
    pub keys_out: &'a Items<'a>,
}

/// `Room` of hip/views/items.hpp.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Room {
    pub len: usize,
    /// How many items there will be, unless it is null.
    pub needed: *const usize,
    pub count: *mut usize,
}

impl Room {
    pub const NONE: Self = Self { len: 0, needed: null(), count: null_mut() };
}

/// Widened offsets, and a word that is set if they are bad. There are then no segments.
#[derive(Clone, Copy)]
pub(crate) struct Segments<'a> {
    pub offsets: &'a Items<'a>,
    pub failed: *mut u32,
}
