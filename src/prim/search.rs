//! `merge` and `histogram`, in two calls.

use crate::args::{Index, Input, Output};
use crate::drivers::{histogram, merge};
use crate::exec::Call;
use crate::order::Order;
use crate::order::relation::{Related, Test};
use crate::{DeviceSliceMut, DeviceType, Policy, Result};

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
    let less = Related::new((&order, Test::IsLess))?;
    merge::merge(Call::with_temp(policy, temp), a.source(), b.source(), output.target(), &less)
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
    let (bins, counts) = (I::widen(bins.source()), C::output(counts.target()));
    histogram::histogram(Call::with_temp(policy, temp), bins, counts)
}
