//! What a driver works with: a device, in earnest or in rehearsal, and scratch on it.

use std::alloc::Layout;

use super::scratch::Scratch;
use super::tuning::Tile;
use crate::Result;
use crate::backend::Family;
use crate::backend::cpu::moves;
use crate::function::erased::Faults;
use crate::items::{Items, Kind};
use crate::kernel::parts::Parts;
use crate::kernel::{Functor, Kernel};
use crate::policy::testing::Overrides;
use crate::runtime::allocation::ALIGN;
use crate::runtime::call::Call;

/// The block size of a kernel that has no tile.
pub(super) const PLAIN_THREADS: u32 = 256;

#[derive(Clone, Copy)]
pub(crate) enum On<'a> {
    /// It may be a rehearsal.
    Gpu(&'a Call<'a>),
    Cpu(&'a Faults),
    CpuRehearsal,
}

/// Each `unsafe` step of a driver needs its items to be the job's arguments or its scratch, with
/// lengths that agree, types that suit its functions, and scratch written before it is read.
pub(crate) struct Machine<'a> {
    pub on: On<'a>,
    pub scratch: &'a Scratch,
    pub overrides: Overrides,
}

/// One launch of a kernel whose functor is [`Parts`].
#[derive(Clone, Copy)]
pub(super) struct Launch<'a> {
    pub header: &'static str,
    pub name: &'static str,
    pub threads: u32,
    pub config: &'a [(&'static str, u64)],
    pub parts: &'a [(&'static str, &'a dyn Functor)],
}

impl Launch<'_> {
    /// # Safety
    ///
    /// As for [`Call::launch`].
    pub unsafe fn on<A>(self, call: &Call<'_>, blocks: usize, args: &A) -> Result<()> {
        let (kernel, parts) =
            (Kernel::new(self.header, self.name, self.threads, self.config), Parts(self.parts));
        // Left alone, the compiler gives a thread of many items so many registers that few blocks
        // fit.
        let is_heavy: bool = self.config.iter().any(|&(name, value)| name == "ITEMS" && value > 12);
        let kernel = Kernel { resident: if is_heavy { 1024 / self.threads } else { 0 }, ..kernel };
        // SAFETY: the caller vouches for the arguments.
        unsafe { call.launch(kernel.with(&parts), blocks, args) }
    }
}

/// Blocks of [`PLAIN_THREADS`] for a kernel that strides over `work` pieces.
pub(super) fn plain_blocks(call: &Call<'_>, work: usize) -> usize {
    work.div_ceil(PLAIN_THREADS as usize).min(call.properties().units as usize * 256)
}

impl Machine<'_> {
    /// The call to launch on, if this is a GPU. Otherwise it runs `on_cpu`, unless in rehearsal.
    pub(super) fn gpu_or(&self, on_cpu: impl FnOnce(&Faults)) -> Option<&Call<'_>> {
        match self.on {
            On::Gpu(call) => return Some(call),
            On::Cpu(faults) => on_cpu(faults),
            On::CpuRehearsal => {}
        }
        None
    }

    pub(super) fn tile(
        &self,
        call: &Call<'_>,
        table: fn(Family, usize) -> Tile,
        bytes: usize,
    ) -> Tile {
        self.overrides.tile.map_or(table(call.properties().family, bytes), Tile::from)
    }

    /// Scratch for `len` items, not yet written.
    pub(super) fn spare(&self, item: Layout, len: usize) -> Items<'static> {
        let start: *mut u8 =
            self.scratch.take(len.saturating_add(usize::from(item.align() > ALIGN)), item.size());
        let ptr: *mut u8 =
            start.map_addr(|address| address.wrapping_add(address.wrapping_neg() % item.align()));
        Items { len, item, kind: Kind::Buffer(ptr, None) }
    }

    /// Scratch that starts as zeros. `bytes` is not zero.
    pub(super) fn zeroed(&self, bytes: usize) -> Result<*mut u8> {
        let ptr: *mut u8 = self.scratch.take(bytes, 1);
        // SAFETY: the bytes were taken just now.
        unsafe {
            self.gpu_or(|_| moves::zero(ptr, bytes))
                .map_or(Ok(()), |call| call.zero(ptr, bytes))?;
        }
        Ok(ptr)
    }

    /// The bytes of a count of up to `len`.
    pub(super) fn count_bytes(&self, len: usize) -> usize {
        if self.overrides.wide || len > u32::MAX as usize { 8 } else { 4 }
    }

    /// Ends a call that waits, if it has failed by now.
    pub(super) fn checkpoint(&self) -> Result<()> {
        match self.on {
            On::Gpu(call) => call.checkpoint(),
            On::Cpu(faults) => faults.check(),
            On::CpuRehearsal => Ok(()),
        }
    }
}
