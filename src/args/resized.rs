//! An output whose length the call decides.

use super::sealed::{self, Item, Write};
use super::{Index, IndexOutput, Integers, Output};
use crate::DeviceVec;
use crate::items::Items;
use crate::memory::growth::Tail;

/// An output that takes the length of what is written to it. It wraps `&mut` a [`DeviceVec`] or a
/// `Vec`, and can be a column of a [`Zip`](crate::Zip).
///
/// The vector grows if it must, and never gives up capacity. A call that returns a count makes room
/// for the most that it could write. A call that takes its length from the output, such as
/// [`fill`](crate::fill), keeps the one that it has. After an error, the length is as it was.
///
/// Under [`nosync`](crate::Policy::nosync), a call waits if the length comes from a
/// [`Prefix`](crate::Prefix), or if the device may refuse its indices or offsets.
///
/// It is refused in [`prim`](crate::prim), in place, and where a call leaves slots untouched, as
/// [`scatter`](crate::scatter) does.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, Resized, device_fn};
///
/// let p = Policy::auto()?;
/// let mut even = DeviceVec::with_capacity(&p, 0)?;
/// hipthrust::copy_if(&p, &[1u8, 2, 3, 4], Resized(&mut even), device_fn!(|x: &u8| x % 2 == 0))?;
/// assert_eq!(even.to_vec()?, [2, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Debug)]
pub struct Resized<V>(pub V);

macro_rules! resized {
    ($($Vector:ident),*) => {$(
        impl<T: Item> Output<T> for Resized<&mut $Vector<T>> {}
        impl<T: Item> Write<T> for Resized<&mut $Vector<T>> {
            fn target(&mut self) -> Items<'_> {
                Items::resized::<T>(self.0.len(), Tail::new(self.0, 0))
            }
        }

        impl<I: Index> IndexOutput<I> for Resized<&mut $Vector<I>> {}
        impl<I: Index> sealed::IndexOutput<I> for Resized<&mut $Vector<I>> {
            fn integers(&mut self) -> Integers<'_> {
                I::output(self.target())
            }
        }
    )*};
}
resized!(DeviceVec, Vec);
