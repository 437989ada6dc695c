//! The errors for bad input that is found while an algorithm runs.

use crate::{Error, ErrorKind};

/// `Refusal` of hip/rust/fault.hpp, in the same order.
#[derive(Clone, Copy)]
pub(crate) enum Refusal {
    BadIndex = 1,
    BadBin,
    BadOffset,
    FallingOffset,
    TooShort,
    CountTooLarge,
}

impl Refusal {
    pub fn from_code(code: u64) -> Option<Self> {
        use Refusal::*;
        let all = [BadIndex, BadBin, BadOffset, FallingOffset, TooShort, CountTooLarge];
        all.into_iter().find(|refusal| *refusal as u64 == code)
    }

    pub fn error(self, value: u64, limit: u64, is_signed: bool) -> Error {
        use ErrorKind::{CountTooLarge, InvalidArgument, OutOfRange, OutputTooShort};
        let value: i128 = if is_signed { (value as i64).into() } else { value.into() };
        let (kind, message) = match self {
            Self::BadIndex => (
                OutOfRange,
                format!("index out of range: the map holds {value}, but there are {limit} items"),
            ),
            Self::BadBin => (
                OutOfRange,
                format!("bin out of range: a bin number is {value}, but there are {limit} bins"),
            ),
            Self::BadOffset if value < 0 => {
                (OutOfRange, format!("offset out of range: {value} is negative"))
            }
            Self::BadOffset => (
                OutOfRange,
                format!("offset out of range: {value} is past the end of {limit} items"),
            ),
            Self::FallingOffset => (
                InvalidArgument,
                format!(
                    "offsets decrease: the one at position {value} is less than the one before it"
                ),
            ),
            Self::TooShort => (
                OutputTooShort,
                format!(
                    "output too short: {value} items are needed, but there is room for {limit}"
                ),
            ),
            Self::CountTooLarge => (
                CountTooLarge,
                format!(
                    "count too large: {value} does not fit the type of the counts, which holds at most {limit}"
                ),
            ),
        };
        Error::new(kind, message)
    }
}
