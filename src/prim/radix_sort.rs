//! Drives hip/radix_sort/. The longer the input, the more launches are worth their cost:
//!
//! | Length | Launches |
//! | --- | --- |
//! | one tile | one block does every pass |
//! | short | a scatter for each digit, whose blocks each count the whole input |
//! | medium | a histogram, then a scatter with look-back for each digit |
//! | long | as medium, but the device chooses which passes run, and may finish on chip |

mod passes;

use std::ops::Range;
use std::ptr::{null, null_mut};

use super::by_index::Move;
use super::gpu::{Columns, GpuEngine, pair_config};
use super::machine::{PLAIN_THREADS, plain_blocks};
use super::segments;
use super::tuning;
use crate::Result;
use crate::kernel::{Functor, Kernel};
use crate::order::{Less, Typed};
use passes::Passes;

/// `RadixArgs` of hip/kernels/radix_sort/common.hpp.
#[derive(Clone, Copy)]
#[repr(C)]
struct Args {
    columns: Columns,
    home: [*mut u8; 2],
    spare: [*mut u8; 2],
    totals: *mut u8,
    table: *mut u8,
    tickets: *mut u8,
    plan: *mut u8,
    buckets: *mut u8,
    hard: *mut u8,
    tiles: usize,
    part: u32,
    begin: u32,
    end: u32,
    pass: u32,
    in_place: u32,
}

impl Args {
    fn new(columns: Columns, part: u32, bits: Range<u32>) -> Self {
        let (none, Range { start: begin, end }) = (null_mut(), bits);
        Self {
            columns,
            home: [none; 2],
            spare: [none; 2],
            totals: none,
            table: none,
            tickets: none,
            plan: none,
            buckets: none,
            hard: none,
            tiles: 0,
            part,
            begin,
            end,
            pass: 0,
            in_place: 0,
        }
    }
}

/// # Safety
///
/// As for `Engine::sort`.
pub(super) unsafe fn sort(gpu: &GpuEngine<'_>, keys: Move, values: Move) -> Result<()> {
    // SAFETY: the caller vouches for the columns.
    unsafe { sort_by(gpu, gpu.order, gpu.shape.key_parts(), keys, values) }
}

/// Sorts the indices by each part of their records' keys in turn.
///
/// # Safety
///
/// As for `Engine::sort_indices`.
pub(super) unsafe fn sort_indices(gpu: &GpuEngine<'_>, mut indices: Move) -> Result<()> {
    #[repr(C)]
    struct Args {
        records: *const u8,
        indices: *const u8,
        words: *mut u8,
        len: usize,
        part: usize,
    }
    let (len, word_bytes) = (gpu.shape.len, gpu.shape.part_bytes());
    let words = Move::in_place(gpu.machine.scratch.take(len, word_bytes), word_bytes);
    let by_word: &dyn Functor = match word_bytes {
        4 => &Typed::<u32, Less>::new(&Less),
        _ => &Typed::<u64, Less>::new(&Less),
    };
    let config = [("INDEX_BYTES", indices.item_bytes as u64)];
    let project =
        Kernel::new("kernels/radix_sort/project.hpp", "RadixProject", PLAIN_THREADS, &config)
            .with(gpu.order);
    for (part, bits) in gpu.shape.key_parts() {
        let args = Args {
            records: gpu.shape.keys.src,
            indices: indices.src,
            words: words.dst,
            len,
            part: part as usize,
        };
        // SAFETY: the caller vouches for the records and the indices, and the words are as many.
        unsafe {
            gpu.call.launch(project, plain_blocks(gpu.call, len), &args)?;
            gpu.machine
                .scratch
                .scope(|| sort_by(gpu, by_word, [(0, bits)].into_iter(), words, indices))?;
        }
        indices.src = indices.dst;
    }
    Ok(())
}

/// Sorts by each of `parts` in turn: a part of the key, and its bits that matter.
unsafe fn sort_by(
    gpu: &GpuEngine<'_>,
    order: &dyn Functor,
    parts: impl Iterator<Item = (u32, Range<u32>)> + Clone,
    mut keys: Move,
    mut values: Move,
) -> Result<()> {
    if let Some(all) = gpu.shape.segments {
        let tile = tuning::segment_radix(gpu.family(), held_bytes(keys, values));
        // SAFETY: the caller vouches for the columns.
        return unsafe {
            let long = segments::sort_short(gpu, all, order, null(), [keys, values], tile)?;
            long.map_or(Ok(()), |long| long.by_radix(parts))
        };
    }
    if let Some(block) = tuning::one_block(gpu.family(), held_bytes(keys, values), gpu.shape.len) {
        let whole = parts.map(|(part, bits)| part * 64 + bits.start..part * 64 + bits.end);
        let bits: Range<u32> = whole.reduce(|low, high| low.start..high.end).unwrap_or_default();
        let [a, b, c, d] = pair_config(keys, values);
        let config = [a, b, c, d, ("ITEMS", block.items.into())];
        let kernel = Kernel::new(
            "kernels/radix_sort/one_block.hpp",
            "RadixOneBlock",
            block.threads,
            &config,
        );
        let kernel = Kernel { overlaps: false, ..kernel };
        // SAFETY: the caller vouches for the columns, which are read whole before they are written.
        return unsafe {
            gpu.call.launch(kernel.with(order), 1, &Args::new(gpu.columns(keys, values), 0, bits))
        };
    }

    if keys.dst.is_null() && parts.clone().count() > 1 {
        keys.dst = gpu.machine.scratch.take(gpu.shape.len, keys.item_bytes);
    }
    for (part, bits) in parts {
        // SAFETY: the caller vouches for the columns, and each part leaves them at their outputs.
        let sort = || unsafe { Passes::new(gpu, order, keys, values, part, bits).run() };
        gpu.machine.scratch.scope(sort)?;
        (keys.src, values.src) = (keys.dst, values.dst);
    }
    Ok(())
}

fn held_bytes(keys: Move, values: Move) -> usize {
    tuning::held_bytes(keys.item_bytes, values.item_bytes)
}
