//! The folds and scans, in two calls.

use crate::args::{InOut, Input, Output};
use crate::items::Items;
use crate::op::{Folding, Op, UnaryOp};
use crate::order::relation::{Related, Test};
use crate::order::{Grouping, Order, Reverse};
use crate::prim::{fold, job::Job, scan};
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
    fold::reduce(
        Job::two_call(policy, temp),
        items.source(),
        Items::constant(&init, 1),
        &Folding::new(&op),
        result.target(),
    )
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
    fold::count(
        Job::two_call(policy, temp),
        items.source().mapped::<bool>(test.erased()),
        count.target(),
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
    fold::least(Job::two_call(policy, temp), items.source(), &order, position.target())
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
    let in_order = Related::new((&order, Test::NotGreater))?;
    fold::is_sorted(Job::two_call(policy, temp), items.source(), &in_order, result.target())
}

/// [`inclusive_scan`](crate::inclusive_scan) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, op::Plus, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let size = prim::inclusive_scan(&p, None, &mut items, Plus)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::inclusive_scan(&p, temp, &mut items, Plus)?;
/// assert_eq!(items.to_vec()?, [3, 4, 6]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn inclusive_scan<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    op: impl Op<T>,
) -> Result<usize> {
    scan::scan(
        Job::two_call(policy, temp),
        Items::default(),
        items.column(),
        Items::default(),
        &Folding::new(&op),
    )
}

/// [`exclusive_scan`](crate::exclusive_scan) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, op::Plus, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let size = prim::exclusive_scan(&p, None, &mut items, 0, Plus)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::exclusive_scan(&p, temp, &mut items, 0, Plus)?;
/// assert_eq!(items.to_vec()?, [0, 3, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn exclusive_scan<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    init: T,
    op: impl Op<T>,
) -> Result<usize> {
    scan::scan(
        Job::two_call(policy, temp),
        Items::default(),
        items.column(),
        Items::constant(&init, 1),
        &Folding::new(&op),
    )
}

/// [`inclusive_scan_by_key_with`](crate::inclusive_scan_by_key_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, op::Plus, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let keys = DeviceVec::from_slice(&p, &['a', 'a', 'b'])?;
/// let mut values = DeviceVec::from_slice(&p, &[1, 2, 4])?;
/// let size = prim::inclusive_scan_by_key(&p, None, &keys, &mut values, Plus, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::inclusive_scan_by_key(&p, temp, &keys, &mut values, Plus, Less)?;
/// assert_eq!(values.to_vec()?, [1, 3, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn inclusive_scan_by_key<K: DeviceType, T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    keys: impl Input<K>,
    mut values: impl InOut<T>,
    op: impl Op<T>,
    grouping: impl Grouping<K>,
) -> Result<usize> {
    let starts = Related::new(grouping.boundary())?;
    scan::scan(
        Job::two_call(policy, temp),
        keys.source().neighbours(&starts),
        values.column(),
        Items::default(),
        &Folding::new(&op),
    )
}

/// [`exclusive_scan_by_key_with`](crate::exclusive_scan_by_key_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, op::Plus, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let keys = DeviceVec::from_slice(&p, &['a', 'a', 'b'])?;
/// let mut values = DeviceVec::from_slice(&p, &[1, 2, 4])?;
/// let size = prim::exclusive_scan_by_key(&p, None, &keys, &mut values, 0, Plus, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::exclusive_scan_by_key(&p, temp, &keys, &mut values, 0, Plus, Less)?;
/// assert_eq!(values.to_vec()?, [0, 1, 0]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn exclusive_scan_by_key<K: DeviceType, T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    keys: impl Input<K>,
    mut values: impl InOut<T>,
    init: T,
    op: impl Op<T>,
    grouping: impl Grouping<K>,
) -> Result<usize> {
    let starts = Related::new(grouping.boundary())?;
    scan::scan(
        Job::two_call(policy, temp),
        keys.source().neighbours(&starts),
        values.column(),
        Items::constant(&init, 1),
        &Folding::new(&op),
    )
}
