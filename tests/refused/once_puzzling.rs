use std::ops::Add;

use hipthrust::{DeviceType, device, device_fn};

#[derive(Clone, Copy, DeviceType)]
struct Peer {
    address: std::net::Ipv4Addr,
    //~ the device cannot read `Ipv4Addr`
    //~ another crate's type can ride along if it is `bytemuck::Pod`
}

#[device]
fn plus<T: DeviceType + Add<Output = T>>(a: T, b: T) -> T {
    a + b
    //~ a device function cannot use this operator on `T` and `T`
    //~ for a generic number, add the bound `hipthrust::DeviceNum`
}

fn main() {}
