//! The algorithms in which each item goes its own way: copy, reverse, gather and scatter. With a
//! lazy input, a copy is also `fill`, `sequence`, `tabulate` and `transform`.

mod cpu;
mod gpu;
mod tuning;

use crate::Result;
use crate::args::Io;
use crate::exec::{Arg, Call, Executor, Len, Target};
use crate::items::{Items, Kind};
use crate::kernel::{Ptr, Tile, widest_load};

/// The largest constant that a kernel takes among its arguments.
const MAX_CONSTANT: usize = 64;

/// The largest item that one load can move.
const MAX_LOAD: usize = 16;

/// What a GPU's thread moves at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Items(Tile),
    /// Pieces of so many bytes, so that neighbouring threads share a big item's cache lines.
    Pieces(Tile, usize),
}

/// `addresses` is those of the input and the output, or-ed together, if both are in memory.
fn choose(item_bytes: usize, widest: usize, addresses: Option<usize>, target: Target) -> Method {
    match addresses.filter(|_| item_bytes > MAX_LOAD) {
        Some(addresses) => {
            let piece: usize = widest_load(item_bytes | addresses) as usize;
            Method::Pieces(target.tile(tuning::STREAM, piece), piece)
        }
        None => Method::Items(target.tile(tuning::STREAM, widest)),
    }
}

pub(crate) fn copy<'a>(
    mut call: Call<'a>,
    mut src: Items<'a>,
    mut dst: Items<'a>,
) -> Result<usize> {
    let args = &mut [Arg::reads("inputs", &mut src), Arg::fills("outputs", &mut dst)];
    call.cut_alike(args, &[0, 1])?;
    // SAFETY: the lengths agree.
    call.prepare(args)?.run(&|executor| unsafe {
        if dst.is_discarded() {
            return Ok(());
        }
        run_copy(executor, &on_device(executor, &src)?, &dst)
    })
}

pub(crate) fn reverse<'a>(
    mut call: Call<'a>,
    Io { mut src, mut dst, .. }: Io<'a>,
) -> Result<usize> {
    let args = &mut [Arg::reads("inputs", &mut src), Arg::fills("outputs", &mut dst)];
    call.cut_alike(args, &[0, 1])?;
    // SAFETY: the lengths agree.
    call.prepare(args)?.run(&|executor| unsafe {
        match executor {
            _ if dst.is_discarded() => Ok(()),
            Executor::Gpu(gpu) => gpu::reverse(gpu, &src, &dst),
            Executor::Cpu(cpu) => cpu.run(|faults| cpu::reverse(&src, &dst, faults)),
        }
    })
}

/// `map` is widened.
pub(crate) fn gather<'a>(
    mut call: Call<'a>,
    mut map: Items<'a>,
    mut src: Items<'a>,
    mut dst: Items<'a>,
) -> Result<usize> {
    call.cut("inputs", &mut src)?;
    let args = &mut [
        Arg::reads("indices", &mut map),
        Arg::reads("inputs", &mut src),
        Arg::fills("outputs", &mut dst),
    ];
    call.cut_alike(args, &[0, 2])?;
    let call = call.refusing(true).prepare(args)?;
    if dst.is_discarded() {
        // Only the indices are checked, so the items may be of any size.
        src = Items::constant(&0u8, 0).with_length(src.length());
        dst = Items::new::<u8>(dst.len, Kind::Discard);
    }
    // SAFETY: the lengths agree, and each index is checked.
    call.run(&|executor| unsafe { run_gather(executor, &map, &src, &dst) })
}

