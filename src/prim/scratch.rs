//! Hands out temporary storage.
//!
//! A driver is run twice: as a rehearsal that only counts what it takes, and then for real. So its
//! layout is written once and serves both calls of the protocol.

use std::cell::Cell;

use crate::runtime::allocation::ALIGN;

pub(crate) struct Scratch {
    /// Aligned. In a rehearsal it points to nothing, but is still not null.
    base: *mut u8,
    used: Cell<usize>,
    peak: Cell<usize>,
}

impl Scratch {
    pub fn rehearsal() -> Self {
        Self::over(std::ptr::without_provenance_mut(ALIGN))
    }

    /// `temp` may have any alignment, and has the bytes that the rehearsal asked for.
    pub fn over(temp: *mut u8) -> Self {
        let base: *mut u8 = temp.map_addr(|address| address.next_multiple_of(ALIGN));
        Self { base, used: Cell::new(0), peak: Cell::new(0) }
    }

    /// Room for `len` items of `item_bytes` each.
    pub fn take(&self, len: usize, item_bytes: usize) -> *mut u8 {
        let start: usize = self.used.get().checked_next_multiple_of(ALIGN).unwrap_or(usize::MAX);
        self.used.set(start.saturating_add(len.saturating_mul(item_bytes)));
        self.peak.set(self.peak.get().max(self.used.get()));
        self.base.wrapping_add(start)
    }

    /// Runs `work`, and then lets what it took be taken again.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        let used: usize = self.used.get();
        let result: R = work();
        self.used.set(used);
        result
    }

    /// The most that was in use at once, with room to align it.
    pub fn bytes_needed(&self) -> usize {
        match self.peak.get() {
            0 => 1,
            peak => peak.saturating_add(ALIGN - 1),
        }
    }
}
