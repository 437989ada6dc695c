//! How the host makes a radix key of a value. `hip/core/key.hpp` does the same on a GPU.

use std::cmp::Ordering;

use super::Algorithm;
use super::comparing::{Compared, how};
use super::layout::Described;
use crate::fault::Outcome;

/// An algorithm, as a type.
pub trait Route {
    const ALGORITHM: Algorithm;
}

#[derive(Debug)]
pub enum Radix {}

#[derive(Debug)]
pub enum Merge {}

impl Route for Radix {
    const ALGORITHM: Algorithm = Algorithm::Radix;
}

impl Route for Merge {
    const ALGORITHM: Algorithm = Algorithm::Merge;
}

/// The total order that `Less` sorts by.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no natural order on the device",
    note = "to order it field by field, add `#[derive(DeviceType, DeviceOrd)]`"
)]
pub trait Ranked: Compared<{ how::RANK }> {
    type Route: Route;

    /// The width of an unsigned number that sorts as `Self` does. Only a `RadixKey` has one.
    const RANK_BITS: u32 = 0;

    /// Whether those bits alone give the order, as they do for numbers and tuples of them.
    const HAS_WHOLE_RANK: bool = false;

    #[inline(always)]
    fn rank_cmp(a: &Self, b: &Self) -> Outcome<Ordering> {
        Ok(Self::compared(a, b)?.unwrap_or(Ordering::Equal))
    }

    /// The low 64 bits of that number after a shift left by `shift`, or right if it is negative.
    fn rank_word(_value: &Self, _shift: i64) -> u64 {
        0
    }
}

/// What `Project`'s function may return.
#[diagnostic::on_unimplemented(
    message = "`Project` cannot sort by a `{Self}`",
    note = "return a number, or a tuple, array or `Option` of numbers, with `Reverse` on any of them"
)]
pub trait RadixKey: Ranked + Described {}

/// See [`Ranked::rank_word`].
#[inline(always)]
pub(crate) fn place(bits: u128, shift: i64) -> u64 {
    match shift {
        0..64 => (bits as u64) << shift,
        -127..0 => (bits >> -shift) as u64,
        _ => 0,
    }
}
