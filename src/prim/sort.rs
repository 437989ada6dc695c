//! One sort with its types erased: checked, rehearsed, and run on whichever device.

use std::ops::Range;
use std::ptr::{from_ref, null_mut};

use super::by_index::{self, Move, Shape};
use super::cpu::{self, CpuDriver};
use super::gpu::GpuEngine;
use super::scratch::Scratch;
use crate::args::Column;
use crate::error::{Result, refuse};
use crate::kernel::Functor;
use crate::memory::region::Region;
use crate::order::narrow::Narrowed;
use crate::order::{Order, Typed};
use crate::runtime::call::{Access, Call};
use crate::types::ranking::Route;
use crate::{Algorithm, DeviceType, Policy};

#[derive(Clone, Copy)]
pub(crate) struct Sort<'a> {
    pub keys: Column<'a>,
    pub values: Column<'a>,
    pub can_fault: bool,
    pub algorithm: Algorithm,
    pub key_range: &'a Range<u32>,
    pub captured: &'a [Region<'a>],
    pub functor: &'a dyn Functor,
    pub narrowed: Option<(&'a dyn Functor, usize)>,
    /// The CPU's driver, and the order that it was instantiated for.
    pub cpu: (CpuDriver, *const ()),
}

/// Temporary storage, by who can read it afterwards.
pub(crate) enum Temp<'a> {
    Pool(Region<'a>),
    User(Region<'a>),
}

/// A sort that has been checked, and whose kernels are ready.
pub(crate) struct Plan<'a> {
    policy: &'a Policy,
    sort: Sort<'a>,
    len: usize,
    temp_bytes: usize,
}

