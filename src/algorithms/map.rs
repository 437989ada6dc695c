//! Making items, and moving each on its own.

use std::alloc::Layout;

use crate::args::{InOut, Index, Input, Io, Output, check_positions};
use crate::drivers::{map, transfer};
use crate::exec::Call;
use crate::items::Items;
use crate::op::UnaryOp;
use crate::{Policy, Result};

/// Sets every item to `value`.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let mut items = [0; 3];
/// hipthrust::fill(&p, &mut items, 7)?;
/// assert_eq!(items, [7, 7, 7]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn fill<T: Copy + Send + Sync + 'static>(
    policy: &Policy,
    mut output: impl Output<T>,
    value: T,
) -> Result<()> {
    let output: Items<'_> = output.target();
    map::copy(Call::pooled(policy), Items::constant(&value, output.len), output).map(drop)
}

/// Sets each item to its own position. The integer type must hold the last one.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let mut items = [9u8; 3];
/// hipthrust::sequence(&p, &mut items)?;
/// assert_eq!(items, [0, 1, 2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn sequence<I: Index>(policy: &Policy, mut output: impl Output<I>) -> Result<()> {
    let output: Items<'_> = output.target();
    map::copy(Call::pooled(policy), positions::<I>(output.len)?, output).map(drop)
}

/// Sets each item to a function of its position. The function may take any integer type that holds
/// the last one.
///
/// ```
/// use hipthrust::{Policy, device_fn};
///
/// let p = Policy::auto()?;
/// let mut items = [0usize; 4];
/// hipthrust::tabulate(&p, &mut items, device_fn!(|i: &usize| i * i))?;
/// assert_eq!(items, [0, 1, 4, 9]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn tabulate<I: Index, T>(
    policy: &Policy,
    mut output: impl Output<T>,
    function: impl UnaryOp<I, T>,
) -> Result<()> {
    let output: Items<'_> = output.target();
    let items: Items<'_> = positions::<I>(output.len)?.mapped::<T>(function.erased());
    map::copy(Call::pooled(policy), items, output).map(drop)
}

fn positions<I: Index>(len: usize) -> Result<Items<'static>> {
    check_positions(I::limit(), len, len.saturating_sub(1))?;
    Ok(Items::positions(Layout::new::<I>(), len))
}

/// Copies items to an equally long output. Either side may be in host memory. Under
/// [`nosync`](Policy::nosync) that makes the call wait, unless it is a [`PinnedVec`](crate::PinnedVec).
///
/// ```
/// use hipthrust::{DeviceVec, Policy};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::filled(&p, 0, 3)?;
/// hipthrust::copy(&p, &[4, 5], items.slice_mut(1..))?;
/// assert_eq!(items.to_vec()?, [0, 4, 5]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn copy<T>(policy: &Policy, input: impl Input<T>, mut output: impl Output<T>) -> Result<()> {
    transfer::copy(Call::pooled(policy), Io::apart(input.source(), output.target())).map(drop)
}

/// Reverses the order of the items.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let mut items = [1, 2, 3];
/// hipthrust::reverse(&p, &mut items)?;
/// assert_eq!(items, [3, 2, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn reverse<T>(policy: &Policy, mut items: impl InOut<T>) -> Result<()> {
    map::reverse(Call::pooled(policy), items.io()).map(drop)
}

/// Applies a function to each item. Out of place, it may give another type. For a function of two
/// inputs, pass a [`Zip`](crate::Zip).
///
/// ```
/// use hipthrust::{Policy, Zip, device_fn};
///
/// let p = Policy::auto()?;
/// let mut products = [0.0f32; 2];
/// let scale = device_fn!(|&(n, x): &(u8, f32)| n as f32 * x);
/// hipthrust::transform(&p, (Zip((&[2u8, 3], &[0.5f32, 1.5])), &mut products), scale)?;
/// assert_eq!(products, [1.0, 4.5]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn transform<T, R>(
    policy: &Policy,
    mut items: impl InOut<T, R>,
    function: impl UnaryOp<T, R>,
) -> Result<()> {
    let items = items.io();
    map::copy(Call::pooled(policy), items.src.mapped::<R>(function.erased()), items.dst).map(drop)
}

/// Writes `input[map[i]]` to `output[i]`. The output is as long as the map.
///
/// An index out of range is an error. Some other items may have been written by then.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let mut picked = [' '; 3];
/// hipthrust::gather(&p, &[2, 0, 2], &['a', 'b', 'c'], &mut picked)?;
/// assert_eq!(picked, ['c', 'a', 'c']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn gather<I: Index, T>(
    policy: &Policy,
    map: impl Input<I>,
    input: impl Input<T>,
    mut output: impl Output<T>,
) -> Result<()> {
    map::gather(Call::pooled(policy), I::widen(map.source()), input.source(), output.target())
        .map(drop)
}

/// Writes `input[i]` to `output[map[i]]`, and leaves the rest of the output. Of repeated indices,
/// one item wins, whole.
///
/// An index out of range is an error. Some other items may have been written by then.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let mut placed = ['-'; 3];
/// hipthrust::scatter(&p, &['a', 'b'], &[2, 0], &mut placed)?;
/// assert_eq!(placed, ['b', '-', 'a']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn scatter<I: Index, T>(
    policy: &Policy,
    input: impl Input<T>,
    map: impl Input<I>,
    mut output: impl Output<T>,
) -> Result<()> {
    map::scatter(Call::pooled(policy), input.source(), I::widen(map.source()), output.target())
        .map(drop)
}
