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
    device_fn!(|a: &Mine| (-*a).0);
}
