use std::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use hipthrust::{DeviceVec, Policy, device_fn, op::Plus};

fn main() -> hipthrust::Result<()> {
    let p = Policy::cpu();
    let mut host = vec![0u32];
    device_fn!([host: &[AtomicU32]] |_: &u32| host[0].store(1, Relaxed));
    //~ a device function cannot capture host memory

    let mut bytes = DeviceVec::filled(&p, 0u8, 1)?;
    device_fn!([bytes: &[AtomicU8]] |_: &u32| ());
    //~ the device has only `AtomicU32`, `AtomicI32`, `AtomicU64` and `AtomicI64`

    let mut wide = DeviceVec::filled(&p, 0u64, 1)?;
    device_fn!([wide: &[AtomicU32]] |_: &u32| wide[0].store(1, Relaxed));
    //~ E0308

    hipthrust::reduce(&p, &[(1, true)], (0, false), Plus)?;
    //~ bool...has no arithmetic
    Ok(())
}
