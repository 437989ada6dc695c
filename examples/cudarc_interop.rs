//! Sorts a buffer that `cudarc` owns, on `cudarc`'s stream, with no copy. It needs an NVIDIA GPU.
//!
//! Buffers and streams from `hip-rs` or PyTorch come in the same way, as raw pointers.

mod input;

use std::process::ExitCode;

use cudarc::driver::{CudaContext, DevicePtrMut};
use hipthrust::{DeviceSliceMut, Policy};

fn run([]: [String; 0]) -> input::Result<Vec<u8>> {
    // This comes first because it reports a missing driver, where `cudarc` would panic.
    let device = Policy::cuda(0)?;
    let stream = CudaContext::new(0)?.new_stream()?;
    let mut keys: Vec<u32> = std::iter::repeat_with(|| fastrand::u32(..)).take(1 << 20).collect();
    let mut buffer = stream.clone_htod(&keys)?;

    // SAFETY: the stream is of this device's primary context, and outlives the policy.
    let p: Policy = unsafe { device.on_stream(stream.cu_stream().cast()) }.nosync();
    {
        // When the guard is dropped, `cudarc` notes that its stream has written the buffer.
        let (address, _guard) = buffer.device_ptr_mut(&stream);
        // SAFETY: the buffer has this many keys, and all other work on it is on the same stream.
        let view = unsafe { DeviceSliceMut::from_raw_parts(&p, address as *mut u32, keys.len()) };
        hipthrust::sort(&p, view)?;
    }

    keys.sort_unstable();
    input::agree(stream.clone_dtoh(&buffer)? == keys)?;
    Ok(format!("sorted {} keys in cudarc's buffer, on {p}\n", keys.len()).into())
}

fn main() -> ExitCode {
    input::main("cudarc_interop", run)
}
