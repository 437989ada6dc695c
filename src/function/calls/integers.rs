//! The methods of the integers and `char`. See hip/rust/integers.hpp.

use super::{Call, Construct, Outcome, RefTo, Site, name};
use crate::function::fault::{Cause, require};
use crate::function::numbers::Arithmetic;

macro_rules! integer {
    ($ty:ident, $unsigned:ident) => {
        methods!([] $ty, |x, site| {
            count_ones() -> u32;
            count_zeros() -> u32;
            leading_zeros() -> u32;
            leading_ones() -> u32;
            trailing_zeros() -> u32;
            trailing_ones() -> u32;
            rotate_left(by: u32) -> Self;
            rotate_right(by: u32) -> Self;
            swap_bytes() -> Self;
            reverse_bits() -> Self;
            to_be() -> Self;
            to_le_bytes() -> [u8; size_of::<$ty>()];
            to_ne_bytes() -> [u8; size_of::<$ty>()];
            to_be_bytes() -> [u8; size_of::<$ty>()];
            abs_diff(y: Self) -> $unsigned;
            pow(power: u32) -> Self = x.wrapping_pow(power);
            div_euclid(y: Self) -> Self = { x.check_divisor(y, site)?; x.div_euclid(y) };
            rem_euclid(y: Self) -> Self = { x.check_divisor(y, site)?; x.rem_euclid(y) };
            ilog2() -> u32 = { require(*x > 0, Cause::BadArgument, site)?; x.ilog2() };
            ilog10() -> u32 = { require(*x > 0, Cause::BadArgument, site)?; x.ilog10() };
            isqrt() -> Self = { require((0..).contains(x), Cause::BadArgument, site)?; x.isqrt() };

            wrapping_add(y: Self) -> Self;
            wrapping_sub(y: Self) -> Self;
            wrapping_mul(y: Self) -> Self;
            wrapping_neg() -> Self;
            wrapping_shl(by: u32) -> Self;
            wrapping_shr(by: u32) -> Self;
            wrapping_pow(power: u32) -> Self;
            wrapping_div(y: Self) -> Self = { require(y != 0, Cause::DivisionByZero, site)?; x.wrapping_div(y) };
            wrapping_rem(y: Self) -> Self = { require(y != 0, Cause::DivisionByZero, site)?; x.wrapping_rem(y) };
            saturating_add(y: Self) -> Self;
            saturating_sub(y: Self) -> Self;
            saturating_mul(y: Self) -> Self;
            saturating_pow(power: u32) -> Self;
            saturating_div(y: Self) -> Self = { require(y != 0, Cause::DivisionByZero, site)?; x.saturating_div(y) };
            checked_add(y: Self) -> Option<Self>;
            checked_sub(y: Self) -> Option<Self>;
            checked_mul(y: Self) -> Option<Self>;
            checked_div(y: Self) -> Option<Self>;
            checked_rem(y: Self) -> Option<Self>;
            checked_neg() -> Option<Self>;
            checked_pow(power: u32) -> Option<Self>;
            checked_shl(by: u32) -> Option<Self>;
            checked_shr(by: u32) -> Option<Self>;
            overflowing_add(y: Self) -> (Self, bool);
            overflowing_sub(y: Self) -> (Self, bool);
            overflowing_mul(y: Self) -> (Self, bool);
        });
        constructors!($ty {
            from_le_bytes([u8; size_of::<$ty>()]);
            from_be_bytes([u8; size_of::<$ty>()]);
            from_ne_bytes([u8; size_of::<$ty>()]);
            from_be(Self);
        });
    };
}

macro_rules! integers {
    ($($unsigned:ident $signed:ident)*) => {$(
        integer!($unsigned, $unsigned);
        integer!($signed, $unsigned);
        methods!([] $unsigned, |x, site| {
            cast_signed() -> $signed;
            is_power_of_two() -> bool;
            is_multiple_of(y: Self) -> bool;
            next_power_of_two() -> Self = x.checked_next_power_of_two().unwrap_or(0);
            div_ceil(y: Self) -> Self = { x.check_divisor(y, site)?; x.div_ceil(y) };
            wrapping_add_signed(y: $signed) -> Self;
            saturating_add_signed(y: $signed) -> Self;
        });
        methods!([] $signed, |x, site| {
            cast_unsigned() -> $unsigned;
            abs() -> Self = x.wrapping_abs();
            unsigned_abs() -> $unsigned;
            wrapping_abs() -> Self;
            saturating_abs() -> Self;
            saturating_neg() -> Self;
            signum() -> Self;
            is_positive() -> bool;
            is_negative() -> bool;
        });
    )*};
}
integers!(u8 i8 u16 i16 u32 i32 u64 i64 u128 i128 usize isize);

macro_rules! ascii {
    ($($ty:ty),*) => {$(
        methods!([] $ty, |x, site| {
            to_ascii_lowercase() -> Self;
            to_ascii_uppercase() -> Self;
            is_ascii() -> bool;
            is_ascii_digit() -> bool;
            is_ascii_lowercase() -> bool;
            is_ascii_uppercase() -> bool;
            is_ascii_alphabetic() -> bool;
            is_ascii_alphanumeric() -> bool;
            is_ascii_whitespace() -> bool;
            is_ascii_punctuation() -> bool;
            is_ascii_graphic() -> bool;
            is_ascii_control() -> bool;
            is_ascii_hexdigit() -> bool;
        });
        methods!([R: RefTo<$ty>] $ty, |x, site| {
            eq_ignore_ascii_case(y: R) -> bool = x.eq_ignore_ascii_case(y.referent());
        });
    )*};
}
ascii!(u8, char);

fn radix(radix: u32, site: Site) -> Outcome<u32> {
    require((2..=36).contains(&radix), Cause::BadArgument, site).map(|()| radix)
}

methods!([] char, |x, site| {
    to_digit(base: u32) -> Option<u32> = x.to_digit(radix(base, site)?);
    is_digit(base: u32) -> bool = x.is_digit(radix(base, site)?);
});
constructors!(char { from_u32(u32) -> Option<char>; });
