//! The ways to say where an input's segments lie.

use super::{Bounds, Index, Input, sealed};

/// Equal segments of this width, in place of an array of offsets. An input whose length is no
/// multiple of the width is refused.
///
/// ```
/// use hipthrust::{Policy, Rows};
///
/// let mut keys = [3, 1, 2, 9, 4, 0];
/// hipthrust::segmented_sort(&Policy::auto()?, &mut keys, Rows(3))?;
/// assert_eq!(keys, [1, 2, 3, 0, 4, 9]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows(pub usize);

/// Where an input's segments lie: [`Rows`], or an [`Input`] of integers, of which segment `i` is
/// `offsets[i]..offsets[i + 1]`.
///
/// ```
/// use hipthrust::{Policy, Result, Rows, args::{Index, Offsets}};
///
/// fn sorted<I: Index>(mut keys: [u8; 4], segments: impl Offsets<I>) -> Result<[u8; 4]> {
///     hipthrust::segmented_sort(&Policy::auto()?, &mut keys, segments).map(|()| keys)
/// }
/// assert_eq!(sorted([4, 3, 2, 1], Rows(2))?, sorted([4, 3, 2, 1], &[0, 2, 4])?);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say where the segments lie",
    note = "pass `Rows(width)`, or `&offsets` with one integer more than there are segments"
)]
pub trait Offsets<I>: sealed::Offsets<I> {}

impl Bounds<'_> {
    /// How many segments an input of `len` items has, with no `Prefix` applied to either.
    pub(crate) fn count(&self, len: usize) -> usize {
        match self {
            Self::Rows(width) => len.checked_div(*width).unwrap_or(0),
            Self::Offsets(offsets) => offsets.len.saturating_sub(1),
        }
    }
}

impl Offsets<usize> for Rows {}
impl sealed::Offsets<usize> for Rows {
    fn bounds(&self) -> Bounds<'_> {
        Bounds::Rows(self.0)
    }
}

impl<I: Index, X: Input<I>> Offsets<I> for X {}
impl<I: Index, X: Input<I>> sealed::Offsets<I> for X {
    fn bounds(&self) -> Bounds<'_> {
        Bounds::Offsets(I::widen(self.source()))
    }
}
