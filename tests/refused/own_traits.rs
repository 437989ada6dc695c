use hipthrust::{DeviceOrd, DeviceType, device, device_fn};

trait Hijack: Sized {
    fn len(&self) -> usize {
        0
    }

    fn iter(self) -> [u32; 1] {
        [0]
    }

    fn rev(self) -> [u32; 1] {
        [0]
    }

    fn is_some(self) -> bool {
        false
    }
}
impl Hijack for [u32; 2] {}
impl Hijack for Option<u32> {}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, DeviceType, DeviceOrd)]
struct Mine(u32);

#[device]
impl Mine {
    fn max(&self, _other: Self) -> Self {
        *self
    }
}

fn main() {
    device_fn!(|a: &[u32; 2]| a.len());
    //~ E0034
    device_fn!(|a: &[u32; 2]| for _ in a.iter() {});
    //~ E0034
    device_fn!(|a: &[u32; 2]| for _ in (*a).rev() {});
    //~ `...` has no device method of this name that takes these arguments
    //~ not a built-in method, and not marked `#[device]`
    //~ if the method is yours, put `#[hipthrust::device]` on its definition
    //~ the documentation of `device_fn!` lists the built-in methods
    device_fn!(|a: &u32| a.checked_add(1).is_some());
    //~ E0034
    device_fn!(|a: &u32| Mine(*a).max(Mine(1)).0);
    //~ E0034
}
