//! Changing items where they are: from a second input, under a mask, or through atomics.

use crate::args::{InOut, Index, Input, Output};
use crate::drivers::map;
use crate::exec::Call;
use crate::op::UnaryOp;
use crate::op::update::{BinaryOp, Updating};
use crate::{DeviceType, Policy, Result};

/// Makes each item `function(&item, &with[i])`. The function is a [`device_fn!`](crate::device_fn),
/// whose two types may differ, or an operation such as [`Plus`](crate::op::Plus).
///
/// ```
/// use hipthrust::{Policy, device_fn, op::Plus};
///
/// let (p, mut places) = (Policy::auto()?, [1.0f32, 2.0]);
/// hipthrust::update(&p, &mut places, &[4i8, -2], device_fn!(|x: &f32, v: &i8| x + *v as f32 / 2.0))?;
/// hipthrust::update(&p, &mut places, &[10.0, 20.0], Plus)?;
/// assert_eq!(places, [13.0, 21.0]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn update<T: DeviceType, U: DeviceType, R: DeviceType>(
    policy: &Policy,
    mut items: impl InOut<T, R>,
    with: impl Input<U>,
    function: impl BinaryOp<T, U, R>,
) -> Result<()> {
    map::update(Call::pooled(policy), items.io(), with.source(), &Updating::new(&function))
        .map(drop)
}

/// Calls a function exactly once for each item, in no set order. The function acts through the
/// [atomics](crate::device_fn#atomics) that it captures.
///
/// ```
/// use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
/// use hipthrust::{DeviceVec, Policy, device_fn};
///
/// let p = Policy::auto()?;
/// let mut depths = DeviceVec::filled(&p, u32::MAX, 2)?;
/// let draw = device_fn!([depths: &[AtomicU32]] |&(pixel, depth): &(usize, u32)| {
///     depths[pixel].fetch_min(depth, Relaxed);
/// });
/// hipthrust::for_each(&p, &[(0, 7), (1, 5), (0, 3)], draw)?;
/// assert_eq!(depths.to_vec()?, [3, 5]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn for_each<T>(
    policy: &Policy,
    input: impl Input<T>,
    function: impl UnaryOp<T, ()>,
) -> Result<()> {
    map::for_each(Call::pooled(policy), input.source(), function.erased()).map(drop)
}

/// [`gather`](crate::gather) where `mask[i]` is `true`. The other outputs stay as they are, and
/// their indices are never looked at.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let mut picked = ['-'; 3];
/// hipthrust::gather_if(&p, &[1, -1, 0], &[true, false, true], &['a', 'b'], &mut picked)?;
/// assert_eq!(picked, ['b', '-', 'a']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn gather_if<I: Index, T>(
    policy: &Policy,
    map: impl Input<I>,
    mask: impl Input<bool>,
    input: impl Input<T>,
    mut output: impl Output<T>,
) -> Result<()> {
    let (map, mask) = (I::widen(map.source()), Some(mask.source()));
    map::gather_if(Call::pooled(policy), map, mask, input.source(), output.target()).map(drop)
}

/// [`scatter`](crate::scatter) of the items whose `mask[i]` is `true`. The other indices are never
/// looked at.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let mut placed = ['-'; 2];
/// hipthrust::scatter_if(&p, &['a', 'b'], &[99, 0], &[false, true], &mut placed)?;
/// assert_eq!(placed, ['b', '-']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn scatter_if<I: Index, T>(
    policy: &Policy,
    input: impl Input<T>,
    map: impl Input<I>,
    mask: impl Input<bool>,
    mut output: impl Output<T>,
) -> Result<()> {
    let (map, mask) = (I::widen(map.source()), Some(mask.source()));
    map::scatter_if(Call::pooled(policy), input.source(), map, mask, output.target()).map(drop)
}
