//! How the Rust copy of a device function stops where Rust would panic.

use std::panic::Location;

pub use crate::fault::{Cause, Fault, Outcome, Site};

/// The place of the call, which a macro writes with the span of the user's own token.
#[track_caller]
pub const fn here() -> Site {
    Location::caller()
}

#[inline(always)]
pub fn require(holds: bool, cause: Cause, site: Site) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Fault::new(cause, site)) }
}
