//! The steps of a sort on a GPU, and what their drivers share.

use super::by_index::{Engine, Move, Shape};
use super::machine::{Machine, PLAIN_THREADS, plain_blocks};
use super::tuning::Tile;
use super::{merge_sort, radix_sort};
use crate::backend::{Direction, Family};
use crate::kernel::{Functor, Kernel, widest_load};
use crate::runtime::call::Call;
use crate::{Algorithm, Result};

pub(super) struct GpuEngine<'a> {
    pub machine: &'a Machine<'a>,
    pub call: &'a Call<'a>,
    pub shape: &'a Shape<'a>,
    pub order: &'a dyn Functor,
    /// The order on the fields that it reads, and their bytes, if a merge sort should use it.
    pub narrowed: Option<(&'a dyn Functor, usize)>,
}

/// `Columns` of hip/core/item.hpp: where one pass reads and writes.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Columns {
    keys_in: *const u8,
    keys_out: *mut u8,
    values_in: *const u8,
    values_out: *mut u8,
    len: usize,
}

impl Move {
    /// The widest load that suits every item.
    pub fn align(&self) -> u64 {
        widest_load(self.item_bytes | self.src.addr() | self.dst.addr())
    }
}

impl GpuEngine<'_> {
    pub fn columns(&self, keys: Move, values: Move) -> Columns {
        Columns {
            keys_in: keys.src,
            keys_out: keys.dst,
            values_in: values.src,
            values_out: values.dst,
            len: self.shape.len,
        }
    }

    pub fn family(&self) -> Family {
        self.call.properties().family
    }

    pub fn tile(&self, from_table: Tile) -> Tile {
        self.machine.overrides.tile.map_or(from_table, Tile::from)
    }
}

/// The bytes by which a sort by comparisons chooses its tile. Unless `records` is null, a thread
/// compares through indices: it then holds two records, and so gets fewer items.
pub(super) fn compared_bytes(records: *const u8, keys: Move, values: Move) -> usize {
    if records.is_null() { keys.item_bytes.max(values.item_bytes) } else { 16 }
}

/// The constants that `KeyColumn` and `ValueColumn` of hip/core/item.hpp read.
pub(super) fn pair_config(keys: Move, values: Move) -> [(&'static str, u64); 4] {
    [
        ("KEY_BYTES", keys.item_bytes as u64),
        ("KEY_ALIGN", keys.align()),
        ("VALUE_BYTES", values.item_bytes as u64),
        ("VALUE_ALIGN", if values.item_bytes == 0 { 1 } else { values.align() }),
    ]
}

impl Engine for GpuEngine<'_> {
    fn prefers_indices(&self) -> bool {
        self.narrowed.is_some()
    }

    unsafe fn sort(&self, keys: Move, values: Move) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe {
            match self.shape.algorithm {
                Algorithm::Radix => radix_sort::sort(self, keys, values),
                Algorithm::Merge => merge_sort::sort(self, keys, values),
            }
        }
    }

    unsafe fn sort_indices(&self, indices: Move) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe {
            match self.shape.algorithm {
                Algorithm::Radix => radix_sort::sort_indices(self, indices),
                Algorithm::Merge => merge_sort::sort_indices(self, indices),
            }
        }
    }

    unsafe fn gather(&self, items: Move, indices: *const u8, index_bytes: usize) -> Result<()> {
        #[repr(C)]
        struct Args {
            src: *const u8,
            dst: *mut u8,
            indices: *const u8,
            len: usize,
        }
        let config = [
            ("ITEM_BYTES", items.item_bytes as u64),
            ("ITEM_ALIGN", items.align()),
            ("INDEX_BYTES", index_bytes as u64),
        ];
        let name: &str = if items.src.is_null() { "WritePositions" } else { "Gather" };
        let kernel = Kernel::new("kernels/sort/gather.hpp", name, PLAIN_THREADS, &config);
        let len: usize = self.shape.len;
        let blocks: usize =
            plain_blocks(self.call, len * (items.item_bytes / items.align() as usize));
        // SAFETY: by the trait's contract.
        unsafe {
            self.call.launch(kernel, blocks, &Args { src: items.src, dst: items.dst, indices, len })
        }
    }

    unsafe fn copy(&self, items: Move) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe {
            self.call.copy(
                items.dst,
                items.src,
                self.shape.len * items.item_bytes,
                Direction::OnDevice,
            )
        }
    }
}
