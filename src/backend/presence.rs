//! Tells a machine without a GPU from one whose GPU lacks its software.

use std::fs;
use std::path::Path;

use super::Vendor;
use crate::{Error, ErrorKind};

impl Vendor {
    /// The error for a runtime that is missing or sees no device. `advice` says what to install.
    pub(super) fn not_found(self, advice: &str) -> Error {
        self.not_found_under(Path::new("/"), advice)
    }

    fn not_found_under(self, root: &Path, advice: &str) -> Error {
        let (name, present) = match self {
            Self::Amd => ("AMD", root.join("dev/kfd").exists() && has_amd_node(root)),
            Self::Nvidia => ("NVIDIA", root.join("dev/nvidiactl").exists()),
        };
        if present {
            let message = format!(
                "an {name} GPU is present but unusable: {advice}. \
                 To run without it, set HIPTHRUST_DEVICE=cpu"
            );
            Error::new(ErrorKind::Unavailable, message)
        } else {
            Error::new(ErrorKind::NoDevice, format!("no {name} device was found: {advice}"))
        }
    }
}

/// The kernel driver lists processors too, with a `gpu_id` of zero.
fn has_amd_node(root: &Path) -> bool {
    let nodes = fs::read_dir(root.join("sys/class/kfd/kfd/topology/nodes"));
    nodes
        .into_iter()
        .flatten()
        .flatten()
        .any(|node| fs::read_to_string(node.path().join("gpu_id")).is_ok_and(|id| id.trim() != "0"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gpu_without_its_software_is_not_a_missing_gpu() {
        let root = tempfile::tempdir().unwrap();
        let kind = |vendor: Vendor| vendor.not_found_under(root.path(), "install it").kind();
        let create = |path: &str, text: &str| {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        create("dev/kfd", "");
        create("sys/class/kfd/kfd/topology/nodes/0/gpu_id", "0\n");
        assert_eq!([kind(Vendor::Amd), kind(Vendor::Nvidia)], [ErrorKind::NoDevice; 2]);
        create("sys/class/kfd/kfd/topology/nodes/1/gpu_id", "4242\n");
        create("dev/nvidiactl", "");
        assert_eq!([kind(Vendor::Amd), kind(Vendor::Nvidia)], [ErrorKind::Unavailable; 2]);
    }
}
