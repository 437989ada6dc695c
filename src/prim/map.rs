//! Drives hip/map.hpp: copy, reverse, gather and scatter.

use std::alloc::Layout;
use std::ptr::{null, null_mut};

use super::job::{Arg, Job, Use, same_len};
use super::machine::{Launch, Machine, On};
use super::tuning;
use crate::Result;
use crate::backend::cpu;
use crate::items::{Items, Kind};
use crate::kernel::{Functor, widest_load};
use crate::runtime::call::Call;

/// The largest constant that a kernel takes among its arguments.
const MAX_CONSTANT: usize = 64;

/// The `Args` of `Transform`: how many items it moves.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Extent {
    pub len: usize,
    /// Unless it is null, only so many are moved, and none if they are over `len`.
    pub count: *const usize,
    /// Unless it is null, none are moved if it is set.
    pub failed: *const u32,
}

/// `IndexArgs` of hip/map.hpp.
#[repr(C)]
struct IndexArgs {
    len: usize,
    limit: usize,
    winners: *mut u8,
}

pub(crate) fn copy<'a>(job: Job<'a>, src: Items<'a>, dst: Items<'a>) -> Result<usize> {
    let args = [Arg(Use::Reads, "inputs", src), Arg(Use::Fills, "outputs", dst)];
    same_len(&args[0], &args[1])?;
    // SAFETY: the lengths agree.
    job.run(args, |machine, [src, dst]| unsafe { machine.copy(&machine.on_device(src)?, dst) })
}

pub(crate) fn reverse<'a>(job: Job<'a>, src: Items<'a>, dst: Items<'a>) -> Result<usize> {
    let args = [Arg(Use::Reads, "inputs", src), Arg(Use::Fills, "outputs", dst)];
    same_len(&args[0], &args[1])?;
    // SAFETY: the lengths agree.
    job.run(args, |machine, [src, dst]| unsafe {
        let Some(call) = machine.gpu_or(|faults| cpu::map::reverse(src, dst, faults)) else {
            return Ok(());
        };
        machine.stream(
            call,
            "Reverse",
            src.len.div_ceil(2),
            [&Items::default(), src, dst],
            &src.len,
        )
    })
}

/// `map` is widened.
pub(crate) fn gather<'a>(
    job: Job<'a>,
    map: Items<'a>,
    src: Items<'a>,
    dst: Items<'a>,
) -> Result<usize> {
    let args = [
        Arg(Use::Reads, "indices", map),
        Arg(Use::Reads, "inputs", src),
        Arg(Use::Fills, "outputs", dst),
    ];
    same_len(&args[0], &args[2])?;
    // SAFETY: the lengths agree, and each index is checked.
    job.refusing(true).run(args, |machine, [map, src, dst]| unsafe {
        let Some(call) = machine.gpu_or(|faults| cpu::map::gather(map, src, dst, faults)) else {
            return Ok(());
        };
        let args = IndexArgs { len: map.len, limit: src.len, winners: null_mut() };
        machine.stream(call, "GatherByMap", map.len, [map, src, dst], &args)
    })
}

/// `map` is widened.
pub(crate) fn scatter<'a>(
    job: Job<'a>,
    src: Items<'a>,
    map: Items<'a>,
    dst: Items<'a>,
) -> Result<usize> {
    let args = [
        Arg(Use::Reads, "inputs", src),
        Arg(Use::Reads, "indices", map),
        Arg(Use::Updates, "outputs", dst),
    ];
    same_len(&args[0], &args[1])?;
    // SAFETY: the lengths agree, and each index is checked. A winner is read only where one was
    // written.
    job.refusing(true).run(args, |machine, [src, map, dst]| unsafe {
        // Items that race for a place could be mixed, unless each is one store.
        let is_one_store: bool = matches!(machine.on, On::Gpu(_))
            && dst.as_plain().is_some()
            && dst.bytes() <= dst.item.align().min(8);
        let winners = machine.spare(Layout::new::<usize>(), if is_one_store { 0 } else { dst.len });
        let table: *mut u8 = winners.as_plain().filter(|_| !is_one_store).unwrap_or(null_mut());
        let on_cpu = |faults: &_| cpu::map::scatter(src, map, dst, table.cast(), faults);
        let Some(call) = machine.gpu_or(on_cpu) else { return Ok(()) };

        let args = |winners: *mut u8| IndexArgs { len: map.len, limit: dst.len, winners };
        if !is_one_store {
            let positions = Items::new::<usize>(map.len, Kind::Counting(0));
            machine.stream(
                call,
                "ScatterByMap",
                map.len,
                [map, &positions, &winners],
                &args(null_mut()),
            )?;
        }
        machine.stream(call, "ScatterByMap", map.len, [map, src, dst], &args(table))
    })
}

