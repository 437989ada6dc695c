//! What every generated module can name.

pub use std::cmp::{Ordering, Reverse};
pub use std::marker::PhantomData;

pub use half::{bf16, f16};
pub use hipthrust::{DeviceOrd, DeviceType, device};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType, DeviceOrd)]
pub struct Pair<A, B>(pub A, pub B);

#[device]
impl<A: DeviceType, B: DeviceType> Pair<A, B> {
    pub fn of(a: A, b: B) -> Self {
        Self(a, b)
    }

    pub fn swapped(&self) -> Pair<B, A> {
        Pair(self.1, self.0)
    }
}

#[device]
pub fn larger<'a, T: DeviceOrd + PartialOrd>(a: &'a T, b: &'a T) -> &'a T {
    if a > b { a } else { b }
}

#[device]
pub fn cycled<T: DeviceType, const N: usize>(items: &[T; N], index: usize) -> T {
    items[index % N]
}

/// Defines the functions that hide a NaN's sign and payload, which Rust leaves open.
macro_rules! floats {
    ($($ty:ident: $settled:ident, $word:ident;)*) => {$(
        #[device]
        pub fn $settled(x: $ty) -> $ty {
            if x != x { $ty::EPSILON } else { x }
        }

        #[device]
        pub fn $word(x: $ty) -> u64 {
            if x != x { u64::MAX } else { x.to_bits() as u64 }
        }
    )*};
}

floats! {
    f16: settled_f16, word_f16;
    bf16: settled_bf16, word_bf16;
    f32: settled_f32, word_f32;
    f64: settled_f64, word_f64;
}

/// Defines a module's `KERNEL`, from the text of its shared items and its numbered functions.
macro_rules! kernel {
    ($shared:literal; $($number:literal => $name:ident: $text:literal),*) => {
        pub const KERNEL: crate::Kernel = crate::Kernel {
            shared: $shared,
            functions: &[$(crate::Function { plain: $name, text: $text }),*],
            run: |policy, calls, hashes| {
                let dispatch = hipthrust::device_fn!(|call: &crate::Call| -> u64 {
                    let [a, b, c] = call.input;
                    match call.function {
                        $($number => $name(a, b, c),)*
                        _ => unreachable!(),
                    }
                });
                hipthrust::transform(policy, (calls, hashes), dispatch)
            },
        };
    };
}
pub(crate) use kernel;
