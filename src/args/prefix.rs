//! An argument whose length lies on the device.

use super::sealed::{self, Read, Write};
use super::{InOut, Index, Input, Io, Output, SortValues, Values};
use crate::items::{Integer, Items, Kind};
use crate::{DeviceSlice, DeviceSliceMut};

/// The first `len[0]` items of an input, an output or an `io`, where `len` is a buffer of one
/// integer. Under [`nosync`](crate::Policy::nosync) the host never learns it, so one call can
/// write a count and the next can work on that many items.
///
/// Arguments that must be as long as the wrapped one are cut alike, and the rest of each is
/// untouched. A `len` that is negative or past the end is an error, and nothing is written.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, Prefix};
///
/// let p = Policy::auto()?.nosync();
/// let len = DeviceVec::from_slice(&p, &[3u32])?;
/// let mut keys = DeviceVec::from_slice(&p, &[7, 9, 8, 0])?;
/// let mut values = DeviceVec::from_slice(&p, &['a', 'b', 'c', 'd'])?;
/// hipthrust::sort_by_key(&p, Prefix(&mut keys, &len), &mut values)?;
/// assert_eq!(values.to_vec()?, ['a', 'c', 'b', 'd']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Prefix<X, L>(pub X, pub L);

/// A borrowed buffer of integers, or a view of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not the length of a `Prefix`",
    note = "pass `&len`, where `len` is a `DeviceVec` or a slice of one integer"
)]
pub trait Length {
    fn integer(&self) -> Integer<'_>;
}

fn integer_in<I: Index>(buffer: Items<'_>) -> Integer<'_> {
    let Kind::Buffer(_, Some(region)) = buffer.kind else { unreachable!("a length is a buffer") };
    Integer { region, bytes: size_of::<I>(), is_signed: I::widen(buffer).is_signed() }
}

macro_rules! lengths {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<I: Index, $($generics)*> Length for $ty {
            fn integer(&self) -> Integer<'_> {
                integer_in::<I>(Read::<I>::source(self))
            }
        }
    )*};
}
lengths!([] &crate::DeviceVec<I>, [] DeviceSlice<'_, I>, [] &DeviceSlice<'_, I>);
lengths!([] &DeviceSliceMut<'_, I>, [] &[I], [] &Vec<I>, [const N: usize] &[I; N]);
lengths!([] &crate::PinnedVec<I>);

fn cut<'a>(mut items: Items<'a>, len: &'a impl Length) -> Items<'a> {
    items.prefixes.push(len.integer());
    items
}

fn cut_io<'a>(Io { src, dst, is_in_place }: Io<'a>, len: &'a impl Length) -> Io<'a> {
    Io { src: cut(src, len), dst: cut(dst, len), is_in_place }
}

impl<T, X: Read<T>, L: Length> Input<T> for Prefix<X, L> {}
impl<T, X: Read<T>, L: Length> Read<T> for Prefix<X, L> {
    fn source(&self) -> Items<'_> {
        cut(self.0.source(), &self.1)
    }
}

impl<T, X: Output<T>, L: Length> Output<T> for Prefix<X, L> {}
impl<T, X: Output<T>, L: Length> Write<T> for Prefix<X, L> {
    fn target(&mut self) -> Items<'_> {
        cut(self.0.target(), &self.1)
    }
}

impl<T, R, X: InOut<T, R>, L: Length> InOut<T, R> for Prefix<X, L> {}
impl<T, R, X: InOut<T, R>, L: Length> sealed::InOut<T, R> for Prefix<X, L> {
    fn io(&mut self) -> Io<'_> {
        cut_io(self.0.io(), &self.1)
    }
}

impl<V, X: Values<V>, L: Length> Values<V> for Prefix<X, L> {}
impl<V, X: Values<V>, L: Length> sealed::Values<V> for Prefix<X, L> {
    fn values(&mut self) -> SortValues<'_> {
        let mut values: SortValues<'_> = self.0.values();
        match &mut values {
            SortValues::Items(io) => *io = cut_io(io.clone(), &self.1),
            SortValues::Positions(positions) | SortValues::LocalPositions(positions) => {
                positions.items.prefixes.push(self.1.integer());
            }
        }
        values
    }
}

impl<I, X: super::IndexOutput<I>, L: Length> super::IndexOutput<I> for Prefix<X, L> {}
impl<I, X: super::IndexOutput<I>, L: Length> sealed::IndexOutput<I> for Prefix<X, L> {
    fn integers(&mut self) -> super::Integers<'_> {
        let mut integers: super::Integers<'_> = self.0.integers();
        integers.items.prefixes.push(self.1.integer());
        integers
    }
}