impl<'a> Sort<'a> {
    /// Erases the types. The columns hold `T` and `V`. All that `then` does is compiled only once.
    pub fn with<R: Route, T: DeviceType, V: Copy, O: Order<T>, Output>(
        keys: Column<'_>,
        values: Column<'_>,
        order: &O,
        then: impl FnOnce(Sort<'_>) -> Result<Output>,
    ) -> Result<Output> {
        let mut captured: Vec<Region<'_>> = Vec::new();
        order.captured_slices(&mut captured);
        let driver: CpuDriver = const {
            match R::ALGORITHM {
                Algorithm::Radix => cpu::drive::<cpu::ByRadix, T, V, O>,
                Algorithm::Merge => cpu::drive::<cpu::ByMerge, T, V, O>,
            }
        };
        let narrowed: Option<Narrowed<'_, T, O>> =
            (R::ALGORITHM == Algorithm::Merge).then(|| Narrowed::new(order)).flatten();
        then(Sort {
            keys,
            values,
            can_fault: O::RUNS_USER_CODE,
            algorithm: R::ALGORITHM,
            key_range: &order.key_range()?,
            captured: &captured,
            functor: &Typed::<T, O>::new(order),
            narrowed: narrowed.as_ref().map(|order| (order as &dyn Functor, order.key_bytes())),
            cpu: (driver, from_ref(order).cast()),
        })
    }

    /// The keys' and values' regions: each with its name, and whether it is written.
    fn regions(&self) -> impl Iterator<Item = (Region<'a>, &'static str, bool)> {
        let last: &str = if self.values.limit.is_some() { "positions" } else { "output values" };
        let all = [
            (self.keys.src, "keys", false),
            (self.keys.dst, "output keys", true),
            (self.values.src, "values", false),
            (self.values.dst, last, true),
        ];
        all.into_iter().filter_map(|(region, role, writes)| Some((region?, role, writes)))
    }

    /// The number of items, if all the arguments agree on it and the positions can count to it.
    pub fn checked_len(&self) -> Result<usize> {
        let len: usize = self.keys.src.map_or(0, |keys| keys.len);
        if let Some((other, role, _)) = self.regions().find(|(region, ..)| region.len != len) {
            refuse!(
                LengthMismatch,
                "lengths differ: the keys have {len} items, the {role} have {}",
                other.len
            );
        }
        match (self.values.limit, len.saturating_sub(1)) {
            (Some((name, largest)), last) if last as u128 > largest => refuse!(
                PositionsTooNarrow,
                "positions too narrow: {len} items need {last}, but {name} holds at most {largest}"
            ),
            _ => Ok(len),
        }
    }

    pub fn plan(self, policy: &'a Policy) -> Result<Plan<'a>> {
        let len: usize = self.checked_len()?;
        self.regions().try_for_each(|(region, role, _)| region.check_place(policy, role))?;
        self.captured.iter().try_for_each(|slice| slice.check_place(policy, "captured slice"))?;

        let mut plan = Plan { policy, sort: self, len, temp_bytes: 0 };
        let scratch = Scratch::rehearsal();
        // SAFETY: a rehearsal touches no memory.
        unsafe {
            match policy.stream() {
                Some(stream) => plan.on_gpu(&Call::rehearsal(stream), &scratch),
                None => plan.on_cpu(false, &scratch),
            }
        }?;
        plan.temp_bytes = scratch.bytes_needed();
        Ok(plan)
    }
}

impl Plan<'_> {
    pub fn temp_bytes(&self) -> usize {
        self.temp_bytes
    }

    pub fn run(&self, temp: Temp<'_>) -> Result<()> {
        let (Temp::Pool(region) | Temp::User(region)) = temp;
        region.check_place(self.policy, "temporary storage")?;
        if region.len < self.temp_bytes {
            refuse!(
                TempTooSmall,
                "temporary storage too small: {} bytes are needed, {} were given",
                self.temp_bytes,
                region.len
            );
        }
        let scratch = Scratch::over(region.ptr);
        let Some(stream) = self.policy.stream() else {
            // SAFETY: the arguments and the storage were checked. Zeroing it keeps the items'
            // padding, which is not initialised, from being read back as bytes.
            return unsafe {
                let result: Result<()> = self.on_cpu(true, &scratch);
                if let Temp::User(_) = temp {
                    crate::backend::cpu::moves::zero(region.ptr, self.temp_bytes);
                }
                result
            };
        };

        let data = self.sort.regions().map(|(region, _, writes)| (region, writes));
        let captured = self.sort.captured.iter().map(|slice| (*slice, false));
        let accesses: Vec<Access<'_>> = (data.chain(captured).chain([(region, true)]))
            .filter_map(|(region, writes)| region.access(writes))
            .collect();
        // SAFETY: the arguments and the storage were checked, and all are among the accesses.
        let work = |call: &Call<'_>| unsafe { self.on_gpu(call, &scratch) };
        Call::submit(stream, self.policy.waiting, &accesses, self.sort.can_fault, work)
    }

    fn shape(&self) -> Shape {
        let as_move = |column: Column<'_>| Move {
            src: column.src.map_or(null_mut(), |region| region.ptr),
            dst: column.dst.map_or(null_mut(), |region| region.ptr),
            item_bytes: column.item_bytes,
        };
        Shape {
            len: self.len,
            keys: as_move(self.sort.keys),
            values: as_move(self.sort.values),
            algorithm: self.sort.algorithm,
            key_range: self.sort.key_range.clone(),
            runs_user_code: self.sort.can_fault,
            wide: self.policy.overrides.wide,
        }
    }

    /// `scratch` is as large as the rehearsal found, or this is the rehearsal.
    unsafe fn on_gpu(&self, call: &Call<'_>, scratch: &Scratch) -> Result<()> {
        let (shape, overrides) = (self.shape(), self.policy.overrides);
        let engine = GpuEngine {
            call,
            scratch,
            shape: &shape,
            order: self.sort.functor,
            narrowed: self.sort.narrowed,
            overrides,
        };
        // SAFETY: the columns were checked against each other and the device.
        unsafe { by_index::sort(&engine, scratch, &shape) }
    }

    /// As [`Plan::on_gpu`].
    unsafe fn on_cpu(&self, live: bool, scratch: &Scratch) -> Result<()> {
        let (driver, order) = self.sort.cpu;
        // SAFETY: the columns were checked, and hold the types that the driver was made for.
        unsafe { driver(order, live, scratch, &self.shape()) }
    }
}
