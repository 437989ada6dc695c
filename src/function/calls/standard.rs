//! The functions of `Ord`, `PartialOrd` and `PartialEq`, for a call that names the trait. No
//! inherent method can stand in for one of these.

use std::cmp::Ordering;

use crate::function::fault::{Cause, Outcome, Site, require};
use crate::function::ops;
use crate::types::ranking::Compared;

macro_rules! comparisons {
    ($($name:ident = $operator:ident,)*) => {$(
        #[inline(always)]
        pub fn $name<T: Compared + ?Sized>(a: &T, b: &T) -> bool {
            ops::$operator::<T, T>(a, b)
        }
    )*};
}

comparisons! {
    eq = is_equal,
    ne = is_unequal,
    lt = is_less,
    le = is_at_most,
    gt = is_greater,
    ge = is_at_least,
}

#[inline(always)]
pub fn partial_cmp<T: Compared + ?Sized>(a: &T, b: &T) -> Option<Ordering> {
    T::compared(a, b)
}

#[inline(always)]
pub fn cmp<T: Compared + Ord + ?Sized>(a: &T, b: &T) -> Ordering {
    T::compared(a, b).unwrap_or(Ordering::Equal)
}

#[inline(always)]
pub fn min<T: Compared + Ord>(a: T, b: T) -> T {
    if lt(&b, &a) { b } else { a }
}

#[inline(always)]
pub fn max<T: Compared + Ord>(a: T, b: T) -> T {
    if lt(&b, &a) { a } else { b }
}

#[inline(always)]
pub fn clamp<T: Compared + Ord>(x: T, low: T, high: T, site: Site) -> Outcome<T> {
    require(le(&low, &high), Cause::BadArgument, site)?;
    Ok(if lt(&x, &low) { low } else { min(x, high) })
}
