//! Arrays, tuples and `std`'s wrappers as device types, and the types that only a device function
//! holds: references, slices, `Option` and `Ordering`.

use std::cmp::{Ordering, Reverse};
use std::marker::PhantomData;
use std::mem::offset_of;

use super::layout::{Described, Field, Shape, Subject, Type};
use super::ranking::{Compared, Merge, RadixKey, Ranked, place};
use super::{DeviceOrd, DeviceType};

// SAFETY: an array is its items, end to end.
unsafe impl<T: Described, const N: usize> Described for [T; N] {
    type Erased = [T::Erased; N];
    const TYPE: &'static Type = &Type::new::<Self>(Shape::Array(T::TYPE, N));
}
// SAFETY: as above.
unsafe impl<T: DeviceType, const N: usize> DeviceType for [T; N] {}
impl<T, const N: usize> Subject for [T; N] {}
impl<T: DeviceOrd, const N: usize> DeviceOrd for [T; N] {}
impl<T: RadixKey, const N: usize> RadixKey for [T; N] {}

impl<T: Compared, const N: usize> Compared for [T; N] {
    #[inline]
    fn compared(a: &Self, b: &Self) -> Option<Ordering> {
        <[T]>::compared(a, b)
    }
}

impl<T: Ranked, const N: usize> Ranked for [T; N] {
    type Route = Merge;
    const RANK_BITS: u32 = T::RANK_BITS * N as u32;
    const HAS_WHOLE_RANK: bool = T::HAS_WHOLE_RANK;

    #[inline]
    fn rank_cmp(a: &Self, b: &Self) -> Ordering {
        let mut orders = a.iter().zip(b).map(|(a, b)| T::rank_cmp(a, b));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }

    #[inline]
    fn rank_word(items: &Self, shift: i64) -> u64 {
        let shifts = (0..).map(|i: i64| shift + i * i64::from(T::RANK_BITS));
        items.iter().rev().zip(shifts).fold(0, |word, (x, shift)| word | T::rank_word(x, shift))
    }
}

macro_rules! tuple {
    ($($T:ident $i:tt)*) => {
        // SAFETY: the compiler gives the offsets.
        unsafe impl<$($T: Described),*> Described for ($($T,)*) {
            type Erased = ($($T::Erased,)*);
            const TYPE: &'static Type = &Type::new::<Self>(Shape::Record("Tuple", &[
                $(Field { name: stringify!($i), offset: offset_of!(Self, $i), ty: $T::TYPE }),*
            ]));
        }
        // SAFETY: as above.
        unsafe impl<$($T: DeviceType),*> DeviceType for ($($T,)*) {}
        impl<$($T),*> Subject for ($($T,)*) {}
        impl<$($T: DeviceOrd),*> DeviceOrd for ($($T,)*) {}
        impl<$($T: RadixKey),*> RadixKey for ($($T,)*) {}

        #[allow(unused_variables, reason = "the empty tuple has no fields")]
        impl<$($T: Compared),*> Compared for ($($T,)*) {
            #[inline]
            fn compared(a: &Self, b: &Self) -> Option<Ordering> {
                $(match $T::compared(&a.$i, &b.$i) {
                    Some(Ordering::Equal) => {}
                    decided => return decided,
                })*
                Some(Ordering::Equal)
            }
        }

        #[allow(unused, reason = "the empty tuple has no fields")]
        impl<$($T: Ranked),*> Ranked for ($($T,)*) {
            type Route = Merge;
            const RANK_BITS: u32 = 0 $(+ $T::RANK_BITS)*;
            const HAS_WHOLE_RANK: bool = true $(&& $T::HAS_WHOLE_RANK)*;

            #[inline]
            fn rank_cmp(a: &Self, b: &Self) -> Ordering {
                Ordering::Equal $(.then_with(|| $T::rank_cmp(&a.$i, &b.$i)))*
            }

            #[inline]
            fn rank_word(value: &Self, shift: i64) -> u64 {
                let (mut word, mut shift) = (0, shift + i64::from(Self::RANK_BITS));
                $(
                    shift -= i64::from($T::RANK_BITS);
                    word |= $T::rank_word(&value.$i, shift);
                )*
                word
            }
        }
    };
}

