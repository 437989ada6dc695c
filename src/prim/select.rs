//! The algorithms that give a count, in two calls.

use crate::args::{InOut, Index, Input, Io, Output};
use crate::drivers::select::{Selection, select};
use crate::exec::Call;
use crate::op::{Folding, Op, UnaryOp};
use crate::order::Grouping;
use crate::order::relation::Related;
use crate::{DeviceSliceMut, DeviceType, Policy, Result};

/// [`copy_if`](crate::copy_if) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, device_fn, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut kept = DeviceVec::from_slice(&p, &[0u8])?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let even = device_fn!(|x: &u8| x % 2 == 0);
/// let size = prim::copy_if(&p, None, &items, &mut kept, even, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::copy_if(&p, temp, &items, &mut kept, even, &mut count)?;
/// assert_eq!(kept.to_vec()?, [2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn copy_if<T>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    input: impl Input<T>,
    mut output: impl Output<T>,
    test: impl UnaryOp<T, bool>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let (kept, io) =
        (Selection::Passing(test.erased()), Io::apart(input.source(), output.target()));
    select(Call::with_temp(policy, temp), kept, io, count.target())
}

/// [`remove_if`](crate::remove_if) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, device_fn, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let even = device_fn!(|x: &u8| x % 2 == 0);
/// let size = prim::remove_if(&p, None, &mut items, even, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::remove_if(&p, temp, &mut items, even, &mut count)?;
/// assert_eq!(count.to_vec()?, [2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn remove_if<T>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    test: impl UnaryOp<T, bool>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let kept = Selection::Failing(test.erased());
    select(Call::with_temp(policy, temp), kept, items.io(), count.target())
}

/// [`stable_partition`](crate::stable_partition) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, device_fn, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[3u8, 1, 2])?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let even = device_fn!(|x: &u8| x % 2 == 0);
/// let size = prim::stable_partition(&p, None, &mut items, even, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::stable_partition(&p, temp, &mut items, even, &mut count)?;
/// assert_eq!(items.to_vec()?, [2, 3, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn stable_partition<T>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    test: impl UnaryOp<T, bool>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let kept = Selection::Partition(test.erased());
    select(Call::with_temp(policy, temp), kept, items.io(), count.target())
}

/// [`unique_with`](crate::unique_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let mut keys = DeviceVec::from_slice(&p, &['a', 'a', 'b'])?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::unique(&p, None, &mut keys, Less, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::unique(&p, temp, &mut keys, Less, &mut count)?;
/// assert_eq!(count.to_vec()?, [2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn unique<T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    grouping: impl Grouping<T>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let starts = Related::new(grouping.boundary())?;
    let kept = Selection::Firsts(&starts, None);
    select(Call::with_temp(policy, temp), kept, items.io(), count.target())
}

/// [`unique_by_key_with`](crate::unique_by_key_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let mut keys = DeviceVec::from_slice(&p, &['a', 'a', 'b'])?;
/// let mut values = DeviceVec::from_slice(&p, &[1, 2, 4])?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::unique_by_key(&p, None, &mut keys, &mut values, Less, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::unique_by_key(&p, temp, &mut keys, &mut values, Less, &mut count)?;
/// assert_eq!(values.slice(..2).to_vec()?, [1, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn unique_by_key<K: DeviceType, V>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut keys: impl InOut<K>,
    mut values: impl InOut<V>,
    grouping: impl Grouping<K>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let starts = Related::new(grouping.boundary())?;
    let kept = Selection::Firsts(&starts, Some(values.io()));
    select(Call::with_temp(policy, temp), kept, keys.io(), count.target())
}

/// [`reduce_by_key_with`](crate::reduce_by_key_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, op::Plus, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let mut keys = DeviceVec::from_slice(&p, &['a', 'a', 'b'])?;
/// let mut values = DeviceVec::from_slice(&p, &[1, 2, 4])?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::reduce_by_key(&p, None, &mut keys, &mut values, Plus, Less, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::reduce_by_key(&p, temp, &mut keys, &mut values, Plus, Less, &mut count)?;
/// assert_eq!(values.slice(..2).to_vec()?, [3, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn reduce_by_key<K: DeviceType, V: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut keys: impl InOut<K>,
    mut values: impl InOut<V>,
    op: impl Op<V>,
    grouping: impl Grouping<K>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let (starts, op) = (Related::new(grouping.boundary())?, Folding::new(&op));
    let kept = Selection::Totals(&starts, values.io(), &op);
    select(Call::with_temp(policy, temp), kept, keys.io(), count.target())
}

/// [`run_length_encode_with`](crate::run_length_encode_with) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, order::Less, prim};
///
/// let p = Policy::auto()?;
/// let mut keys = DeviceVec::from_slice(&p, &['a', 'a', 'b'])?;
/// let mut lengths = DeviceVec::from_slice(&p, &[0u32; 2])?;
/// let mut count = DeviceVec::from_slice(&p, &[0usize])?;
/// let size = prim::run_length_encode(&p, None, &mut keys, &mut lengths, Less, &mut count)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::run_length_encode(&p, temp, &mut keys, &mut lengths, Less, &mut count)?;
/// assert_eq!(lengths.to_vec()?, [2, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn run_length_encode<T: DeviceType, C: Index>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    mut counts: impl Output<C>,
    grouping: impl Grouping<T>,
    mut count: impl Output<usize>,
) -> Result<usize> {
    let starts = Related::new(grouping.boundary())?;
    let kept = Selection::Lengths(&starts, C::output(counts.target()));
    select(Call::with_temp(policy, temp), kept, items.io(), count.target())
}
