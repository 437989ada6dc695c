//! Launching a driver's kernels on a GPU.

use std::fmt::Debug;

use super::Scratch;
use super::tuning::Table;
use crate::Result;
use crate::backend::Arch;
use crate::kernel::{Instance, Kernel, Ptr, Tile};
use crate::policy::Policy;
use crate::policy::testing::{Overrides, tuning_of};
use crate::runtime::launcher::Launcher;
use crate::tuning::Value;
use crate::tuning::settings::{Threshold, Tiles};

/// The usual block for a kernel whose threads stride over their work.
pub(crate) const PLAIN: Tile = Tile::plain(256);

/// All that a driver's `choose` may know of the device.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub arch: Arch,
    pub overrides: Overrides,
}

impl Target {
    /// `None` on the CPU.
    pub fn of(policy: &Policy) -> Option<Self> {
        let arch: Arch = policy.stream()?.device.gpu.properties().arch;
        Some(Self { arch, overrides: Overrides { tuning: tuning_of(policy), ..policy.overrides } })
    }

    /// A table's tile for items of so many bytes, unless a benchmark is trying another.
    pub fn tile(self, table: Table, bytes: usize) -> Tile {
        let tile: Tile = table.tile(self.arch, bytes);
        self.overrides.tile.map_or(tile, |(threads, items)| Tile { threads, items, ..tile })
    }

    /// The same, unless the owner has tuned the `tiles` for that size.
    pub fn tuned_tile(self, table: Table, tiles: &Tiles, bytes: usize) -> Tile {
        let own: Tile = self.tile(table, bytes);
        let tuning = self.overrides.tuning.filter(|_| self.overrides.tile.is_none());
        match tuning.and_then(|tuning| tuning.get(tiles.setting(bytes))) {
            Some(Value::Tile(threads, items)) if (threads, items) != (own.threads, own.items) => {
                let resident: u32 = tiles.resident(self.arch, bytes, threads, items);
                Tile { threads, items, resident: if own.resident > 0 { resident } else { 0 } }
            }
            _ => own,
        }
    }

    /// A driver's `own` threshold, unless the owner has tuned it.
    pub fn threshold(self, own: usize, threshold: &Threshold) -> usize {
        match self.overrides.tuning.and_then(|tuning| tuning.get(threshold.setting())) {
            Some(Value::From(size)) => size,
            _ => own,
        }
    }
}

#[cfg(test)]
impl From<Arch> for Target {
    fn from(arch: Arch) -> Self {
        Self { arch, overrides: Overrides::default() }
    }
}

/// A GPU to queue work on. In a rehearsal, a launch only compiles its kernel.
#[derive(Clone, Copy)]
pub(crate) struct Gpu<'a> {
    pub(super) launcher: &'a Launcher<'a>,
    pub scratch: &'a Scratch,
    pub target: Target,
}

impl Gpu<'_> {
    /// Shows a driver's choice in the log, under `debug_sync`, and gives it back.
    pub fn chose<M: Debug>(self, driver: &str, method: M) -> M {
        if self.launcher.is_debugging() {
            log::info!("{driver} chose {method:?}");
        }
        method
    }

    /// The same for a choice that a kernel has made and written down.
    pub unsafe fn show<T: Debug>(self, driver: &str, choice: Ptr<T>) -> Result<()> {
        // SAFETY: see `Executor`.
        if let Some(choice) = unsafe { self.launcher.inspect(choice.raw()) }? {
            log::info!("{driver} chose on the device {choice:?}");
        }
        Ok(())
    }

    /// Enough blocks to put so many on each compute unit, or multiprocessor.
    pub fn blocks_per_unit(self, blocks: usize) -> usize {
        self.launcher.properties().units as usize * blocks
    }

    /// The blocks for so many tiles, and whether each loops over several. It has one tile unless the
    /// length `is_live`: most tiles may then lie past the end, and their blocks would take time.
    pub fn blocks_for(self, tiles: usize, is_live: bool, per_unit: usize) -> (usize, bool) {
        let most: usize =
            if self.target.overrides.long { 2 } else { self.blocks_per_unit(per_unit) };
        (if is_live { tiles.min(most) } else { tiles }, is_live)
    }

    /// With no blocks, it does nothing.
    pub unsafe fn launch<K: Kernel>(
        self,
        kernel: &K,
        tile: Tile,
        blocks: usize,
        args: &K::Args,
    ) -> Result<()> {
        if blocks == 0 {
            return Ok(());
        }
        // SAFETY: see `Executor`.
        unsafe { self.launcher.launch(&Instance::new(kernel, tile), blocks, args) }
    }

    /// Launches a kernel whose threads stride over `work` pieces.
    pub unsafe fn launch_over<K: Kernel>(
        self,
        kernel: &K,
        work: usize,
        args: &K::Args,
    ) -> Result<()> {
        let blocks: usize = work.div_ceil(PLAIN.len()).min(self.blocks_per_unit(256));
        // SAFETY: see `Executor`.
        unsafe { self.launch(kernel, PLAIN, blocks, args) }
    }

    /// Launches one block that is the whole of a call, and so has no kernel to overlap with.
    pub unsafe fn launch_alone<K: Kernel>(
        self,
        kernel: &K,
        tile: Tile,
        args: &K::Args,
    ) -> Result<()> {
        let mut instance = Instance::new(kernel, tile);
        instance.overlaps = false;
        // SAFETY: see `Executor`.
        unsafe { self.launcher.launch(&instance, 1, args) }
    }

    /// Runs `take`, and zeroes all the scratch that it took at once.
    pub fn zeroed<R>(self, take: impl FnOnce(&Scratch) -> R) -> Result<R> {
        let (taken, start, bytes) = self.scratch.span(take);
        // SAFETY: the bytes were taken just now.
        unsafe { self.launcher.zero(start, bytes) }.map(|()| taken)
    }
}