/// Calls `tuple!` on each prefix of the list.
macro_rules! tuples {
    ([$($done:tt)*]) => { tuple!($($done)*); };
    ([$($done:tt)*] $T:ident $i:tt $($rest:tt)*) => {
        tuple!($($done)*);
        tuples!([$($done)* $T $i] $($rest)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

// SAFETY: `Reverse` is `repr(transparent)`.
unsafe impl<T: Described> Described for Reverse<T> {
    type Erased = Reverse<T::Erased>;
    const TYPE: &'static Type = &Type::new::<Self>(Shape::Reversed(T::TYPE));
}
// SAFETY: as above.
unsafe impl<T: DeviceType> DeviceType for Reverse<T> {}
impl<T> Subject for Reverse<T> {}
impl<T: DeviceOrd> DeviceOrd for Reverse<T> {}
impl<T: RadixKey> RadixKey for Reverse<T> {}

impl<T: Compared> Compared for Reverse<T> {
    #[inline]
    fn compared(a: &Self, b: &Self) -> Option<Ordering> {
        T::compared(&b.0, &a.0)
    }
}

impl<T: Ranked> Ranked for Reverse<T> {
    type Route = T::Route;
    const RANK_BITS: u32 = T::RANK_BITS;
    const HAS_WHOLE_RANK: bool = T::HAS_WHOLE_RANK;

    #[inline]
    fn rank_cmp(a: &Self, b: &Self) -> Ordering {
        T::rank_cmp(&b.0, &a.0)
    }

    #[inline]
    fn rank_word(value: &Self, shift: i64) -> u64 {
        let below = |bit: i64| place(u128::MAX, bit.max(0));
        T::rank_word(&value.0, shift) ^ below(shift) ^ below(shift + i64::from(T::RANK_BITS))
    }
}

// SAFETY: it has no bytes.
unsafe impl<T: ?Sized + 'static> Described for PhantomData<T> {
    type Erased = Self;
    const TYPE: &'static Type = <()>::TYPE;
}
// SAFETY: as above.
unsafe impl<T: ?Sized + Send + Sync + 'static> DeviceType for PhantomData<T> {}
impl<T: ?Sized> Subject for PhantomData<T> {}
impl<T: ?Sized + Send + Sync + 'static> DeviceOrd for PhantomData<T> {}

impl<T: ?Sized> Compared for PhantomData<T> {
    fn compared(_: &Self, _: &Self) -> Option<Ordering> {
        Some(Ordering::Equal)
    }
}

impl<T: ?Sized> Ranked for PhantomData<T> {
    type Route = Merge;

    fn rank_cmp(_: &Self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

// SAFETY: a reference to a sized type is one pointer.
unsafe impl<T: Described> Described for &T {
    type Erased = &'static T::Erased;
    const TYPE: &'static Type = &Type::new::<Self>(Shape::Ref(T::TYPE));
}

impl<T: Compared + ?Sized> Compared for &T {
    #[inline]
    fn compared(a: &Self, b: &Self) -> Option<Ordering> {
        T::compared(a, b)
    }
}

// SAFETY: the shape says that it is a slice of `T`.
unsafe impl<T: Described> Described for &[T] {
    type Erased = &'static [T::Erased];
    const TYPE: &'static Type = &Type::new::<Self>(Shape::Slice(T::TYPE));
}
impl<T> Subject for [T] {}

impl<T: Compared> Compared for [T] {
    #[inline]
    fn compared(a: &Self, b: &Self) -> Option<Ordering> {
        let mut orders = a.iter().zip(b).map(|(a, b)| T::compared(a, b));
        orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(a.len().cmp(&b.len())))
    }
}

// SAFETY: the function finds the payload through Rust's own `match`.
unsafe impl<T: Described> Described for Option<T> {
    type Erased = Option<T::Erased>;
    const TYPE: &'static Type = &Type::new::<Self>(Shape::Option(T::TYPE, |option| {
        // SAFETY: the caller passes the address of a value of the described type.
        let option: &Self = unsafe { &*option.cast() };
        option.as_ref().map_or(std::ptr::null(), |payload| std::ptr::from_ref(payload).cast())
    }));
}
impl<T> Subject for Option<T> {}

impl<T: Compared> Compared for Option<T> {
    #[inline]
    fn compared(a: &Self, b: &Self) -> Option<Ordering> {
        <[T]>::compared(a.as_slice(), b.as_slice())
    }
}

// SAFETY: `Ordering` is an `i8`.
unsafe impl Described for Ordering {
    type Erased = Self;
    const TYPE: &'static Type = &Type::new::<Self>(Shape::Ordering);
}
impl Subject for Ordering {}

impl Compared for Ordering {
    #[inline]
    fn compared(a: &Self, b: &Self) -> Option<Ordering> {
        a.partial_cmp(b)
    }
}