impl Machine<'_> {
    /// # Safety
    ///
    /// See [`Machine`].
    pub(super) unsafe fn copy(&self, src: &Items<'_>, dst: &Items<'_>) -> Result<()> {
        // SAFETY: the caller vouches for the items.
        unsafe { self.copy_some(src, dst, Extent { len: dst.len, count: null(), failed: null() }) }
    }

    /// # Safety
    ///
    /// See [`Machine`].
    pub(super) unsafe fn copy_some(
        &self,
        src: &Items<'_>,
        dst: &Items<'_>,
        extent: Extent,
    ) -> Result<()> {
        // SAFETY: the caller vouches for the items and for the extent's pointers.
        unsafe {
            let on_cpu = |faults: &_| {
                let len: usize = extent.count.as_ref().map_or(extent.len, |count| *count);
                if len <= extent.len && extent.failed.as_ref().is_none_or(|failed| *failed == 0) {
                    cpu::map::copy(src, dst, len, faults);
                }
            };
            let Some(call) = self.gpu_or(on_cpu) else { return Ok(()) };
            self.stream(call, "Transform", extent.len, [&Items::default(), src, dst], &extent)
        }
    }

    /// The same items, but a constant that is too big for a kernel's arguments is put in scratch.
    /// It goes piece by piece in the arguments of others, since a copy from the host might wait.
    pub(super) fn on_device<'a>(&self, items: &Items<'a>) -> Result<Items<'a>> {
        let (&Kind::Constant(value), On::Gpu(_), true) =
            (&items.kind, self.on, items.bytes() > MAX_CONSTANT)
        else {
            return Ok(items.clone());
        };
        let stored: Items<'_> = self.spare(items.item, 1);
        for start in (0..items.bytes()).step_by(MAX_CONSTANT) {
            let at: usize = start.min(items.bytes() - MAX_CONSTANT);
            let place: *mut u8 = stored.as_plain().unwrap_or(null_mut()).wrapping_add(at);
            let [src, dst] = [Kind::Constant(value.wrapping_add(at)), Kind::Buffer(place, None)]
                .map(|kind| Items::new::<[u8; MAX_CONSTANT]>(1, kind));
            // SAFETY: the piece lies inside the constant, and inside its place.
            unsafe { self.copy(&src, &dst) }?;
        }
        Ok(Items { kind: Kind::Repeated(Box::new(stored)), ..items.clone() })
    }

    /// Launches a kernel of hip/map.hpp on `work` items.
    unsafe fn stream<A>(
        &self,
        call: &Call<'_>,
        name: &'static str,
        work: usize,
        [map, input, output]: [&Items<'_>; 3],
        args: &A,
    ) -> Result<()> {
        if work == 0 {
            return Ok(());
        }
        // Between two buffers, a thread moves one load's worth of an item.
        let repeated: Option<&Items<'_>> =
            if let Kind::Repeated(item) = &input.kind { Some(item) } else { None };
        let buffers: Option<(*mut u8, *mut u8)> =
            repeated.unwrap_or(input).as_plain().zip(output.as_plain());
        let piece: Option<Layout> =
            buffers.filter(|_| input.bytes() > 16).and_then(|(from, to)| {
                Layout::from_size_align(
                    widest_load(input.bytes() | from.addr() | to.addr()) as usize,
                    1,
                )
                .ok()
            });
        let pieces: usize = piece.map_or(1, |piece| input.bytes() / piece.size());
        let split = |items: &Items<'_>, len: usize| match (piece, items.as_plain()) {
            (Some(item), Some(ptr)) => {
                Some(Items { len: len * pieces, item, kind: Kind::Buffer(ptr, None) })
            }
            _ => None,
        };
        let repeat = |pieces: Items<'static>| Items {
            len: 0,
            item: pieces.item,
            kind: Kind::Repeated(Box::new(pieces)),
        };
        let in_pieces: Option<Items<'_>> =
            repeated.map_or(split(input, input.len), |item| split(item, 1).map(repeat));
        let input: Items<'_> = in_pieces.unwrap_or_else(|| input.clone());
        let output: Items<'_> = split(output, output.len).unwrap_or_else(|| output.clone());

        let tile = self.tile(call, tuning::stream, input.widest());
        let parts: [(&str, &dyn Functor); 3] =
            [("map", map), ("input", &input), ("output", &output)];
        let config = [("ITEMS", tile.items.into()), ("PIECES", pieces as u64)];
        let launch = Launch {
            header: "map.hpp",
            name,
            threads: tile.threads,
            config: &config,
            parts: &parts,
        };
        // SAFETY: the caller vouches for the items and the arguments.
        unsafe { launch.on(call, (work * pieces).div_ceil(tile.len()).min(1 << 21), args) }
    }
}
