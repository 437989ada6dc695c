//! The radix sorts of 64-bit keys like those of real programs.

use super::case::{Case, case_at};
use super::radix_sort::{radix_keys, radix_pairs};
use crate::inputs::random::normal;
use crate::inputs::real;
use crate::peer::peer;
use crate::size::MILLION;
use crate::work::Prepare;

/// A case at its full size, and at the two smaller sizes that all of them share.
fn kind(name: &str, millions: usize, work: impl Prepare + 'static) -> Case {
    let lens: [usize; 3] = [millions, 3, 1].map(|millions| millions * MILLION);
    Case { group: Some("real"), ..case_at(&format!("real {name}"), lens, work) }
}

pub fn cases() -> Vec<Case> {
    let pairs = |key: fn(usize, usize) -> u64| radix_pairs(key, peer!(peer_radix_u64_u32));
    vec![
        kind("splats", 30, pairs(real::splat)),
        kind("morton", 30, pairs(real::morton_code)),
        kind("groups", 100, pairs(real::group_and_hash)),
        kind("ids", 100, radix_keys(real::multiplied_id, peer!(peer_radix_u64))),
        kind("zipf", 100, pairs(real::zipf_id)),
        kind("repeats", 100, pairs(real::repeated_hash)),
        kind("nulls", 100, pairs(real::nullable)),
        kind("prices", 100, radix_pairs(real::price, peer!(peer_radix_f64_u32))),
        kind("normal", 100, radix_keys(|i, _| normal(i as u64), peer!(peer_radix_f64))),
    ]
}
