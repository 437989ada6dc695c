use hipthrust::{DeviceType, device, device_fn};

#[derive(Clone, Copy, DeviceType)]
struct Inner {
    x: u32,
}

#[derive(Clone, Copy, DeviceType)]
struct Outer(Inner, Inner);

impl std::ops::Deref for Outer {
    type Target = Inner;
    fn deref(&self) -> &Inner {
        &self.1
    }
}

#[device]
fn x_of(inner: &Inner) -> u32 {
    inner.x
}

fn main() {
    device_fn!(|a: &Outer| a.x);
    device_fn!(|a: &Outer| (**a).x);
    device_fn!(|a: &Outer| x_of(a));
}
