//! The inputs and outputs that take no memory of their own, and columns side by side.

use std::mem::offset_of;
use std::ops::Range;

use super::sealed::{self, Read, Write};
use super::{Index, Input, Output};
use crate::items::{Items, Kind};
use crate::op::sealed::UnaryOp;

/// An input of the integers in a range, which takes no memory.
///
/// ```
/// use hipthrust::{Counting, Policy, op::Plus};
///
/// assert_eq!(hipthrust::reduce(&Policy::auto()?, Counting(1..101u32), 0, Plus)?, 5050);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counting<I>(pub Range<I>);

/// An input of a [`device_fn!`](crate::device_fn)'s results on another's items. The kernel that
/// reads it calls the function, perhaps more than once for an item.
///
/// ```
/// use hipthrust::{Map, Policy, device_fn, op::Plus};
///
/// let squares = Map(&[200u8, 100], device_fn!(|x: &u8| *x as u32 * *x as u32));
/// assert_eq!(hipthrust::reduce(&Policy::auto()?, &squares, 0, Plus)?, 50_000);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Map<I, F>(pub I, pub F);

/// Up to eight equally long columns, as one of tuples. Of inputs it is an input. Of outputs it is
/// an output, which can also be sorted or scanned in place.
///
/// ```
/// use hipthrust::{Policy, Zip};
///
/// let (mut rows, mut columns) = ([1, 0, 1], [7, 9, 2]);
/// hipthrust::sort(&Policy::auto()?, Zip((&mut rows, &mut columns)))?;
/// assert_eq!((rows, columns), ([0, 1, 1], [9, 2, 7]));
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Zip<Columns>(pub Columns);

/// An output of any type and length, which stores nothing. It can be a column of a [`Zip`].
///
/// ```
/// use hipthrust::{Discard, Policy, op::Plus};
///
/// let (p, mut totals) = (Policy::auto()?, [0; 2]);
/// hipthrust::reduce_by_key(&p, (&[7, 7, 9], Discard), (&[1, 2, 4], &mut totals), Plus)?;
/// assert_eq!(totals, [3, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Discard;

impl<T: sealed::Item> Output<T> for Discard {}
impl<T: sealed::Item> Write<T> for Discard {
    fn target(&mut self) -> Items<'_> {
        Items::new::<T>(0, Kind::Discard)
    }
}

impl<I: Index> Input<I> for Counting<I> {}
impl<I: Index> Read<I> for Counting<I> {
    fn source(&self) -> Items<'_> {
        let (start, len) = I::span(&self.0);
        Items::new::<I>(len.try_into().unwrap_or(usize::MAX), Kind::Counting(start))
    }
}

impl<R, I: Read<F::Input>, F: UnaryOp<Output = R>> Input<R> for Map<I, F> {}
impl<R, I: Read<F::Input>, F: UnaryOp<Output = R>> Read<R> for Map<I, F> {
    fn source(&self) -> Items<'_> {
        self.0.source().mapped::<R>(self.1.erased())
    }
}

fn zip<T>(parts: Vec<(usize, Items<'_>)>) -> Items<'_> {
    let fixed = parts.iter().find(|(_, part)| !part.takes_any_len());
    let stored = fixed.or_else(|| parts.iter().find(|(_, part)| part.is_resized()));
    let len: usize = stored.map_or(0, |(_, part)| part.len);
    let mut items = Items::new::<T>(len, Kind::Zip(parts));
    items.fit(len);
    items
}

macro_rules! zip {
    ([$($T:ident $C:ident $i:tt)*] $Tuple:ty) => {
        impl<$($T, $C: Read<$T>),*> Input<$Tuple> for Zip<($($C,)*)> {}
        impl<$($T, $C: Read<$T>),*> Read<$Tuple> for Zip<($($C,)*)> {
            fn source(&self) -> Items<'_> {
                zip::<$Tuple>(vec![$((offset_of!($Tuple, $i), self.0.$i.source())),*])
            }
        }

        impl<$($T, $C: Output<$T>),*> Output<$Tuple> for Zip<($($C,)*)> {}
        impl<$($T, $C: Output<$T>),*> Write<$Tuple> for Zip<($($C,)*)> {
            fn target(&mut self) -> Items<'_> {
                zip::<$Tuple>(vec![$((offset_of!($Tuple, $i), self.0.$i.target())),*])
            }
        }

        super::in_place!([$($T, $C: Output<$T>),*] Zip<($($C,)*)>, $Tuple);
    };
}

/// Calls `zip!` on each prefix of the list.
macro_rules! zips {
    ([$($done:tt)*]) => {};
    ([$($T:ident $C:ident $i:tt)*] $U:ident $D:ident $j:tt $($rest:tt)*) => {
        zip!([$($T $C $i)* $U $D $j] ($($T,)* $U,));
        zips!([$($T $C $i)* $U $D $j] $($rest)*);
    };
}

zips!([] A CA 0 B CB 1 C CC 2 D CD 3 E CE 4 F CF 5 G CG 6 H CH 7);
