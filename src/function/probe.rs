//! How a macro, which sees no types, learns them from rustc.
//!
//! A probe is an empty value that both the Rust copy and the writer of the C++ copy capture. The
//! first ties it to an expression, and the second asks for the type that was inferred.

use std::marker::PhantomData;

use crate::kernel::source::Source;
use crate::types::layout::Described;

pub struct Probe<T>(PhantomData<fn(T) -> T>);

impl<T> Clone for Probe<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Probe<T> {}

pub fn probe<T>() -> Probe<T> {
    Probe(PhantomData)
}

/// A probe outlives the function's own borrows, so it takes the type with those erased.
#[inline(always)]
pub fn tie<T: Described>(_: Probe<T::Erased>, value: T) -> T {
    value
}

#[inline(always)]
pub fn tie_ref<T: Described>(_: Probe<T::Erased>, _: &T) {}

#[inline(always)]
pub fn tie_exact<T>(_: Probe<T>, value: T) -> T {
    value
}

/// Ties a variable that is declared without a value, in code that never runs.
pub fn tie_unset<T: Described>(_: Probe<T::Erased>) -> T {
    unreachable!("the call is under `if false`")
}

pub fn type_name<T: Described>(source: &mut Source, _: Probe<T>) -> String {
    source.declare(T::TYPE)
}

/// A stand-in for a variable, on which code that never runs can check a path without borrowing it.
pub fn stand_in<T>(_: Probe<T>) -> &'static T {
    unreachable!("the call is under `if false`")
}

/// The value that a variable was given earlier. rustc cannot see that it has one.
#[inline(always)]
pub fn held<T>(variable: &mut Option<T>) -> &mut T {
    variable.as_mut().expect("the variable has been set")
}

/// A constant that a path names, which must not be an ordering that the device lacks.
pub const fn relaxed_only<T: Described>(constant: T) -> T {
    // SAFETY: an ordering is one byte.
    let is_other: bool =
        T::TYPE.is_memory_order() && unsafe { *(&raw const constant).cast::<u8>() } != 0;
    assert!(!is_other, "on the device, the only ordering of atomics is `Relaxed`");
    constant
}

/// Gives a copy of a constant the type of the constant itself.
pub fn tie_copy<T>(_: Probe<&T>, _copy: T) {}

/// A constant that is copied to the device, and so must not lead to a `static` atomic.
pub fn unchanging<T: Described>(constant: &T) -> &T {
    const {
        assert!(
            !T::TYPE.reaches(true),
            "a device function cannot reach a `static` atomic: capture a `DeviceVec` as atomics"
        );
        assert!(!T::TYPE.reaches(false), "a device function cannot hold such a constant");
    }
    constant
}

/// Shows that a name means the binding that the macro took it for. It might not, if the name is a
/// constant's or comes from another macro.
pub struct LocalVariable;

/// Shows that a pattern's `None` is `Option`'s.
pub fn must_be_option(_matches: fn(Option<()>) -> bool) {}

/// The type that Rust gives a literal directly under `as Self`.
pub trait CastHint {
    type Integer;
    type Float;
}

macro_rules! cast_hints {
    ($($ty:ty),* => $integer:ty, $float:ty) => {$(
        impl CastHint for $ty {
            type Integer = $integer;
            type Float = $float;
        }
    )*};
}
cast_hints!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize => Self, f64);
cast_hints!(f32, f64 => i32, Self);
cast_hints!(char => u8, f64);
