//! Hands out temporary storage.
//!
//! A driver is run twice: as a rehearsal that only counts what it takes, and then for real. So its
//! layout is written once and serves both calls of the protocol.

use std::alloc::Layout;
use std::cell::Cell;

use crate::items::Items;
use crate::kernel::Ptr;
use crate::runtime::allocation::ALIGN;

pub(crate) struct Scratch {
    /// Aligned. In a rehearsal it points to nothing, but is still not null.
    base: *mut u8,
    used: Cell<usize>,
    peak: Cell<usize>,
}

impl Scratch {
    pub(super) fn rehearsal() -> Self {
        Self::over(std::ptr::without_provenance_mut(ALIGN))
    }

    /// `temp` may have any alignment, and has the bytes that the rehearsal asked for.
    pub(super) fn over(temp: *mut u8) -> Self {
        let base: *mut u8 = temp.map_addr(|address| address.next_multiple_of(ALIGN));
        Self { base, used: Cell::new(0), peak: Cell::new(0) }
    }

    /// Room for `len` of `T`, not yet written.
    pub fn take<T>(&self, len: usize) -> Ptr<T> {
        self.take_like(Layout::new::<T>(), len).cast()
    }

    /// The same for items whose type is erased.
    pub fn take_like(&self, item: Layout, len: usize) -> Ptr {
        let start: usize = self.next_start();
        let slack: usize = item.align().saturating_sub(ALIGN);
        self.used.set(start.saturating_add(len.saturating_mul(item.size())).saturating_add(slack));
        self.peak.set(self.peak.get().max(self.used.get()));
        let start: *mut u8 = self.base.wrapping_add(start);
        Ptr::new(start.wrapping_add(start.addr().wrapping_neg() % item.align()).cast())
    }

    /// The same for unsigned integers of so many bytes.
    pub fn take_words(&self, word_bytes: usize, len: usize) -> Ptr {
        self.take::<u8>(len.saturating_mul(word_bytes)).cast()
    }

    /// The same, as an input and an output.
    pub fn items(&self, item: Layout, len: usize) -> Items<'static> {
        Items::buffer(self.take_like(item, len), item, len)
    }

    fn next_start(&self) -> usize {
        self.used.get().checked_next_multiple_of(ALIGN).unwrap_or(usize::MAX)
    }

    /// Runs `take`, and also returns where all that it took starts, and its bytes.
    pub(super) fn span<R>(&self, take: impl FnOnce(&Self) -> R) -> (R, *mut u8, usize) {
        let start: usize = self.next_start();
        let taken: R = take(self);
        (taken, self.base.wrapping_add(start), self.used.get().saturating_sub(start))
    }

    /// Runs `work`, and then lets what it took be taken again.
    pub fn scope<R>(&self, work: impl FnOnce() -> R) -> R {
        let used: usize = self.used.get();
        let result: R = work();
        self.used.set(used);
        result
    }

    /// Runs both, which take the same bytes. It is for scratch that is never needed at one time.
    pub fn either<A, B>(&self, first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
        let (a, end): (A, usize) = self.scope(|| (first(), self.used.get()));
        let b: B = second();
        self.used.set(self.used.get().max(end));
        (a, b)
    }

    /// The most that was in use at once, with room to align it.
    pub fn bytes_needed(&self) -> usize {
        match self.peak.get() {
            0 => 1,
            peak => peak.saturating_add(ALIGN - 1),
        }
    }

    pub(super) fn is_unused(&self) -> bool {
        self.peak.get() == 0
    }
}
