//! Every operator, cast and method of each float type.

use hipthrust::device;

/// The bits, with every NaN as one: Rust leaves a computed NaN's own open.
#[device]
pub fn bits32(x: f32) -> u32 {
    if x.is_nan() { u32::MAX } else { x.to_bits() }
}

#[device]
pub fn bits64(x: f64) -> u64 {
    if x.is_nan() { u64::MAX } else { x.to_bits() }
}

macro_rules! floats {
    ($name:ident, $ty:ident, $bits:ident) => {
        pub mod $name {
            use std::cmp::Ordering;

            use super::{bits32, bits64};

            /// Rust leaves the last bits of these functions open, so each is held to an identity.
            #[hipthrust::device]
            fn near(x: $ty, y: $ty) -> bool {
                (x - y).abs() < 1e-4
            }

            #[hipthrust::device]
            fn unit(x: $ty) -> $ty {
                0.25 + (x.to_bits() % 512) as $ty / 1024.0
            }

            group! { a, b: $ty;
                $bits(a + b); $bits(a - b); $bits(a * b); $bits(a / b); $bits(a % b); (-a).to_bits();
                $bits(a * b + a); $bits(a * a - b * b); $bits(a.mul_add(b, a)); $bits(a * 0.1 + 1e-40); $bits(a / 3.0);
                a < b; a <= b; a == b; a != b; a > b; a >= b; !(a < b); a == 0.0;
                a.total_cmp(&b); $ty::total_cmp(&b, &a); a.partial_cmp(&b).unwrap_or(Ordering::Less);
                a.partial_cmp(&b).is_none(); (a, b) < (b, a); [a, 1.0] <= [a, b]; (0.0..1.0).contains(&a);
                a as u8; a as i8; a as u16; a as i32; a as u32; a as i64; a as u64; a as i128; a as u128;
                bits32(a as f32); bits64(a as f64); $ty::from_bits(a.to_bits() ^ 1).to_bits();
                a.abs().to_bits(); a.copysign(b).to_bits(); $bits(a.signum()); $bits(a.sqrt()); $bits(a.recip());
                $bits(a.floor()); $bits(a.ceil()); $bits(a.round()); $bits(a.round_ties_even());
                $bits(a.trunc()); $bits(a.fract()); $bits(a.div_euclid(b)); $bits(a.rem_euclid(b));
                $bits(a.min(b) + 0.0); $bits(a.max(b) + 0.0); $bits(a.clamp(-1.5, 2.0));
                $bits(a.powi(2)); $bits(a.powi(b as i8 as i32)); $bits(a.to_radians()); $bits(a.to_degrees());
                a.is_nan(); a.is_finite(); a.is_infinite(); a.is_normal(); a.is_sign_negative(); b.is_sign_positive();
                match a { 0.0 => 1, -1.0 | 0.1 => 2, 1.0..=1e9 => 3, $ty::INFINITY => 4, _ => 5 };
                $bits(a - std::$ty::consts::PI * $ty::EPSILON); $bits(1 as $ty / 3 as $ty + 16_777_217.0 as $ty);
                { let x = unit(a); near(x.sin().asin(), x) && near(x.cos().acos(), x) && near(x.tan().atan(), x) };
                { let x = unit(a); near(x.exp().ln(), x) && near(x.exp2().log2(), x) && near(x.exp_m1().ln_1p(), x) };
                { let x = unit(a); near(x.sinh() / x.cosh(), x.tanh()) && near(x.sin().atan2(x.cos()), x) };
                { let x = unit(b); near(x.powf(3.0).cbrt(), x) && near((x * 10.0).log10() - x.log10(), 1.0) && near(x.hypot(x), x * (2.0 as $ty).sqrt()) };
            }
        }
    };
}

floats!(of_f32, f32, bits32);
floats!(of_f64, f64, bits64);

macro_rules! halves {
    ($name:ident, $ty:ident) => {
        pub mod $name {
            use half::$ty;

            use super::{bits32, bits64};

            group! { a, b: $ty;
                bits32(a.to_f32()); bits64(a.to_f64()); bits32(f32::from(a)); (-a).to_bits();
                bits32((a + b).to_f32()); bits32((a - b).to_f32()); bits32((a * b).to_f32()); bits32((a / b).to_f32());
                $ty::from_f32(f32::from_bits((a.to_bits() as u32) << 16 | b.to_bits() as u32)).to_bits();
                a < b; a == b; a >= b; a > $ty::ONE; a.total_cmp(&b); a.partial_cmp(&b).is_some();
                a.is_nan(); a.is_finite(); a.is_infinite(); a.is_normal(); a.is_sign_negative();
                a.copysign(b).to_bits(); $ty::from_bits(3) < a; bits32(a.max(b).to_f32() + 0.0);
            }
        }
    };
}

halves!(of_f16, f16);
halves!(of_bf16, bf16);
