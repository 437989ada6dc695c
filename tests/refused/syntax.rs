use hipthrust::{device, device_fn};

#[device]
fn factorial(n: u32) -> u32 {
    if n == 0 { 1 } else { n * factorial(n - 1) }
}

#[device]
fn bump(n: &mut u32) {
    *n += 1;
}

fn main() {
    let limit = 3;
    device_fn!(|a, b| a < b);
    device_fn!(|a: u32, b: u32| a < b);
    device_fn!([limit] |a: &u32| *a < limit);
    device_fn!(|a: &u32| *a < limit);
    device_fn!(|a: &u32| format!("{a}").len());
    device_fn!(|a: &[u8; 4]| a.iter().sum::<u8>());
    device_fn!(|a: &[u8; 4]| a.iter().count());
    device_fn!(|a: &u32| a.checked_add(1).map(|x| x * 2));
    device_fn!(|a: &u32| Some(a.checked_add(1)?));
    device_fn!(|a: &u32| unsafe { *a });
    device_fn!(|a: &[u8; 4]| *a == "text");
}
