//! Drives a kernel whose tiles each need the total of those before: see hip/block/chain.hpp.

use std::ptr::null_mut;

use super::machine::{Launch, Machine};
use super::tuning::Tile;
use crate::Result;
use crate::kernel::Functor;
use crate::runtime::call::Call;

/// Look-back reads a word for each 4 bytes of a total. A bigger total takes three launches instead.
const MAX_LOOK_BACK_BYTES: usize = 48;

/// `ChainArgs` of hip/block/chain.hpp, and then the rest of a kernel's arguments.
#[repr(C)]
struct Args<A> {
    len: usize,
    table: *mut u8,
    ticket: *mut u8,
    pass: usize,
    rest: A,
}

pub(super) struct Chained<'a> {
    pub header: &'static str,
    pub name: &'static str,
    pub tile: Tile,
    /// At least the bytes of the total that a tile passes on.
    pub total_bytes: usize,
    pub partition: bool,
    pub parts: &'a [(&'static str, &'a dyn Functor)],
}

impl Chained<'_> {
    /// # Safety
    ///
    /// See [`Machine`]. `len` is not zero, and `rest` is the rest of the kernel's `Args`.
    pub unsafe fn run<A: Copy>(
        &self,
        machine: &Machine<'_>,
        call: &Call<'_>,
        len: usize,
        rest: A,
    ) -> Result<()> {
        let Self { header, name, tile, total_bytes, parts, .. } = *self;
        let tiles: usize = len.div_ceil(tile.len());
        let looks_back: bool = total_bytes <= MAX_LOOK_BACK_BYTES && !machine.overrides.no_spin;
        let config = [
            ("ITEMS", tile.items.into()),
            ("LOOK_BACK", looks_back.into()),
            ("COUNT_BYTES", machine.count_bytes(len) as u64),
            ("PARTITION", self.partition.into()),
        ];
        let launch = Launch { header, name, threads: tile.threads, config: &config, parts };
        // SAFETY: the table has an entry for each tile and each group, and the caller vouches for
        // the rest.
        unsafe {
            if looks_back {
                let entries: usize = tiles + tiles.div_ceil(32);
                let ticket: *mut u8 =
                    machine.zeroed(256 + entries * total_bytes.div_ceil(4) * 8)?;
                let args = Args { len, table: ticket.wrapping_add(256), ticket, pass: 0, rest };
                return launch.on(call, tiles, &args);
            }
            let table: *mut u8 = machine.scratch.take(tiles, total_bytes.next_multiple_of(4));
            [tiles, 1, tiles].into_iter().enumerate().try_for_each(|(pass, blocks)| {
                launch.on(call, blocks, &Args { len, table, ticket: null_mut(), pass, rest })
            })
        }
    }
}
