//! One call's work on a GPU: ordered after what it conflicts with, then waited for or recorded.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{from_ref, null_mut};
use std::sync::Arc;
use std::time::Duration;

use super::faults::FaultSlot;
use super::stream::{Stream, Ticket};
use super::uses::{Suspects, Uses};
use crate::backend::{Direction, Properties};
use crate::error::{Result, refuse};
use crate::kernel::arguments::{Arguments, FaultSink, MAX_ARGUMENT_BYTES};
use crate::kernel::{Kernel, KernelId, Program};

/// An allocation that a call touches.
#[derive(Clone, Copy)]
pub(crate) struct Access<'a> {
    pub uses: &'a Uses,
    pub mode: Mode,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    Write,
    /// Written and read, but nothing in it outlasts the call.
    Scratch,
}

/// How a call ends.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    pub waiting: Waiting,
    /// Whether one of its kernels may report a fault.
    pub can_fault: bool,
    /// Whether it hands the host a result, which an earlier call's fault may have spoilt.
    pub gives_result: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Waiting {
    Never,
    AtTheEnd,
    AfterEachKernel,
}

/// What a driver queues its work through.
pub(crate) struct Call<'a> {
    stream: &'a Stream,
    /// `None` in a rehearsal, which readies the kernels and queues nothing.
    waiting: Option<Waiting>,
    fault_slot: *mut u64,
    /// The slot, if no other call reports to it.
    own_slot: Option<&'a FaultSlot>,
    /// The kernels that a rehearsal has asked for, and the device lacks.
    missing: RefCell<Vec<(KernelId, Program)>>,
}

