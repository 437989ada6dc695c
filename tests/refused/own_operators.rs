use std::cmp::Ordering;

use hipthrust::{DeviceType, device_fn};

#[derive(Clone, Copy, PartialEq, DeviceType)]
struct Mine(f32);

impl PartialOrd for Mine {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        other.0.partial_cmp(&self.0)
    }
}

impl std::ops::Neg for Mine {
    type Output = Self;
    fn neg(self) -> Self {
        self
    }
}

impl std::ops::Index<usize> for Mine {
    type Output = f32;
    fn index(&self, _: usize) -> &f32 {
        &self.0
    }
}

impl Mine {
    fn grow(&mut self) {
        self.0 += 1.0;
    }
}

fn main() {
    device_fn!(|a: &Mine, b: &Mine| a < b);
    //~ a device function cannot compare `Mine`
    //~ to compare it field by field, add `#[derive(DeviceOrd)]`
    //~ or put `#[hipthrust::device]` on its own `impl` of `PartialEq`, `PartialOrd` or `Ord`
    device_fn!(|a: &Mine| (-*a).0);
    //~ a device function cannot use this operator on `Mine` here
    //~ if the operator is yours, put `#[hipthrust::device]` on its `impl`
    device_fn!(|a: &Mine| a[0]);
    //~ a device function cannot use this operator on `&Mine` here
    device_fn!(|a: &[Mine; 2]| { let mut b = *a; b[0].grow(); b[0].0 });
    //~ `Mine` has no device method of this name
}
