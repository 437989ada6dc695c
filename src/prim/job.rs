//! What every algorithm goes through: its arguments are checked and staged, its driver is
//! rehearsed, and then it is run on the scratch that the rehearsal asked for.

use super::machine::{Machine, On};
use super::scratch::Scratch;
use super::staging::Staging;
pub(crate) use super::staging::Use;
use crate::backend::cpu::moves;
use crate::error::{Result, refuse};
use crate::function::erased::{Faults, Function};
use crate::items::{Items, Kind};
use crate::memory::region::Region;
use crate::runtime::call::{Access, Call, Ending, Mode, Waiting};
use crate::{DeviceSliceMut, Policy};

/// Where a call's temporary storage comes from.
enum Temp<'a> {
    /// The front end, which also takes host memory.
    Pool,
    /// The first of the two calls, or the second.
    User(Option<Region<'a>>),
}

pub(crate) struct Job<'a> {
    policy: &'a Policy,
    temp: Temp<'a>,
    functions: Vec<&'a dyn Function>,
    can_refuse: bool,
}

/// One argument: what the call does with it, its name in an error, and its items.
pub(crate) struct Arg<'a>(pub Use, pub &'static str, pub Items<'a>);

/// Refuses two arguments that are not equally long. One that was left out has any length.
pub(crate) fn same_len(Arg(_, a_role, a): &Arg<'_>, Arg(_, b_role, b): &Arg<'_>) -> Result<()> {
    if a.is_given() && b.is_given() && a.len != b.len {
        refuse!(
            LengthMismatch,
            "lengths differ: the {a_role} have {} items, the {b_role} have {}",
            a.len,
            b.len
        );
    }
    Ok(())
}

impl<'a> Job<'a> {
    pub fn pooled(policy: &'a Policy) -> Self {
        Self { policy, temp: Temp::Pool, functions: Vec::new(), can_refuse: false }
    }

    pub fn two_call(policy: &'a Policy, temp: Option<DeviceSliceMut<'a, u8>>) -> Self {
        Self { temp: Temp::User(temp.map(|temp| temp.view.region)), ..Self::pooled(policy) }
    }

    /// Names a function that the driver applies. Those inside the arguments need no naming.
    pub fn applying(mut self, function: &'a dyn Function) -> Self {
        self.functions.push(function);
        self
    }

    /// Says whether the driver may find, on the device, that its input is bad.
    pub fn refusing(self, can_refuse: bool) -> Self {
        Self { can_refuse, ..self }
    }

    /// Returns the bytes of temporary storage needed. An input comes before any output that shares
    /// its memory.
    pub fn run<const N: usize>(
        self,
        mut args: [Arg<'a>; N],
        driver: impl Fn(&Machine<'_>, [&Items<'a>; N]) -> Result<()>,
    ) -> Result<usize> {
        self.run_erased(&mut args, &|machine, args| {
            driver(machine, std::array::from_fn(|i| &args[i].2))
        })
    }

    fn run_erased(
        mut self,
        args: &mut [Arg<'a>],
        driver: &dyn Fn(&Machine<'_>, &[Arg<'a>]) -> Result<()>,
    ) -> Result<usize> {
        let (policy, is_pooled) = (self.policy, matches!(self.temp, Temp::Pool));
        let regions: Vec<(Region<'a>, bool)> = self.check(args)?;
        let can_fail: bool = self.can_refuse || self.functions.iter().any(|f| f.runs_user_code());

        // The CPU can work in host memory directly, unless a failure might leave it half written.
        let mut staging = Staging::new(policy);
        let is_staged = |items: &Items<'_>| {
            let is_output = |(region, writes): &(Region<'_>, bool)| {
                *writes && Some(region.ptr) == items.as_plain()
            };
            is_pooled && (policy.stream().is_some() || (can_fail && regions.iter().any(is_output)))
        };
        for Arg(used, _, items) in args.iter_mut() {
            items.walk(&mut |part| {
                if is_staged(part) { staging.stage(part, *used) } else { Ok(()) }
            })?;
        }

        let drive = |on: On<'_>, scratch: &Scratch| {
            driver(&Machine { on, scratch, overrides: policy.overrides }, args)
        };
        let scratch = Scratch::rehearsal();
        match policy.stream() {
            Some(stream) => Call::rehearse(stream, |call| drive(On::Gpu(call), &scratch)),
            None => drive(On::CpuRehearsal, &scratch),
        }?;
        let bytes: usize = scratch.bytes_needed();

        let lease;
        let temp: Region<'_> = match self.temp {
            _ if policy.is_dry_run => return Ok(bytes),
            Temp::User(None) => return Ok(bytes),
            Temp::User(Some(temp)) => check_temp(policy, temp, bytes)?,
            Temp::Pool => {
                lease = policy.pool().lease(bytes)?;
                Region::of(policy, &lease, bytes)
            }
        };
        let scratch = Scratch::over(temp.ptr);
        if let Some(stream) = policy.stream() {
            let own = staging.regions().chain([temp]).map(|region| (region, Mode::Scratch));
            let given = regions
                .iter()
                .map(|&(region, writes)| (region, if writes { Mode::Write } else { Mode::Read }));
            let accesses: Vec<Access<'_>> =
                given.chain(own).filter_map(|(region, mode)| region.access(mode)).collect();
            let least =
                if staging.regions().count() > 0 { Waiting::AtTheEnd } else { Waiting::Never };
            let work = |call: &Call<'_>| drive(On::Gpu(call), &scratch);
            let (waiting, gives_result) = (policy.waiting.max(least), staging.has_outputs());
            let ending = Ending { waiting, can_fault: can_fail, gives_result };
            Call::submit(stream, ending, &accesses, work)?;
        } else {
            let faults = Faults::default();
            let result: Result<()> = drive(On::Cpu(&faults), &scratch);
            if !is_pooled {
                // SAFETY: the storage has these bytes. Zeroing them keeps the items' padding, which
                // is not initialised, from being read back.
                unsafe { moves::zero(temp.ptr, bytes) };
            }
            faults.check().and(result)?;
        }
        staging.write_back().map(|()| bytes)
    }

    /// Checks each argument's shape and place, and gathers the functions inside them. Returns all
    /// the user's memory that the call touches, and whether it writes each.
    fn check(&mut self, args: &mut [Arg<'a>]) -> Result<Vec<(Region<'a>, bool)>> {
        let (policy, takes_host) = (self.policy, matches!(self.temp, Temp::Pool));
        let mut regions: Vec<(Region<'a>, bool)> = Vec::new();
        for Arg(used, role, items) in args {
            items.walk(&mut |part| {
                self.functions.extend(part.function());
                if let Kind::Buffer(_, Some(region)) = part.kind {
                    regions.push((region, *used != Use::Reads));
                    if region.home.is_some() || !takes_host {
                        region.check_place(policy, role)?;
                    }
                }
                part.check_shape(role)
            })?;
        }
        let mut captured: Vec<Region<'a>> = Vec::new();
        self.functions.iter().for_each(|&function| function.captured_slices(&mut captured));
        for slice in captured {
            slice.check_place(policy, "captured slice")?;
            regions.push((slice, false));
        }
        Ok(regions)
    }
}

fn check_temp<'a>(policy: &Policy, temp: Region<'a>, needed: usize) -> Result<Region<'a>> {
    temp.check_place(policy, "temporary storage")?;
    if temp.len < needed {
        refuse!(
            TempTooSmall,
            "temporary storage too small: {needed} bytes are needed, {} were given",
            temp.len
        );
    }
    Ok(temp)
}
