//! Carries host memory to the device for a call, and back after it has succeeded.
//!
//! Page-locked memory goes there and back in the call's own stream, so the host does not wait.

use crate::Result;
use crate::backend::Direction;
use crate::items::{Items, Kind};
use crate::kernel::Ptr;
use crate::memory::region::Region;
use crate::policy::Policy;
use crate::runtime::allocation::ALIGN;
use crate::runtime::launcher::Launcher;
use crate::runtime::pool::Lease;

/// What a call does with an argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Usage {
    Reads,
    /// It writes every item.
    Fills,
    /// It writes some items, and the rest must stay.
    Updates,
}

/// A block from the pool that stands in for some host memory.
struct Block<'a> {
    lease: Lease<'a>,
    /// Where in the lease the items start, aligned for their type.
    ptr: *mut u8,
    host: *mut u8,
    bytes: usize,
    is_pinned: bool,
    /// Whether it starts as a copy of the host's items.
    is_read: bool,
    is_written: bool,
}

pub(super) struct Staging<'a> {
    policy: &'a Policy,
    blocks: Vec<Block<'a>>,
}

impl<'a> Staging<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        Self { policy, blocks: Vec::new() }
    }

    /// Points a buffer in host memory to a block instead. Call it on inputs first: an output that
    /// is also an input then shares its block.
    pub fn stage(&mut self, items: &mut Items<'_>, used: Usage) -> Result<()> {
        let (bytes, align) = (items.len * items.bytes(), items.item.align());
        let is_pinned: bool = items.is_pinned();
        let ptr: &mut Ptr = match &mut items.kind {
            Kind::Buffer(ptr, Some(region)) if is_pinned || region.home.is_none() => ptr,
            _ => return Ok(()),
        };
        if self.policy.is_dry_run {
            // Kernels are chosen by the alignment that a block would have.
            *ptr = Ptr::new(std::ptr::without_provenance_mut(ALIGN));
            return Ok(());
        }
        let host: *mut u8 = ptr.bytes();
        let found = self.blocks.iter().position(|block| (block.host, block.bytes) == (host, bytes));
        if found.is_none() {
            let lease: Lease<'a> =
                self.policy.pool().lease(bytes + if align > ALIGN { align } else { 0 })?;
            let ptr: *mut u8 = lease.ptr().map_addr(|address| address.next_multiple_of(align));
            let is_read: bool = used != Usage::Fills;
            let block = Block { lease, ptr, host, bytes, is_pinned, is_read, is_written: false };
            if is_read && !is_pinned {
                // SAFETY: the block is ours, and as long as the host's items.
                unsafe { self.region(&block).upload(self.policy, host, bytes) }?;
            }
            self.blocks.push(block);
        }
        let at: usize = found.unwrap_or(self.blocks.len() - 1);
        self.blocks[at].is_written |= used != Usage::Reads;
        *ptr = Ptr::new(self.blocks[at].ptr.cast());
        Ok(())
    }

    fn region<'b>(&'b self, block: &'b Block<'_>) -> Region<'b> {
        Region { ptr: block.ptr, ..Region::of(self.policy, &block.lease, block.bytes) }
    }

    pub fn regions(&self) -> impl Iterator<Item = Region<'_>> {
        self.blocks.iter().map(|block| self.region(block))
    }

    /// The blocks for host memory that is not page-locked.
    fn pageable(&self) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().filter(|block| !block.is_pinned)
    }

    pub fn must_wait(&self) -> bool {
        self.pageable().next().is_some()
    }

    pub fn has_outputs(&self) -> bool {
        self.pageable().any(|block| block.is_written)
    }

    /// Queues `work` between the copies from and to page-locked memory.
    pub fn around(&self, on: &Launcher<'_>, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let pinned = || self.blocks.iter().filter(|block| block.is_pinned);
        // SAFETY: both sides are among the call's accesses. A block is written before it goes back.
        unsafe {
            for block in pinned().filter(|block| block.is_read) {
                on.copy(block.ptr, block.host, block.bytes, Direction::ToDevice)?;
            }
            work()?;
            for block in pinned().filter(|block| block.is_written) {
                on.copy(block.host, block.ptr, block.bytes, Direction::ToHost)?;
            }
        }
        Ok(())
    }

    pub fn write_back(&self) -> Result<()> {
        // SAFETY: the host's items are borrowed for writing, and each block holds valid ones.
        let download = |block: &Block<'_>| unsafe {
            self.region(block).download(block.host, block.bytes, false)
        };
        self.pageable().filter(|block| block.is_written).try_for_each(download)
    }
}
