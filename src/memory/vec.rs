//! Owned device memory.

use std::alloc::Layout;
use std::fmt;
use std::marker::PhantomData;
use std::ops::RangeBounds;

use super::region::Region;
use super::slice::{DeviceSlice, DeviceSliceMut, reading_methods, writing_methods};
use crate::Result;
use crate::policy::Policy;
use crate::runtime::allocation::Allocation;

/// Items on a device. No call resizes it. Dropping it waits for the work that is queued on it.
///
/// ```
/// use hipthrust::{DeviceVec, Policy};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::filled(&p, 7u8, 4)?;
/// items.truncate(2);
/// assert_eq!((items.len(), items.get(1)?), (2, 7));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub struct DeviceVec<T> {
    allocation: Allocation,
    len: usize,
    policy: Policy,
    items: PhantomData<T>,
}

impl<T: Copy + Send + Sync + 'static> DeviceVec<T> {
    /// Copies `items` to the policy's device, and waits for the copy.
    ///
    /// ```
    /// # let p = hipthrust::Policy::auto()?;
    /// let items = hipthrust::DeviceVec::from_slice(&p, &[4, 5, 6])?;
    /// assert_eq!(items.len(), 3);
    /// # Ok::<(), hipthrust::Error>(())
    /// ```
    pub fn from_slice(policy: &Policy, items: &[T]) -> Result<Self> {
        Self::repeating(policy, items, items.len())
    }

    /// `len` copies of `value` on the policy's device.
    ///
    /// ```
    /// # let p = hipthrust::Policy::auto()?;
    /// assert_eq!(hipthrust::DeviceVec::filled(&p, 'a', 2)?.to_vec()?, ['a', 'a']);
    /// # Ok::<(), hipthrust::Error>(())
    /// ```
    pub fn filled(policy: &Policy, value: T, len: usize) -> Result<Self> {
        // One upload of this much, and the device doubles it from there.
        const SEED_BYTES: usize = 1 << 16;
        let seed: Vec<T> = vec![value; len.min(SEED_BYTES.div_ceil(size_of::<T>().max(1)))];
        Self::repeating(policy, &seed, len)
    }

    /// `seed` is no longer than `len`, and is empty only if `len` is zero.
    fn repeating(policy: &Policy, seed: &[T], len: usize) -> Result<Self> {
        let allocation = Allocation::new(policy.place(), Layout::new::<T>(), len)?;
        let region = Region::of(policy, &allocation, len);
        // SAFETY: the allocation is new, and at least as long as the seed.
        unsafe {
            region.upload(seed.as_ptr().cast(), size_of_val(seed))?;
            region.repeat(size_of_val(seed), allocation.bytes())?;
        }
        Ok(Self { allocation, len, policy: policy.clone(), items: PhantomData })
    }

    /// Keeps the first `len` items, or all if there are fewer. No memory is freed.
    ///
    /// ```
    /// # let p = hipthrust::Policy::auto()?;
    /// let mut items = hipthrust::DeviceVec::from_slice(&p, &[4, 5, 6])?;
    /// items.truncate(1);
    /// assert_eq!(items.to_vec()?, [4]);
    /// # Ok::<(), hipthrust::Error>(())
    /// ```
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// See [`DeviceSlice::slice`].
    ///
    /// ```
    /// # let p = hipthrust::Policy::auto()?;
    /// let items = hipthrust::DeviceVec::from_slice(&p, &[4, 5, 6])?;
    /// assert_eq!(items.slice(1..).to_vec()?, [5, 6]);
    /// # Ok::<(), hipthrust::Error>(())
    /// ```
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> DeviceSlice<'_, T> {
        // SAFETY: all the items were written, and writing them again needs `&mut self`.
        unsafe { DeviceSlice::new(Region::of(&self.policy, &self.allocation, self.len)) }
            .slice(range)
    }

    reading_methods!();
    writing_methods!();
}

impl<T: Copy + Send + Sync + 'static> fmt::Debug for DeviceVec<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.slice(..).fmt(f)
    }
}
