//! Finds and opens ROCm's shared libraries.

use std::env;
use std::path::{Path, PathBuf};

use libloading::Library;

/// The file names of one library, newest first.
pub(super) struct Names {
    unix: &'static [&'static str],
    windows: &'static [&'static str],
}

pub(super) const RUNTIME: Names = Names {
    unix: &["libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so", "libamdhip64.so.5"],
    windows: &["amdhip64_7.dll", "amdhip64_6.dll"],
};

pub(super) const CODE_MANAGER: Names = Names {
    unix: &["libamd_comgr.so.3", "libamd_comgr.so.2", "libamd_comgr.so"],
    windows: &["amd_comgr_3.dll", "amd_comgr_2.dll"],
};

/// The directories to look in, in order. An empty path stands for the loader's own search.
pub(super) fn directories() -> Vec<PathBuf> {
    let var = |name: &str| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let under = |root: PathBuf| ["lib", "lib64", "bin"].map(|dir| root.join(dir));
    // Whoever names a directory means that one, so nothing else stands in for it.
    if let Some(dir) = var("HIPTHRUST_HIP_PATH") {
        return [dir.clone()].into_iter().chain(under(dir)).collect();
    }
    let roots = ["ROCM_PATH", "HIP_PATH"].into_iter().filter_map(var).flat_map(under);
    roots.chain([PathBuf::new()]).chain(under("/opt/rocm".into())).collect()
}

impl Names {
    /// The first that loads, and its directory.
    pub fn open(&self, directories: &[PathBuf]) -> Result<(Library, PathBuf), String> {
        open(if cfg!(windows) { self.windows } else { self.unix }, directories)
    }
}

/// Opens the hipRTC that belongs to a runtime's version.
pub(super) fn open_compiler(
    major: i32,
    minor: i32,
    directories: &[PathBuf],
) -> Result<Library, String> {
    let names: Vec<String> = match cfg!(windows) {
        true => vec![format!("hiprtc{major:02}{minor:02}.dll")],
        false => vec![format!("libhiprtc.so.{major}"), "libhiprtc.so".into()],
    };
    open(&names, directories).map(|(library, _)| library)
}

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
