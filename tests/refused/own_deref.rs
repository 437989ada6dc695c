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
    //~ `Outer` has no such field of its own, or it is private
    //~ a device function does not follow `Deref`: name the inner field, as in `x.0.field`
    device_fn!(|a: &Outer| (**a).x);
    //~ a device function can dereference only a reference, not `Outer`
    //~ a hand-written `Deref` does not run on the device: name the field instead
    device_fn!(|a: &Outer| x_of(a));
    //~ mismatched types: expected `...`, found `...`
    //~ a device function does not follow `Deref`
}
