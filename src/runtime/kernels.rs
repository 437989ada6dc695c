//! The kernels loaded on one device: found in memory, else on disk, else compiled.

use std::collections::HashMap;
use std::ffi::CString;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::device::Device;
use super::lock;
use crate::backend::{Function, Gpu};
use crate::kernel::disk_cache::{Digest, DiskCache, digest};
use crate::kernel::{Kernel, KernelId, Program};
use crate::{Error, ErrorKind, Result};

#[derive(Clone, Copy)]
pub(super) struct Loaded {
    pub function: Function,
    /// What the kernel adds to a site's number when it reports a fault.
    pub first_site: u64,
}

pub(super) struct Kernels {
    /// A warm call stops here, having built no text.
    by_id: Mutex<HashMap<KernelId, Loaded>>,
    /// Different Rust types may give the same text. The inner lock makes a second thread wait for
    /// the first one's compile instead of repeating it.
    by_text: Mutex<HashMap<Digest, Arc<Mutex<Option<Function>>>>>,
    disk: Option<DiskCache>,
}

impl Kernels {
    pub fn new() -> Self {
        Self { by_id: Mutex::default(), by_text: Mutex::default(), disk: DiskCache::from_env() }
    }

    pub fn get(&self, device: &Device, kernel: &Kernel<'_>) -> Result<Loaded> {
        let id: KernelId = kernel.id();
        if let Some(loaded) = lock(&self.by_id).get(&id) {
            return Ok(*loaded);
        }
        let program: Program = kernel.program()?;
        let properties = device.gpu.properties();
        let key: Digest = digest(
            &[&program.text, &properties.target, &properties.compiler].map(String::as_bytes),
        );

        let slot = lock(&self.by_text).entry(key).or_default().clone();
        let mut slot = lock(&slot);
        let function: Function = match *slot {
            Some(function) => function,
            None => *slot.insert(self.load(&*device.gpu, kernel.name, &program, &key)?),
        };
        let loaded = Loaded { function, first_site: device.faults.add_sites(&program.sites) };
        Ok(*lock(&self.by_id).entry(id).or_insert(loaded))
    }

    fn load(&self, gpu: &dyn Gpu, name: &str, program: &Program, key: &Digest) -> Result<Function> {
        let c_string = |text: &str| {
            CString::new(text).map_err(|error| Error::new(ErrorKind::Compile, error.to_string()))
        };
        let entry: CString = c_string(&program.entry)?;
        if let Some(code) = self.disk.as_ref().and_then(|disk| disk.load(key)) {
            // SAFETY: the checksum shows that this is what the same compiler gave for this text.
            match unsafe { gpu.load(&code, &entry) } {
                Ok(function) => {
                    log::debug!("found {name} in the disk cache");
                    return Ok(function);
                }
                Err(error) => log::warn!("the cached {name} will be rebuilt: {error}"),
            }
        }
        log::trace!("the source of {name}:\n{}", program.text);
        let start = Instant::now();
        let code: Vec<u8> = gpu.compile(&c_string(&program.text)?)?;
        log::info!("compiled {name} for {} in {:.0?}", gpu.properties().target, start.elapsed());
        if let Some(disk) = &self.disk {
            disk.store(key, &code);
        }
        // SAFETY: it was compiled just now.
        unsafe { gpu.load(&code, &entry) }
    }
}
