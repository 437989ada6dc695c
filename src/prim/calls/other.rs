//! Scatter, merge, histogram and the segmented sorts, in two calls.

use crate::args::{Column, InOut, Index, Input, Output, Values};
use crate::order::Order;
use crate::order::relation::{Related, Test};
use crate::prim::{job::Job, map, search, sort::sort};
use crate::{DeviceSliceMut, DeviceType, Policy, Result};

/// [`scatter`](crate::scatter) in two calls. The size follows the length of the output.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let map = DeviceVec::from_slice(&p, &[2, 0, 1])?;
/// let mut placed = DeviceVec::from_slice(&p, &[0u8; 3])?;
/// let size = prim::scatter(&p, None, &items, &map, &mut placed)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::scatter(&p, temp, &items, &map, &mut placed)?;
/// assert_eq!(placed.to_vec()?, [1, 2, 3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn scatter<I: Index, T>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    input: impl Input<T>,
    map: impl Input<I>,
    mut output: impl Output<T>,
) -> Result<usize> {
    map::scatter(
        Job::two_call(policy, temp),
        input.source(),
        I::widen(map.source()),
        output.target(),
    )
}

/// [`merge_with`](crate::merge_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let a = DeviceVec::from_slice(&p, &[1, 4])?;
/// let b = DeviceVec::from_slice(&p, &[2])?;
/// let mut both = DeviceVec::from_slice(&p, &[0; 3])?;
/// let size = prim::merge(&p, None, &a, &b, &mut both, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::merge(&p, temp, &a, &b, &mut both, Less)?;
/// assert_eq!(both.to_vec()?, [1, 2, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn merge<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    a: impl Input<T>,
    b: impl Input<T>,
    mut output: impl Output<T>,
    order: impl Order<T>,
) -> Result<usize> {
    let less = Related::new((&order, Test::Less))?;
    search::merge(Job::two_call(policy, temp), a.source(), b.source(), output.target(), &less)
}

/// [`histogram`](crate::histogram) in two calls. The size follows the number of counts.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, prim};
///
/// let p = Policy::auto()?;
/// let bins = DeviceVec::from_slice(&p, &[2, 0, 2])?;
/// let mut counts = DeviceVec::from_slice(&p, &[0u32; 3])?;
/// let size = prim::histogram(&p, None, &bins, &mut counts)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::histogram(&p, temp, &bins, &mut counts)?;
/// assert_eq!(counts.to_vec()?, [1, 0, 2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn histogram<I: Index, C: Index>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    bins: impl Input<I>,
    mut counts: impl Output<C>,
) -> Result<usize> {
    search::histogram(
        Job::two_call(policy, temp),
        I::widen(bins.source()),
        (counts.target(), C::limit()),
    )
}

/// [`segmented_sort_with`](crate::segmented_sort_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let offsets = DeviceVec::from_slice(&p, &[0, 2, 3])?;
/// let size = prim::segmented_sort(&p, None, &mut items, &offsets, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::segmented_sort(&p, temp, &mut items, &offsets, Less)?;
/// assert_eq!(items.to_vec()?, [1, 3, 2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn segmented_sort<T: DeviceType, I: Index, O: Order<T>>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut keys: impl InOut<T>,
    offsets: impl Input<I>,
    order: O,
) -> Result<usize> {
    sort::<O::Route, T, (), O>(
        Job::two_call(policy, temp),
        keys.column(),
        Column::default(),
        I::widen(offsets.source()),
        &order,
    )
}

/// [`segmented_sort_by_key_with`](crate::segmented_sort_by_key_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut values = DeviceVec::from_slice(&p, &[1, 2, 4])?;
/// let offsets = DeviceVec::from_slice(&p, &[0, 2, 3])?;
/// let size = prim::segmented_sort_by_key(&p, None, &mut items, &mut values, &offsets, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::segmented_sort_by_key(&p, temp, &mut items, &mut values, &offsets, Less)?;
/// assert_eq!(values.to_vec()?, [2, 1, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn segmented_sort_by_key<
    T: DeviceType,
    V: Copy + Send + Sync + 'static,
    I: Index,
    O: Order<T>,
>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut keys: impl InOut<T>,
    mut values: impl Values<V>,
    offsets: impl Input<I>,
    order: O,
) -> Result<usize> {
    sort::<O::Route, T, V, O>(
        Job::two_call(policy, temp),
        keys.column(),
        values.value_column(),
        I::widen(offsets.source()),
        &order,
    )
}
