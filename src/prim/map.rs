//! `scatter` and `scatter_if`, in two calls.

use crate::args::{Index, Input, Output};
use crate::drivers::map;
use crate::exec::Call;
use crate::{DeviceSliceMut, Policy, Result};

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
        Call::with_temp(policy, temp),
        input.source(),
        I::widen(map.source()),
        output.target(),
    )
}

/// [`scatter_if`](crate::scatter_if) in two calls. The size follows the length of the output.
///
/// ```
/// use hipthrust::{Counting, DeviceVec, Policy, prim};
///
/// let p = Policy::auto()?;
/// let (map, mask) = (DeviceVec::from_slice(&p, &[9, 0])?, DeviceVec::from_slice(&p, &[false, true])?);
/// let mut placed = DeviceVec::filled(&p, 0u8, 2)?;
/// let size = prim::scatter_if(&p, None, Counting(5..7), &map, &mask, &mut placed)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// prim::scatter_if(&p, Some(temp.slice_mut(..)), Counting(5..7), &map, &mask, &mut placed)?;
/// assert_eq!(placed.to_vec()?, [6, 0]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn scatter_if<I: Index, T>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    input: impl Input<T>,
    map: impl Input<I>,
    mask: impl Input<bool>,
    mut output: impl Output<T>,
) -> Result<usize> {
    let (map, mask) = (I::widen(map.source()), Some(mask.source()));
    map::scatter_if(Call::with_temp(policy, temp), input.source(), map, mask, output.target())
}
