//! `expand`, `shuffle` and `scatter_reduce`, in two calls.

use crate::args::{InOut, Index, IndexOutput, Input, Output};
use crate::drivers::expand::{self, PairOutput, Pairs};
use crate::drivers::{scatter_reduce, shuffle};
use crate::exec::Call;
use crate::op::{Folding, Op};
use crate::{DeviceSliceMut, DeviceType, Policy, Result};

/// [`expand`](crate::expand) in two calls. The total goes to one integer of any type, which a
/// [`Prefix`](crate::Prefix) can then take as its length. If the counts are refused, it is zero, so
/// that the calls queued after this one work on no items.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, prim};
///
/// let p = Policy::auto()?;
/// let counts = DeviceVec::from_slice(&p, &[1u8, 0, 2])?;
/// let mut pairs = DeviceVec::filled(&p, (9u32, 9u32), 4)?;
/// let mut len = DeviceVec::from_slice(&p, &[0u32])?;
/// let size = prim::expand(&p, None, &counts, &mut pairs, &mut len)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// prim::expand(&p, Some(temp.slice_mut(..)), &counts, &mut pairs, &mut len)?;
/// assert_eq!(pairs.to_vec()?, [(0, 0), (2, 0), (2, 1), (9, 9)]);
/// assert_eq!(len.to_vec()?, [3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn expand<C: Index, I: Index, R: Index, L: Index>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    counts: impl Input<C>,
    mut output: impl PairOutput<I, R>,
    mut total: impl IndexOutput<L>,
) -> Result<usize> {
    let (counts, pairs) = (C::widen(counts.source()), Pairs::new(&mut output));
    expand::expand(Call::with_temp(policy, temp), counts, pairs, total.integers())
}

/// [`shuffle`](crate::shuffle) in two calls. Only a shuffle in place needs room for the items.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, prim};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[1u8, 2, 3])?;
/// let mut temp = DeviceVec::filled(&p, 0u8, prim::shuffle(&p, None, &mut items, 7)?)?;
/// prim::shuffle(&p, Some(temp.slice_mut(..)), &mut items, 7)?;
/// assert_eq!(items.to_vec()?.iter().sum::<u8>(), 6);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn shuffle<T>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    mut items: impl InOut<T>,
    seed: u64,
) -> Result<usize> {
    shuffle::shuffle(Call::with_temp(policy, temp), items.io(), seed)
}

/// [`scatter_reduce`](crate::scatter_reduce) in two calls. The size follows the lengths of both the
/// input and the output.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, op::Max, prim};
///
/// let p = Policy::auto()?;
/// let items = DeviceVec::from_slice(&p, &[3u8, 9, 2])?;
/// let map = DeviceVec::from_slice(&p, &[1, 1, 0])?;
/// let mut best = DeviceVec::from_slice(&p, &[5u8, 5])?;
/// let size = prim::scatter_reduce(&p, None, &items, &map, &mut best, Max)?;
/// let mut temp = DeviceVec::filled(&p, 0u8, size)?;
/// prim::scatter_reduce(&p, Some(temp.slice_mut(..)), &items, &map, &mut best, Max)?;
/// assert_eq!(best.to_vec()?, [5, 9]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn scatter_reduce<I: Index, T: DeviceType>(
    policy: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    input: impl Input<T>,
    map: impl Input<I>,
    mut output: impl Output<T>,
    op: impl Op<T>,
) -> Result<usize> {
    let (call, map, op) =
        (Call::with_temp(policy, temp), I::widen(map.source()), Folding::new(&op));
    scatter_reduce::scatter_reduce(call, input.source(), map, output.target(), &op)
}
