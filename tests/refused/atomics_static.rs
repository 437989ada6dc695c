//~ a device function cannot reach a `static` atomic: capture a `DeviceVec` as atomics
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hipthrust::{Policy, device_fn};

static COUNT: AtomicU32 = AtomicU32::new(0);

fn main() -> hipthrust::Result<()> {
    hipthrust::for_each(&Policy::cpu(), &[1], device_fn!(|_: &u32| (&COUNT).store(1, Relaxed)))
}