/// `map` is widened.
pub(crate) fn scatter<'a>(
    mut call: Call<'a>,
    mut src: Items<'a>,
    mut map: Items<'a>,
    mut dst: Items<'a>,
) -> Result<usize> {
    call.cut("outputs", &mut dst)?;
    let args = &mut [
        Arg::reads("inputs", &mut src),
        Arg::reads("indices", &mut map),
        Arg::updates("outputs", &mut dst),
    ];
    call.cut_alike(args, &[0, 1])?;
    // SAFETY: the lengths agree, and each index is checked.
    call.refusing(true).prepare(args)?.run(&|executor| unsafe {
        match executor {
            _ if dst.is_discarded() => Ok(()),
            Executor::Gpu(gpu) => gpu::scatter(gpu, &src, &map, &dst),
            Executor::Cpu(cpu) => {
                let winners: Ptr<usize> = cpu.scratch.take(dst.len);
                cpu.run(|faults| cpu::scatter(&src, &map, &dst, winners, faults))
            }
        }
    })
}

/// Fills `dst`, as a step of any driver.
pub(super) unsafe fn run_copy(
    executor: Executor<'_>,
    src: &Items<'_>,
    dst: &Items<'_>,
) -> Result<()> {
    // SAFETY: the caller vouches for the items.
    unsafe {
        run_copy_some(executor, src, dst, Len { most: dst.len, live: dst.live.or(src.live) }, None)
    }
}

/// Copies the first `len` items, unless an earlier step has set `failed`.
pub(super) unsafe fn run_copy_some(
    executor: Executor<'_>,
    src: &Items<'_>,
    dst: &Items<'_>,
    len: Len,
    failed: Option<Ptr<u32>>,
) -> Result<()> {
    // SAFETY: the caller vouches for the items, the length and the flag.
    unsafe {
        match executor {
            _ if dst.is_discarded() => Ok(()),
            Executor::Gpu(gpu) => gpu::copy(gpu, src, dst, len, failed),
            Executor::Cpu(cpu) => cpu.run(|faults| {
                if failed.is_none_or(|failed| *failed.raw() == 0) {
                    cpu::copy(src, dst, len.on_cpu(), faults);
                }
            }),
        }
    }
}

/// A gather as a step of any driver. Unless the call may refuse its input, the indices are in range.
pub(super) unsafe fn run_gather(
    executor: Executor<'_>,
    map: &Items<'_>,
    src: &Items<'_>,
    dst: &Items<'_>,
) -> Result<()> {
    // SAFETY: the caller vouches for the items.
    unsafe {
        match executor {
            Executor::Gpu(gpu) => gpu::gather(gpu, map, src, dst),
            Executor::Cpu(cpu) => cpu.run(|faults| cpu::gather(map, src, dst, faults)),
        }
    }
}

/// The same items, but a constant that is too big for a kernel's arguments is put in scratch. It
/// goes there piece by piece, in the arguments of copies, since a copy from the host might wait.
pub(super) fn on_device<'a>(executor: Executor<'_>, items: &Items<'a>) -> Result<Items<'a>> {
    let (&Kind::Constant(value), Executor::Gpu(gpu), true) =
        (&items.kind, executor, items.bytes() > MAX_CONSTANT)
    else {
        return Ok(items.clone());
    };
    let stored: Ptr = gpu.scratch.take_like(items.item, 1);
    for start in (0..items.bytes()).step_by(MAX_CONSTANT) {
        let at: usize = start.min(items.bytes() - MAX_CONSTANT);
        let piece = Items::new::<[u8; MAX_CONSTANT]>(1, Kind::Constant(value.wrapping_add(at)));
        // SAFETY: the piece lies inside the constant, and inside its place.
        unsafe {
            run_copy(executor, &piece, &Items::buffer(Ptr::new(stored.at(at)), piece.item, 1))
        }?;
    }
    let stored: Box<Items<'a>> = Box::new(Items::buffer(stored, items.item, 1));
    Ok(Items { kind: Kind::Repeated(stored), ..items.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn big_items_in_memory_go_in_pieces() {
        for (bytes, addresses, method) in [
            (16, Some(256), "Items(256x4)"),
            (24, Some(256), "Pieces(256x4, 8)"),
            (64, Some(258), "Pieces(256x16, 2)"),
            (64, None, "Items(256x1)"),
        ] {
            let target: Target = crate::backend::Arch::Hopper.into();
            assert_eq!(format!("{:?}", choose(bytes, bytes, addresses, target)), method);
        }
    }
}
