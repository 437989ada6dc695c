//! How a kernel tells the host of a fault: one word in mapped host memory, which costs nothing to
//! read once the stream is done.

use std::panic::Location;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};

use super::device::Device;
use super::lock;
use crate::Result;
use crate::backend::Gpu;
use crate::function::fault::{Cause, Fault};

const SLOTS_PER_PAGE: usize = 1024;

pub(super) struct Faults {
    free: Mutex<Vec<&'static AtomicU32>>,
    /// The sites of every loaded kernel, end to end.
    sites: Mutex<Vec<&'static Location<'static>>>,
}

fn new_page(gpu: &dyn Gpu) -> Result<&'static [AtomicU32]> {
    let page: *mut AtomicU32 = gpu.allocate_mapped(SLOTS_PER_PAGE * 4)?.cast();
    // SAFETY: the page is this long, aligned, ours alone and never freed.
    unsafe {
        page.write_bytes(0, SLOTS_PER_PAGE);
        Ok(std::slice::from_raw_parts(page, SLOTS_PER_PAGE))
    }
}

impl Faults {
    /// Takes the first page now, since a call may not allocate while its stream is captured.
    pub fn new(gpu: &dyn Gpu) -> Result<Self> {
        Ok(Self { free: Mutex::new(new_page(gpu)?.iter().collect()), sites: Mutex::default() })
    }

    /// Returns how many sites came before these.
    pub fn add_sites(&self, new: &[&'static Location<'static>]) -> u64 {
        let mut sites = lock(&self.sites);
        sites.extend(new);
        (sites.len() - new.len()) as u64
    }
}

/// A word for kernels to report into. Drop it only after they have finished.
pub(super) struct FaultSlot {
    device: &'static Device,
    word: &'static AtomicU32,
}

impl FaultSlot {
    pub fn new(device: &'static Device) -> Result<Self> {
        let mut free = lock(&device.faults.free);
        loop {
            match free.pop() {
                Some(word) => return Ok(Self { device, word }),
                None => free.extend(new_page(&*device.gpu)?),
            }
        }
    }

    pub fn as_ptr(&self) -> *mut u32 {
        self.word.as_ptr()
    }

    /// The fault that was reported since the last look, if any. See `report` in hip/rust/fault.hpp.
    pub fn take(&self) -> Result<()> {
        let word: u32 = self.word.swap(0, Ordering::Relaxed);
        let Some(site) = (word as usize >> 4).checked_sub(1) else { return Ok(()) };
        let location: &Location<'_> = lock(&self.device.faults.sites)[site];
        Err(Fault::new(Cause::from_code(word & 15), location).into())
    }
}

impl Drop for FaultSlot {
    fn drop(&mut self) {
        self.word.store(0, Ordering::Relaxed);
        lock(&self.device.faults.free).push(self.word);
    }
}
