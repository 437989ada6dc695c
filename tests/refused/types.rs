use hipthrust::{DeviceOrd, DeviceType, Policy};

#[derive(Clone, Copy, DeviceType)]
struct Named {
    name: &'static str,
}

#[derive(Clone, Copy, DeviceType, DeviceOrd)]
enum Shape {
    Circle(f32),
}

#[derive(Clone, Copy, DeviceType)]
#[repr(C, packed)]
struct Packed(u8, u32);

#[derive(Clone, Copy, DeviceType)]
struct Unordered(u32);

fn main() {
    hipthrust::sort(&Policy::cpu(), &mut [Unordered(1)]).unwrap();
}
