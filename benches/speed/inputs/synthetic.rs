//! Integer keys that each have one simple property.

use super::random::{fraction, mix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keys {
    Uniform,
    Below2To24,
    Sorted,
    Reversed,
    /// Sorted, but for one key in a hundred, which is random.
    NearlySorted,
    /// The value `k` comes in proportion to `1 / k`, and is hashed, as ids are.
    Zipf,
    Distinct16,
    AllEqual,
    AndOfFour,
    /// Nine keys in ten share their top 16 bits.
    OneHugeBucket,
    /// Random keys, each about a hundred times: even digits, but crowded buckets.
    Repeated,
    /// Two fields, each of which uses five eighths of its half of the key, as a graph's edges do.
    Edges,
}

impl Keys {
    /// Key `i` of `len`, in the low `bits` bits.
    pub fn word(self, i: usize, len: usize, bits: u32) -> u64 {
        let random = |stream: u64| mix(i as u64 + (stream << 40));
        let ramp = |i: usize| i as u64 * (u64::MAX / len as u64);
        let word: u64 = match self {
            Self::Uniform => random(0),
            Self::Below2To24 => return random(0) >> 40,
            Self::Sorted => ramp(i),
            Self::Reversed => ramp(len - 1 - i),
            Self::NearlySorted if random(1) % 100 == 0 => random(0),
            Self::NearlySorted => ramp(i),
            Self::Zipf => mix((len as f64).powf(fraction(random(0))) as u64),
            Self::Distinct16 => mix(random(0) % 16),
            Self::Repeated => mix(random(0) % (len as u64 / 100 + 1)),
            Self::Edges => {
                let field: u64 = (1 << (bits * 5 / 16)) - 1;
                return random(0) & (field << (bits / 2) | field);
            }
            Self::AllEqual => mix(0),
            Self::AndOfFour => random(0) & random(1) & random(2) & random(3),
            Self::OneHugeBucket if random(1) % 10 == 0 => random(0),
            Self::OneHugeBucket => 0x5eed << 48 | random(0) >> 16,
        };
        word >> (64 - bits)
    }
}

/// The keys as u32.
pub fn narrow(keys: Keys) -> impl Fn(usize, usize) -> u32 {
    move |i, len| keys.word(i, len, 32) as u32
}

/// The keys as u64.
pub fn wide(keys: Keys) -> impl Fn(usize, usize) -> u64 {
    move |i, len| keys.word(i, len, 64)
}
