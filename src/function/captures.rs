//! The values that a `device_fn!` captures, which reach a kernel as its arguments.

use crate::kernel::arguments::{Arguments, FaultSink, append};
use crate::memory::region::Region;
use crate::runtime::device::Place;
use crate::{DeviceSlice, DeviceType};

/// A list that grows at its end: `()`, or a list and one more capture.
pub trait CaptureList: Sync {
    fn push(&self, arguments: &mut Arguments);
    fn slices<'a>(&'a self, slices: &mut Vec<Region<'a>>);
}

pub trait Captures: CaptureList {
    /// Where the last one ends in the C++ struct.
    const END: usize;
}

impl Captures for () {
    const END: usize = size_of::<FaultSink>();
}

impl CaptureList for () {
    fn push(&self, _: &mut Arguments) {}
    fn slices<'a>(&'a self, _: &mut Vec<Region<'a>>) {}
}

#[derive(Clone, Copy)]
pub struct ByValue<T>(T);

pub fn by_value<T: DeviceType>(value: T) -> ByValue<T> {
    ByValue(value)
}

impl<C: Captures, T: DeviceType> Captures for (C, ByValue<T>) {
    const END: usize = append(C::END, size_of::<T>(), align_of::<T>()).1;
}

impl<C: Captures, T: DeviceType> CaptureList for (C, ByValue<T>) {
    fn push(&self, arguments: &mut Arguments) {
        self.0.push(arguments);
        arguments.push(&self.1.0);
    }

    fn slices<'a>(&'a self, slices: &mut Vec<Region<'a>>) {
        self.0.slices(slices);
    }
}

impl<C: Captures, T: DeviceType> Captures for (C, DeviceSlice<'_, T>) {
    const END: usize = append(C::END, 16, 8).1;
}

impl<C: Captures, T: DeviceType> CaptureList for (C, DeviceSlice<'_, T>) {
    fn push(&self, arguments: &mut Arguments) {
        self.0.push(arguments);
        arguments.push(&[self.1.region.ptr.addr(), self.1.len()]);
    }

    fn slices<'a>(&'a self, slices: &mut Vec<Region<'a>>) {
        self.0.slices(slices);
        slices.push(self.1.region);
    }
}

/// The items, for the Rust copy. A slice on a GPU gives none: a call on the CPU refuses it.
pub fn on_host<T: DeviceType>(slice: DeviceSlice<'_, T>) -> &[T] {
    match slice.region.home {
        Some(home) if home.policy.place() == Place::Cpu && !slice.is_empty() => {
            // SAFETY: the items are in host memory, and borrowed for as long.
            unsafe { std::slice::from_raw_parts(slice.as_ptr(), slice.len()) }
        }
        _ => &[],
    }
}

/// Gives a helpful error where `slice` is called on anything but device memory.
pub trait NotOnTheDevice {
    fn slice<T>(&self, _: std::ops::RangeFull) -> DeviceSlice<'static, T>
    where
        Self: DeviceMemory,
    {
        unreachable!("nothing implements the bound")
    }
}
impl<T> NotOnTheDevice for [T] {}

#[diagnostic::on_unimplemented(
    message = "a device function cannot capture host memory",
    note = "copy it to the device with `DeviceVec::from_slice`, and capture that"
)]
pub trait DeviceMemory {}
