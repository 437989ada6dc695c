use std::cmp::Ordering;

use hipthrust::{DeviceOrd, DeviceType, device_fn};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType, DeviceOrd)]
struct Mine<T>(T);

impl<T: Ord> Mine<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

impl Mine<f32> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        other.0.partial_cmp(&self.0)
    }
}

impl Mine<u8> {
    fn max(self, _other: Self) -> Self {
        self
    }
}

fn main() {
    device_fn!(|a: &Mine<u8>| (*a).max(Mine(1)));
    //~ unused_imports...`max`
    device_fn!(|a: &Mine<u32>, b: &Mine<u32>| a.cmp(b));
    //~ unused_imports...`cmp`
    device_fn!(|a: &(Mine<f32>, u8), b: &(Mine<f32>, u8)| a.0.partial_cmp(&b.0).is_some());
    //~ unused_imports...`partial_cmp`
}
