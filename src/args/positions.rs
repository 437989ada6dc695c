//! The outputs that take positions.

use super::sealed::{self, Index as _, Write};
use super::{Discard, Index, Integers, Limit, Output, SortValues, Values};
use crate::DeviceSliceMut;
use crate::error::{Result, refuse};

/// Values that are each key's position in the input, written to the wrapped output. Its integer
/// type must be able to hold `len - 1`.
///
/// ```
/// use hipthrust::{Policy, Positions};
///
/// let (mut keys, mut from) = ([30, 10, 20], [0u8; 3]);
/// hipthrust::sort_by_key(&Policy::auto()?, &mut keys, Positions(&mut from))?;
/// assert_eq!((keys, from), ([10, 20, 30], [1, 2, 0]));
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Debug)]
pub struct Positions<O>(pub O);

/// As [`Positions`], but counted from the start of each key's segment. With [`Rows`](crate::Rows),
/// the integer type need only hold `width - 1`. A key outside every segment gets 0.
///
/// ```
/// use hipthrust::{LocalPositions, Policy, Rows};
///
/// let (p, mut keys, mut from) = (Policy::auto()?, [30, 10, 20, 5, 6, 4], [0u8; 6]);
/// hipthrust::segmented_sort_by_key(&p, &mut keys, LocalPositions(&mut from), Rows(3))?;
/// assert_eq!(from, [1, 2, 0, 2, 0, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Debug)]
pub struct LocalPositions<O>(pub O);

macro_rules! sort_values {
    ($($name:ident),*) => {$(
        impl<I: Index, O: Output<I>> Values<I> for $name<O> {}
        impl<I: Index, O: Output<I>> sealed::Values<I> for $name<O> {
            fn values(&mut self) -> SortValues<'_> {
                SortValues::$name(I::output(self.0.target()))
            }
        }
    )*};
}
sort_values!(Positions, LocalPositions);

/// Where a call writes positions: `&mut x` or a `DeviceSliceMut` of integers, or [`Discard`]. It
/// differs from [`Output`] in that `Discard` needs no type to be named. To pass on an
/// `impl Output<I>`, borrow it mutably.
///
/// ```
/// use hipthrust::{Discard, Policy, Result, args::{Index, IndexOutput}};
///
/// fn best<I: Index>(scores: &[f32], position: impl IndexOutput<I>) -> Result<f32> {
///     let mut best = [0.0];
///     hipthrust::top_k(&Policy::auto()?, scores, 1, &mut best, position).map(|()| best[0])
/// }
/// assert_eq!(best(&[0.1, 0.7], &mut [0u8])?, best(&[0.7, 0.1], Discard)?);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an output of positions",
    note = "pass `&mut x`, where `x` holds integers, or `Discard`"
)]
pub trait IndexOutput<I>: sealed::IndexOutput<I> {}

macro_rules! index_outputs {
    ($([$($generics:tt)*] $ty:ty, $I:ty;)*) => {$(
        impl<$($generics)*> IndexOutput<$I> for $ty {}
        impl<$($generics)*> sealed::IndexOutput<$I> for $ty {
            fn integers(&mut self) -> Integers<'_> {
                <$I>::output(Write::<$I>::target(self))
            }
        }
    )*};
}
index_outputs! {
    [I: Index, B: Write<I> + ?Sized] &mut B, I;
    [I: Index] DeviceSliceMut<'_, I>, I;
    [] Discard, usize;
}

/// Refuses positions among `len` items whose type cannot hold `last`.
pub(crate) fn check_positions((name, largest): Limit, len: usize, last: usize) -> Result<()> {
    if last as u128 > largest {
        refuse!(
            PositionsTooNarrow,
            "positions too narrow: {len} items need {last}, but {name} holds at most {largest}"
        );
    }
    Ok(())
}
