use hipthrust::{DeviceType, device_fn};

#[derive(Clone, Copy, DeviceType)]
pub struct Inner {
    pub x: u32,
}

mod private {
    #[derive(Clone, Copy, hipthrust::DeviceType)]
    pub struct Outer {
        x: u32,
        pub inner: super::Inner,
    }

    impl std::ops::Deref for Outer {
        type Target = super::Inner;
        fn deref(&self) -> &super::Inner {
            &self.inner
        }
    }
}
use private::Outer;

fn main() {
    device_fn!(|a: &Outer| a.x);
    //~ `Outer` has no such field of its own, or it is private
    //~ a device function does not follow `Deref`: name the inner field, as in `x.0.field`
    device_fn!(|a: &Outer| (if a.inner.x > 0 { &a.inner } else { a }).x);
    //~ mismatched types: expected `...`, found `...`
    //~ a device function does not follow `Deref`
    device_fn!(|a: &Outer| [&a.inner, a][1].x);
    //~ mismatched types: expected `...`, found `...`
    //~ a device function does not follow `Deref`
    device_fn!(|a: &Outer| { let mut r = &a.inner; r = a; r.x });
    //~ mismatched types: expected `...`, found `...`
    //~ a device function does not follow `Deref`
    device_fn!(|a: &Outer| { let mut r = &a.inner; (r, _) = (a, 0); r.x });
    //~ mismatched types: expected `...`, found `...`
    //~ a device function does not follow `Deref`
}
