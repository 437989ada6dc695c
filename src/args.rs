//! The forms in which a call takes its data.
//!
//! | Form | Meaning |
//! | --- | --- |
//! | `&mut x` | in place |
//! | `(&src, &mut dst)` | out of place; both are equally long |
//! | `Positions(&mut idx)` | for values only: where each key came from |
//!
//! `x` is a [`DeviceVec`], a [`DeviceSlice`] or a [`DeviceSliceMut`], and a device slice can also be
//! passed by value. It may be a host `Vec`, slice or array too, which is staged through the device.
//!
//! The traits here are sealed. Name them to write a function that takes the same forms:
//!
//! ```
//! use hipthrust::{DeviceOrd, Policy, args::InOut, order::Greater};
//!
//! fn descending<T: DeviceOrd>(p: &Policy, keys: impl InOut<T>) -> hipthrust::Result<()> {
//!     hipthrust::sort_with(p, keys, Greater)
//! }
//!
//! let mut out = [0; 3];
//! descending(&Policy::auto()?, (&[1, 3, 2], &mut out))?;
//! assert_eq!(out, [3, 2, 1]);
//! # Ok::<(), hipthrust::Error>(())
//! ```

use num_traits::PrimInt;

use crate::memory::region::Region;
use crate::{DeviceSlice, DeviceSliceMut, DeviceType, DeviceVec};
pub(crate) use sealed::Column;
use sealed::{Buffer, BufferMut, Item, Output as _};

/// Items that a call reads: `&x`, or a device slice.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an input of `{T}` items",
    note = "pass `&x`, where `x` is a `DeviceVec`, a device slice, or a host `Vec`, slice or array"
)]
pub trait Input<T>: sealed::Input<T> {}

/// Items that a call writes: `&mut x`, or a `DeviceSliceMut`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an output of `{T}` items",
    note = "pass `&mut x`, where `x` is a `DeviceVec`, a device slice, or a host `Vec`, slice or array"
)]
pub trait Output<T>: sealed::Output<T> {}

/// Items that a call reads and writes: an [`Output`], or an [`Input`] paired with one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a form in which `{T}` items can be passed",
    note = "pass `&mut x` to work in place, or `(&src, &mut dst)`"
)]
pub trait InOut<T>: sealed::InOut<T> {}

/// The values of a sort: an [`InOut`] of any `Copy + Send + Sync + 'static` type, or [`Positions`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a form in which values can be passed",
    note = "pass `&mut x`, `(&src, &mut dst)` or `Positions(&mut integers)`"
)]
pub trait Values<V>: sealed::Values<V> {}

/// An integer type, which can hold positions.
#[diagnostic::on_unimplemented(message = "positions must be integers, not `{Self}`")]
pub trait Index: DeviceType + sealed::Index {}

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

pub(crate) mod sealed {
    use super::Region;

    /// One argument of a call, with its type erased. In place, both regions are the same.
    #[derive(Clone, Copy, Default)]
    pub struct Column<'a> {
        /// `None` for positions.
        pub(crate) src: Option<Region<'a>>,
        /// `None` if the result is not wanted.
        pub(crate) dst: Option<Region<'a>>,
        pub(crate) item_bytes: usize,
        /// For positions: their type's name, and the largest that it holds.
        pub(crate) limit: Option<(&'static str, u128)>,
    }

    impl<'a> Column<'a> {
        pub(crate) fn new<T>(src: Option<Region<'a>>, dst: Option<Region<'a>>) -> Self {
            Self { src, dst, item_bytes: size_of::<T>(), limit: None }
        }
    }

    /// The bounds on an item that is only moved.
    pub trait Item: Copy + Send + Sync + 'static {}
    impl<T: Copy + Send + Sync + 'static> Item for T {}

    pub trait Buffer<T> {
        fn region(&self) -> Region<'_>;
    }

    pub trait BufferMut<T> {
        fn region_mut(&mut self) -> Region<'_>;
    }

    pub trait Input<T> {
        fn source(&self) -> Region<'_>;
    }

    pub trait Output<T> {
        fn target(&mut self) -> Region<'_>;
    }

    pub trait InOut<T> {
        fn column(&mut self) -> Column<'_>;
    }

    pub trait Values<V> {
        fn value_column(&mut self) -> Column<'_>;
    }

    pub trait Index {
        fn largest() -> u128;
    }
}

