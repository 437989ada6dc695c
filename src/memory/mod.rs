//! Typed memory on a device.

pub(crate) mod region;
mod slice;
mod vec;

pub use slice::{DeviceSlice, DeviceSliceMut};
pub use vec::DeviceVec;
