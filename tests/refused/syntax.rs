use hipthrust::{device, device_fn};

#[device]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
    //~ a device function cannot call itself: use a loop
}

#[device]
fn bump(n: &mut u32) {
//~ a device function cannot take `&mut`: take the value, and return the new one
    *n += 1;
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
    device_fn!(|a: &[u8; 4]| a.iter().sum::<u8>());
    //~ a device function cannot call a generic method: use a `for` loop or a free function
    device_fn!(|a: &[u8; 4]| a.iter().count());
    //~ on the device, an iterator can only be the subject of a `for` loop; arrays and slices also compare as a whole, with `cmp` and the operators
    device_fn!(|a: &u32| a.checked_add(1).map(|x| x * 2));
    //~ on the device, a closure can only be the argument of `then_with` or `unwrap_or_else`: write a `#[device]` function, a `match` or a `for` loop
    device_fn!(|a: &u32| Some(a.checked_add(1)?));
    //~ a device function cannot use `?`: write a `match` or `let ... else`
    device_fn!(|a: &u32| unsafe { *a });
    //~ a device function cannot hold `unsafe` code
    device_fn!(|a: &[u8; 4]| *a == "text");
    //~ the device has no strings: write bytes, as in `b"text"`
}
