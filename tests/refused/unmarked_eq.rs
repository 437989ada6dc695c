//~ this type's `Ord` is marked `#[device]`, but the `PartialEq` or `PartialOrd` that a device function uses is not
use std::cmp::Ordering;

use hipthrust::{DeviceType, Policy, device, device_fn};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, DeviceType)]
struct Entry(u8, u8);

#[device]
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

fn main() {
    let same = device_fn!(|pair: &[Entry; 2]| pair[0] == pair[1]);
    hipthrust::count_if(&Policy::cpu(), &[[Entry(1, 2), Entry(1, 3)]], same).unwrap();
}
