//! The set operations, in two calls. The size follows the sum of the inputs' lengths.

use crate::args::{Input, Output};
use crate::drivers::set_ops::{self, Keeps};
use crate::exec::Call;
use crate::order::Order;
use crate::order::relation::{Related, Test};
use crate::{DeviceSliceMut, DeviceType, Policy, Result};

/// [`set_union_with`](crate::set_union_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let a = DeviceVec::from_slice(&p, &[1, 2, 2, 4])?;
/// let b = DeviceVec::from_slice(&p, &[2, 3, 4])?;
/// let mut out = DeviceVec::filled(&p, 0, 7)?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::set_union(&p, None, &a, &b, &mut out, Less, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::set_union(&p, temp, &a, &b, &mut out, Less, &mut count)?;
/// assert_eq!(out.to_vec()?[..count.get(0)?], [1, 2, 2, 3, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_union<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
    order: impl Order<T>,
    count: impl Output<usize>,
) -> Result<usize> {
    combine(Call::with_temp(policy, temp), Keeps::UNION, a, b, output, order, count)
}

/// [`set_intersection_with`](crate::set_intersection_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let a = DeviceVec::from_slice(&p, &[1, 2, 2, 4])?;
/// let b = DeviceVec::from_slice(&p, &[2, 3, 4])?;
/// let mut out = DeviceVec::filled(&p, 0, 7)?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::set_intersection(&p, None, &a, &b, &mut out, Less, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::set_intersection(&p, temp, &a, &b, &mut out, Less, &mut count)?;
/// assert_eq!(out.to_vec()?[..count.get(0)?], [2, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_intersection<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
    order: impl Order<T>,
    count: impl Output<usize>,
) -> Result<usize> {
    combine(Call::with_temp(policy, temp), Keeps::INTERSECTION, a, b, output, order, count)
}

/// [`set_difference_with`](crate::set_difference_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let a = DeviceVec::from_slice(&p, &[1, 2, 2, 4])?;
/// let b = DeviceVec::from_slice(&p, &[2, 3, 4])?;
/// let mut out = DeviceVec::filled(&p, 0, 7)?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::set_difference(&p, None, &a, &b, &mut out, Less, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::set_difference(&p, temp, &a, &b, &mut out, Less, &mut count)?;
/// assert_eq!(out.to_vec()?[..count.get(0)?], [1, 2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_difference<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
    order: impl Order<T>,
    count: impl Output<usize>,
) -> Result<usize> {
    combine(Call::with_temp(policy, temp), Keeps::DIFFERENCE, a, b, output, order, count)
}

/// [`set_symmetric_difference_with`](crate::set_symmetric_difference_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let a = DeviceVec::from_slice(&p, &[1, 2, 2, 4])?;
/// let b = DeviceVec::from_slice(&p, &[2, 3, 4])?;
/// let mut out = DeviceVec::filled(&p, 0, 7)?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::set_symmetric_difference(&p, None, &a, &b, &mut out, Less, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::set_symmetric_difference(&p, temp, &a, &b, &mut out, Less, &mut count)?;
/// assert_eq!(out.to_vec()?[..count.get(0)?], [1, 2, 3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn set_symmetric_difference<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    a: impl Input<T>,
    b: impl Input<T>,
    output: impl Output<T>,
    order: impl Order<T>,
    count: impl Output<usize>,
) -> Result<usize> {
    combine(Call::with_temp(policy, temp), Keeps::SYMMETRIC_DIFFERENCE, a, b, output, order, count)
}

fn combine<T: DeviceType>(
    call: Call<'_>,
    keeps: Keeps,
    a: impl Input<T>,
    b: impl Input<T>,
    mut output: impl Output<T>,
    order: impl Order<T>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let (less, inputs) = (Related::new((&order, Test::IsLess))?, [a.source(), b.source()]);
    set_ops::combine(call, keeps, inputs, output.target(), &less, count.target())
}
