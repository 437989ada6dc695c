//! The orders that keys come in, each described as a way to read the sorted keys.

use std::fmt;

use super::dice::Dice;
use crate::inputs::random::{below, mix};

#[derive(Clone, Copy)]
pub enum Arrangement {
    Sorted,
    Reversed,
    /// So many sorted runs, each of which spans all the keys.
    Runs(u64),
    /// Sorted, but one key in so many is taken from anywhere.
    NearlySorted(u64),
    /// Sorted, but out of order within blocks of this power of two.
    LocallyMixed(u64),
}

impl Arrangement {
    /// `None` leaves the keys as they were made: at random, but for counters and repeats.
    pub fn draw(dice: &mut Dice) -> Option<Self> {
        Some(match dice.roll(0..=14) {
            0 => Self::Sorted,
            1 => Self::Reversed,
            2 | 3 => Self::Runs(dice.magnitude(2..=10_000)),
            4 => Self::NearlySorted(dice.magnitude(10..=100_000)),
            5 => Self::LocallyMixed(1 << dice.roll(3..=16)),
            _ => return None,
        })
    }

    /// Which of `len` sorted keys goes to position `i`.
    #[inline]
    pub fn rank(self, i: u64, len: u64) -> u64 {
        match self {
            Self::Reversed => len - 1 - i,
            // The sorted keys are dealt out in rounds, one to each run, from a random first run.
            Self::Runs(runs) if i < len - len % runs => {
                let (run, round) = (i / (len / runs), i % (len / runs));
                round * runs + (run + below(mix(round), runs)) % runs
            }
            Self::NearlySorted(every) if below(mix(i), every) == 0 => below(mix(!i), len),
            // An odd multiplier permutes the positions of a block.
            Self::LocallyMixed(block) if i < len - len % block => {
                i - i % block + i.wrapping_mul(mix(i / block) | 1) % block
            }
            Self::Sorted | Self::Runs(_) | Self::NearlySorted(_) | Self::LocallyMixed(_) => i,
        }
    }
}

impl fmt::Display for Arrangement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sorted => write!(f, "sorted"),
            Self::Reversed => write!(f, "reversed"),
            Self::Runs(runs) => write!(f, "{runs} sorted runs"),
            Self::NearlySorted(every) => write!(f, "sorted but 1 in {every}"),
            Self::LocallyMixed(block) => write!(f, "sorted but within {block}"),
        }
    }
}
