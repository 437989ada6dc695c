//! Set operations and tests of membership.

use super::*;

pub const CALLS: &[Algorithm] = algorithms! { |p, d, old|
    "fill": hipthrust::fill(p, &mut d.values, 7)? => d.values.fill(7);
};
