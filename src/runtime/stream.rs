//! A stream, and how far it has got.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::device::Device;
use super::faults::FaultSlot;
use super::{lock, warn_on_error};
use crate::Result;
use crate::backend::Handle;

/// A point in a stream. HIP leaves it undefined to record an event again while it is pending, so
/// each is recorded once.
struct Event {
    device: &'static Device,
    raw: Handle,
}

impl Event {
    fn new(device: &'static Device, timed: bool) -> Result<Self> {
        Ok(Self { device, raw: device.gpu.create_event(timed)? })
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: it is ours and not used again. Waits that are queued on it stay valid.
        warn_on_error(unsafe { self.device.gpu.destroy_event(self.raw) });
    }
}

/// Each call that returns before its work is done takes a ticket, counted from 1.
pub(crate) struct Stream {
    pub device: &'static Device,
    pub raw: Handle,
    /// A borrowed stream may be destroyed as soon as a call returns. So an event is recorded at the
    /// end of each call, and nothing else touches it afterwards.
    owned: bool,
    event: Mutex<Option<Arc<Event>>>,
    issued: AtomicU64,
    finished: AtomicU64,
    /// Where the calls that did not wait report their faults.
    deferred: OnceLock<FaultSlot>,
}

impl Stream {
    pub fn create(device: &'static Device) -> Result<Self> {
        Ok(Self::new(device, device.gpu.create_stream()?, true))
    }

    /// # Safety
    ///
    /// `raw` is a stream of `device` whenever work is submitted or [`Stream::wait`] is called.
    pub unsafe fn borrow(device: &'static Device, raw: Handle) -> Self {
        Self::new(device, raw, false)
    }

    fn new(device: &'static Device, raw: Handle, owned: bool) -> Self {
        let (issued, finished) = (AtomicU64::new(0), AtomicU64::new(0));
        Self {
            device,
            raw,
            owned,
            event: Mutex::new(None),
            issued,
            finished,
            deferred: OnceLock::new(),
        }
    }

    pub fn has_finished(&self, ticket: u64) -> bool {
        self.finished.load(Ordering::Acquire) >= ticket
    }

    /// Marks the work queued so far. `None` while the stream is being captured, since then the work
    /// runs only when its graph does.
    pub(super) fn ticket(&self) -> Result<Option<u64>> {
        if !self.owned {
            // SAFETY: a borrowed stream is live during a call.
            if unsafe { self.device.gpu.is_capturing(self.raw) }? {
                return Ok(None);
            }
            // The lock is taken first, so that the event which is kept is the latest.
            let mut last = lock(&self.event);
            *last = Some(self.record()?);
        }
        Ok(Some(self.issued.fetch_add(1, Ordering::AcqRel) + 1))
    }

    fn record(&self) -> Result<Arc<Event>> {
        let event = Event::new(self.device, false)?;
        // SAFETY: the event is live, and the stream is ours or this is during a call.
        unsafe { self.device.gpu.record(event.raw, self.raw) }.map(|()| Arc::new(event))
    }

    /// An event that follows the work of every ticket.
    fn last_event(&self) -> Result<Option<Arc<Event>>> {
        if self.owned { self.record().map(Some) } else { Ok(lock(&self.event).clone()) }
    }

    /// Makes this stream's later work wait for all the tickets of `other`.
    pub(super) fn follow(&self, other: &Self) -> Result<()> {
        // SAFETY: this is during a call on `self`, and the event is live.
        let queue = |event: Arc<Event>| unsafe { self.device.gpu.queue_wait(self.raw, event.raw) };
        other.last_event()?.map_or(Ok(()), queue)
    }

    /// The device's time for what `work` queues here.
    pub fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<Duration> {
        let (gpu, start, end) =
            (&self.device.gpu, Event::new(self.device, true)?, Event::new(self.device, true)?);
        // SAFETY: the events are live, and so is the stream during a call.
        unsafe {
            gpu.record(start.raw, self.raw)?;
            work()?;
            gpu.record(end.raw, self.raw)?;
            gpu.wait_for_event(end.raw)?;
            gpu.elapsed(start.raw, end.raw)
        }
    }

    /// Waits for all that is on the stream.
    pub fn wait(&self) -> Result<()> {
        let issued: u64 = self.issued.load(Ordering::Acquire);
        // SAFETY: the stream is ours, or its lender vouched for this call.
        unsafe { self.device.gpu.wait_for_stream(self.raw) }?;
        self.finished.fetch_max(issued, Ordering::AcqRel);
        Ok(())
    }

    /// Waits for a ticket. Unlike [`Stream::wait`], it is sound after a borrowed stream has gone.
    pub(super) fn wait_for(&self, ticket: u64) -> Result<()> {
        if self.has_finished(ticket) {
            return Ok(());
        }
        if self.owned {
            return self.wait();
        }
        // SAFETY: the event is live.
        self.last_event()?.map_or(Ok(()), |e| unsafe { self.device.gpu.wait_for_event(e.raw) })?;
        self.finished.fetch_max(ticket, Ordering::AcqRel);
        Ok(())
    }

    pub(super) fn deferred_slot(&self) -> Result<&FaultSlot> {
        if let Some(slot) = self.deferred.get() {
            return Ok(slot);
        }
        let slot = FaultSlot::new(self.device)?;
        Ok(self.deferred.get_or_init(|| slot))
    }

    /// Waits, and reports a fault of any call that did not.
    pub fn synchronize(&self) -> Result<()> {
        self.wait()?;
        self.deferred.get().map_or(Ok(()), FaultSlot::take)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if let Some(slot) = self.deferred.get() {
            warn_on_error(
                self.wait_for(self.issued.load(Ordering::Acquire)).and_then(|()| slot.take()),
            );
        }
        if self.owned {
            // HIP does not promise that a destroyed stream finishes its work.
            warn_on_error(self.wait());
            // SAFETY: it is ours and not used again.
            warn_on_error(unsafe { self.device.gpu.destroy_stream(self.raw) });
        }
    }
}
