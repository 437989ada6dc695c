//! How whole keys repeat. A key is a function of an id, so keys repeat where their ids do.

use std::fmt;

use super::dice::Dice;
use crate::inputs::random::{below, mix, zipf};

#[derive(Clone, Copy)]
pub enum Repeats {
    Never,
    /// Each id comes about so many times, anywhere.
    Scattered(u64),
    /// Each id comes so many times in a row.
    Adjacent(u64),
    /// The ids start again after so many, which misleads a sample that is taken at even steps.
    Periodic(u64),
    /// Id `k` comes in proportion to `1 / k`.
    Zipf,
    /// This percentage of the keys share one id.
    OneHeavy(u32),
}

impl Repeats {
    pub fn draw(dice: &mut Dice) -> Self {
        match dice.roll(0..=11) {
            0..=5 => Self::Never,
            6 | 7 => Self::Scattered(dice.magnitude(2..=10_000)),
            8 => Self::Adjacent(dice.magnitude(2..=10_000)),
            9 => Self::Periodic(1 << dice.roll(4..=19)),
            10 => Self::Zipf,
            _ => Self::OneHeavy(dice.pick(&[1, 10, 50, 90])),
        }
    }

    /// The id of key `i` of `len`.
    #[inline]
    pub fn id(self, i: u64, len: u64) -> u64 {
        match self {
            Self::Scattered(times) => below(mix(i), len.div_ceil(times)),
            Self::Adjacent(times) => i / times,
            Self::Periodic(period) => i % period,
            Self::Zipf => zipf(mix(i), len),
            Self::OneHeavy(percent) if below(mix(i), 100) < percent.into() => 0,
            Self::Never | Self::OneHeavy(_) => i,
        }
    }
}

/// A clause to add to a description, or nothing.
impl fmt::Display for Repeats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never => Ok(()),
            Self::Scattered(times) => write!(f, "; each {times} times"),
            Self::Adjacent(times) => write!(f, "; each {times} times in a row"),
            Self::Periodic(period) => write!(f, "; period {period}"),
            Self::Zipf => write!(f, "; Zipf repeats"),
            Self::OneHeavy(percent) => write!(f, "; {percent}% one key"),
        }
    }
}
