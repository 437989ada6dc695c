//! What `Plus` and `Multiplies` take: numbers, and tuples and arrays of those, part by part.

use std::array::from_fn;

use crate::DeviceType;
use crate::function::numbers::Arithmetic;

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no arithmetic",
    note = "`Plus` and `Multiplies` take numbers, and tuples and arrays of numbers"
)]
pub trait Numbers: DeviceType {
    /// What sums run in: the same, with `f32` for each 16-bit float.
    type Wide: Numbers<Wide = Self::Wide>;

    fn plus(&self, other: &Self) -> Self;
    fn times(&self, other: &Self) -> Self;
    fn widened(&self) -> Self::Wide;
    fn rounded(wide: &Self::Wide) -> Self;
}

macro_rules! numbers {
    ($($ty:ty),* => $Wide:ty, $widen:expr, $round:expr) => {$(
        impl Numbers for $ty {
            type Wide = $Wide;

            #[inline(always)]
            fn plus(&self, other: &Self) -> Self { self.sum(*other) }
            #[inline(always)]
            fn times(&self, other: &Self) -> Self { self.product(*other) }
            #[inline(always)]
            fn widened(&self) -> $Wide { $widen(*self) }
            #[inline(always)]
            fn rounded(wide: &$Wide) -> Self { $round(*wide) }
        }
    )*};
}
numbers!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize, f32, f64
    => Self, std::convert::identity, std::convert::identity
);
#[cfg(feature = "half")]
numbers!(half::f16, half::bf16 => f32, Self::to_f32, Self::from_f32);

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    type Wide = [T::Wide; N];

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        from_fn(|i| self[i].plus(&other[i]))
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        from_fn(|i| self[i].times(&other[i]))
    }

    fn widened(&self) -> Self::Wide {
        from_fn(|i| self[i].widened())
    }

    fn rounded(wide: &Self::Wide) -> Self {
        from_fn(|i| T::rounded(&wide[i]))
    }
}

/// Implements it for each tuple whose fields start the list.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $T:ident $i:tt $($rest:tt)*) => {
        tuples!(@one $($done)* $T $i);
        tuples!([$($done)* $T $i] $($rest)*);
    };
    (@one $($T:ident $i:tt)*) => {
        impl<$($T: Numbers),*> Numbers for ($($T,)*) {
            type Wide = ($($T::Wide,)*);

            #[inline]
            fn plus(&self, other: &Self) -> Self { ($(self.$i.plus(&other.$i),)*) }
            #[inline]
            fn times(&self, other: &Self) -> Self { ($(self.$i.times(&other.$i),)*) }
            fn widened(&self) -> Self::Wide { ($(self.$i.widened(),)*) }
            fn rounded(wide: &Self::Wide) -> Self { ($($T::rounded(&wide.$i),)*) }
        }
    };
}
tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

/// A vector of `glam` has no half-precision lanes to widen.
#[cfg(feature = "glam")]
#[diagnostic::do_not_recommend]
impl<V: crate::function::foreign::vectors::Vector> Numbers for V {
    type Wide = Self;

    #[inline]
    fn plus(&self, other: &Self) -> Self {
        self.each(*other, Arithmetic::sum)
    }

    #[inline]
    fn times(&self, other: &Self) -> Self {
        self.each(*other, Arithmetic::product)
    }

    fn widened(&self) -> Self {
        *self
    }

    fn rounded(wide: &Self) -> Self {
        *wide
    }
}
