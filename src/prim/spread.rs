//! `expand`, `shuffle` and `scatter_reduce`, in two calls.

use crate::args::{Index, IndexOutput, Input};
use crate::drivers::expand::{self, PairOutput, Pairs};
use crate::exec::Call;
use crate::{DeviceSliceMut, Policy, Result};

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
