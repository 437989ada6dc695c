//! The folds, in two calls.

use crate::args::{Input, Output};
use crate::drivers::find::{IfNone, find};
use crate::drivers::reduce;
use crate::exec::Call;
use crate::items::Items;
use crate::op::{Folding, Op, UnaryOp};
use crate::order::relation::{Least, Related, Test};
use crate::order::{Order, Reverse};
use crate::{DeviceSliceMut, DeviceType, Policy, Result};

/// [`reduce`](crate::reduce) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, op::Plus, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut sum = DeviceVec::from_slice(&p, &[0u8])?;
/// let size = prim::reduce(&p, None, &items, 0, Plus, &mut sum)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::reduce(&p, temp, &items, 0, Plus, &mut sum)?;
/// assert_eq!(sum.to_vec()?, [6]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn reduce<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    items: impl Input<T>,
    init: T,
    op: impl Op<T>,
    mut result: impl Output<T>,
) -> Result<usize> {
    let (first, op) = (Items::constant(&init, 1), Folding::new(&op));
    reduce::reduce(Call::with_temp(policy, temp), items.source(), first, &op, result.target())
}

/// [`count_if`](crate::count_if) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, device_fn, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let even = device_fn!(|x: &u8| x % 2 == 0);
/// let size = prim::count_if(&p, None, &items, even, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::count_if(&p, temp, &items, even, &mut count)?;
/// assert_eq!(count.to_vec()?, [1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn count_if<T>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    items: impl Input<T>,
    test: impl UnaryOp<T, bool>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let flags: Items<'_> = items.source().mapped::<bool>(test.erased());
    reduce::count(Call::with_temp(policy, temp), flags, count.target())
}

/// [`find_if`](crate::find_if) in two calls. If no item passes, the position is the number of
/// items. So as the length of a [`Prefix`](crate::Prefix), it gives those before the first hit.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, device_fn, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 5])?;
/// let mut position = DeviceVec::from_slice(&p, &[0usize])?;
/// let even = device_fn!(|x: &u8| x % 2 == 0);
/// let size = prim::find_if(&p, None, &items, even, &mut position)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::find_if(&p, temp, &items, even, &mut position)?;
/// assert_eq!(position.to_vec()?, [3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn find_if<T>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    items: impl Input<T>,
    test: impl UnaryOp<T, bool>,
    mut position: impl Output<usize>,
) -> Result<usize> {
    find(
        Call::with_temp(policy, temp),
        items.source(),
        test.erased(),
        IfNone::Len,
        position.target(),
    )
}

/// [`min_element_with`](crate::min_element_with) in two calls. With no items, the position is 0.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut position = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::min_element(&p, None, &items, Less, &mut position)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::min_element(&p, temp, &items, Less, &mut position)?;
/// assert_eq!(position.to_vec()?, [1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn min_element<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    items: impl Input<T>,
    order: impl Order<T>,
    mut position: impl Output<usize>,
) -> Result<usize> {
    reduce::least(
        Call::with_temp(policy, temp),
        items.source(),
        &Least::new(&order)?,
        0,
        position.target(),
    )
}

/// [`max_element_with`](crate::max_element_with) in two calls. With no items, the position is 0.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut position = DeviceVec::from_slice(&p, &[9usize])?;
/// let size = prim::max_element(&p, None, &items, Less, &mut position)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::max_element(&p, temp, &items, Less, &mut position)?;
/// assert_eq!(position.to_vec()?, [0]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn max_element<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    items: impl Input<T>,
    order: impl Order<T>,
    position: impl Output<usize>,
) -> Result<usize> {
    min_element(policy, temp, items, Reverse(order), position)
}

/// [`is_sorted_with`](crate::is_sorted_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut result = DeviceVec::from_slice(&p, &[true])?;
/// let size = prim::is_sorted(&p, None, &items, Less, &mut result)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::is_sorted(&p, temp, &items, Less, &mut result)?;
/// assert_eq!(result.to_vec()?, [false]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn is_sorted<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    items: impl Input<T>,
    order: impl Order<T>,
    mut result: impl Output<bool>,
) -> Result<usize> {
    let in_order = Related::new((&order, Test::IsNotGreater))?;
    reduce::is_sorted(Call::with_temp(policy, temp), items.source(), &in_order, result.target())
}
