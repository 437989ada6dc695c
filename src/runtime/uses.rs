//! The unfinished work on one allocation.
//!
//! A borrow ends when a `nosync()` call returns, but its kernels run on. This record is what keeps
//! a later call on another stream, or a drop, from racing them.

use std::sync::{Arc, Mutex};

use super::lock;
use super::stream::Stream;
use crate::Result;

#[derive(Clone)]
struct Use {
    stream: Arc<Stream>,
    /// The ticket of the last write, or 0.
    wrote: u64,
    /// The ticket of the last read or write.
    touched: u64,
}

#[derive(Default)]
pub(crate) struct Uses(Mutex<Vec<Use>>);

impl Uses {
    /// Makes `stream` wait for the work on other streams that an access would conflict with.
    pub(super) fn order_before(&self, stream: &Arc<Stream>, writes: bool) -> Result<()> {
        let mut uses = lock(&self.0);
        uses.retain(|earlier| !earlier.stream.has_finished(earlier.touched));
        for earlier in uses.iter().filter(|earlier| !Arc::ptr_eq(&earlier.stream, stream)) {
            if writes || !earlier.stream.has_finished(earlier.wrote) {
                stream.follow(&earlier.stream)?;
            }
        }
        Ok(())
    }

    pub(super) fn add(&self, stream: &Arc<Stream>, ticket: u64, writes: bool) {
        let mut uses = lock(&self.0);
        let wrote: u64 = if writes { ticket } else { 0 };
        match uses.iter_mut().find(|earlier| Arc::ptr_eq(&earlier.stream, stream)) {
            Some(earlier) => {
                earlier.wrote = earlier.wrote.max(wrote);
                earlier.touched = earlier.touched.max(ticket);
            }
            None => uses.push(Use { stream: stream.clone(), wrote, touched: ticket }),
        }
    }

    pub(super) fn wait(&self) -> Result<()> {
        lock(&self.0).iter().try_for_each(|earlier| earlier.stream.wait_for(earlier.touched))
    }
}
