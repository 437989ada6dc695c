//! Updates in place, under a mask, and through atomics.

use super::*;

pub const CALLS: &[Algorithm] = algorithms! { |p, d, old|
    "fill": hipthrust::fill(p, &mut d.values, 7)? => d.values.fill(7);
};
