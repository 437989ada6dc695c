use std::cmp::Ordering;

use hipthrust::{DeviceType, device_fn};

#[derive(Clone, Copy, PartialEq, DeviceType)]
struct Mine(f32);

impl PartialOrd for Mine {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        other.0.partial_cmp(&self.0)
    }
}

impl std::ops::Neg for Mine {
    type Output = Self;
    fn neg(self) -> Self {
        self
    }
}

fn main() {
    device_fn!(|a: &Mine, b: &Mine| a < b);
    //~ a device function cannot compare `Mine`
    //~ to compare it field by field, add `#[derive(DeviceOrd)]`
    //~ a hand-written `PartialOrd` or `PartialEq` does not run on the device: move its body into a `#[device]` function and call that
    device_fn!(|a: &Mine| (-*a).0);
    //~ in a device function, this operator cannot take a `Mine` here
    //~ both sides must be numbers of one type
    //~ a hand-written operator does not run on the device: move its body into a `#[device]` function and call that
    //~ `Mine` has no arithmetic
}
