//! The values that the macros give.

use std::fmt;
use std::marker::PhantomData;

use super::calls::standard;
use super::captures::Captures;
use super::fault::Outcome;
use crate::kernel::arguments::{FaultSink, MAX_CAPTURE_BYTES};
use crate::kernel::source::Source;
use crate::types::ranking::Compared;

/// The parts of its items that a function reads, each as the fields and indices that lead to it.
pub type Reads = &'static [&'static [&'static str]];

pub(crate) const READS_ALL: Reads = &[&[]];

/// What `device_fn!` gives: the captured values, the Rust copy, and the writer of the C++ copy.
#[derive(Clone, Copy)]
pub struct DeviceFn<Signature, C, F, S> {
    pub(crate) captures: C,
    pub(crate) call: F,
    pub(crate) write: S,
    pub(crate) reads: Reads,
    signature: PhantomData<Signature>,
}

impl<Signature, C: Captures, F, S> DeviceFn<Signature, C, F, S> {
    fn new(captures: C, call: F, write: S) -> Self {
        const {
            assert!(
                C::END - size_of::<FaultSink>() <= MAX_CAPTURE_BYTES,
                "a device function can capture at most 768 bytes: capture a device slice instead"
            );
        }
        Self { captures, call, write, reads: READS_ALL, signature: PhantomData }
    }

    pub fn reading(self, reads: Reads) -> Self {
        Self { reads, ..self }
    }
}

pub fn unary<A, R, C: Captures, F, S>(
    captures: C,
    call: F,
    write: S,
) -> DeviceFn<fn(A) -> R, C, F, S>
where
    F: Fn(&A) -> Outcome<R>,
    S: Fn(&mut Source) -> String,
{
    DeviceFn::new(captures, call, write)
}

#[allow(clippy::type_complexity, reason = "the signature is part of the type")]
pub fn binary<A, B, R, C: Captures, F, S>(
    captures: C,
    call: F,
    write: S,
) -> DeviceFn<fn(A, B) -> R, C, F, S>
where
    F: Fn(&A, &B) -> Outcome<R>,
    S: Fn(&mut Source) -> String,
{
    DeviceFn::new(captures, call, write)
}

impl<Signature, C, F, S> fmt::Debug for DeviceFn<Signature, C, F, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "device_fn!({})", std::any::type_name::<Signature>())
    }
}

/// What `#[device]` gives for a function: its Rust copy, and the writer of its C++ copy.
#[derive(Clone, Copy)]
pub struct Function<F, S> {
    pub call: F,
    pub write: S,
}

/// The writer of a function that is built in, or that does not exist.
pub type Writer = fn(&mut Source) -> String;

/// Nothing implements this. A call falls back on it when the callee has no device copy.
#[diagnostic::on_unimplemented(
    message = "this function cannot be called on the device",
    label = "not marked `#[device]`",
    note = "put `#[hipthrust::device]` on its definition"
)]
pub trait Marked {}

/// The function that a call names, and the `#[device]` function whose copies were found for it.
///
/// They differ if one shadows the other. A function's type has no name, so `#[device]` returns this
/// pair as an opaque type, of which a caller can learn only the auto traits. `Unpin` is one.
pub struct Callee<Named, Original>(pub Named, pub Original);

impl<Named: IsOriginal<Original>, Original> Unpin for Callee<Named, Original> {}

#[diagnostic::on_unimplemented(
    message = "this function shadows a `#[device]` function, and cannot be called on the device",
    label = "not marked `#[device]`",
    note = "put `#[hipthrust::device]` on its definition, or rename one of the two"
)]
pub trait IsOriginal<Original> {}
impl<F> IsOriginal<F> for F {}

/// The copies of a free function, if its [`Callee`] shows that they are the right function's.
#[inline(always)]
pub fn unshadowed<Copies>((copies, _callee): (Copies, impl Unpin)) -> Copies {
    copies
}

impl<F, S> Function<F, S> {
    /// A user's own `min` or `max` need not be `std`'s. The bounds infer its generics.
    pub fn must_be_std<A, B, R, Std>(self, _callee: impl Fn(A, B) -> R, _from_std: Std) -> Self
    where
        F: Fn(A, B) -> Outcome<R>,
    {
        self
    }

    /// Calls a user's own `min` or `max`, as [`StdPick::pick`] calls `std`'s.
    #[inline(always)]
    pub fn pick<A, B, R>(self, a: A, b: B) -> Outcome<R>
    where
        F: Fn(A, B) -> Outcome<R>,
    {
        (self.call)(a, b)
    }
}

#[diagnostic::on_unimplemented(
    message = "this is not `std`'s function, and it cannot be called on the device",
    label = "not marked `#[device]`",
    note = "put `#[hipthrust::device]` on its definition"
)]
pub trait IsFromStd<Std> {}
impl<F> IsFromStd<F> for F {}
/// With a single impl, rustc would report a bare mismatch instead of the message above.
impl<F> IsFromStd<[F; 0]> for F {}

/// Shows that a path, in the user's scope, names the function of `std` that the macro took it for.
pub fn must_be_std<A: IsFromStd<B>, B>(_callee: A, _from_std: B) {}

/// The same for a function of one argument, whose type picks among the impls of `From`.
#[inline(always)]
pub fn argument_of_std<F: IsFromStd<G>, G: Fn(A) -> R, A, R>(_callee: F, _from_std: G, a: A) -> A {
    a
}

/// What a call of `min` or `max` falls back on.
#[derive(Clone, Copy)]
pub struct StdPick<const MAX: bool> {
    pub write: Writer,
}

impl<const MAX: bool> StdPick<MAX> {
    pub const FUNCTION: Self = Self { write: |_| if MAX { "m_max" } else { "m_min" }.into() };

    /// The bound shows that the name, as the user imported it, is the one in `std::cmp`.
    pub fn must_be_std<A: IsFromStd<B>, B>(self, _callee: A, _from_std: B) -> Self {
        self
    }

    /// `T` belongs to the call and not to `Self`, so it can borrow from the caller's variables.
    #[inline(always)]
    pub fn pick<T: Compared + Ord>(self, a: T, b: T) -> Outcome<T> {
        Ok(if MAX { standard::max(a, b) } else { standard::min(a, b) })
    }
}
