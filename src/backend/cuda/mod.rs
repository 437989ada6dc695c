//! NVIDIA GPUs, through `cudarc`'s bindings to the driver and NVRTC.

mod compiler;

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::time::Duration;

use compiler::Compiler;
use cudarc::driver::sys::{self, CUdevice_attribute, CUresult};

use super::{Arch, Backend, Direction, Function, Handle, Properties, Vendor, text_of};
use crate::error::{Result, refuse};

pub(super) struct Cuda {
    /// The device's primary context, which other libraries in the process share.
    context: Handle,
    compiler: Compiler,
    properties: Properties,
    /// Whether a kernel can be set up while the one before it still runs.
    can_overlap: bool,
}

/// `CUlaunchAttribute`, whose binding differs between versions of CUDA.
#[repr(C)]
struct LaunchAttribute {
    id: u32,
    value: [u64; 8],
}

/// `CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION`. Such a kernel starts by waiting for the
/// one before it: see `HT_ENTRY` in hip/arch/intrinsics.hpp.
const OVERLAP: LaunchAttribute = LaunchAttribute { id: 6, value: [1, 0, 0, 0, 0, 0, 0, 0] };

fn check(call: &str, code: CUresult) -> Result<()> {
    match code {
        CUresult::CUDA_SUCCESS => Ok(()),
        CUresult::CUDA_ERROR_OUT_OF_MEMORY => refuse!(OutOfMemory, "{call} ran out of memory"),
        _ => refuse!(Runtime, "{call} failed: {code:?}"),
    }
}

/// Calls a driver function with this device's context current.
macro_rules! call {
    ($cuda:expr, $function:ident($($argument:expr),*)) => {
        $cuda.in_context(|| check(stringify!($function), sys::$function($($argument),*)))
    };
}

impl Cuda {
    pub fn open(index: usize) -> Result<Self> {
        // SAFETY: `cudarc` panics on a missing library, so each is probed before its first call.
        // Every pointer is to a local of the type and length that the call writes.
        unsafe {
            if !sys::is_culib_present() {
                return Err(Vendor::Nvidia.not_found("libcuda is missing; install NVIDIA's driver"));
            }
            let mut count: i32 = 0;
            match sys::cuInit(0) {
                CUresult::CUDA_SUCCESS => {
                    check("cuDeviceGetCount", sys::cuDeviceGetCount(&mut count))?
                }
                CUresult::CUDA_ERROR_NO_DEVICE => refuse!(NoDevice, "no NVIDIA device was found"),
                code => {
                    let advice = format!("cuInit gave {code:?}; install NVIDIA's driver again");
                    return Err(Vendor::Nvidia.not_found(&advice));
                }
            }
            if index >= count as usize {
                refuse!(NoDevice, "there is no cuda:{index}: the driver sees {count} devices");
            }
            let (mut device, mut name) = (0, [0u8; 256]);
            check("cuDeviceGet", sys::cuDeviceGet(&mut device, index as i32))?;
            check("cuDeviceGetName", sys::cuDeviceGetName(name.as_mut_ptr().cast(), 256, device))?;
            let attribute = |which: CUdevice_attribute| -> Result<i32> {
                let mut value: i32 = 0;
                check(
                    "cuDeviceGetAttribute",
                    sys::cuDeviceGetAttribute(&mut value, which, device),
                )?;
                Ok(value)
            };
            let arch: i32 = 10
                * attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
                + attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
            let units = attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)?;
            let mut memory: usize = 0;
            check("cuDeviceTotalMem", sys::cuDeviceTotalMem_v2(&mut memory, device))?;

            let mut driver: i32 = 0;
            check("cuDriverGetVersion", sys::cuDriverGetVersion(&mut driver))?;
            let compiler = Compiler::open(index, arch, driver)?;

            let mut context: sys::CUcontext = null_mut();
            check("cuDevicePrimaryCtxRetain", sys::cuDevicePrimaryCtxRetain(&mut context, device))?;
            let properties = Properties {
                name: text_of(&name),
                target: format!("sm_{arch}"),
                compiler: compiler.description.clone(),
                arch: match arch {
                    ..80 => Arch::Volta,
                    90 => Arch::Hopper,
                    _ => Arch::Ampere,
                },
                units: units as u32,
                memory,
            };
            Ok(Self {
                context: Handle(context.cast()),
                compiler,
                properties,
                can_overlap: arch >= 90,
            })
        }
    }

    fn in_context(&self, work: impl FnOnce() -> Result<()>) -> Result<()> {
        // SAFETY: the context is retained for good, and the pop undoes the push.
        unsafe {
            check("cuCtxPushCurrent", sys::cuCtxPushCurrent_v2(self.context.0.cast()))?;
            let result: Result<()> = work();
            result.and(check("cuCtxPopCurrent", sys::cuCtxPopCurrent_v2(&mut null_mut())))
        }
    }
}

impl Backend for Cuda {
    fn properties(&self) -> &Properties {
        &self.properties
    }

    fn compile(&self, source: &CStr) -> Result<Vec<u8>> {
        self.compiler.compile(source)
    }

    unsafe fn load(&self, code: &[u8], entry: &CStr) -> Result<Function> {
        let (mut module, mut function, mut words) = (null_mut(), null_mut(), 0);
        // See `HT_ENTRY` in hip/arch/intrinsics.hpp.
        let marker: *const c_char = c"hipthrust_shared_size".as_ptr();
        let limit = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
        // SAFETY: the caller vouches for `code`, and the other pointers are to locals.
        unsafe {
            call!(self, cuModuleLoadData(&mut module, code.as_ptr().cast()))?;
            call!(self, cuModuleGetFunction(&mut function, module, entry.as_ptr()))?;
            call!(self, cuModuleGetGlobal_v2(null_mut(), &mut words, module, marker))?;
            call!(self, cuFuncSetAttribute(function, limit, words as i32 * 16))?;
        }
        Ok(Function { handle: Handle(function.cast()), shared_bytes: words as u32 * 16 })
    }

