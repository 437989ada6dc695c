//! The set operations on sorted inputs. An item may be there many times, as in C++.
//!
//! Each waits for its count, even under `nosync`. If the output is too short, nothing is written.
//! Items past the count are left as they were.

use super::answer;
use crate::args::{Input, Output};
use crate::drivers::set_ops::{self, Keeps};
use crate::exec::Call;
use crate::order::relation::{Related, Test};
use crate::order::{Less, Order};
use crate::{DeviceOrd, DeviceType, Policy, Result};

/// Writes the items that are in either of two sorted inputs, in order, and returns how many.
///
/// Where `a` has `m` items that tie and `b` has `n`, it takes all `m`, and then any of `b`'s after
/// its first `m`. The output needs room for only the result, but the call is faster if it has room
/// for both inputs. If an input is not sorted, the result is some of their items.
///
/// ```
/// let p = hipthrust::Policy::auto()?;
/// let mut out = [0; 7];
/// let count = hipthrust::set_union(&p, &[1, 2, 2, 4], &[2, 3, 4], &mut out)?;
/// assert_eq!(out[..count], [1, 2, 2, 3, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_union<T: DeviceOrd>(
    policy: &Policy,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
) -> Result<usize> {
    set_union_with(policy, a, b, output, Less)
}

/// As [`set_union`], by any [order](crate::order).
///
/// ```
/// use hipthrust::{Policy, order::Greater};
///
/// let (p, mut out) = (Policy::auto()?, [0; 5]);
/// hipthrust::set_union_with(&p, &[4, 2, 2, 1], &[4, 3, 2], &mut out, Greater)?;
/// assert_eq!(out, [4, 3, 2, 2, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_union_with<T: DeviceType>(
    policy: &Policy,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
    order: impl Order<T>,
) -> Result<usize> {
    combine(policy, Keeps::UNION, a, b, output, order)
}

/// Writes the items that are in both of two sorted inputs, in order, and returns how many.
///
/// Where `a` has `m` items that tie and `b` has `n`, it takes up to `n` of `a`'s, from the first.
/// The output needs room for only the result, but the call is faster if it has room for the shorter
/// input.
///
/// ```
/// let p = hipthrust::Policy::auto()?;
/// let mut out = [0; 7];
/// let count = hipthrust::set_intersection(&p, &[1, 2, 2, 4], &[2, 3, 4], &mut out)?;
/// assert_eq!(out[..count], [2, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_intersection<T: DeviceOrd>(
    policy: &Policy,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
) -> Result<usize> {
    set_intersection_with(policy, a, b, output, Less)
}

/// As [`set_intersection`], by any [order](crate::order).
///
/// ```
/// use hipthrust::{Policy, order::Greater};
///
/// let (p, mut out) = (Policy::auto()?, [0; 2]);
/// hipthrust::set_intersection_with(&p, &[4, 2, 2, 1], &[4, 3, 2], &mut out, Greater)?;
/// assert_eq!(out, [4, 2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_intersection_with<T: DeviceType>(
    policy: &Policy,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
    order: impl Order<T>,
) -> Result<usize> {
    combine(policy, Keeps::INTERSECTION, a, b, output, order)
}

/// Writes the items of the sorted `a` that are not in the sorted `b`, in order, and returns how
/// many.
///
/// Where `a` has `m` items that tie and `b` has `n`, it takes any of `a`'s after its first `n`. The
/// output needs room for only the result, but the call is faster if it has room for `a`.
///
/// ```
/// let p = hipthrust::Policy::auto()?;
/// let mut out = [0; 7];
/// let count = hipthrust::set_difference(&p, &[1, 2, 2, 4], &[2, 3, 4], &mut out)?;
/// assert_eq!(out[..count], [1, 2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_difference<T: DeviceOrd>(
    policy: &Policy,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
) -> Result<usize> {
    set_difference_with(policy, a, b, output, Less)
}

/// As [`set_difference`], by any [order](crate::order).
///
/// ```
/// use hipthrust::{Policy, order::Greater};
///
/// let (p, mut out) = (Policy::auto()?, [0; 2]);
/// hipthrust::set_difference_with(&p, &[4, 2, 2, 1], &[4, 3, 2], &mut out, Greater)?;
/// assert_eq!(out, [2, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_difference_with<T: DeviceType>(
    policy: &Policy,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
    order: impl Order<T>,
) -> Result<usize> {
    combine(policy, Keeps::DIFFERENCE, a, b, output, order)
}

/// Writes the items that are in just one of two sorted inputs, in order, and returns how many.
///
/// Where `a` has `m` items that tie and `b` has `n`, it takes the last `m - n` of `a`'s or the last
/// `n - m` of `b`'s. The output needs room for only the result, but the call is faster if it has
/// room for both inputs.
///
/// ```
/// let p = hipthrust::Policy::auto()?;
/// let mut out = [0; 7];
/// let count = hipthrust::set_symmetric_difference(&p, &[1, 2, 2, 4], &[2, 3, 4], &mut out)?;
/// assert_eq!(out[..count], [1, 2, 3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_symmetric_difference<T: DeviceOrd>(
    policy: &Policy,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
) -> Result<usize> {
    set_symmetric_difference_with(policy, a, b, output, Less)
}

/// As [`set_symmetric_difference`], by any [order](crate::order).
///
/// ```
/// use hipthrust::{Policy, order::Greater};
///
/// let (p, mut out) = (Policy::auto()?, [0; 3]);
/// hipthrust::set_symmetric_difference_with(&p, &[4, 2, 2, 1], &[4, 3, 2], &mut out, Greater)?;
/// assert_eq!(out, [3, 2, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_symmetric_difference_with<T: DeviceType>(
    policy: &Policy,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
    order: impl Order<T>,
) -> Result<usize> {
    combine(policy, Keeps::SYMMETRIC_DIFFERENCE, a, b, output, order)
}

fn combine<T: DeviceType>(
    policy: &Policy,
    keeps: Keeps,
    a: impl Input<T>,
    b: impl Input<T>,
    mut output: impl Output<T>,
    order: impl Order<T>,
) -> Result<usize> {
    let (less, inputs) = (Related::new((&order, Test::IsLess))?, [a.source(), b.source()]);
    answer(0, |count| {
        set_ops::combine(Call::pooled(policy), keeps, inputs, output.target(), &less, count)
    })
}
