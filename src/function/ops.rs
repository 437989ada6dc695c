//! Rust's operators as a release build has them. See hip/rust/ops.hpp.

use std::cmp::Ordering;
use std::ops::{BitAnd, BitOr, BitXor, Not, RangeBounds};

use num_traits::{AsPrimitive, PrimInt, WrappingShl, WrappingShr};

use super::fault::{Cause, Outcome, Site, require};
use crate::DeviceType;
use crate::types::ranking::Compared;

/// A number, a `bool` or a `char`.
#[diagnostic::on_unimplemented(
    message = "in a device function, this works only on numbers, not on `{Self}`",
    note = "a hand-written operator or conversion does not run on the device: \
            move its body into a `#[device]` function and call that"
)]
pub trait Primitive: DeviceType {}

/// A primitive, or a reference to one.
#[diagnostic::on_unimplemented(
    message = "in a device function, this operator cannot take a `{Self}` here",
    label = "both sides must be numbers of one type",
    note = "a hand-written operator does not run on the device: \
            move its body into a `#[device]` function and call that"
)]
pub trait Operand<T> {
    fn get(self) -> T;
}

impl<T: Primitive> Operand<T> for T {
    #[inline(always)]
    fn get(self) -> T {
        self
    }
}

impl<T: Primitive> Operand<T> for &T {
    #[inline(always)]
    fn get(self) -> T {
        *self
    }
}

#[diagnostic::on_unimplemented(message = "`{Self}` has no arithmetic")]
pub trait Arithmetic:
    Primitive + std::ops::Div<Output = Self> + std::ops::Rem<Output = Self>
{
    fn sum(self, other: Self) -> Self;
    fn difference(self, other: Self) -> Self;
    fn product(self, other: Self) -> Self;
    fn negated(self) -> Self;

    #[inline(always)]
    fn check_divisor(self, _divisor: Self, _site: Site) -> Outcome<()> {
        Ok(())
    }
}

macro_rules! arithmetic {
    ($($ty:ty),* => $add:ident, $sub:ident, $mul:ident, $neg:ident, $extra:tt) => {$(
        impl Primitive for $ty {}
        arithmetic!(@one $ty, $add, $sub, $mul, $neg, $extra);
    )*};
    (@one $ty:ty, $add:ident, $sub:ident, $mul:ident, $neg:ident, { $($extra:item)* }) => {
        impl Arithmetic for $ty {
            #[inline(always)]
            fn sum(self, other: Self) -> Self { self.$add(other) }
            #[inline(always)]
            fn difference(self, other: Self) -> Self { self.$sub(other) }
            #[inline(always)]
            fn product(self, other: Self) -> Self { self.$mul(other) }
            #[inline(always)]
            fn negated(self) -> Self { self.$neg() }
            $($extra)*
        }
    };
}

mod impls {
    use std::ops::{Add, Mul, Neg, Sub};

    use super::*;

    arithmetic!(
        u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
        => wrapping_add, wrapping_sub, wrapping_mul, wrapping_neg, {
            #[inline(always)]
            fn check_divisor(self, divisor: Self, site: Site) -> Outcome<()> {
                require(divisor != 0, Cause::DivisionByZero, site)?;
                require(self.checked_div(divisor).is_some(), Cause::DivisionOverflow, site)
            }
        }
    );
    arithmetic!(f32, f64 => add, sub, mul, neg, {});
    #[cfg(feature = "half")]
    arithmetic!(half::f16, half::bf16 => add, sub, mul, neg, {});
    impl Primitive for bool {}
    impl Primitive for char {}
}

macro_rules! operators {
    ($($name:ident: $Bound:path = $body:path;)*) => {$(
        #[inline(always)]
        pub fn $name<T: Primitive + $Bound>(a: impl Operand<T>, b: impl Operand<T>) -> T {
            $body(a.get(), b.get())
        }
    )*};
}

