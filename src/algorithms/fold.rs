//! From many items to one answer. Each call waits for it, even under `nosync`.

use super::answer;
use crate::args::Input;
use crate::drivers::find::{IfNone, find};
use crate::drivers::reduce;
use crate::exec::Call;
use crate::items::Items;
use crate::op::{Folding, Op, UnaryOp};
use crate::order::relation::{Least, Related, Test};
use crate::order::{Less, Order, Reverse};
use crate::{DeviceOrd, DeviceType, Policy, Result};

/// Folds `init` and then the items, in order, by an associative [operation](crate::op).
///
/// The sum has the type of the items. To add in a wider one, pass a [`Map`](crate::Map).
///
/// ```
/// use hipthrust::{Policy, op::Plus};
///
/// let p = Policy::auto()?;
/// assert_eq!(hipthrust::reduce(&p, &[1, 2, 3], 10, Plus)?, 16);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn reduce<T: DeviceType>(
    policy: &Policy,
    items: impl Input<T>,
    init: T,
    op: impl Op<T>,
) -> Result<T> {
    let (first, op) = (Items::constant(&init, 1), Folding::new(&op));
    answer(init, |result| reduce::reduce(Call::pooled(policy), items.source(), first, &op, result))
}

/// Counts the items that pass a test.
///
/// ```
/// use hipthrust::{Policy, device_fn};
///
/// let p = Policy::auto()?;
/// assert_eq!(hipthrust::count_if(&p, &[1u8, 2, 4], device_fn!(|x: &u8| x % 2 == 0))?, 2);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn count_if<T>(
    policy: &Policy,
    items: impl Input<T>,
    test: impl UnaryOp<T, bool>,
) -> Result<usize> {
    let flags: Items<'_> = items.source().mapped::<bool>(test.erased());
    answer(0, |count| reduce::count(Call::pooled(policy), flags, count))
}

/// The position of the first item that passes a test, or `None`. The search stops soon after it.
///
/// The test may also be called on later items. A fault on one of those is ignored, so the result
/// is always that of [`Iterator::position`].
///
/// ```
/// use hipthrust::{Policy, device_fn};
///
/// let p = Policy::auto()?;
/// let even = device_fn!(|x: &u8| x % 2 == 0);
/// assert_eq!(hipthrust::find_if(&p, &[1u8, 2, 4], even)?, Some(1));
/// assert_eq!(hipthrust::find_if(&p, &[1u8, 3], even)?, None);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn find_if<T>(
    policy: &Policy,
    items: impl Input<T>,
    test: impl UnaryOp<T, bool>,
) -> Result<Option<usize>> {
    let (call, items) = (Call::pooled(policy), items.source());
    let position: usize = answer(0, |at| find(call, items, test.erased(), IfNone::Max, at))?;
    Ok((position != usize::MAX).then_some(position))
}

/// The position of the least item, or of the first of several. `None` if there are no items.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// assert_eq!(hipthrust::min_element(&p, &[3, 1, 2, 1])?, Some(1));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn min_element<T: DeviceOrd>(policy: &Policy, items: impl Input<T>) -> Result<Option<usize>> {
    min_element_with(policy, items, Less)
}

/// As [`min_element`], by any [order](crate::order).
///
/// ```
/// use hipthrust::{Policy, device_fn, order::Project};
///
/// let p = Policy::auto()?;
/// let size = Project(device_fn!(|x: &i32| x.abs()));
/// assert_eq!(hipthrust::min_element_with(&p, &[-3, 2, -2], size)?, Some(1));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn min_element_with<T: DeviceType>(
    policy: &Policy,
    items: impl Input<T>,
    order: impl Order<T>,
) -> Result<Option<usize>> {
    let least = Least::new(&order)?;
    const NONE: usize = usize::MAX;
    let (call, items) = (Call::pooled(policy), items.source());
    let position: usize = answer(0, |at| reduce::least(call, items, &least, NONE, at))?;
    Ok((position != NONE).then_some(position))
}

/// The position of the greatest item, or of the first of several. `None` if there are no items.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// assert_eq!(hipthrust::max_element(&p, &[1, 3, 2, 3])?, Some(1));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn max_element<T: DeviceOrd>(policy: &Policy, items: impl Input<T>) -> Result<Option<usize>> {
    max_element_with(policy, items, Less)
}

/// As [`max_element`], by any [order](crate::order).
///
/// ```
/// use hipthrust::{Policy, device_fn, order::Project};
///
/// let p = Policy::auto()?;
/// let size = Project(device_fn!(|x: &i32| x.abs()));
/// assert_eq!(hipthrust::max_element_with(&p, &[2, -3, 3], size)?, Some(1));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn max_element_with<T: DeviceType>(
    policy: &Policy,
    items: impl Input<T>,
    order: impl Order<T>,
) -> Result<Option<usize>> {
    min_element_with(policy, items, Reverse(order))
}

/// Whether no item is less than the one before it.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// assert!(hipthrust::is_sorted(&p, &[1, 1, 2])?);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn is_sorted<T: DeviceOrd>(policy: &Policy, items: impl Input<T>) -> Result<bool> {
    is_sorted_with(policy, items, Less)
}

/// As [`is_sorted`], by any [order](crate::order).
///
/// ```
/// use hipthrust::{Policy, order::Greater};
///
/// let p = Policy::auto()?;
/// assert!(hipthrust::is_sorted_with(&p, &[2, 1, 1], Greater)?);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn is_sorted_with<T: DeviceType>(
    policy: &Policy,
    items: impl Input<T>,
    order: impl Order<T>,
) -> Result<bool> {
    let in_order = Related::new((&order, Test::IsNotGreater))?;
    answer(true, |result| {
        reduce::is_sorted(Call::pooled(policy), items.source(), &in_order, result)
    })
}
