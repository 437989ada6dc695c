//! `from`, `try_from` and their methods. See hip/rust/integers.hpp.

use std::array::TryFromSliceError;

use num_traits::PrimInt;

use super::{Call, Construct, Outcome, Site, name};
use crate::function::numbers::Primitive;
use crate::function::places::Items;
use crate::function::twin::Gives;
use crate::types::layout::Described;

const FROM: u64 = name("from");
const TRY_FROM: u64 = name("try_from");

impl<T: Primitive + From<A>, A: Primitive> Construct<FROM, A> for T {
    type Output = Self;

    #[inline(always)]
    fn construct(argument: A) -> Self {
        argument.into()
    }
}

methods!([A: Copy, T: Construct<FROM, A, Output = T> + Described] A, |x, site| {
    into[T]() -> T as Gives<T> = T::construct(*x);
});

impl<T: Primitive + PrimInt + TryFrom<A>, A: Primitive + PrimInt> Construct<TRY_FROM, A> for T {
    type Output = Result<T, T::Error>;

    #[inline(always)]
    fn construct(argument: A) -> Self::Output {
        argument.try_into()
    }
}

impl<T: Copy, const N: usize> Construct<TRY_FROM, &[T]> for [T; N] {
    type Output = Result<Self, TryFromSliceError>;

    #[inline(always)]
    fn construct(argument: &[T]) -> Self::Output {
        argument.try_into()
    }
}

methods!([A: Primitive + PrimInt, T: Primitive + PrimInt + TryFrom<A, Error: Described>] A, |x, site| {
    try_into[T]() -> Result<T, T::Error> as Gives<Result<T, T::Error>> = (*x).try_into();
});
methods!([T: Copy + Described, const N: usize] [T], |x, site| {
    try_into[[T; N]]() -> Result<[T; N], TryFromSliceError> as Gives<Result<[T; N], TryFromSliceError>> =
        x.items().try_into();
});
