//! The methods of the atomic integers. See hip/rust/atomics.hpp.

use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

use super::{Call, HasBuiltInMethods, NeverBorrowedMutably, Outcome, Site, name};
use crate::function::fault::{Cause, require};

/// Another ordering is a compile error where it is named. One that comes out of a constant array
/// or the like is caught here.
#[inline(always)]
fn relaxed(order: Ordering, site: Site) -> Outcome<Ordering> {
    require(order == Relaxed, Cause::BadArgument, site).map(|()| Relaxed)
}

macro_rules! atomics {
    ($($Atomic:ty: $int:ty),*) => {$(
        methods!([] $Atomic, |x, site| {
            load(order: Ordering) -> $int = x.load(relaxed(order, site)?);
            store(y: $int, order: Ordering) -> () = x.store(y, relaxed(order, site)?);
        });
        atomics!(@updates $Atomic, $int: swap fetch_add fetch_sub fetch_min fetch_max);
        atomics!(@updates $Atomic, $int: fetch_and fetch_or fetch_xor fetch_nand);
        atomics!(@exchanges $Atomic, $int: compare_exchange compare_exchange_weak);
        impl HasBuiltInMethods for $Atomic {}
        impl NeverBorrowedMutably for $Atomic {}
    )*};
    (@updates $Atomic:ty, $int:ty: $($name:ident)*) => {
        methods!([] $Atomic, |x, site| {
            $($name(y: $int, order: Ordering) -> $int = x.$name(y, relaxed(order, site)?);)*
        });
    };
    (@exchanges $Atomic:ty, $int:ty: $($name:ident)*) => {
        methods!([] $Atomic, |x, site| {
            $($name(old: $int, new: $int, success: Ordering, failure: Ordering) -> Result<$int, $int>
                = x.$name(old, new, relaxed(success, site)?, relaxed(failure, site)?);)*
        });
    };
}
atomics!(AtomicU32: u32, AtomicI32: i32, AtomicU64: u64, AtomicI64: i64);
