//! The scratch that a policy's memory limit leaves a call on device data.

use super::{Scratch, over_limit};
use crate::runtime::allocation::ALIGN;
use crate::runtime::pool::{leased_bytes, most_within};
use crate::{Error, Policy};

/// What aligning the scratch and its zeros may add.
const SLACK: usize = 2 * ALIGN;

#[derive(Clone, Copy)]
pub(crate) struct Budget<'a> {
    pub policy: &'a Policy,
    pub(super) limit: usize,
    /// Whether the scratch is a block of the pool, which is rounded up.
    pub(super) is_leased: bool,
}

impl Budget<'_> {
    /// The bytes that a driver may still take.
    pub fn left(self, scratch: &Scratch) -> usize {
        let most: usize = if self.is_leased { most_within(self.limit) } else { self.limit };
        most.saturating_sub(scratch.bytes_used() + SLACK)
    }

    /// The error of a driver that needs so many.
    pub fn refusal(self, scratch: &Scratch, bytes: usize) -> Error {
        let least: usize = bytes.saturating_add(scratch.bytes_used() + SLACK);
        over_limit(self.limit, if self.is_leased { leased_bytes(least) } else { least })
    }
}
