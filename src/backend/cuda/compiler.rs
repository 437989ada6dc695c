//! NVRTC: finding it, checking that it suits the card and the driver, and compiling with it.

use std::ffi::{CStr, CString, c_char};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};
use std::{env, fs, mem};

use cudarc::nvrtc::sys::{self as rtc, nvrtcResult};
use libloading::Library;

use crate::backend::{loaded, text_of};
use crate::error::{Result, refuse};

/// `--fmad=false` keeps a multiply and an add apart, as Rust does. Generic lambdas need
/// `-default-device`.
const OPTIONS: [&str; 4] = ["--std=c++17", "-default-device", "--fmad=false", "--device-int128"];

/// The oldest card that the kernels are written for.
const MIN_ARCH: i32 = 70;

pub(super) struct Compiler {
    /// Its version and options.
    pub description: String,
    options: Vec<CString>,
}

fn check(call: &str, code: nvrtcResult) -> Result<()> {
    match code {
        nvrtcResult::NVRTC_SUCCESS => Ok(()),
        _ => refuse!(Compile, "{call} failed: {code:?}"),
    }
}

/// Opens a library for good, so that the loader then finds it by its bare name.
fn preload(path: &Path) -> bool {
    // SAFETY: NVRTC's initialisers have no requirements.
    unsafe { Library::new(path) }.map(mem::forget).is_ok()
}

/// Loads NVRTC from the loader's path, or else from a toolkit (`lib64`) or a PyPI package (`lib`).
fn load() -> bool {
    // SAFETY: as for `preload`.
    let is_present = || unsafe { rtc::is_culib_present() };
    if !is_present() {
        let roots =
            ["CUDA_PATH", "CUDA_HOME"].into_iter().filter_map(env::var_os).map(PathBuf::from);
        let roots = roots.chain(["/usr/local/cuda".into()]);
        let dirs = roots.flat_map(|root| ["lib64", "lib", ""].map(|dir| root.join(dir)));
        let mut files = dirs.flat_map(|dir| [13, 12].map(|n| dir.join(format!("libnvrtc.so.{n}"))));
        if !files.any(|path| preload(&path) && is_present()) {
            return false;
        }
    }
    // NVRTC asks for its builtins by their bare name, and the loader does not look beside it.
    // SAFETY: it is present, so this does not panic.
    unsafe { rtc::culib() };
    let beside = loaded::path_of("libnvrtc").and_then(|path| fs::read_dir(path.parent()?).ok());
    for file in beside.into_iter().flatten().flatten() {
        if file.file_name().to_string_lossy().starts_with("libnvrtc-builtins.so.") {
            preload(&file.path());
        }
    }
    true
}

impl Compiler {
    /// `arch` is the card's, such as 90. `driver` is the CUDA version that the driver supports, such
    /// as 12040.
    pub fn open(index: usize, arch: i32, driver: i32) -> Result<Self> {
        if arch < MIN_ARCH {
            refuse!(Unavailable, "sm_{arch} is too old: the kernels need sm_{MIN_ARCH} or newer");
        }
        if !load() {
            refuse!(
                Unavailable,
                "cuda:{index} needs NVRTC: install the CUDA toolkit, 12 or newer, and put \
                 libnvrtc on the library path or set CUDA_PATH"
            );
        }
        let (mut major, mut minor, mut count) = (0, 0, 0);
        // SAFETY: NVRTC is loaded, and each pointer is to as many numbers as the call writes.
        let archs: Vec<i32> = unsafe {
            check("nvrtcVersion", rtc::nvrtcVersion(&mut major, &mut minor))?;
            check("nvrtcGetNumSupportedArchs", rtc::nvrtcGetNumSupportedArchs(&mut count))?;
            let mut archs: Vec<i32> = vec![0; count as usize];
            check("nvrtcGetSupportedArchs", rtc::nvrtcGetSupportedArchs(archs.as_mut_ptr()))?;
            archs
        };
        let (name, driver_major) = (format!("NVRTC {major}.{minor}"), driver / 1000);
        // A driver loads the code of any NVRTC of its own major version, or of an older one.
        if major > driver_major {
            refuse!(
                Unavailable,
                "{name} is too new for the driver, which supports CUDA {driver_major}.{}: \
                 update the driver, or use the NVRTC of CUDA {driver_major}",
                driver % 1000 / 10
            );
        }
        if archs.iter().all(|known| *known > arch) {
            refuse!(
                Unavailable,
                "{name} is too new for sm_{arch}: use the NVRTC of CUDA {}",
                major - 1
            );
        }
        if !archs.contains(&arch) {
            refuse!(Unavailable, "{name} is too old for sm_{arch}: install a newer CUDA toolkit");
        }
        let target = format!("--gpu-architecture=sm_{arch}");
        let options = OPTIONS.into_iter().chain([&*target]).flat_map(CString::new).collect();
        Ok(Self { description: format!("{name} {OPTIONS:?}"), options })
    }

    pub fn compile(&self, source: &CStr) -> Result<Vec<u8>> {
        let (mut program, name) = (null_mut(), c"kernel.cu".as_ptr());
        // SAFETY: the strings end in a zero, and the program lives until it is destroyed here.
        unsafe {
            let status =
                rtc::nvrtcCreateProgram(&mut program, source.as_ptr(), name, 0, null(), null());
            check("nvrtcCreateProgram", status)?;
            let code: Result<Vec<u8>> = self.build(program);
            rtc::nvrtcDestroyProgram(&mut program);
            code
        }
    }

    /// # Safety
    ///
    /// `program` is live.
    unsafe fn build(&self, program: rtc::nvrtcProgram) -> Result<Vec<u8>> {
        let options: Vec<*const c_char> = self.options.iter().map(|o| o.as_ptr()).collect();
        let mut len: usize = 0;
        // SAFETY: each buffer has the length that NVRTC asked for.
        unsafe {
            let status = rtc::nvrtcCompileProgram(program, options.len() as i32, options.as_ptr());
            if status != nvrtcResult::NVRTC_SUCCESS {
                check("nvrtcGetProgramLogSize", rtc::nvrtcGetProgramLogSize(program, &mut len))?;
                let mut log: Vec<u8> = vec![0; len + 1];
                rtc::nvrtcGetProgramLog(program, log.as_mut_ptr().cast());
                refuse!(Compile, "NVRTC gave {status:?}:\n{}", text_of(&log));
            }
            check("nvrtcGetCUBINSize", rtc::nvrtcGetCUBINSize(program, &mut len))?;
            let mut code: Vec<u8> = vec![0; len];
            check("nvrtcGetCUBIN", rtc::nvrtcGetCUBIN(program, code.as_mut_ptr().cast()))?;
            Ok(code)
        }
    }
}
