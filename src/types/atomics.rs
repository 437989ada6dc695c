//! `std`'s atomic integers and their `Ordering`, which only a device function holds. Their twins
//! are in hip/rust/atomics.hpp, and have the same bytes.

use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64, Ordering};

use super::DeviceType;
use super::layout::{Described, Shape, Subject, Type};

/// An atomic integer that a device has too.
///
/// # Safety
///
/// It has the size and the alignment of its integer.
#[diagnostic::on_unimplemented(
    message = "the device has no `{Self}`",
    note = "use `AtomicU32`, `AtomicI32`, `AtomicU64` or `AtomicI64` of `std::sync::atomic`"
)]
pub unsafe trait Atomic: Sync + 'static {
    type Integer: DeviceType;
}

macro_rules! atomics {
    ($($Atomic:ty: $int:ident),*) => {$(
        // SAFETY: an integer of up to 64 bits is aligned to its size on a 64-bit host.
        unsafe impl Atomic for $Atomic {
            type Integer = $int;
        }
        impl Subject for $Atomic {}

        // SAFETY: it is one pointer to the integer.
        unsafe impl Described for &$Atomic {
            type Erased = &'static $Atomic;
            const TYPE: &'static Type = &Type::new::<Self>(Shape::Ref(atomics!(@twin $int)));
        }

        // SAFETY: the shape says that it is a slice of such integers.
        unsafe impl Described for &[$Atomic] {
            type Erased = &'static [$Atomic];
            const TYPE: &'static Type = &Type::new::<Self>(Shape::Slice(atomics!(@twin $int)));
        }
    )*};
    (@twin $int:ident) => {
        &Type::new::<$int>(Shape::Scalar(concat!("Atomic<", stringify!($int), ">")))
    };
}
atomics!(AtomicU32: u32, AtomicI32: i32, AtomicU64: u64, AtomicI64: i64);

// SAFETY: it is one byte, which the twin only compares with zero.
unsafe impl Described for Ordering {
    type Erased = Self;
    const TYPE: &'static Type = {
        assert!(size_of::<Self>() == 1 && Self::Relaxed as u8 == 0);
        &Type::new::<Self>(Shape::Scalar("MemoryOrder"))
    };
}

impl Type {
    pub(crate) const fn is_memory_order(&self) -> bool {
        matches!(self.shape, Shape::Scalar(name) if matches!(name.as_bytes(), b"MemoryOrder"))
    }
}
