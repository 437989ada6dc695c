//~ this type has a `cmp` or `partial_cmp` method of its own, which does not run on the device: put `#[hipthrust::device]` on it
use std::cmp::Ordering;

use hipthrust::{DeviceOrd, DeviceType, Policy, device_fn};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType, DeviceOrd)]
struct Mine(u32);

impl Mine {
    fn cmp(&self, other: &Self) -> Ordering {
        other.0.cmp(&self.0)
    }
}

fn main() {
    let order = device_fn!(|a: &Mine, b: &Mine| a.cmp(b));
    hipthrust::sort_with(&Policy::cpu(), &mut [Mine(1), Mine(2)], order).unwrap();
}