operators! {
    add: Arithmetic = T::sum;
    sub: Arithmetic = T::difference;
    mul: Arithmetic = T::product;
    bit_and: BitAnd<Output = T> = T::bitand;
    bit_or: BitOr<Output = T> = T::bitor;
    bit_xor: BitXor<Output = T> = T::bitxor;
}

#[inline(always)]
pub fn div<T: Arithmetic>(a: impl Operand<T>, b: impl Operand<T>, site: Site) -> Outcome<T> {
    let (a, b) = (a.get(), b.get());
    a.check_divisor(b, site).map(|()| a / b)
}

#[inline(always)]
pub fn rem<T: Arithmetic>(a: impl Operand<T>, b: impl Operand<T>, site: Site) -> Outcome<T> {
    let (a, b) = (a.get(), b.get());
    a.check_divisor(b, site).map(|()| a % b)
}

#[inline(always)]
pub fn shl<T: Primitive + WrappingShl, S: PrimInt + AsPrimitive<u32>>(
    a: impl Operand<T>,
    by: impl Operand<S>,
) -> T {
    a.get().wrapping_shl(by.get().as_())
}

#[inline(always)]
pub fn shr<T: Primitive + WrappingShr, S: PrimInt + AsPrimitive<u32>>(
    a: impl Operand<T>,
    by: impl Operand<S>,
) -> T {
    a.get().wrapping_shr(by.get().as_())
}

#[inline(always)]
pub fn neg<T: Arithmetic + std::ops::Neg>(a: impl Operand<T>) -> T {
    a.get().negated()
}

#[inline(always)]
pub fn not<T: Primitive + Not<Output = T>>(a: impl Operand<T>) -> T {
    !a.get()
}

/// A `T`, or a reference to one.
#[diagnostic::on_unimplemented(message = "mismatched types: expected `{T}`, found `{Self}`")]
pub trait Receiver<T> {}
impl<T> Receiver<T> for T {}
impl<T> Receiver<T> for &T {}
impl<T> Receiver<T> for &&T {}

/// The first argument of a call such as `u32::max(a, b)`.
#[inline(always)]
pub fn receiver<T, R: Receiver<T>>(receiver: R) -> R {
    receiver
}

#[inline(always)]
pub fn range_contains<T: Primitive + PartialOrd>(range: &impl RangeBounds<T>, item: &T) -> bool {
    range.contains(item)
}

/// Two types that can stand either side of a comparison.
#[diagnostic::on_unimplemented(message = "cannot compare `{Self}` with `{Other}`")]
pub trait ComparesWith<Other: ?Sized> {
    fn compare(&self, other: &Other) -> Option<Ordering>;
}

impl<T: Compared + ?Sized> ComparesWith<T> for T {
    #[inline(always)]
    fn compare(&self, other: &T) -> Option<Ordering> {
        T::compared(self, other)
    }
}

macro_rules! slice_with_array {
    ($($a:ty, $b:ty;)*) => {$(
        impl<T: Compared, const N: usize> ComparesWith<$b> for $a {
            #[inline]
            fn compare(&self, other: &$b) -> Option<Ordering> {
                <[T]>::compared(&self[..], &other[..])
            }
        }
    )*};
}

slice_with_array! {
    [T], [T; N];
    [T; N], [T];
    &[T], [T; N];
    [T; N], &[T];
    &[T], &[T; N];
    &[T; N], &[T];
}

macro_rules! comparisons {
    ($($name:ident: $pattern:pat,)*) => {$(
        #[inline(always)]
        pub fn $name<A: Compared + ComparesWith<B> + ?Sized, B: ?Sized>(a: &A, b: &B) -> bool {
            matches!(a.compare(b), $pattern)
        }
    )*};
}

comparisons! {
    is_equal: Some(Ordering::Equal),
    is_unequal: None | Some(Ordering::Less | Ordering::Greater),
    is_less: Some(Ordering::Less),
    is_at_most: Some(Ordering::Less | Ordering::Equal),
    is_greater: Some(Ordering::Greater),
    is_at_least: Some(Ordering::Greater | Ordering::Equal),
}
