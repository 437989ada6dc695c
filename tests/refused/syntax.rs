use hipthrust::{device, device_fn};

#[device]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
    //~ a device function cannot call itself: use a loop
}

#[device]
fn apply(f: impl Fn(u32) -> u32) -> u32 {
    //~ A `#[device]` function cannot take a closure
    f(1)
}

struct Meters(f32);

#[device]
impl From<f32> for Meters {
    //~ of traits, only `std`'s operators and comparisons run on the device
    fn from(x: f32) -> Self {
        Self(x)
    }
}

#[device]
impl PartialEq for Meters {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn ne(&self, _: &Self) -> bool {
        //~ the device takes all of `PartialEq` from `eq`: remove this method
        true
    }
}

fn main() {
    let limit = 3;
    device_fn!(|a, b| a < b);
    //~ write this parameter's type out, as in `a: &u32`
    device_fn!(|a: u32, b: u32| a < b);
    //~ a device function takes its items by reference: write `&T`
    device_fn!([limit] |a: &u32| *a < limit);
    //~ a capture needs its type, as in `[limit: f32]` or `[limit: &[u8]]`
    device_fn!(|a: &u32| *a < limit);
    //~ `limit` is not a variable of this device function: to capture it, list it with its type, as in `device_fn!([limit: f32] |..| ..)`
    device_fn!(|a: &u32| format!("{a}").len());
    //~ a device function can use only `matches!`, `assert!`, `panic!` and their kin: write this macro's expansion out, or put it in a constant
    device_fn!(|a: &[u8; 4]| a.iter().collect::<Vec<_>>());
    //~ only `sum` and `product` take types here, and nothing can be collected
    device_fn!(|a: &u32| COUNT = *a);
    //~ a device function can change only its own variables, and what they borrow mutably
    device_fn!(|a: &u32| unsafe { *a });
    //~ a device function cannot hold `unsafe` code
    device_fn!(|a: &[u8; 4]| *a == "text");
    //~ the device has no strings: write bytes, as in `b"text"`
}