    unsafe fn launch(
        &self,
        function: Function,
        blocks: u32,
        threads: u32,
        stream: Handle,
        overlaps: bool,
        parameters: &mut [*mut c_void],
    ) -> Result<()> {
        let mut attribute: LaunchAttribute = OVERLAP;
        let config = sys::CUlaunchConfig {
            gridDimX: blocks,
            gridDimY: 1,
            gridDimZ: 1,
            blockDimX: threads,
            blockDimY: 1,
            blockDimZ: 1,
            sharedMemBytes: function.shared_bytes,
            hStream: stream.0.cast(),
            attrs: (&raw mut attribute).cast(),
            numAttrs: (self.can_overlap && overlaps).into(),
        };
        let (function, list) = (function.handle.0.cast(), parameters.as_mut_ptr());
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuLaunchKernelEx(&config, function, list, null_mut())) }
    }

    fn allocate(&self, bytes: usize) -> Result<*mut u8> {
        let mut memory: sys::CUdeviceptr = 0;
        // SAFETY: the pointer is to a local.
        unsafe { call!(self, cuMemAlloc_v2(&mut memory, bytes)) }.map(|()| memory as *mut u8)
    }

    unsafe fn free(&self, memory: *mut u8) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuMemFree_v2(memory as u64)) }
    }

    fn allocate_mapped(&self, bytes: usize) -> Result<*mut u8> {
        let mut memory: *mut c_void = null_mut();
        let flags: u32 = sys::CU_MEMHOSTALLOC_PORTABLE | sys::CU_MEMHOSTALLOC_DEVICEMAP;
        // SAFETY: the pointer is to a local.
        unsafe { call!(self, cuMemHostAlloc(&mut memory, bytes, flags)) }.map(|()| memory.cast())
    }

    unsafe fn free_mapped(&self, memory: *mut u8) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuMemFreeHost(memory.cast())) }
    }

    unsafe fn copy(
        &self,
        dst: *mut u8,
        src: *const u8,
        bytes: usize,
        direction: Direction,
        stream: Handle,
    ) -> Result<()> {
        let (to, from, stream) = (dst as u64, src as u64, stream.0.cast());
        // SAFETY: by the trait's contract.
        unsafe {
            match direction {
                Direction::ToDevice => {
                    call!(self, cuMemcpyHtoDAsync_v2(to, src.cast(), bytes, stream))
                }
                Direction::ToHost => {
                    call!(self, cuMemcpyDtoHAsync_v2(dst.cast(), from, bytes, stream))
                }
                Direction::OnDevice => call!(self, cuMemcpyDtoDAsync_v2(to, from, bytes, stream)),
            }
        }
    }

    unsafe fn zero(&self, dst: *mut u8, bytes: usize, stream: Handle) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuMemsetD8Async(dst as u64, 0, bytes, stream.0.cast())) }
    }

    fn create_stream(&self) -> Result<Handle> {
        let (mut stream, flags) = (null_mut(), sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32);
        // SAFETY: the pointer is to a local.
        unsafe { call!(self, cuStreamCreate(&mut stream, flags)) }.map(|()| Handle(stream.cast()))
    }

    unsafe fn destroy_stream(&self, stream: Handle) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuStreamDestroy_v2(stream.0.cast())) }
    }

    unsafe fn wait_for_stream(&self, stream: Handle) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuStreamSynchronize(stream.0.cast())) }
    }

    unsafe fn is_capturing(&self, stream: Handle) -> Result<bool> {
        let idle = sys::CUstreamCaptureStatus::CU_STREAM_CAPTURE_STATUS_NONE;
        let mut status = idle;
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuStreamIsCapturing(stream.0.cast(), &mut status)) }?;
        Ok(status != idle)
    }

    fn create_event(&self, timed: bool) -> Result<Handle> {
        let mut event: sys::CUevent = null_mut();
        let flags: u32 = if timed { 0 } else { sys::CUevent_flags::CU_EVENT_DISABLE_TIMING as u32 };
        // SAFETY: the pointer is to a local.
        unsafe { call!(self, cuEventCreate(&mut event, flags)) }.map(|()| Handle(event.cast()))
    }

    unsafe fn destroy_event(&self, event: Handle) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuEventDestroy_v2(event.0.cast())) }
    }

    unsafe fn record(&self, event: Handle, stream: Handle) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuEventRecord(event.0.cast(), stream.0.cast())) }
    }

    unsafe fn queue_wait(&self, stream: Handle, event: Handle) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuStreamWaitEvent(stream.0.cast(), event.0.cast(), 0)) }
    }

    unsafe fn wait_for_event(&self, event: Handle) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { call!(self, cuEventSynchronize(event.0.cast())) }
    }

    unsafe fn elapsed(&self, start: Handle, end: Handle) -> Result<Duration> {
        let mut ms: f32 = 0.0;
        self.in_context(|| {
            // SAFETY: by the trait's contract. The wrapper knows this call's name in each version.
            let time =
                unsafe { cudarc::driver::result::event::elapsed(start.0.cast(), end.0.cast()) };
            time.map(|time| ms = time).or_else(|error| check("cuEventElapsedTime", error.0))
        })?;
        Ok(Duration::from_secs_f64(f64::from(ms.max(0.0)) / 1e3))
    }
}
