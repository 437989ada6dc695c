//! Tells a policy's listener how far a call has got.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use super::Policy;

pub(super) type Listener = dyn Fn(usize, usize) + Send + Sync;

/// One call's progress. A panic in the listener is held back until this is dropped, so that it
/// never leaves the data half moved.
pub(crate) struct Progress<'a> {
    listener: Cell<Option<&'a Listener>>,
    done: Cell<usize>,
    total: usize,
    panic: Cell<Option<Box<dyn Any + Send>>>,
}

impl<'a> Progress<'a> {
    pub fn new(policy: &'a Policy, total: usize) -> Self {
        let listener = Cell::new(policy.listener.as_deref());
        Self { listener, done: Cell::new(0), total, panic: Cell::new(None) }
    }

    pub fn is_heard(&self) -> bool {
        self.listener.get().is_some()
    }

    pub fn advance(&self, bytes: usize) {
        self.done.set(self.done.get() + bytes);
        if let Some(listener) = self.listener.get().filter(|_| bytes > 0)
            && let Err(panic) =
                catch_unwind(AssertUnwindSafe(|| listener(self.done.get(), self.total)))
        {
            self.listener.set(None);
            self.panic.set(Some(panic));
        }
    }

    pub fn finish(&self) {
        self.advance(self.total - self.done.get());
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        if let Some(panic) = self.panic.take().filter(|_| !std::thread::panicking()) {
            resume_unwind(panic);
        }
    }
}
