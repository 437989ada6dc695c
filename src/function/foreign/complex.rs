//! `num_complex::Complex`. See hip/rust/complex.hpp.

use std::ops::{Add, Div, Mul, Sub};

use num_complex::Complex;
use num_traits::float::FloatCore;
use num_traits::{Float, One, Zero};

use super::support::*;
use crate::DeviceNum;

foreign!([T: DeviceNum] Complex<T> { re, im: T }, "rust/complex.hpp", "Complex"[T::TYPE]);

/// The parts on which a device computes.
pub trait Real: DeviceNum + Float + FloatCore {}
impl Real for f32 {}
impl Real for f64 {}

/// The kinds of operator: on two complex numbers, or with a real one on one side.
pub struct Both<T>(T);
pub struct RealOnRight<T>(T);
pub struct RealOnLeft<T>(T);

macro_rules! operators {
    ($($Trait:ident $name:ident $assign:ident),*) => {$(
        operators!(@with $name $assign, Both<T>, Is<Complex<T>>, value);
        operators!(@with $name $assign, RealOnRight<T>, Operand<T>, get);
        operator!([T: Real + $Trait<Complex<T>, Output = Complex<T>>, A: Operand<T>, B: Is<Complex<T>>]
            $name for RealOnLeft<T>, |a: A, b: B, site| -> Complex<T> { a.get().$name(b.value()) });
    )*};
    (@with $name:ident $assign:ident, $Kind:ty, $Right:path, $get:ident) => {
        operator!([T: Real, A: Is<Complex<T>>, B: $Right] $name for $Kind,
            |a: A, b: B, site| -> Complex<T> { a.value().$name(b.$get()) });
        operator!(['a, T: Real, B: $Right] $assign for $Kind,
            |a: &'a mut Complex<T>, b: B, site| -> () { *a = (*a).$name(b.$get()) });
    };
}
operators!(Add add add_assign, Sub sub sub_assign, Mul mul mul_assign, Div div div_assign);
operator!([T: Real, A: Is<Complex<T>>] neg for Both<T>, |a: A, b: (), site| -> Complex<T> { -a.value() });

totalled!([T: Real] Complex<T>, Complex::zero(), Complex::one(), Add::add, Mul::mul);

associated!([T: DeviceNum] Complex<T> { new(re: T, im: T); });
associated!([T: Real] Complex<T> {
    i();
    cis(phase: T);
    from_polar(radius: T, angle: T);
});

plain_methods!([T: Real] Complex<T>, |x| {
    norm_sqr() -> T;
    norm() -> T;
    arg() -> T;
    conj() -> Complex<T>;
    inv() -> Complex<T>;
    scale(by: T) -> Complex<T>;
    unscale(by: T) -> Complex<T>;
    is_nan() -> bool;
    is_finite() -> bool;
});
