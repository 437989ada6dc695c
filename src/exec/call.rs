//! The steps that every call goes through, whatever its algorithm.

use super::lengths::{self, Group, Learner, Lengths};
use super::resizing::Resizing;
use super::staging::{Staging, Usage, over_limit};
use super::tables::Tables;
use super::{Budget, Cpu, Derivation, Executor, Gpu, Len, Scratch, Target, cpu};
use crate::error::{Result, refuse};
use crate::fault::Faults;
use crate::function::captures::Captured;
use crate::items::function::Function;
use crate::items::{Items, Kind};
use crate::kernel::{defaults::Defaults, survey::survey};
use crate::memory::{region::Region, room::Room};
use crate::policy::progress::Progress;
use crate::runtime::launcher::{Launcher, Waiting};
use crate::runtime::pool::leased_bytes;
use crate::runtime::submit::{Access, Ending, Mode, submit};
use crate::{DeviceSliceMut, Policy};

/// One argument of a call. Staging may point its items at another buffer.
pub(crate) struct Arg<'r, 'a> {
    usage: Usage,
    /// Its name in an error.
    role: &'static str,
    /// `None` if it was left out.
    items: Option<&'r mut Items<'a>>,
    is_count: bool,
}

impl<'r, 'a> Arg<'r, 'a> {
    fn new(usage: Usage, role: &'static str, items: Option<&'r mut Items<'a>>) -> Self {
        Self { usage, role, items, is_count: false }
    }

    pub fn reads(role: &'static str, items: impl Into<Option<&'r mut Items<'a>>>) -> Self {
        Self::new(Usage::Reads, role, items.into())
    }

    /// The call writes every item.
    pub fn fills(role: &'static str, items: impl Into<Option<&'r mut Items<'a>>>) -> Self {
        Self::new(Usage::Fills, role, items.into())
    }

    /// The call writes some items, and the rest must stay.
    pub fn updates(role: &'static str, items: impl Into<Option<&'r mut Items<'a>>>) -> Self {
        Self::new(Usage::Updates, role, items.into())
    }

    /// The output of a call that gives one value.
    pub fn single(role: &'static str, items: &'r mut Items<'a>) -> Result<Self> {
        items.fit(1);
        let len: usize = items.len;
        if len != 1 {
            refuse!(
                LengthMismatch,
                "lengths differ: the {role} is 1 item, but its output has {len}"
            );
        }
        Ok(Self::fills(role, items))
    }

    /// An output of one `usize`, which says how many items were written, from the start, to each output
    /// that the call [updates](Self::updates). One that is `Resized` takes that length.
    pub fn count(items: &'r mut Items<'a>) -> Result<Self> {
        Ok(Self { is_count: true, ..Self::single("count", items)? })
    }

    /// Refuses two arguments that are not equally long. One that was left out has any length.
    fn same_len(&self, other: &Self) -> Result<()> {
        match (&self.items, &other.items) {
            (Some(a), Some(b)) if a.len != b.len => refuse!(
                LengthMismatch,
                "lengths differ: the {} have {} items, the {} have {}",
                self.role,
                a.len,
                other.role,
                b.len
            ),
            _ => Ok(()),
        }
    }
}

/// Where a call's temporary storage comes from.
enum Temp<'a> {
    /// The policy's pool. Such a call also takes host memory.
    Pool,
    /// Nowhere: this is the first of the two calls.
    SizeQuery,
    Given(Region<'a>),
}

/// A call of a public function, before its arguments are known.
pub(crate) struct Call<'a> {
    policy: &'a Policy,
    temp: Temp<'a>,
    functions: Vec<&'a dyn Function>,
    can_refuse: bool,
    checks_first: bool,
    takes_unsteady: bool,
    /// Whether the driver works in page-locked memory where it lies.
    reaches_pinned: bool,
    lengths: Lengths<'a>,
    resizing: Resizing<'a>,
    tables: Tables<'a>,
}

