//! One sort with its types erased: checked, and run on whichever device.

use std::ops::Range;
use std::ptr::{from_ref, null_mut};

use super::by_index::{self, Move, Shape};
use super::cpu::{self, CpuDriver};
use super::gpu::GpuEngine;
use super::job::{Arg, Job, Use, same_len};
use super::machine::{Machine, On};
use crate::args::{Column, check_positions};
use crate::function::erased::Function;
use crate::items::Items;
use crate::items::roles::Segments;
use crate::kernel::Functor;
use crate::order::narrow::Narrowed;
use crate::order::{Order, Typed};
use crate::types::ranking::Route;
use crate::{Algorithm, DeviceType, Result};

struct Sort<'a> {
    algorithm: Algorithm,
    key_range: Range<u32>,
    order: &'a dyn Function,
    narrowed: Option<(&'a dyn Functor, usize)>,
    /// The CPU's driver, and the order that it was instantiated for.
    cpu: (CpuDriver, *const ()),
}

/// The columns hold `T` and `V`. `offsets`, if given, are widened, and bound the segments to sort.
pub(crate) fn sort<'a, R: Route, T: DeviceType, V: Copy, O: Order<T>>(
    job: Job<'a>,
    keys: Column<'a>,
    values: Column<'a>,
    offsets: Items<'a>,
    order: &O,
) -> Result<usize> {
    let driver: CpuDriver = const {
        match R::ALGORITHM {
            Algorithm::Radix => cpu::drive::<cpu::ByRadix, T, V, O>,
            Algorithm::Merge => cpu::drive::<cpu::ByMerge, T, V, O>,
        }
    };
    let narrowed: Option<Narrowed<'_, T, O>> =
        (R::ALGORITHM == Algorithm::Merge).then(|| Narrowed::new(order)).flatten();
    let sort = Sort {
        algorithm: R::ALGORITHM,
        key_range: order.key_range()?,
        order: &Typed::<T, O>::new(order),
        narrowed: narrowed.as_ref().map(|order| (order as &dyn Functor, order.key_bytes())),
        cpu: (driver, from_ref(order).cast()),
    };
    sort.run(job, keys, values, offsets)
}

impl<'a> Sort<'a> {
    fn run(
        &self,
        job: Job<'a>,
        keys: Column<'a>,
        values: Column<'a>,
        offsets: Items<'a>,
    ) -> Result<usize> {
        let len: usize = keys.src.len;
        let args = [
            Arg(Use::Reads, "keys", keys.src),
            Arg(Use::Fills, "output keys", keys.dst),
            Arg(Use::Reads, "values", values.src),
            Arg(
                Use::Fills,
                if values.limit.is_some() { "positions" } else { "output values" },
                values.dst,
            ),
            Arg(Use::Reads, "offsets", offsets),
        ];
        args[1..4].iter().try_for_each(|other| same_len(&args[0], other))?;
        values.limit.map_or(Ok(()), |limit| check_positions(limit, len, len.saturating_sub(1)))?;

        let job: Job<'a> = job.applying(self.order).refusing(args[4].2.is_given());
        // SAFETY: the lengths agree, and a column in scratch is filled before the sort.
        job.run(args, |machine, [keys, keys_out, values, values_out, offsets]| unsafe {
            let segments = offsets.is_given().then(|| Segments::check(machine, offsets, len));
            let segments: Option<Segments<'_>> = segments.transpose()?;
            let (keys, unpack_keys) = pack(machine, keys, keys_out)?;
            let (values, unpack_values) = pack(machine, values, values_out)?;
            let shape = Shape {
                len,
                keys,
                values,
                algorithm: self.algorithm,
                key_range: self.key_range.clone(),
                runs_user_code: self.order.runs_user_code(),
                index_bytes: machine.count_bytes(len),
                segments,
            };
            self.sort(machine, &shape)?;
            let packed = [(unpack_keys, keys_out), (unpack_values, values_out)];
            packed.into_iter().try_for_each(|(spare, output)| {
                spare.map_or(Ok(()), |spare| machine.copy(&spare, output))
            })
        })
    }

    unsafe fn sort(&self, machine: &Machine<'_>, shape: &Shape<'_>) -> Result<()> {
        let (scratch, (driver, order)) = (machine.scratch, self.cpu);
        // SAFETY: the columns were checked, and hold the types that the CPU's driver was made for.
        unsafe {
            match machine.on {
                On::Gpu(call) => {
                    let (order, narrowed) = (self.order, self.narrowed);
                    let engine = GpuEngine { machine, call, shape, order, narrowed };
                    by_index::sort(&engine, scratch, shape)
                }
                On::Cpu(faults) => driver(order, Some(faults), scratch, shape),
                On::CpuRehearsal => driver(order, None, scratch, shape),
            }
        }
    }
}

/// A sort's passes need items that lie end to end. So a lazy input is first written out, and a
/// `Zip` is sorted in scratch, which is returned for the caller to copy out.
unsafe fn pack(
    machine: &Machine<'_>,
    src: &Items<'_>,
    dst: &Items<'_>,
) -> Result<(Move, Option<Items<'static>>)> {
    let is_lazy = |items: &Items<'_>| items.is_given() && items.as_plain().is_none();
    let address = |items: &Items<'_>| items.as_plain().unwrap_or(null_mut());
    let model: &Items<'_> = if src.is_given() { src } else { dst };
    let needs_spare: bool = is_lazy(dst) || (is_lazy(src) && !dst.is_given());
    let spare: Option<Items<'static>> = needs_spare.then(|| machine.spare(model.item, model.len));
    let home: &Items<'_> = spare.as_ref().unwrap_or(dst);
    if is_lazy(src) {
        // SAFETY: the caller vouches for the items.
        unsafe { machine.copy(src, home) }?;
    }
    let from: *mut u8 = address(if is_lazy(src) { home } else { src });
    let items = Move { src: from, dst: address(home), item_bytes: model.bytes() };
    Ok((items, spare.filter(|_| dst.is_given())))
}
