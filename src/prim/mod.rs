//! The sorts with temporary storage that you own, in two calls, as in rocPRIM and CUB.
//!
//! 1. Call with `None`. Nothing is launched. The kernels for this length are readied, and the
//!    result is the number of bytes needed, which is at least 1.
//! 2. Call again with that many bytes or more, of any alignment and content. This call allocates
//!    no device memory and, under [`nosync`](crate::Policy::nosync), never waits.
//!
//! The size depends only on the device, the types, the order, the argument forms and the length.
//! It never shrinks as the length grows, so storage for the longest input serves every shorter one.
//!
//! On a GPU policy, these functions refuse host memory.
//!
//! ```
//! use hipthrust::{DeviceVec, Policy, Positions, order::Bits, prim};
//!
//! let p = Policy::auto()?;
//! let ids = DeviceVec::from_slice(&p, &[5i32, 63, 0, 5])?;
//! let mut sorted = DeviceVec::filled(&p, 0i32, 4)?;
//! let mut from = DeviceVec::filled(&p, 0u32, 4)?;
//!
//! let size =
//!     prim::radix_sort_pairs(&p, None, (&ids, &mut sorted), Positions(&mut from), Bits(0..6))?;
//! let mut temp = DeviceVec::filled(&p, 0u8, size)?;
//! let temp = Some(temp.slice_mut(..));
//! prim::radix_sort_pairs(&p, temp, (&ids, &mut sorted), Positions(&mut from), Bits(0..6))?;
//! assert_eq!(from.to_vec()?, [2, 0, 3, 1]);
//! # Ok::<(), hipthrust::Error>(())
//! ```

mod by_index;
mod cpu;
mod gpu;
mod merge_sort;
mod radix_sort;
mod scratch;
pub(crate) mod sort;
pub(crate) mod tuning;

use crate::args::{Column, InOut, Values};
use crate::order::{Order, RadixOrder};
use crate::types::ranking::{Merge, Radix};
use crate::{DeviceSliceMut, DeviceType, Policy, Result};
use sort::{Sort, Temp};

/// Radix sort of keys. An order that needs comparisons does not compile. Returns the bytes of
/// temporary storage needed.
///
/// ```
/// use hipthrust::{DeviceVec, order::Less, prim};
///
/// let p = hipthrust::Policy::auto()?;
/// let mut keys = DeviceVec::from_slice(&p, &[3, 1, 2])?;
/// let size = prim::radix_sort_keys(&p, None, &mut keys, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// prim::radix_sort_keys(&p, Some(temp.slice_mut(..)), &mut keys, Less)?;
/// assert_eq!(keys.to_vec()?, [1, 2, 3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn radix_sort_keys<T: DeviceType, O: RadixOrder<T>>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut keys: impl InOut<T>,
    order: O,
) -> Result<usize> {
    let run = |sort: Sort<'_>| two_call(policy, temp, sort);
    Sort::with::<Radix, T, (), O, usize>(keys.column(), Column::default(), &order, run)
}

/// Radix sort of keys with values. An order that needs comparisons does not compile. Returns the bytes of
/// temporary storage needed.
///
/// ```
/// use hipthrust::{DeviceVec, order::Less, prim};
///
/// let p = hipthrust::Policy::auto()?;
/// let mut keys = DeviceVec::from_slice(&p, &[3, 1, 2])?;
/// let mut values = DeviceVec::from_slice(&p, &['c', 'a', 'b'])?;
/// let size = prim::radix_sort_pairs(&p, None, &mut keys, &mut values, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// prim::radix_sort_pairs(&p, Some(temp.slice_mut(..)), &mut keys, &mut values, Less)?;
/// assert_eq!(values.to_vec()?, ['a', 'b', 'c']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn radix_sort_pairs<T: DeviceType, V: Copy + Send + Sync + 'static, O: RadixOrder<T>>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut keys: impl InOut<T>,
    mut values: impl Values<V>,
    order: O,
) -> Result<usize> {
    let run = |sort: Sort<'_>| two_call(policy, temp, sort);
    Sort::with::<Radix, T, V, O, usize>(keys.column(), values.value_column(), &order, run)
}

/// Merge sort of keys, by any order. Returns the bytes of
/// temporary storage needed.
///
/// ```
/// use hipthrust::{DeviceVec, order::Less, prim};
///
/// let p = hipthrust::Policy::auto()?;
/// let mut keys = DeviceVec::from_slice(&p, &[3, 1, 2])?;
/// let size = prim::merge_sort_keys(&p, None, &mut keys, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// prim::merge_sort_keys(&p, Some(temp.slice_mut(..)), &mut keys, Less)?;
/// assert_eq!(keys.to_vec()?, [1, 2, 3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn merge_sort_keys<T: DeviceType, O: Order<T>>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut keys: impl InOut<T>,
    order: O,
) -> Result<usize> {
    let run = |sort: Sort<'_>| two_call(policy, temp, sort);
    Sort::with::<Merge, T, (), O, usize>(keys.column(), Column::default(), &order, run)
}

/// Merge sort of keys with values, by any order. Returns the bytes of
/// temporary storage needed.
///
/// ```
/// use hipthrust::{DeviceVec, order::Less, prim};
///
/// let p = hipthrust::Policy::auto()?;
/// let mut keys = DeviceVec::from_slice(&p, &[3, 1, 2])?;
/// let mut values = DeviceVec::from_slice(&p, &['c', 'a', 'b'])?;
/// let size = prim::merge_sort_pairs(&p, None, &mut keys, &mut values, Less)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// prim::merge_sort_pairs(&p, Some(temp.slice_mut(..)), &mut keys, &mut values, Less)?;
/// assert_eq!(values.to_vec()?, ['a', 'b', 'c']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn merge_sort_pairs<T: DeviceType, V: Copy + Send + Sync + 'static, O: Order<T>>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut keys: impl InOut<T>,
    mut values: impl Values<V>,
    order: O,
) -> Result<usize> {
    let run = |sort: Sort<'_>| two_call(policy, temp, sort);
    Sort::with::<Merge, T, V, O, usize>(keys.column(), values.value_column(), &order, run)
}

fn two_call(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    sort: Sort<'_>,
) -> Result<usize> {
    let plan = sort.plan(policy)?;
    if let Some(temp) = temp {
        plan.run(Temp::User(temp.view.region))?;
    }
    Ok(plan.temp_bytes())
}