/// A call whose arguments have been checked, and are all on the device.
pub(crate) struct Prepared<'a> {
    policy: &'a Policy,
    temp: Temp<'a>,
    /// The user's memory that the call touches.
    regions: Vec<(Region<'a>, Mode)>,
    staging: Staging<'a>,
    /// Those of the largest argument in host memory. The CPU reports them as its work.
    host_bytes: usize,
    headroom: cpu::Headroom,
    can_fault: bool,
    lengths: Lengths<'a>,
    resizing: Resizing<'a>,
    tables: Tables<'a>,
    /// Whether only the device can tell how much of a `Resized` output gets written.
    is_unsure: bool,
    defaults: Defaults,
}

type Driver<'a> = &'a dyn Fn(Executor<'_>) -> Result<()>;

impl<'a> Call<'a> {
    /// A call of a function at the crate root.
    pub fn pooled(policy: &'a Policy) -> Self {
        Self::new(policy, Temp::Pool)
    }

    /// A call of a function in `prim`.
    pub fn with_temp(policy: &'a Policy, temp: Option<DeviceSliceMut<'a, u8>>) -> Self {
        Self::new(policy, temp.map_or(Temp::SizeQuery, |temp| Temp::Given(temp.view.region)))
    }

    fn new(policy: &'a Policy, temp: Temp<'a>) -> Self {
        let learner: Learner = match temp {
            _ if policy.is_dry_run => Learner::Nobody,
            Temp::SizeQuery => Learner::Nobody,
            _ if policy.stream().is_none() => Learner::Host,
            Temp::Given(temp) => Learner::Temp(temp.ptr),
            Temp::Pool if policy.waiting == Waiting::Never => Learner::Pool,
            Temp::Pool => Learner::Host,
        };
        let lengths = Lengths::new(policy, learner);
        let (functions, resizing) = (Vec::new(), Resizing::default());
        Self {
            policy,
            temp,
            functions,
            can_refuse: false,
            checks_first: false,
            takes_unsteady: false,
            reaches_pinned: false,
            lengths,
            resizing,
            tables: Tables::default(),
        }
    }

    /// Its policy, if its scratch comes from a GPU's pool.
    #[cfg(feature = "dynamic")]
    pub fn pooling(&self) -> Option<&'a Policy> {
        (matches!(self.temp, Temp::Pool) && self.is_on_gpu()).then_some(self.policy)
    }

    pub fn is_on_gpu(&self) -> bool {
        self.policy.stream().is_some()
    }

    /// Applies any `Prefix` of an argument whose length is its own, and gives that length. A driver
    /// must cut each argument in one of these ways before it relies on its length.
    pub fn cut<'i: 'a>(&mut self, role: &str, items: &mut Items<'i>) -> Result<Len> {
        self.lengths.of(role, items)?.inspect(|len| items.cut_to(*len));
        Ok(items.length())
    }

    /// Refuses the chosen arguments unless they are equally long, and cuts them all alike. An output
    /// with no length of its own takes that of the first.
    pub fn cut_alike<'i: 'a>(&mut self, args: &mut [Arg<'_, 'i>], chosen: &[usize]) -> Result<()> {
        let (mut group, mut first) = (Group::default(), None);
        for &i in chosen {
            let Arg { role, items: Some(items), .. } = &mut args[i] else { continue };
            items.fit(first.get_or_insert((i, items.len)).1);
            group.add(items.len, self.lengths.of(role, items)?, &mut self.lengths)?;
        }
        match (group.len, group.misfit()) {
            (Some(len), None) => {
                chosen.iter().for_each(|&i| args[i].items.iter_mut().for_each(|x| x.cut_to(len)));
                Ok(())
            }
            _ => chosen
                .iter()
                .try_for_each(|&i| args[first.map_or(i, |(i, _)| i)].same_len(&args[i])),
        }
    }

    /// Cuts an output to a length that follows from the inputs. Unless it has a `Prefix` of its own,
    /// it must have the `whole` length that they give uncut, or else this returns `false`.
    pub fn cut_output<'i: 'a>(
        &mut self,
        role: &str,
        output: &mut Items<'i>,
        whole: usize,
        len: Len,
    ) -> Result<bool> {
        output.fit(whole);
        let len: Len = match self.lengths.of(role, output)? {
            Some(own) => self.derive(Derivation::Equal, own, len)?,
            None if output.len == whole => output.check_shape(role).map(|()| len)?,
            None => return Ok(false),
        };
        output.cut_to(len);
        Ok(true)
    }

    /// A length that follows from two others, either of which may be on the device.
    pub fn derive(&mut self, rule: Derivation, a: Len, b: impl Into<Len>) -> Result<Len> {
        self.lengths.derive(rule, a, b.into())
    }

    /// Names a function that the driver applies. Those inside the arguments need no naming.
    pub fn applying(mut self, function: &'a dyn Function) -> Self {
        self.functions.push(function);
        self
    }

    /// Whether its choices are logged, as under `debug_sync`.
    pub fn is_debugging(&self) -> bool {
        self.policy.waiting == Waiting::AfterEachKernel
    }

    /// Says whether the driver may find, on the device, that its input is bad.
    pub fn refusing(self, can_refuse: bool) -> Self {
        Self { can_refuse, ..self }
    }

    /// Says whether the driver, on the CPU, stops at any fault or refusal before it writes an output.
    pub fn checking_first(self, checks_first: bool) -> Self {
        Self { checks_first, ..self }
    }

    /// Says whether the driver is safe if an input differs from one read to the next, as one that is
    /// computed from atomics may. Otherwise such an input is refused.
    pub fn taking_unsteady(self, takes_unsteady: bool) -> Self {
        Self { takes_unsteady, ..self }
    }

    /// Has the ranges of any columns' numbers found, for a driver that sorts by their words.
    pub fn packing_columns(mut self) -> Self {
        self.tables.packs = true;
        self
    }

    /// Leaves page-locked memory unstaged, for a driver that passes over it only once.
    pub fn reaching_pinned(self) -> Self {
        Self { reaches_pinned: true, ..self }
    }

    /// Checks the arguments, makes room in any that are `Resized`, and stages any in host memory. An
    /// input comes before any output that shares its memory.
    pub fn prepare<'i: 'a>(mut self, args: &mut [Arg<'_, 'i>]) -> Result<Prepared<'a>> {
        let (policy, is_pooled) = (self.policy, matches!(self.temp, Temp::Pool));
        let regions: Vec<(Region<'a>, Mode)> = self.check(args)?;
        let mut defaults = Defaults::default();
        let mut surveyed = self.functions.iter().filter(|f| f.needs_survey());
        surveyed.try_for_each(|&function| survey(function, &mut defaults))?;
        let can_fault: bool = self.can_refuse
            || self.lengths.has_steps()
            || self.functions.iter().any(|f| f.runs_user_code());

        // The host could copy only all of a page-locked buffer, but a kernel stops at a live length.
        let stages_pinned: bool = !self.reaches_pinned && !self.lengths.has_steps();
        // The CPU can work in host memory directly, unless a failure might leave it half written.
        let may_stop_midway: bool = can_fault && !self.checks_first;
        let is_staged = |items: &Items<'_>| {
            let is_output = |(region, mode): &(Region<'_>, Mode)| {
                *mode == Mode::Write
                    && items.as_plain().is_some_and(|ptr| ptr.bytes() == region.ptr)
            };
            is_pooled
                && (stages_pinned || !items.is_pinned())
                && (policy.stream().is_some() || (may_stop_midway && regions.iter().any(is_output)))
        };
        let (mut staging, mut host_bytes) = (Staging::new(policy), 0);
        let mut headroom = cpu::Headroom::default();
        for Arg { usage, items, .. } in args {
            let Some(items) = items else { continue };
            items.walk(&mut |part| {
                // What is left unwritten must stay: past a live length, or in page-locked memory,
                // which is copied back even after a fault.
                let has_gaps: bool = self.lengths.has_steps() || (can_fault && part.is_pinned());
                let usage =
                    if *usage == Usage::Fills && has_gaps { Usage::Updates } else { *usage };
                if is_pooled && part.is_on_host() {
                    host_bytes = host_bytes.max(part.len * part.bytes());
                }
                headroom = headroom.with(part);
                if is_staged(part) { staging.stage(part, usage) } else { Ok(()) }
            })?;
        }
        if is_pooled && policy.stream().is_some() {
            self.tables.stage(&mut staging)?;
        }
        let Self { temp, lengths, resizing, tables, can_refuse, .. } = self;
        let is_unsure: bool = !resizing.is_empty() && (can_refuse || lengths.has_steps());
        Ok(Prepared {
            policy,
            temp,
            regions,
            staging,
            host_bytes,
            headroom,
            can_fault,
            lengths,
            resizing,
            tables,
            is_unsure,
            defaults,
        })
    }

    /// Checks each argument's shape and place, and gathers the functions inside them. Returns all
    /// the user's memory that the call touches.
    fn check<'i: 'a>(&mut self, args: &mut [Arg<'_, 'i>]) -> Result<Vec<(Region<'a>, Mode)>> {
        let (policy, takes_host) = (self.policy, matches!(self.temp, Temp::Pool));
        let mut regions: Vec<(Region<'a>, Mode)> = Vec::new();
        let count = args.iter().find(|arg| arg.is_count).and_then(|arg| arg.items.as_deref());
        if let Some(Items { kind: Kind::Buffer(_, region), .. }) = count {
            self.resizing.count = *region;
        }
        for Arg { usage, role, items, .. } in args.iter_mut() {
            let Some(items) = items else { continue };
            let mode: Mode = if *usage == Usage::Reads { Mode::Read } else { Mode::Write };
            items.walk(&mut |part| {
                self.functions.extend(part.function().map(|function| function as &dyn Function));
                self.resizing.add((policy, takes_host), (role, *usage), part)?;
                if let Kind::Buffer(_, Some(region)) = part.kind {
                    regions.push((region, mode));
                    if region.home.is_some() || !takes_host {
                        region.check_place(policy, role)?;
                    }
                }
                if mode == Mode::Read && matches!(part.kind, Kind::Discard) {
                    refuse!(
                        InvalidArgument,
                        "nothing to read: the {role} hold a `Discard`, which is only an output"
                    );
                }
                if !part.prefixes.is_empty() {
                    refuse!(InvalidArgument, "no `Prefix` here: pass the {role} whole, or a slice");
                }
                part.check_shape(role)
            })?;
        }
        let is_unsteady = |arg: &&Arg<'_, 'i>| arg.items.as_deref().is_some_and(Items::is_unsteady);
        if let Some(Arg { role, .. }) =
            args.iter().filter(|_| !self.takes_unsteady).find(is_unsteady)
        {
            refuse!(
                InvalidArgument,
                "items may change: the {role} are read more than once, through a function that \
                 uses the value of an atomic; write its results out with `transform` first"
            );
        }
        let mut captured = Vec::new();
        self.functions.iter().for_each(|&function| function.captured_slices(&mut captured));
        for captured in captured {
            let is_table: bool = matches!(captured, Captured::Columns(_));
            for region in captured.regions() {
                if region.home.is_some() || !(takes_host && is_table) {
                    region
                        .check_place(policy, if is_table { "columns" } else { "captured slice" })?;
                }
                regions.push((region, Mode::Read));
            }
            match captured {
                Captured::Slice(_) => {}
                Captured::Atomics { region, .. } => regions.push((region, Mode::Write)),
                Captured::Columns(columns) => self.tables.add(columns)?,
            }
        }
        Ok(regions)
    }
}

