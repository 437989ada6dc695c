#![allow(unused_macros)]

use hipthrust::device_fn;

macro_rules! matches {
    ($subject:expr, $pattern:pat) => {
        !std::matches!($subject, $pattern)
    };
}

macro_rules! assert {
    ($condition:expr) => {
        if !$condition {
            return 0;
        }
    };
}

macro_rules! todo {
    () => {
        7u32
        //~ E0308
    };
}

mod checks {
    pub use std::assert_eq as debug_assert_eq;
}

fn main() {
    device_fn!(|x: &u32| matches!(*x, 1));
    //~ E0659
    device_fn!(|x: &u32| { assert!(*x > 1); *x });
    //~ E0659
    device_fn!(|x: &u32| if *x > 1 { *x } else { todo!() });
    device_fn!(|x: &u32| { checks::debug_assert_eq!(*x, 1); *x });
    //~ E0659
}
