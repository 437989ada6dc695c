//! Drives hip/kernels/map/map.hpp: copy, reverse, gather and scatter.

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

/// `IndexArgs` of hip/kernels/map/map.hpp.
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

/// Big items that go from memory to memory, as pieces of one load each, and how many an item has.
fn in_pieces(input: &Items<'_>, output: &Items<'_>) -> Option<([Items<'static>; 2], usize)> {
    let stored: &Items<'_> = if let Kind::Repeated(item) = &input.kind { item } else { input };
    let (from, to) = stored.as_plain().zip(output.as_plain()).filter(|_| input.bytes() > 16)?;
    let bytes: usize = widest_load(input.bytes() | from.addr() | to.addr()) as usize;
    let (item, pieces) = (Layout::from_size_align(bytes, 1).ok()?, input.bytes() / bytes);
    let split = |ptr, len: usize| Items { len: len * pieces, item, kind: Kind::Buffer(ptr, None) };
    let mut source: Items<'_> = split(from, stored.len);
    if let Kind::Repeated(_) = input.kind {
        source = Items { len: input.len * pieces, item, kind: Kind::Repeated(Box::new(source)) };
    }
    Some(([source, split(to, output.len)], pieces))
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

    /// Launches a kernel of hip/kernels/map/map.hpp on `work` items.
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
        let split: Option<([Items<'_>; 2], usize)> = in_pieces(input, output);
        let ([input, output], pieces) = split
            .as_ref()
            .map_or(([input, output], 1), |(items, pieces)| (items.each_ref(), *pieces));
        let tile = self.tile(call, tuning::stream, input.widest());
        let parts: [(&str, &dyn Functor); 3] = [("map", map), ("input", input), ("output", output)];
        let config = [("ITEMS", tile.items.into()), ("PIECES", pieces as u64)];
        let launch = Launch {
            header: "kernels/map/map.hpp",
            name,
            threads: tile.threads,
            config: &config,
            parts: &parts,
        };
        // SAFETY: the caller vouches for the items and the arguments.
        unsafe { launch.on(call, (work * pieces).div_ceil(tile.len()).min(1 << 21), args) }
    }
}
