//! The folds and scans of segments, in two calls.

use crate::args::{InOut, Index, Input, Offsets, Output};
use crate::drivers::scan::scan_segments;
use crate::drivers::segmented_reduce::reduce;
use crate::exec::Call;
use crate::items::Items;
use crate::op::{Folding, Op};
use crate::{DeviceSliceMut, DeviceType, Policy, Result};

/// [`segmented_reduce`](crate::segmented_reduce) in two calls. The size also grows with the number
/// of segments.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, Rows, op::Plus, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 1, 2, 4])?;
/// let mut totals = DeviceVec::filled(&p, 0u8, 2)?;
/// let size = prim::segmented_reduce(&p, None, &items, Rows(2), 0, Plus, &mut totals)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::segmented_reduce(&p, temp, &items, Rows(2), 0, Plus, &mut totals)?;
/// assert_eq!(totals.to_vec()?, [4, 6]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn segmented_reduce<T: DeviceType, I: Index>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    items: impl Input<T>,
    segments: impl Offsets<I>,
    init: T,
    op: impl Op<T>,
    mut output: impl Output<T>,
) -> Result<usize> {
    let (call, init) = (Call::with_temp(policy, temp), Items::constant(&init, 1));
    reduce(call, items.source(), segments.bounds(), init, &Folding::new(&op), output.target())
}

/// [`segmented_inclusive_scan`](crate::segmented_inclusive_scan) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, Rows, op::Plus, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[3u8, 1, 2, 4])?;
/// let size = prim::segmented_inclusive_scan(&p, None, &mut items, Rows(2), Plus)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::segmented_inclusive_scan(&p, temp, &mut items, Rows(2), Plus)?;
/// assert_eq!(items.to_vec()?, [3, 4, 2, 6]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn segmented_inclusive_scan<T: DeviceType, I: Index>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    segments: impl Offsets<I>,
    op: impl Op<T>,
) -> Result<usize> {
    let call: Call<'_> = Call::with_temp(policy, temp);
    scan_segments(call, items.io(), segments.bounds(), None, &Folding::new(&op))
}

/// [`segmented_exclusive_scan`](crate::segmented_exclusive_scan) in two calls.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, Rows, op::Plus, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[3u8, 1, 2, 4])?;
/// let size = prim::segmented_exclusive_scan(&p, None, &mut items, Rows(2), 0, Plus)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// let temp = Some(temp.slice_mut(..));
/// prim::segmented_exclusive_scan(&p, temp, &mut items, Rows(2), 0, Plus)?;
/// assert_eq!(items.to_vec()?, [0, 3, 0, 2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn segmented_exclusive_scan<T: DeviceType, I: Index>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    segments: impl Offsets<I>,
    init: T,
    op: impl Op<T>,
) -> Result<usize> {
    let (call, init) = (Call::with_temp(policy, temp), Items::constant(&init, 1));
    scan_segments(call, items.io(), segments.bounds(), Some(init), &Folding::new(&op))
}
