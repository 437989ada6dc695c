//! Finds and opens ROCm's shared libraries, all of one version.

use std::env;
use std::path::{Path, PathBuf};

use libloading::Library;

use super::Version;
use crate::backend::loaded;

/// The runtime's file names, newest first.
const RUNTIME: &[&str] = match cfg!(windows) {
    true => &["amdhip64_7.dll", "amdhip64_6.dll"],
    false => &["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so", "libamdhip64.so.5"],
};

/// Opens the runtime, and returns it with the directories that may hold the rest of ROCm, its own
/// first. An empty path stands for the loader's search.
pub(super) fn open_runtime() -> Result<(Library, Vec<PathBuf>), String> {
    let var = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let under = |root: PathBuf| ["lib", "lib64", "bin"].map(|dir| root.join(dir));
    let named: Option<PathBuf> = var("HIPTHRUST_HIP_PATH");
    let mut directories: Vec<PathBuf> = match &named {
        // Whoever names a directory means that one, so nothing else stands in for it.
        Some(dir) => [dir.clone()].into_iter().chain(under(dir.clone())).collect(),
        None => {
            let roots = ["ROCM_PATH", "HIP_PATH"].into_iter().filter_map(var).flat_map(under);
            roots.chain([PathBuf::new()]).chain(under("/opt/rocm".into())).collect()
        }
    };
    let (library, dir) = match held_runtime().filter(|_| named.is_none()) {
        Some(held) => held,
        None => open(RUNTIME, &directories)?,
    };
    directories.insert(0, dir);
    Ok((library, directories))
}

/// The runtime that the process holds already, such as PyTorch's. A second one could not use its
/// streams or pointers.
fn held_runtime() -> Option<(Library, PathBuf)> {
    #[cfg(windows)]
    for name in RUNTIME {
        if let Ok(library) = libloading::os::windows::Library::open_already_loaded(*name) {
            return Some((library.into(), PathBuf::new()));
        }
    }
    let path: PathBuf = loaded::path_of("libamdhip64")?;
    open(&[path.file_name()?], &[path.parent()?.into()]).ok()
}

/// Opens the hipRTC that belongs to a runtime's version.
pub(super) fn open_compiler(version: Version, directories: &[PathBuf]) -> Result<Library, String> {
    let (major, minor) = (version.major(), version.minor());
    let names: Vec<String> = match cfg!(windows) {
        true => vec![format!("hiprtc{major:02}{minor:02}.dll")],
        false => vec![format!("libhiprtc.so.{major}"), "libhiprtc.so".into()],
    };
    open(&names, directories).map(|(library, _)| library)
}

/// Opens the code object manager that belongs to a runtime's version. A file with no version in its
/// name counts only beside the runtime.
pub(super) fn open_code_manager(version: Version, directories: &[PathBuf]) -> Option<Library> {
    let major: u32 = if (version.major(), version.minor()) < (6, 4) { 2 } else { 3 };
    let name: String = match cfg!(windows) {
        true => format!("amd_comgr_{major}.dll"),
        false => format!("libamd_comgr.so.{major}"),
    };
    let beside = open(&[name.as_str(), "libamd_comgr.so"], &directories[..1]);
    beside.or_else(|_| open(&[name], directories)).ok().map(|(library, _)| library)
}

/// The first that loads, and its directory.
fn open(names: &[impl AsRef<Path>], directories: &[PathBuf]) -> Result<(Library, PathBuf), String> {
    let mut failure: Option<String> = None;
    for dir in directories {
        for path in names.iter().map(|name| dir.join(name)) {
            // SAFETY: ROCm's initialisers have no requirements.
            match unsafe { Library::new(&path) } {
                Ok(library) => return Ok((library, dir.clone())),
                Err(error) if path.is_file() => {
                    let cause = std::error::Error::source(&error).map(ToString::to_string);
                    let cause: String = cause.unwrap_or_else(|| error.to_string());
                    failure.get_or_insert(format!("{} does not load ({cause})", path.display()));
                }
                Err(_) => {}
            }
        }
    }
    Err(failure.unwrap_or_else(|| format!("{} is missing", names[0].as_ref().display())))
}
