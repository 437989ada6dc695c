//! Drives hip/radix_sort/: one block for a small input, and one pass for each digit above that.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::null_mut;

use super::by_index::{Engine, Move};
use super::gpu::{Columns, GpuEngine, PLAIN_THREADS, pair_config};
use super::tuning::{self, Tile};
use crate::Result;
use crate::kernel::{Functor, Kernel};
use crate::order::{Less, Typed};

const DIGIT_BITS: usize = 8;
const DIGITS: usize = 1 << DIGIT_BITS;
const HISTOGRAM_THREADS: u32 = 512;

/// `RadixArgs` of hip/radix_sort/common.hpp.
#[derive(Clone, Copy)]
#[repr(C)]
struct Args {
    columns: Columns,
    totals: *mut u8,
    table: *mut u8,
    ticket: *mut u8,
    tiles: usize,
    part: u32,
    begin: u32,
    end: u32,
    epoch: u32,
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
    let words = Move::in_place(gpu.scratch.take(len, word_bytes), word_bytes);
    let by_word: &dyn Functor = match word_bytes {
        4 => &Typed::<u32, Less>(&Less, PhantomData),
        _ => &Typed::<u64, Less>(&Less, PhantomData),
    };
    let config = [("INDEX_BYTES", indices.item_bytes as u64)];
    let project = Kernel::new("radix_sort/project.hpp", "RadixProject", PLAIN_THREADS, &config)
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
            gpu.call.launch(project, gpu.plain_blocks(len), &args)?;
            gpu.scratch.scope(|| sort_by(gpu, by_word, [(0, bits)].into_iter(), words, indices))?;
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
    let (len, properties) = (gpu.shape.len, gpu.call.properties());
    let tile: Tile =
        gpu.tile(tuning::radix(properties.family, keys.item_bytes + values.item_bytes));
    let tiles: usize = len.div_ceil(tile.len());
    // An entry of the look-back table has two bits of state beside its count.
    let offset_bytes: usize = if gpu.shape.wide || len >= 1 << 30 { 8 } else { 4 };

    let [a, b, c, d] = pair_config(keys, values);
    let (items, offsets) = (("ITEMS", tile.items.into()), ("OFFSET_BYTES", offset_bytes as u64));
    let look_back = ("LOOK_BACK", u64::from(!gpu.overrides.no_spin));
    let k = gpu.overrides.knobs.map(u64::from);
    let (tiled, counting) = (
        [
            a,
            b,
            c,
            d,
            items,
            offsets,
            look_back,
            ("K0", k[0]),
            ("K1", k[1]),
            ("K2", k[2]),
            ("K3", k[3]),
        ],
        [a, b, items, offsets],
    );
    let kernel =
        |header, name, threads, config| Kernel::new(header, name, threads, config).with(order);
    let mut args = Args {
        columns: gpu.columns(keys, values),
        totals: null_mut(),
        table: null_mut(),
        ticket: null_mut(),
        tiles,
        part: 0,
        begin: 0,
        end: 0,
        epoch: 0,
    };

    let block: Tile = tuning::one_block(properties.family, keys.item_bytes + values.item_bytes);
    if len <= block.len() {
        let mut bits = parts.map(|(part, bits)| (part * 64 + bits.start, part * 64 + bits.end));
        let first: (u32, u32) = bits.next().unwrap_or_default();
        (args.begin, args.end) = (first.0, bits.last().unwrap_or(first).1);
        let config = [a, b, c, d, ("ITEMS", block.items.into())];
        let one_block =
            Kernel::new("radix_sort/one_block.hpp", "RadixOneBlock", block.threads, &config)
                .with(order);
        // SAFETY: the caller vouches for the columns, which are read whole before they are written.
        return unsafe { gpu.call.launch(one_block, 1, &args) };
    }

    let scatter = Kernel {
        resident: k[3] as u32,
        ..kernel("radix_sort/scatter.hpp", "RadixScatter", tile.threads, &tiled)
    };
    let histogram =
        kernel("radix_sort/histogram.hpp", "RadixHistogram", HISTOGRAM_THREADS, &counting);
    let count = kernel("radix_sort/count.hpp", "RadixCount", tile.threads, &counting);
    let scan = Kernel::new("radix_sort/count.hpp", "RadixScan", PLAIN_THREADS, &counting[3..]);

    // A scatter cannot be in place, so an odd number of them starts with a copy instead.
    let passes: usize = parts.clone().map(|(_, bits)| bits.len().div_ceil(DIGIT_BITS)).sum();
    let [keys, values] = [&mut keys, &mut values].map(|items| {
        let copies: usize = usize::from(items.is_in_place() && passes % 2 == 1);
        (gpu.ping_pong(*items, passes + copies), copies)
    });
    // The totals of each of a part's digits, and then a ticket for each.
    let (totals_bytes, most_passes) = (DIGITS * offset_bytes, 64 / DIGIT_BITS);
    let totals: *mut u8 = gpu.scratch.take(most_passes, totals_bytes + 4);
    args.table = gpu.scratch.take(tiles, totals_bytes);

    // SAFETY: the columns are the caller's or as long, and the tables have the sizes taken above.
    unsafe {
        for (moves, _) in [&keys, &values].into_iter().filter(|(_, copies)| *copies == 1) {
            gpu.copy(moves(0))?;
        }
        let mut pass: usize = 0;
        for (part, bits) in parts {
            (args.part, args.end) = (part, bits.end);
            for (i, begin) in bits.step_by(DIGIT_BITS).enumerate() {
                args.columns = gpu.columns(keys.0(pass + keys.1), values.0(pass + values.1));
                args.totals = totals.wrapping_add(i * totals_bytes);
                args.ticket = totals.wrapping_add(most_passes * totals_bytes + i * 4);
                (args.begin, args.epoch) = (begin, i as u32);
                if gpu.overrides.no_spin {
                    gpu.call.launch(count, tiles, &args)?;
                    gpu.call.launch(scan, DIGITS, &args)?;
                } else if i == 0 {
                    gpu.call.zero(totals, most_passes * (totals_bytes + 4))?;
                    gpu.call.launch(histogram, tiles.min(properties.units as usize * 4), &args)?;
                }
                gpu.call.launch(scatter, tiles, &args)?;
                pass += 1;
            }
        }
    }
    Ok(())
}
