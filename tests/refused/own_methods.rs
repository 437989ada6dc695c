use hipthrust::{DeviceOrd, DeviceType, device_fn};

#[derive(Clone, Copy, DeviceType, DeviceOrd)]
struct Mine(f32);

impl Mine {
    fn abs(self) -> f32 {
        self.0
    }

    fn max(self, _other: Self) -> Self {
        self
    }

    fn of(x: f32) -> Self {
        Self(x)
    }
}

trait Hijack {
    fn sqrt(self) -> f32;
}

impl Hijack for &f32 {
    fn sqrt(self) -> f32 {
        0.0
    }
}

fn helper(x: f32) -> f32 {
    x
}

fn min(a: u8, _b: u8) -> u8 {
    a
}

fn main() {
    device_fn!(|a: &Mine| a.abs());
    //~ `Mine` has no device method of this name that takes these arguments
    //~ not a built-in method, and not marked `#[device]`
    //~ if the method is yours, put `#[hipthrust::device]` on its definition
    //~ the documentation of `device_fn!` lists the built-in methods
    device_fn!(|a: &Mine| a.max(*a).0);
    //~ `Mine` has no device method of this name that takes these arguments
    //~ not a built-in method, and not marked `#[device]`
    //~ if the method is yours, put `#[hipthrust::device]` on its definition
    //~ the documentation of `device_fn!` lists the built-in methods
    device_fn!(|a: &f32| Mine::of(*a).0);
    //~ this function cannot be called on the device
    //~ not marked `#[device]`
    //~ put `#[hipthrust::device]` on its definition
    device_fn!(|a: &f32| a.sqrt());
    //~ E0034
    device_fn!(|a: &f32| helper(*a));
    //~ this function cannot be called on the device
    //~ not marked `#[device]`
    //~ put `#[hipthrust::device]` on its definition
    device_fn!(|a: &u8| min(*a, 3));
    //~ this is not `std`'s function, and it cannot be called on the device
    //~ not marked `#[device]`
    //~ put `#[hipthrust::device]` on its definition
}