impl<T: DeviceType + PrimInt> Index for T {}
impl<T: PrimInt> sealed::Index for T {
    fn largest() -> u128 {
        T::max_value().to_u128().unwrap_or(u128::MAX)
    }
}

macro_rules! host_buffers {
    ($([$($generics:tt)*] $ty:ty),*) => {$(
        impl<T: Item, $($generics)*> Buffer<T> for $ty {
            fn region(&self) -> Region<'_> {
                Region { ptr: self.as_ptr().cast_mut().cast(), len: self.len(), home: None }
            }
        }
        impl<T: Item, $($generics)*> BufferMut<T> for $ty {
            fn region_mut(&mut self) -> Region<'_> {
                Region { len: self.len(), ptr: self.as_mut_ptr().cast(), home: None }
            }
        }
    )*};
}
host_buffers!([] [T], [] Vec<T>, [] Box<[T]>, [const N: usize] [T; N]);

macro_rules! device_buffers {
    ($trait:path, $method:ident($receiver:ty): $($ty:ty),*) => {$(
        impl<T: Item> $trait for $ty {
            fn $method(self: $receiver) -> Region<'_> {
                self.slice(..).region
            }
        }
    )*};
}
device_buffers!(Buffer<T>, region(&Self): DeviceVec<T>, DeviceSlice<'_, T>, DeviceSliceMut<'_, T>);
device_buffers!(BufferMut<T>, region_mut(&mut Self): DeviceVec<T>, DeviceSliceMut<'_, T>);
device_buffers!(sealed::Input<T>, source(&Self): DeviceSlice<'_, T>, DeviceSliceMut<'_, T>);
device_buffers!(sealed::Output<T>, target(&mut Self): DeviceSliceMut<'_, T>);

impl<T, B: Buffer<T> + ?Sized> Buffer<T> for &B {
    fn region(&self) -> Region<'_> {
        B::region(self)
    }
}

impl<T, B: Buffer<T> + ?Sized> Buffer<T> for &mut B {
    fn region(&self) -> Region<'_> {
        B::region(self)
    }
}

impl<T, B: BufferMut<T> + ?Sized> BufferMut<T> for &mut B {
    fn region_mut(&mut self) -> Region<'_> {
        B::region_mut(self)
    }
}

impl<T: Item> Input<T> for DeviceSlice<'_, T> {}
impl<T: Item> Input<T> for DeviceSliceMut<'_, T> {}
impl<T, B: Buffer<T> + ?Sized> Input<T> for &B {}
impl<T, B: Buffer<T> + ?Sized> sealed::Input<T> for &B {
    fn source(&self) -> Region<'_> {
        B::region(self)
    }
}

impl<T: Item> Output<T> for DeviceSliceMut<'_, T> {}
impl<T, B: BufferMut<T> + ?Sized> Output<T> for &mut B {}
impl<T, B: BufferMut<T> + ?Sized> sealed::Output<T> for &mut B {
    fn target(&mut self) -> Region<'_> {
        B::region_mut(self)
    }
}

/// Makes a form both an [`InOut`] and a [`Values`].
macro_rules! in_out {
    ([$($generics:tt)*] $ty:ty, |$this:ident| $regions:expr) => {
        impl<$($generics)*> InOut<T> for $ty {}
        impl<$($generics)*> Values<T> for $ty {}
        impl<$($generics)*> sealed::InOut<T> for $ty {
            fn column(&mut self) -> Column<'_> {
                let $this = self;
                let [src, dst]: [Region<'_>; 2] = $regions;
                Column::new::<T>(Some(src), Some(dst))
            }
        }
        impl<$($generics)*> sealed::Values<T> for $ty {
            fn value_column(&mut self) -> Column<'_> {
                sealed::InOut::column(self)
            }
        }
    };
}
in_out!([T, B: BufferMut<T> + ?Sized] &mut B, |this| [this.target(); 2]);
in_out!([T: Item] DeviceSliceMut<'_, T>, |this| [this.target(); 2]);
in_out!([T, I: Input<T>, O: Output<T>] (I, O), |this| [this.0.source(), this.1.target()]);

impl<I: Index, O: Output<I>> Values<I> for Positions<O> {}
impl<I: Index, O: Output<I>> sealed::Values<I> for Positions<O> {
    fn value_column(&mut self) -> Column<'_> {
        let limit = Some((std::any::type_name::<I>(), I::largest()));
        Column { limit, ..Column::new::<I>(None, Some(self.0.target())) }
    }
}