impl<'a> Call<'a> {
    /// Runs `work` without queueing anything, and then loads the kernels that it asked for.
    pub fn rehearse(stream: &'a Stream, work: impl FnOnce(&Call<'_>) -> Result<()>) -> Result<()> {
        let call = Self {
            stream,
            waiting: None,
            fault_slot: null_mut(),
            own_slot: None,
            missing: RefCell::default(),
        };
        work(&call)?;
        match call.missing.into_inner() {
            missing if missing.is_empty() => Ok(()),
            missing => stream.device.kernels.add(stream.device, missing),
        }
    }

    /// Runs `work`, which may touch only `accesses`.
    pub fn submit(
        stream: &Arc<Stream>,
        Ending { waiting, can_fault, gives_result }: Ending,
        accesses: &[Access<'_>],
        work: impl FnOnce(&Call<'_>) -> Result<()>,
    ) -> Result<()> {
        // A call that waits has a slot of its own, so that it never clears another's fault.
        let waits: bool = waiting != Waiting::Never;
        let own_slot = (can_fault && waits).then(|| FaultSlot::new(stream.device)).transpose()?;
        let fault_slot: *mut u64 = match &own_slot {
            Some(slot) => slot.as_ptr(),
            None if can_fault => stream.deferred_slot()?.as_ptr(),
            None => null_mut(),
        };
        let with_mode = |mode: Mode| accesses.iter().filter(move |access| access.mode == mode);
        let (mut followed, mut suspects) = (Vec::<Ticket>::new(), Suspects::default());
        for access in accesses {
            access.uses.order_before(stream, access.mode != Mode::Read, &mut followed)?;
        }
        with_mode(Mode::Read).for_each(|input| input.uses.pass_suspects_to(&mut suspects));

        let queued: Result<()> = work(&Call {
            stream,
            waiting: Some(waiting),
            fault_slot,
            own_slot: own_slot.as_ref(),
            missing: RefCell::default(),
        });
        let ticket = queued.and_then(|()| if waits { Ok(None) } else { stream.ticket() });
        if let Ok(Some(ticket)) = &ticket {
            accesses.iter().for_each(|access| access.uses.add(ticket, access.mode != Mode::Read));
            if can_fault {
                suspects.add(ticket);
            }
        }
        with_mode(Mode::Write).for_each(|output| output.uses.take_suspects_from(&suspects));
        if !waits && ticket.is_ok() {
            return Ok(());
        }

        // After a failure some of the work may be queued, and nothing has recorded it.
        let ended: Result<()> =
            stream.wait().map(|()| followed.iter().for_each(Ticket::mark_finished));
        if gives_result && ended.is_ok() {
            // An earlier fault comes first, since it may be the cause of this call's own.
            suspects.pending_fault().and_then(|()| stream.pending_fault())?;
        }
        ticket.and(ended)?;
        own_slot.map_or(Ok(()), |slot| slot.take())
    }

    /// In a call that waits, waits now, and returns any fault so far.
    pub fn checkpoint(&self) -> Result<()> {
        self.own_slot.map_or(Ok(()), |slot| self.stream.wait().and_then(|()| slot.take()))
    }

    pub fn properties(&self) -> &Properties {
        self.stream.device.gpu.properties()
    }

    /// # Safety
    ///
    /// `args` has the layout of the kernel's `Args`, and keeps it inside the call's accesses.
    pub unsafe fn launch<A>(&self, kernel: Kernel<'_>, blocks: usize, args: &A) -> Result<()> {
        let device = self.stream.device;
        let id: KernelId = kernel.id();
        let loaded = device.kernels.get(&id);
        // HIP counts a launch's threads in 32 bits.
        if blocks > (u32::MAX / kernel.threads) as usize {
            refuse!(InvalidArgument, "too many items: {} would need {blocks} blocks", kernel.name);
        }
        let mut functor = Arguments::new();
        if let Some(source) = kernel.functor {
            source.arguments(
                FaultSink {
                    slot: self.fault_slot,
                    first_site: loaded.map_or(0, |loaded| loaded.first_site),
                },
                &mut functor,
            );
        }
        let bytes: usize = size_of::<A>().next_multiple_of(16) + functor.len();
        if bytes > MAX_ARGUMENT_BYTES {
            refuse!(
                InvalidArgument,
                "too many captures: this call's functions and lazy inputs take {bytes} bytes of a \
                 kernel's {MAX_ARGUMENT_BYTES}; capture a device slice instead"
            );
        }
        let Some(waiting) = self.waiting else {
            let mut missing = self.missing.borrow_mut();
            if loaded.is_none() && missing.iter().all(|(other, _)| *other != id) {
                missing.push((id, kernel.program()?));
            }
            return Ok(());
        };
        let Some(loaded) = loaded else {
            refuse!(Runtime, "{} was not in the rehearsal", kernel.name)
        };

        let mut parameters: [*mut c_void; 2] =
            [from_ref(args).cast_mut().cast(), functor.as_ptr().cast_mut().cast()];
        let (function, raw) = (loaded.function, self.stream.raw);
        // SAFETY: the kernel takes its `Args` and its functor, and the caller vouches for the
        // first.
        let mut launch = || unsafe {
            device.gpu.launch(
                function,
                blocks as u32,
                kernel.threads,
                raw,
                kernel.overlaps,
                &mut parameters,
            )
        };
        if waiting == Waiting::AfterEachKernel {
            let time: Duration = self.stream.time(launch)?;
            log::info!(
                "ran {} on {blocks} blocks of {} in {time:.1?}",
                kernel.name,
                kernel.threads
            );
            return Ok(());
        }
        launch()
    }

    /// # Safety
    ///
    /// Both ranges lie where `direction` says, inside the call's accesses or in host memory that
    /// outlives a call that waits. They do not overlap.
    pub unsafe fn copy(
        &self,
        dst: *mut u8,
        src: *const u8,
        bytes: usize,
        direction: Direction,
    ) -> Result<()> {
        if self.waiting.is_none() || bytes == 0 {
            return Ok(());
        }
        // SAFETY: the caller vouches for the memory.
        unsafe { self.stream.device.gpu.copy(dst, src, bytes, direction, self.stream.raw) }
    }

    /// # Safety
    ///
    /// The range is not empty, and lies inside the call's accesses.
    pub unsafe fn zero(&self, dst: *mut u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for the memory.
        self.waiting
            .map_or(Ok(()), |_| unsafe { self.stream.device.gpu.zero(dst, bytes, self.stream.raw) })
    }
}
