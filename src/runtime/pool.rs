//! Scratch memory that a policy keeps between calls.

use std::alloc::Layout;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::sync::{Arc, Mutex, Weak};

use super::allocation::Allocation;
use super::device::Place;
use super::lock;
use crate::Result;

/// Every pool, so that any allocation that fails can have them give up what they hold.
static POOLS: Mutex<Vec<Weak<Pool>>> = Mutex::new(Vec::new());

/// Requests are rounded up to a power of two, or to a multiple of this, so that near sizes share.
const GRAIN: usize = 1 << 20;

/// A pool serves one stream, so a block can be lent again while its last work is still queued.
pub(crate) struct Pool {
    place: Place,
    /// Smallest first.
    idle: Mutex<Vec<Allocation>>,
}

/// A block that goes back to its pool when dropped.
pub(crate) struct Lease<'a> {
    pool: &'a Pool,
    block: ManuallyDrop<Allocation>,
}

impl Pool {
    pub fn new(place: Place) -> Arc<Self> {
        let pool = Arc::new(Self { place, idle: Mutex::default() });
        let mut pools = lock(&POOLS);
        pools.retain(|pool| pool.strong_count() > 0);
        pools.push(Arc::downgrade(&pool));
        pool
    }

    pub fn lease(&self, bytes: usize) -> Result<Lease<'_>> {
        let mut idle = lock(&self.idle);
        let block: Allocation = match idle.iter().position(|block| block.bytes() >= bytes) {
            Some(fit) => idle.remove(fit),
            None => {
                // All are outgrown. Keeping them would make a growing input cost its square.
                drop(idle);
                self.trim();
                let rounded: usize = match bytes {
                    0..GRAIN => bytes.next_power_of_two(),
                    _ => bytes.checked_next_multiple_of(GRAIN).unwrap_or(bytes),
                };
                let allocate = |bytes| Allocation::new(self.place, Layout::new::<u8>(), bytes);
                allocate(rounded).or_else(|error| match error.kind() {
                    crate::ErrorKind::OutOfMemory => allocate(bytes),
                    _ => Err(error),
                })?
            }
        };
        Ok(Lease { pool: self, block: ManuallyDrop::new(block) })
    }

    /// Frees the idle blocks and returns their bytes.
    pub fn trim(&self) -> usize {
        // Freeing may wait for the device, so it happens outside the lock.
        let idle: Vec<Allocation> = std::mem::take(&mut lock(&self.idle));
        idle.iter().map(Allocation::bytes).sum()
    }
}

pub(super) fn trim_all(place: Place) {
    let pools: Vec<Arc<Pool>> = lock(&POOLS).iter().filter_map(Weak::upgrade).collect();
    for pool in pools.iter().filter(|pool| pool.place == place) {
        pool.trim();
    }
}

impl Deref for Lease<'_> {
    type Target = Allocation;

    fn deref(&self) -> &Allocation {
        &self.block
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        // SAFETY: the field is not used again.
        let block: Allocation = unsafe { ManuallyDrop::take(&mut self.block) };
        let mut idle = lock(&self.pool.idle);
        let at: usize = idle.partition_point(|other| other.bytes() < block.bytes());
        idle.insert(at, block);
    }
}
