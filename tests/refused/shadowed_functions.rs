#![allow(unused)]

use hipthrust::{device, device_fn};

#[device]
fn score(x: u32) -> u32 {
    x + 1
}

#[device]
fn max(a: u32, b: u32) -> u32 {
    a + b
}

mod over_a_glob {
    use super::*;

    fn score(x: u32) -> u32 {
        x + 2
    }

    #[device]
    fn twice(x: u32) -> u32 {
        score(x) * 2
        //~ this function shadows a `#[device]` function, and cannot be called on the device
        //~ not marked `#[device]`
        //~ put `#[hipthrust::device]` on its definition, or rename one of the two
    }
}

fn in_a_block() {
    fn score(x: u32) -> u32 {
        x + 3
    }
    device_fn!(|x: &u32| score(*x));
    //~ this function shadows a `#[device]` function, and cannot be called on the device
    //~ not marked `#[device]`
    //~ put `#[hipthrust::device]` on its definition, or rename one of the two
}

fn by_an_import() {
    use std::cmp::max;
    device_fn!(|x: &u32| max(*x, 1));
    //~ this function shadows a `#[device]` function, and cannot be called on the device
    //~ not marked `#[device]`
    //~ put `#[hipthrust::device]` on its definition, or rename one of the two
}

fn by_a_closure() {
    let score = |x: u32| x + 4;
    device_fn!(|x: &u32| score(*x));
    //~ this function shadows a `#[device]` function, and cannot be called on the device
}

fn main() {}
