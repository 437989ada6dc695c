//! Keeps a user's `Deref` out of coercions.
//!
//! rustc coerces in the Rust copy as it does in the user's code. The types before and after are
//! then checked against the coercions that `hip/rust/values.hpp` has too.

use super::probe::{Probe, probe};

#[diagnostic::on_unimplemented(
    message = "mismatched types: expected `{To}`, found `{Self}`",
    note = "a device function does not follow `Deref`"
)]
pub trait Coerces<To> {}

impl<T> Coerces<T> for T {}
impl<'a, T: ?Sized> Coerces<&'a T> for &&'a T {}
impl<'a, T: ?Sized> Coerces<&'a T> for &&&'a T {}
impl<'a, T: ?Sized> Coerces<&'a T> for &&&&'a T {}
impl<'a, T, const N: usize> Coerces<&'a [T]> for &'a [T; N] {}
impl<'a, T: ?Sized> Coerces<&'a T> for &'a mut T {}
impl<'a, T: ?Sized> Coerces<&'a T> for &&'a mut T {}
impl<'a, T: ?Sized> Coerces<&'a T> for &mut &'a T {}
impl<'a, T: ?Sized> Coerces<&'a mut T> for &mut &'a mut T {}
impl<'a, T, const N: usize> Coerces<&'a [T]> for &'a mut [T; N] {}
impl<'a, T, const N: usize> Coerces<&'a mut [T]> for &'a mut [T; N] {}
/// With a single impl for `&T`, rustc would report a bare mismatch instead of the message above.
impl<T: ?Sized> Coerces<std::convert::Infallible> for &T {}

pub fn must_coerce<From: Coerces<To>, To>(_: Probe<From>, _: Probe<To>) {}

/// The type that the items of an array are coerced to.
pub fn item_of<T, const N: usize>(_: Probe<[T; N]>) -> Probe<T> {
    probe()
}
