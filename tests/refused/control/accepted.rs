//! Compiles with no warning, even where `unsafe` is forbidden.
#![forbid(unsafe_code)]
#![deny(warnings)]

use hipthrust::{DeviceOrd, DeviceType, Policy, device, device_fn};

fn main() {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, DeviceType, DeviceOrd)]
    enum Local {
        A,
        B,
    }

    #[device]
    fn same(x: Local) -> Local {
        x
    }

    let mut keys = [Local::B, Local::A];
    hipthrust::sort_with(&Policy::cpu(), &mut keys, device_fn!(|a: &Local, b: &Local| same(*a).cmp(b))).unwrap();
    assert_eq!(keys, [Local::A, Local::B]);
}
