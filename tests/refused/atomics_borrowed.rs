use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hipthrust::{DeviceVec, Policy, device_fn};

fn main() -> hipthrust::Result<()> {
    let p = Policy::cpu();
    let mut seen = DeviceVec::filled(&p, 0u32, 1)?;
    let mark = device_fn!([seen: &[AtomicU32]] |_: &u32| seen[0].store(1, Relaxed));
    hipthrust::for_each(&p, &seen, mark)?;
    //~ E0502

    let read = device_fn!([seen: &[AtomicU32]] |_: &u32| seen[0].load(Relaxed));
    hipthrust::transform(&p, &mut seen, read)?;
    //~ E0499

    let shared = &seen;
    device_fn!([shared: &[AtomicU32]] |_: &u32| shared[0].load(Relaxed));
    //~ E0596
    Ok(())
}
