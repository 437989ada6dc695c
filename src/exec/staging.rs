//! Carries host memory to the device for a call, and back after it has succeeded.

use crate::Result;
use crate::items::{Items, Kind};
use crate::kernel::Ptr;
use crate::memory::region::Region;
use crate::policy::Policy;
use crate::runtime::allocation::ALIGN;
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
        let Kind::Buffer(ptr, Some(Region { home: None, .. })) = &mut items.kind else {
            return Ok(());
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
            let block = Block { lease, ptr, host, bytes, is_written: false };
            if used != Usage::Fills {
                // SAFETY: the block is ours, and as long as the host's items.
                unsafe { self.region(&block).upload(host, bytes) }?;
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

    pub fn has_outputs(&self) -> bool {
        self.blocks.iter().any(|block| block.is_written)
    }

    pub fn write_back(&self) -> Result<()> {
        // SAFETY: the host's items are borrowed for writing, and each block holds valid ones.
        let download = |block: &Block<'_>| unsafe {
            self.region(block).download(block.host, block.bytes, false)
        };
        self.blocks.iter().filter(|block| block.is_written).try_for_each(download)
    }
}
