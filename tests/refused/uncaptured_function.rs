use hipthrust::device_fn;

fn main() {
    let is_even = device_fn!(|x: &u32| x % 2 == 0);
    device_fn!(|x: &u32| !is_even(x));
    //~ local variable
}
