//! The methods of `std` that a device function can call. Each `name` here is `m_name` in hip/rust/.

/// Implements [`Call`] for each method in the list. One without a body is `std`'s own.
macro_rules! methods {
    ($generics:tt $ty:ty, |$x:ident, $site:ident| {
        $($name:ident($($arg:ident: $Arg:ty),*) -> $Output:ty $(= $body:expr)?;)*
    }) => {
        $(methods!(@one $generics $ty, $x, $site, $name($($arg: $Arg),*) -> $Output $(= $body)?);)*
    };
    (@one $generics:tt $ty:ty, $x:ident, $site:ident, $name:ident($($arg:ident: $Arg:ty),*) -> $Output:ty) => {
        methods!(@one $generics $ty, $x, $site, $name($($arg: $Arg),*) -> $Output = (*$x).$name($($arg),*));
    };
    (@one [$($generics:tt)*] $ty:ty, $x:ident, $site:ident,
        $name:ident($($arg:ident: $Arg:ty),*) -> $Output:ty = $body:expr
    ) => {
        impl<'a, $($generics)*> Call<'a, { name(stringify!($name)) }, ($($Arg,)*)> for $ty {
            type Output = $Output;

            #[inline(always)]
            #[allow(unused_variables, reason = "most methods cannot fault")]
            fn call($x: &'a Self, $site: Site, ($($arg,)*): ($($Arg,)*)) -> Outcome<$Output> {
                Ok($body)
            }
        }
    };
}

/// Implements [`Construct`] for each associated function in the list.
macro_rules! constructors {
    ($ty:ty { $($name:ident($Arg:ty);)* }) => {$(
        impl Construct<{ name(stringify!($name)) }, $Arg> for $ty {
            #[inline(always)]
            fn construct(argument: $Arg) -> Self {
                <$ty>::$name(argument)
            }
        }
    )*};
}

mod atomics;
mod compound;
mod floats;
mod integers;
pub mod standard;

use super::fault::{Outcome, Site};
use super::ops::Primitive;
use super::places::name;

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no device method of this name that takes these arguments",
    label = "not a built-in method, and not marked `#[device]`",
    note = "if the method is yours, put `#[hipthrust::device]` on its definition",
    note = "the documentation of `device_fn!` lists the built-in methods"
)]
pub trait Call<'a, const NAME: u64, Args> {
    type Output;
    fn call(receiver: &'a Self, site: Site, args: Args) -> Outcome<Self::Output>;
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no such function of a `{Arg}` on the device",
    note = "the documentation of `device_fn!` lists the built-in functions"
)]
pub trait Construct<const NAME: u64, Arg> {
    fn construct(argument: Arg) -> Self;
}

impl<T: Primitive + From<A>, A: Primitive> Construct<{ name("from") }, A> for T {
    #[inline(always)]
    fn construct(argument: A) -> Self {
        argument.into()
    }
}

/// A reference to a `T`, as an argument.
#[diagnostic::on_unimplemented(message = "mismatched types: expected `&{T}`, found `{Self}`")]
pub trait RefTo<T: ?Sized> {
    fn referent(&self) -> &T;
}

macro_rules! references {
    ($([$($generics:tt)*] $from:ty => $to:ty;)*) => {$(
        impl<$($generics)*> RefTo<$to> for $from {
            #[inline(always)]
            fn referent(&self) -> &$to { &**self }
        }
    )*};
}

references! {
    [T: ?Sized] &T => T;
    [T: ?Sized] &&T => T;
    [T: ?Sized] &&&T => T;
    [T, const N: usize] &[T; N] => [T];
}
