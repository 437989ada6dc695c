//! Carries host memory to the device for a call, and back after it has succeeded.

use crate::Result;
use crate::args::Column;
use crate::memory::region::Region;
use crate::policy::Policy;
use crate::runtime::pool::Lease;

/// One argument, with a block from the pool in place of any part that is in host memory.
pub(super) struct Staged<'a> {
    policy: &'a Policy,
    original: Column<'a>,
    /// One block serves both sides: out of place from host to host is in place on the device.
    block: Option<Lease<'a>>,
}

fn on_host(region: Option<Region<'_>>) -> Option<Region<'_>> {
    region.filter(|region| region.home.is_none())
}

impl<'a> Staged<'a> {
    pub fn new(policy: &'a Policy, original: Column<'a>) -> Result<Self> {
        let (src, dst) = (on_host(original.src), on_host(original.dst));
        let block = src.or(dst).map(|host| policy.pool().lease(host.len * original.item_bytes));
        let staged = Self { policy, original, block: block.transpose()? };
        if let Some((host, device)) = src.zip(staged.column().src) {
            // SAFETY: the block is ours, and as long as the host's items.
            unsafe { device.upload(host.ptr, host.len * original.item_bytes) }?;
        }
        Ok(staged)
    }

    pub fn is_used(&self) -> bool {
        self.block.is_some()
    }

    pub fn column(&self) -> Column<'_> {
        let stage = |region: Region<'a>| match (&self.block, region.home) {
            (Some(block), None) => Region::of(self.policy, block, region.len),
            _ => region,
        };
        Column {
            src: self.original.src.map(stage),
            dst: self.original.dst.map(stage),
            ..self.original
        }
    }

    pub fn write_back(&self) -> Result<()> {
        let Some((host, device)) = on_host(self.original.dst).zip(self.column().dst) else {
            return Ok(());
        };
        // SAFETY: the host's items are borrowed for writing, and the call has filled the block.
        unsafe { device.download(host.ptr, host.len * self.original.item_bytes) }
    }
}
