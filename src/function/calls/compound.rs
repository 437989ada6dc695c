//! The methods of all ordered types, and of `Ordering`, `Option` and slices.
//! See hip/rust/methods.hpp.

use std::cmp::{Ordering, Reverse};

use super::{Call, Outcome, RefTo, Site, name};
use crate::function::fault::{Cause, Fault, require};
use crate::function::ops::{self, Primitive};
use crate::function::places::Items;
use crate::types::ranking::Compared;

#[inline(always)]
fn standard_cmp<T: Compared + ?Sized>(a: &T, b: &T) -> Option<Ordering> {
    const {
        assert!(
            !T::HIDES_CMP,
            "this type has a `cmp` or `partial_cmp` method of its own, which does not run on the \
             device: put `#[hipthrust::device]` on it"
        );
    }
    T::compared(a, b)
}

methods!([T: Compared + Ord + ?Sized, R: RefTo<T>] T, |x, site| {
    cmp(y: R) -> Ordering = standard_cmp(x, y.referent()).unwrap_or(Ordering::Equal);
});
methods!([T: Compared + ?Sized, R: RefTo<T>] T, |x, site| {
    partial_cmp(y: R) -> Option<Ordering> = standard_cmp(x, y.referent());
});

/// A type of `std`, on which `min` and its kin cannot be a user's inherent methods.
#[diagnostic::on_unimplemented(
    message = "on the device, `{Self}` has this method only if it is marked `#[device]`",
    note = "for the derived order, use an operator, or `std::cmp::min` or `std::cmp::max`"
)]
pub trait FromStd: Compared + Copy {
    /// Whether `min` and `max` pass over a NaN, and `clamp` refuses one.
    const IS_FLOAT: bool = false;
}

macro_rules! from_std {
    ($($ty:ty),*) => { $(impl FromStd for $ty {})* };
}
from_std!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, bool, char, Ordering);

macro_rules! floats {
    ($($ty:ty),*) => {$(
        impl FromStd for $ty {
            const IS_FLOAT: bool = true;
        }
    )*};
}
floats!(f32, f64);
#[cfg(feature = "half")]
floats!(half::f16, half::bf16);

impl<T: Compared + Copy + Ord, const N: usize> FromStd for [T; N] {}
impl<T: Compared + Copy + Ord> FromStd for Reverse<T> {}
impl<T: Compared + Copy + Ord> FromStd for Option<T> {}

macro_rules! tuples {
    () => {};
    ($T:ident $($U:ident)*) => {
        impl<$T: Compared + Copy + Ord, $($U: Compared + Copy + Ord),*> FromStd for ($T, $($U,)*) {}
        tuples!($($U)*);
    };
}
tuples!(A B C D E F G H I J K L);

#[inline(always)]
fn is_nan<T: FromStd>(x: &T) -> bool {
    T::IS_FLOAT && ops::is_unequal(x, x)
}

#[inline(always)]
fn min<'a, T: FromStd>(x: &'a T, y: &'a T) -> &'a T {
    if ops::is_less(y, x) || is_nan(x) { y } else { x }
}

#[inline(always)]
fn max<'a, T: FromStd>(x: &'a T, y: &'a T) -> &'a T {
    if ops::is_less(y, x) || is_nan(y) { x } else { y }
}

#[inline(always)]
fn clamp<'a, T: FromStd>(x: &'a T, low: &'a T, high: &'a T, site: Site) -> Outcome<&'a T> {
    require(ops::is_at_most(low, high), Cause::BadArgument, site)?;
    Ok(if ops::is_less(x, low) {
        low
    } else if ops::is_less(high, x) {
        high
    } else {
        x
    })
}

methods!([T: FromStd] T, |x, site| {
    min(y: T) -> T = *min(x, &y);
    max(y: T) -> T = *max(x, &y);
    clamp(low: T, high: T) -> T = *clamp(x, &low, &high, site)?;
});
methods!([T: FromStd + Ord + 'a] T, |x, site| {
    min(y: &'a T) -> &'a T = min(x, y);
    max(y: &'a T) -> &'a T = max(x, y);
    clamp(low: &'a T, high: &'a T) -> &'a T = clamp(x, low, high, site)?;
});
methods!([T: FromStd, R: RefTo<T>] T, |x, site| {
    eq(y: R) -> bool = ops::is_equal(x, y.referent());
    ne(y: R) -> bool = ops::is_unequal(x, y.referent());
    lt(y: R) -> bool = ops::is_less(x, y.referent());
    le(y: R) -> bool = ops::is_at_most(x, y.referent());
    gt(y: R) -> bool = ops::is_greater(x, y.referent());
    ge(y: R) -> bool = ops::is_at_least(x, y.referent());
});
methods!([T: Primitive] T, |x, site| {
    clone() -> T = *x;
});

methods!([] Ordering, |x, site| {
    then(next: Self) -> Self;
    reverse() -> Self;
    is_eq() -> bool;
    is_ne() -> bool;
    is_lt() -> bool;
    is_le() -> bool;
    is_gt() -> bool;
    is_ge() -> bool;
});
methods!([F: FnOnce() -> Outcome<Ordering>] Ordering, |x, site| {
    then_with(next: F) -> Self = if x.is_eq() { next()? } else { *x };
});

methods!([T: Copy] Option<T>, |x, site| {
    is_some() -> bool;
    is_none() -> bool;
    unwrap() -> T = x.ok_or_else(|| Fault::new(Cause::NoValue, site))?;
    expect() -> T = x.ok_or_else(|| Fault::new(Cause::NoValue, site))?;
    unwrap_or(default: T) -> T;
    or(other: Self) -> Self;
});
methods!([T: Copy, F: FnOnce() -> Outcome<T>] Option<T>, |x, site| {
    unwrap_or_else(default: F) -> T = x.map_or_else(default, Ok)?;
});
methods!([T: Copy] Option<&T>, |x, site| {
    copied() -> Option<T>;
});

methods!([S: Items<Item: 'a> + ?Sized] S, |x, site| {
    len() -> usize = x.items().len();
    is_empty() -> bool = x.items().is_empty();
    as_slice() -> &'a [S::Item] = x.items();
    get(index: usize) -> Option<&'a S::Item> = x.items().get(index);
    first() -> Option<&'a S::Item> = x.items().first();
    last() -> Option<&'a S::Item> = x.items().last();
});
methods!([S: Items<Item: Compared> + ?Sized, R: RefTo<S::Item>] S, |x, site| {
    contains(item: R) -> bool = x.items().iter().any(|own| ops::is_equal(own, item.referent()));
});
methods!([S: Items<Item: Compared> + ?Sized, R: RefTo<[S::Item]>] S, |x, site| {
    starts_with(part: R) -> bool = {
        let start = x.items().get(..part.referent().len());
        start.is_some_and(|start| ops::is_equal(start, part.referent()))
    };
    ends_with(part: R) -> bool = {
        let skip: Option<usize> = x.items().len().checked_sub(part.referent().len());
        skip.is_some_and(|skip| ops::is_equal(&x.items()[skip..], part.referent()))
    };
});
