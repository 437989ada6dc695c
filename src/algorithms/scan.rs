//! Running totals.

use crate::args::{InOut, Input};
use crate::drivers::scan::scan;
use crate::exec::Call;
use crate::items::Items;
use crate::op::{Folding, Op};
use crate::order::relation::Related;
use crate::order::{Grouping, Less};
use crate::{DeviceOrd, DeviceType, Policy, Result};

/// Replaces each item by the fold of all up to and including it, by an associative
/// [operation](crate::op).
///
/// ```
/// use hipthrust::{Policy, op::Plus};
///
/// let p = Policy::auto()?;
/// let mut items = [1, 2, 3];
/// hipthrust::inclusive_scan(&p, &mut items, Plus)?;
/// assert_eq!(items, [1, 3, 6]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn inclusive_scan<T: DeviceType>(
    policy: &Policy,
    mut items: impl InOut<T>,
    op: impl Op<T>,
) -> Result<()> {
    scan(Call::pooled(policy), None, items.io(), None, &Folding::new(&op)).map(drop)
}

/// Replaces each item by the fold of `init` and all the items before it.
///
/// ```
/// use hipthrust::{Policy, op::Plus};
///
/// let p = Policy::auto()?;
/// let mut offsets = [0; 3];
/// hipthrust::exclusive_scan(&p, (&[4, 2, 3], &mut offsets), 0, Plus)?;
/// assert_eq!(offsets, [0, 4, 6]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn exclusive_scan<T: DeviceType>(
    policy: &Policy,
    mut items: impl InOut<T>,
    init: T,
    op: impl Op<T>,
) -> Result<()> {
    let init: Option<Items<'_>> = Some(Items::constant(&init, 1));
    scan(Call::pooled(policy), None, items.io(), init, &Folding::new(&op)).map(drop)
}

/// An [`inclusive_scan`] of the values that starts anew at each run of equal keys.
///
/// ```
/// use hipthrust::{Policy, op::Plus};
///
/// let p = Policy::auto()?;
/// let mut values = [1, 2, 3, 4];
/// hipthrust::inclusive_scan_by_key(&p, &['a', 'a', 'b', 'a'], &mut values, Plus)?;
/// assert_eq!(values, [1, 3, 3, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn inclusive_scan_by_key<K: DeviceOrd, T: DeviceType>(
    policy: &Policy,
    keys: impl Input<K>,
    values: impl InOut<T>,
    op: impl Op<T>,
) -> Result<()> {
    inclusive_scan_by_key_with(policy, keys, values, op, Less)
}

/// As [`inclusive_scan_by_key`], with runs by any [`Grouping`].
///
/// ```
/// use hipthrust::{Policy, device_fn, op::Plus, order::Same};
///
/// let p = Policy::auto()?;
/// let same_ten = Same(device_fn!(|a: &u8, b: &u8| a / 10 == b / 10));
/// let mut values = [1, 2, 3];
/// hipthrust::inclusive_scan_by_key_with(&p, &[11u8, 12, 21], &mut values, Plus, same_ten)?;
/// assert_eq!(values, [1, 3, 3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn inclusive_scan_by_key_with<K: DeviceType, T: DeviceType>(
    policy: &Policy,
    keys: impl Input<K>,
    mut values: impl InOut<T>,
    op: impl Op<T>,
    grouping: impl Grouping<K>,
) -> Result<()> {
    let starts = Related::new(grouping.boundary())?;
    let heads: Option<Items<'_>> = Some(keys.source().neighbours(&starts));
    scan(Call::pooled(policy), heads, values.io(), None, &Folding::new(&op)).map(drop)
}

/// An [`exclusive_scan`] of the values that starts anew, from `init`, at each run of equal keys.
///
/// ```
/// use hipthrust::{Policy, op::Plus};
///
/// let p = Policy::auto()?;
/// let mut ranks = [1; 4];
/// hipthrust::exclusive_scan_by_key(&p, &['a', 'a', 'a', 'b'], &mut ranks, 0, Plus)?;
/// assert_eq!(ranks, [0, 1, 2, 0]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn exclusive_scan_by_key<K: DeviceOrd, T: DeviceType>(
    policy: &Policy,
    keys: impl Input<K>,
    values: impl InOut<T>,
    init: T,
    op: impl Op<T>,
) -> Result<()> {
    exclusive_scan_by_key_with(policy, keys, values, init, op, Less)
}

/// As [`exclusive_scan_by_key`], with runs by any [`Grouping`].
///
/// ```
/// use hipthrust::{Policy, device_fn, op::Plus, order::Same};
///
/// let p = Policy::auto()?;
/// let same_ten = Same(device_fn!(|a: &u8, b: &u8| a / 10 == b / 10));
/// let mut ranks = [1; 3];
/// hipthrust::exclusive_scan_by_key_with(&p, &[11u8, 12, 21], &mut ranks, 0, Plus, same_ten)?;
/// assert_eq!(ranks, [0, 1, 0]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn exclusive_scan_by_key_with<K: DeviceType, T: DeviceType>(
    policy: &Policy,
    keys: impl Input<K>,
    mut values: impl InOut<T>,
    init: T,
    op: impl Op<T>,
    grouping: impl Grouping<K>,
) -> Result<()> {
    let starts = Related::new(grouping.boundary())?;
    let (heads, init) = (keys.source().neighbours(&starts), Items::constant(&init, 1));
    scan(Call::pooled(policy), Some(heads), values.io(), Some(init), &Folding::new(&op)).map(drop)
}
