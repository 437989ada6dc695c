//! What a device function reports where Rust would panic.

use std::panic::Location;

use crate::{Error, ErrorKind};

/// A place in the user's source.
pub type Site = &'static Location<'static>;

/// The place of the call, which a macro writes with the span of the user's own token.
#[track_caller]
pub const fn here() -> Site {
    Location::caller()
}

/// `Cause` of hip/rust/fault.hpp, in the same order.
#[derive(Clone, Copy, Debug)]
pub enum Cause {
    OutOfBounds = 1,
    DivisionByZero,
    DivisionOverflow,
    NoValue,
    BadArgument,
    Panic,
}

impl Cause {
    pub(crate) fn from_code(code: u32) -> Self {
        use Cause::*;
        let all = [OutOfBounds, DivisionByZero, DivisionOverflow, NoValue, BadArgument];
        all.into_iter().find(|cause| *cause as u32 == code).unwrap_or(Panic)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    cause: Cause,
    site: Site,
}

pub type Outcome<T> = Result<T, Fault>;

impl Fault {
    #[cold]
    pub fn new(cause: Cause, site: Site) -> Self {
        Self { cause, site }
    }
}

#[inline(always)]
pub fn require(holds: bool, cause: Cause, site: Site) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Fault::new(cause, site)) }
}

impl From<Fault> for Error {
    fn from(Fault { cause, site }: Fault) -> Self {
        let cause: &str = match cause {
            Cause::OutOfBounds => "index out of bounds",
            Cause::DivisionByZero => "division by zero",
            Cause::DivisionOverflow => "division with overflow",
            Cause::NoValue => "`unwrap` of a `None`",
            Cause::BadArgument => "argument out of range",
            Cause::Panic => "panic",
        };
        Error::new(ErrorKind::DeviceFault, format!("{cause} in a device function, at {site}"))
    }
}
