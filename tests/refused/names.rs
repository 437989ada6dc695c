#![allow(non_upper_case_globals, non_camel_case_types)]

use hipthrust::{DeviceType, device, device_fn};

const kLimit: u32 = 2;
const 上限: u32 = 2;

#[derive(Clone, Copy, DeviceType)]
enum Side {
    left,
    right,
}
use Side::*;

mod f32 {
    #[hipthrust::device]
    pub fn abs(x: f32) -> f32 {
        x
    }
}

mod own {
    pub trait Ord {
        fn max(self, other: Self) -> Self;
    }

    impl Ord for u32 {
        fn max(self, _other: Self) -> Self {
            self
        }
    }
}

#[device]
fn is_left(side: Side) -> bool {
    match side {
        left => true,
        //~ E0308...LocalVariable
        right => false,
    }
}

fn main() {
    device_fn!(|x: &u32| match *x { kLimit => 1, _ => 0 });
    //~ E0308...LocalVariable
    device_fn!(|x: &u32| matches!(x.checked_add(1), Some(上限)));
    //~ E0308...LocalVariable
    device_fn!(|x: &f32| f32::abs(*x));
    //~ this is not `std`'s function, and it cannot be called on the device
    //~ not marked `#[device]`
    //~ put `#[hipthrust::device]` on its definition
    device_fn!(|x: &u32| own::Ord::max(*x, 1));
    //~ this is not `std`'s function, and it cannot be called on the device
    //~ not marked `#[device]`
    //~ put `#[hipthrust::device]` on its definition
}