impl<'a> Prepared<'a> {
    /// The policy's limit, if all the data is on the device. [`Prepared::run`] applies it to any other.
    pub fn budget(&self) -> Option<Budget<'a>> {
        let limit: usize = self.policy.memory_limit.filter(|_| !self.staging.is_used())?;
        Some(Budget {
            policy: self.policy,
            limit,
            is_leased: matches!(self.temp, Temp::Pool) && self.policy.allocator.is_none(),
        })
    }

    /// Rehearses the driver and runs it. Returns the bytes of temporary storage that it needs.
    pub fn run(self, driver: Driver<'_>) -> Result<usize> {
        let driver: Driver<'_> = &|executor| {
            if self.lengths.has_steps() {
                // Temporary storage that the caller gave starts with their room.
                executor.scratch().take::<u8>(lengths::BYTES);
                if let Executor::Gpu(gpu) = executor {
                    // SAFETY: their regions are among the call's accesses.
                    unsafe { self.lengths.launch(gpu) }?;
                }
            }
            // SAFETY: the columns' regions are among the call's accesses.
            self.defaults.during(|| unsafe { self.tables.during(executor, || driver(executor)) })
        };
        let (policy, scratch) = (self.policy, Scratch::rehearsal());
        match policy.stream() {
            Some(stream) => Launcher::rehearse(stream, |on| driver(self.gpu(on, &scratch))),
            None => driver(self.cpu(None, &scratch)),
        }?;
        let bytes: usize = scratch.bytes_needed();
        if let Some((limit, needed)) = self.staging.needs_more_than_limit(leased_bytes(bytes)) {
            return Err(over_limit(limit, needed));
        }
        let room: Room<'_>;
        let temp: Region<'_> = match self.temp {
            _ if policy.is_dry_run => return Ok(bytes),
            Temp::SizeQuery => return Ok(bytes),
            Temp::Given(temp) => check_temp(policy, temp, bytes)?,
            // A call that takes no scratch never allocates, and so can be captured on a new stream.
            Temp::Pool if scratch.is_unused() => {
                Region { ptr: std::ptr::dangling_mut(), len: 0, home: None }
            }
            Temp::Pool => {
                room = Room::new(policy, bytes)?;
                room.region(bytes)
            }
        };
        let progress = Progress::new(policy, self.staging.bytes_to_move().max(self.host_bytes));
        self.staging.upload(&progress)?;
        self.run_on(Region { len: bytes, ..temp }, scratch.over(temp.ptr), driver)?;
        self.staging.write_back(&progress)?;
        progress.finish();
        // SAFETY: the call has succeeded. A count or a live length has made it wait.
        unsafe { self.resizing.finish(policy) }.map(|()| bytes)
    }

    fn run_on(&self, temp: Region<'_>, scratch: Scratch, driver: Driver<'_>) -> Result<()> {
        let Some(stream) = self.policy.stream() else {
            self.headroom.check()?;
            let faults = Faults::default();
            let result: Result<()> = driver(self.cpu(Some(&faults), &scratch));
            if matches!(self.temp, Temp::Given(_)) {
                // SAFETY: the storage has these bytes. Zeroing them keeps the items' padding, which
                // is not initialised, from being read back.
                unsafe { cpu::zero(temp.ptr, temp.len) };
            }
            return faults.check().and(result);
        };
        let mut accesses: Vec<Access<'_>> = Vec::with_capacity(self.regions.len() + 1);
        accesses.extend(self.regions.iter().filter_map(|(region, mode)| region.access(*mode)));
        accesses.extend(self.lengths.regions().filter_map(|(region, mode)| region.access(mode)));
        accesses.extend(self.staging.regions().filter_map(|block| block.access(Mode::Scratch)));
        accesses.extend(temp.access(Mode::Scratch));
        let waits: bool = self.staging.must_wait() || self.is_unsure;
        let ending = Ending {
            waiting: self.policy.waiting.max(if waits {
                Waiting::AtTheEnd
            } else {
                Waiting::Never
            }),
            can_fault: self.can_fault,
            gives_result: self.staging.has_outputs() || self.is_unsure,
        };
        submit(stream, ending, &accesses, |on| {
            self.staging.around(on, || driver(self.gpu(on, &scratch)))
        })
    }

    fn gpu<'e>(&'e self, launcher: &'e Launcher<'e>, scratch: &'e Scratch) -> Executor<'e> {
        let target: Target<'_> = Target::of(self.policy).expect("a launcher is on a GPU");
        Executor::Gpu(Gpu { launcher, scratch, target })
    }

    fn cpu<'e>(&'e self, faults: Option<&'e Faults>, scratch: &'e Scratch) -> Executor<'e> {
        Executor::Cpu(Cpu { faults, scratch, limits: &self.policy.limits })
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
