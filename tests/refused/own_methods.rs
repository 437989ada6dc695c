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
    device_fn!(|a: &Mine| a.max(*a).0);
    device_fn!(|a: &f32| Mine::of(*a).0);
    device_fn!(|a: &f32| a.sqrt());
    device_fn!(|a: &f32| helper(*a));
    device_fn!(|a: &u8| min(*a, 3));
}
