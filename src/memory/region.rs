//! Borrowed memory with its item type erased, and copies between it and the host.

use std::ptr::copy_nonoverlapping;

use crate::backend::Direction;
use crate::error::{Result, refuse};
use crate::policy::Policy;
use crate::runtime::allocation::Allocation;
use crate::runtime::device::Place;
use crate::runtime::launcher::{Launcher, Waiting};
use crate::runtime::submit::{Access, Ending, Mode, submit};
use crate::runtime::uses::Uses;

/// What device memory belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Home<'a> {
    pub policy: &'a Policy,
    pub uses: &'a Uses,
}

#[derive(Clone, Copy)]
pub struct Region<'a> {
    pub(crate) ptr: *mut u8,
    /// In items.
    pub(crate) len: usize,
    /// `None` for a host slice.
    pub(crate) home: Option<Home<'a>>,
}

impl<'a> Region<'a> {
    pub(crate) fn of(policy: &'a Policy, allocation: &'a Allocation, len: usize) -> Self {
        Self { ptr: allocation.ptr(), len, home: Some(Home { policy, uses: &allocation.uses }) }
    }

    pub(crate) fn access(&self, mode: Mode) -> Option<Access<'a>> {
        self.home.map(|home| Access { uses: home.uses, mode })
    }

    /// Refuses memory that the policy's device cannot reach.
    pub(crate) fn check_place(&self, policy: &Policy, role: &str) -> Result<()> {
        match self.home.map(|home| home.policy.place()) {
            Some(place) if place != policy.place() => {
                refuse!(
                    WrongDevice,
                    "wrong device: the policy is for {policy}, but {place} holds the {role}"
                )
            }
            None if policy.place() != Place::Cpu => refuse!(
                WrongDevice,
                "wrong device: the policy is for {policy}, but host memory holds the {role}; \
                 use a `DeviceVec`, or the function of the same job at the crate root"
            ),
            _ => Ok(()),
        }
    }

    /// Copies the region's first `bytes` from the host, and waits.
    ///
    /// # Safety
    ///
    /// The region is borrowed for writing, and both sides are that long.
    pub(crate) unsafe fn upload(&self, host: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: the caller vouches for both sides.
        unsafe { self.transfer(self.ptr, host, bytes, Direction::ToDevice, false) }
    }

    /// Copies the region's first `bytes` to the host, and waits. If they are a result that no call
    /// has vouched for yet, `check` makes a pending fault an error.
    ///
    /// # Safety
    ///
    /// `host` is writable, and both sides are that long.
    pub(crate) unsafe fn download(&self, host: *mut u8, bytes: usize, check: bool) -> Result<()> {
        // SAFETY: the caller vouches for both sides.
        unsafe { self.transfer(host, self.ptr, bytes, Direction::ToHost, check) }
    }

    /// Copies the region's first `from` bytes onward until `bytes` are filled, and waits.
    ///
    /// # Safety
    ///
    /// The region is borrowed for writing and is that long. `from` is not zero unless `bytes` is.
    pub(crate) unsafe fn repeat(&self, mut from: usize, bytes: usize) -> Result<()> {
        while from < bytes {
            let step: usize = from.min(bytes - from);
            // SAFETY: the two ranges are inside the region, and apart.
            unsafe {
                self.transfer(
                    self.ptr.wrapping_add(from),
                    self.ptr,
                    step,
                    Direction::OnDevice,
                    false,
                )
            }?;
            from += step;
        }
        Ok(())
    }

    unsafe fn transfer(
        &self,
        dst: *mut u8,
        src: *const u8,
        bytes: usize,
        direction: Direction,
        gives_result: bool,
    ) -> Result<()> {
        match self.home.and_then(|home| home.policy.stream()) {
            _ if bytes == 0 => Ok(()),
            Some(stream) => {
                let mode =
                    if matches!(direction, Direction::ToHost) { Mode::Read } else { Mode::Write };
                let ending = Ending { waiting: Waiting::AtTheEnd, can_fault: false, gives_result };
                // SAFETY: the callers vouch for both sides, and the call waits.
                let copy = |on: &Launcher<'_>| unsafe { on.copy(dst, src, bytes, direction) };
                submit(stream, ending, self.access(mode).as_slice(), copy)
            }
            None => {
                // SAFETY: the callers vouch for both sides, which are in host memory.
                unsafe { copy_nonoverlapping(src, dst, bytes) };
                Ok(())
            }
        }
    }
}
