//! The seeded choices from which a recipe is drawn.

use std::ops::RangeInclusive;

use crate::inputs::random::{below, fraction, mix};

pub struct Dice {
    state: u64,
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    pub fn word(&mut self) -> u64 {
        self.state = mix(self.state);
        self.state
    }

    pub fn roll(&mut self, range: RangeInclusive<u32>) -> u32 {
        range.start() + below(self.word(), u64::from(range.end() - range.start()) + 1) as u32
    }

    /// A number in the range, each order of magnitude being as likely as any other.
    pub fn magnitude(&mut self, range: RangeInclusive<u64>) -> u64 {
        let (low, high) = range.into_inner();
        let factor: f64 = (high as f64 / low as f64).powf(fraction(self.word()));
        ((low as f64 * factor).round() as u64).clamp(low, high)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[below(self.word(), choices.len() as u64) as usize]
    }
}
