//! Every operator, cast and method of each integer type.

macro_rules! integers {
    ($a:ident, $b:ident: $($name:ident $ty:ident),*; $extra:tt) => { $(integers!(@one $a, $b, $name, $ty, $extra);)* };
    (@one $a:ident, $b:ident, $name:ident, $ty:ident, { $($extra:expr;)* }) => {
        pub mod $name {
            use crate::floats::{bits32, bits64};

            group! { $a, $b: $ty;
                $a + $b; $a - $b; $a * $b; !$a; $a & $b | 1; $a ^ $b;
                ($a + $b) / 2; ($a * $b) >> 3; $a << $b; $a >> $b; 1 << ($b as u8);
                if $a.checked_div($b).is_some() { $a / $b ^ $a % $b } else { 7 };
                if $b > 0 { $a.div_euclid($b) - $a.rem_euclid($b) } else { 7 };
                if $b != 0 { $a.wrapping_div($b) + $a.wrapping_rem($b) + $a.saturating_div($b) } else { 7 };
                $a < $b; $a >= $b; $a == $b; $a.cmp(&$b); $a.min($b); $a.max(5); $a.clamp(3, 100);
                $a as i8; $a as u16; $a as i32; $a as u64; $a as u8 as char;
                bits32($a as f32); bits64($a as f64);
                $a.pow($b as u32); $a.abs_diff($b); $a.count_ones(); $a.count_zeros();
                $a.leading_zeros(); $a.trailing_zeros(); $a.leading_ones() * 256 + $a.trailing_ones();
                $a.rotate_left($b as u32); $a.rotate_right($b as u32); $a.swap_bytes(); $a.reverse_bits();
                $ty::from_be_bytes($a.to_le_bytes()); $ty::from_le_bytes($a.to_be_bytes()) ^ $ty::from_be($b.to_be());
                if $a > 0 { $a.ilog2() * 256 + $a.ilog10() } else { 0 }; $a.max(0).isqrt();
                $a.wrapping_add($b).wrapping_mul($b).wrapping_sub(3).wrapping_neg();
                $a.wrapping_shl($b as u32) ^ $a.wrapping_shr($b as u32).wrapping_pow(3);
                $a.saturating_add($b); $a.saturating_sub($b); $a.saturating_mul($b);
                $a.saturating_pow($b as u32 % 9); $a.checked_pow($b as u32 % 140).unwrap_or(9);
                $a.checked_add($b).unwrap_or(9); $a.checked_sub($b).unwrap_or(9); $a.checked_mul($b).unwrap_or(9);
                $a.checked_rem($b).or($a.checked_neg()).unwrap_or(9);
                $a.checked_shl($b as u32) < $a.checked_shr(3);
                $a.overflowing_add($b) < $a.overflowing_sub($b); $a.overflowing_mul($b).1;
                $($extra;)*
            }
        }
    };
}

integers!(a, b: of_u8 u8, of_u16 u16, of_u32 u32, of_usize usize, of_u128 u128; {
    a.is_power_of_two(); a.next_power_of_two(); a.div_ceil(b | 1); a.is_multiple_of(b);
    a.cast_signed(); a.wrapping_add_signed(b.cast_signed()); a.saturating_add_signed(b.cast_signed());
});

integers!(a, b: of_i8 i8, of_i16 i16, of_i32 i32, of_i64 i64, of_i128 i128; {
    -a; a.abs(); a.unsigned_abs(); a.wrapping_abs(); a.saturating_abs(); a.saturating_neg();
    a.signum(); a.is_positive() ^ b.is_negative(); a.cast_unsigned(); a + -128; 0 - a; a * -1 < b; !a + 1;
    if b < -1 { a.div_euclid(b) ^ a.rem_euclid(b) } else { 7 };
});
