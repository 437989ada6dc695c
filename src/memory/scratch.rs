//! Pooled storage for the functions of `prim`.

use super::region::Region;
use super::slice::{DeviceSlice, DeviceSliceMut};
use crate::Result;
use crate::policy::Policy;
use crate::runtime::allocation::Allocation;
use crate::runtime::pool::Lease;

impl Policy {
    /// Makes both calls of a function in [`prim`](crate::prim): with `None` for the size, and then
    /// with that much scratch from the pool. So a count can stay on the device, with no storage for
    /// you to keep. Under [`dry_run`](Self::dry_run) it makes only the first call.
    ///
    /// ```
    /// use hipthrust::{DeviceVec, Policy, order::Less, prim};
    ///
    /// let q = Policy::auto()?.nosync();
    /// let mut items = DeviceVec::from_slice(&q, &[4, 4, 6])?;
    /// let mut count = DeviceVec::filled(&q, 0, 1)?;
    /// q.with_scratch(|temp| prim::unique(&q, temp, &mut items, Less, &mut count))?;
    /// assert_eq!(count.get(0)?, 2);
    /// # Ok::<(), hipthrust::Error>(())
    /// ```
    pub fn with_scratch(
        &self,
        mut call: impl FnMut(Option<DeviceSliceMut<'_, u8>>) -> Result<usize>,
    ) -> Result<()> {
        let bytes: usize = call(None)?;
        if self.is_dry_run {
            return Ok(());
        }
        let mut lease: Lease<'_> = self.pool().lease(bytes)?;
        // SAFETY: the block is ours, and has so many bytes.
        let zero = |block: &Allocation, bytes: usize| unsafe {
            Region::of(self, block, bytes).zero(self, bytes)
        };
        // The closure may read the bytes. On the CPU, an earlier call's padding counts as unwritten.
        match self.stream() {
            Some(_) => lease.write_once(|block| zero(block, block.bytes())),
            None => zero(&lease, bytes),
        }?;
        // SAFETY: the bytes are written, and the lease keeps them from any other use.
        let temp =
            unsafe { DeviceSliceMut::new(DeviceSlice::new(Region::of(self, &lease, bytes))) };
        call(Some(temp)).map(drop)
    }
}
