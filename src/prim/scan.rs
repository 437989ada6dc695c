//! The scans, in two calls.

use crate::args::{InOut, Input};
use crate::drivers::scan::scan;
use crate::exec::Call;
use crate::items::Items;
use crate::op::{Folding, Op};
use crate::order::Grouping;
use crate::order::relation::Related;
use crate::{DeviceSliceMut, DeviceType, Policy, Result};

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
    scan(Call::with_temp(policy, temp), None, items.io(), None, &Folding::new(&op))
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
    let init: Option<Items<'_>> = Some(Items::constant(&init, 1));
    scan(Call::with_temp(policy, temp), None, items.io(), init, &Folding::new(&op))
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
    let heads: Option<Items<'_>> = Some(keys.source().neighbours(&starts));
    scan(Call::with_temp(policy, temp), heads, values.io(), None, &Folding::new(&op))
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
    let (heads, init) = (keys.source().neighbours(&starts), Items::constant(&init, 1));
    scan(Call::with_temp(policy, temp), Some(heads), values.io(), Some(init), &Folding::new(&op))
}
