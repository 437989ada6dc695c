//! Random numbers that are a function of a word, so that any one can be made without the others.

/// An odd number with no pattern in its bits: 2^64 over the golden ratio.
pub const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function (Steele, Lea and Flood, 2014).
#[inline]
pub fn mix(x: u64) -> u64 {
    let x: u64 = x.wrapping_add(1).wrapping_mul(ODD);
    let x: u64 = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x: u64 = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// Above 0, and at most 1.
#[inline]
pub fn fraction(word: u64) -> f64 {
    ((word >> 11) + 1) as f64 / (1u64 << 53) as f64
}

/// Uniform below `count`, from a random word.
#[inline]
pub fn below(word: u64, count: u64) -> u64 {
    ((u128::from(word) * u128::from(count)) >> 64) as u64
}

/// From 1 to `count`, with `k` in proportion to `1 / k`, from a random word.
#[inline]
pub fn zipf(word: u64, count: u64) -> u64 {
    ((count as f64).powf(fraction(word)) as u64).min(count)
}

/// A standard normal, by the Box-Muller transform.
#[inline]
pub fn normal(seed: u64) -> f64 {
    let (u, v) = (fraction(mix(seed)), fraction(mix(!seed)));
    (-2.0 * u.ln()).sqrt() * (std::f64::consts::TAU * v).cos()
}
