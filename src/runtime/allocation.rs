//! Owned bytes on a device.

use std::alloc::{self, Layout};

use super::device::Place;
use super::uses::Uses;
use super::{pool, warn_on_error};
use crate::error::{ErrorKind, Result, refuse};

/// What the GPU runtimes align to, and so what the CPU does too.
pub(crate) const ALIGN: usize = 256;

pub(crate) struct Allocation {
    place: Place,
    ptr: *mut u8,
    layout: Layout,
    pub uses: Uses,
}

// SAFETY: it owns its bytes, and hands out only a raw pointer to them.
unsafe impl Send for Allocation {}
// SAFETY: as above.
unsafe impl Sync for Allocation {}

impl Allocation {
    /// Room for `len` items, not yet written. If memory is short, the pools give theirs up first.
    pub fn new(place: Place, item: Layout, len: usize) -> Result<Self> {
        let bytes: u128 = item.size() as u128 * len as u128;
        let layout = usize::try_from(bytes)
            .ok()
            .and_then(|bytes| Layout::from_size_align(bytes, item.align().max(ALIGN)).ok());
        if let Some(layout) = layout {
            let mut ptr: Option<*mut u8> = allocate(place, layout)?;
            if ptr.is_none() {
                pool::trim_all(place);
                ptr = allocate(place, layout)?;
            }
            if let Some(ptr) = ptr {
                return Ok(Self { place, ptr, layout, uses: Uses::default() });
            }
        }
        refuse!(OutOfMemory, "out of memory: {bytes} bytes were wanted on {place}")
    }

    pub fn ptr(&self) -> *mut u8 {
        self.ptr
    }

    pub fn bytes(&self) -> usize {
        self.layout.size()
    }
}

/// `None` if there is no room.
fn allocate(place: Place, layout: Layout) -> Result<Option<*mut u8>> {
    match place {
        _ if layout.size() == 0 => Ok(Some(std::ptr::without_provenance_mut(layout.align()))),
        // SAFETY: the size is not zero.
        Place::Cpu => Ok(Some(unsafe { alloc::alloc(layout) }).filter(|ptr| !ptr.is_null())),
        Place::Gpu(device) => match device.gpu.allocate(layout.size()) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(None),
            result => result.map(Some),
        },
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        match self.place {
            _ if self.layout.size() == 0 => {}
            // SAFETY: it came from `alloc` with this layout.
            Place::Cpu => unsafe { alloc::dealloc(self.ptr, self.layout) },
            Place::Gpu(device) => {
                // SAFETY: it came from this device, and is freed only once its work is done.
                warn_on_error(self.uses.wait().and_then(|()| unsafe { device.gpu.free(self.ptr) }));
            }
        }
    }
}
