//! The bytes of a functor, laid out as its C++ struct is.

use std::mem::MaybeUninit;

/// The most that a device function's captures may take. HIP passes 1 KiB to a kernel, and the
/// kernel's own arguments need the rest.
pub(crate) const MAX_CAPTURE_BYTES: usize = 768;

/// `FaultSink` of `hip/rust/fault.hpp`, which every device function starts with.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct FaultSink {
    pub(crate) slot: *mut u32,
    /// How many sites the kernels loaded before this one have.
    pub(crate) first_site: u64,
}

#[repr(C, align(16))]
pub struct Arguments {
    bytes: [MaybeUninit<u8>; size_of::<FaultSink>() + MAX_CAPTURE_BYTES],
    len: usize,
}

/// Where a member goes in a C++ struct that has `len` bytes so far, and where it ends.
pub(crate) const fn append(len: usize, size: usize, align: usize) -> (usize, usize) {
    let start: usize = len.next_multiple_of(if align < 16 { align } else { 16 });
    (start, start + if size == 0 { 1 } else { size })
}

impl Arguments {
    pub(crate) fn new() -> Self {
        Self { bytes: [MaybeUninit::zeroed(); size_of::<FaultSink>() + MAX_CAPTURE_BYTES], len: 0 }
    }

    /// Appends a member.
    pub(crate) fn push<T: Copy>(&mut self, value: &T) {
        let (start, end) = append(self.len, size_of::<T>(), align_of::<T>());
        // SAFETY: the slice has room for a `T`, and may hold padding.
        unsafe { self.bytes[start..end].as_mut_ptr().cast::<T>().write_unaligned(*value) };
        self.len = end;
    }

    pub(crate) fn as_ptr(&self) -> *const u8 {
        self.bytes.as_ptr().cast()
    }
}
