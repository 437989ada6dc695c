use hipthrust::order::Less;
use hipthrust::{Policy, device_fn, prim, sort_with};

fn main() {
    let p = Policy::cpu();
    prim::radix_sort_keys(&p, None, &mut [(1u8, 2u8)], Less).unwrap();
    sort_with(&p, &mut [1u8], |a: &u8, b: &u8| a < b).unwrap();
    sort_with(&p, &mut [1f32], device_fn!(|a: &f32, b: &f32| a.partial_cmp(b))).unwrap();
    hipthrust::unique_with(&p, &mut [1u8], device_fn!(|a: &u8, b: &u8| a == b)).unwrap();

    let table = vec![1u8];
    device_fn!([table: &[u8]] |a: &usize| table[*a]);
}
