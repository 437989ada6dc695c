use std::sync::atomic::{AtomicU32, Ordering};

use hipthrust::{DeviceVec, Policy, device_fn};

fn main() -> hipthrust::Result<()> {
    let p = Policy::cpu();
    let mut seen = DeviceVec::filled(&p, 0u32, 1)?;
    let mark = device_fn!([seen: &[AtomicU32]] |_: &u32| seen[0].store(1, Ordering::SeqCst));
    //~ on the device, the only ordering of atomics is `Relaxed`
    hipthrust::for_each(&p, &[1], mark)
}
