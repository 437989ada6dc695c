//! What this crate's own tests ask the drivers.

use crate::drivers::sort::{self, Method};
use crate::drivers::{bucket_sort, merge_sort, radix_sort, sample_sort};
use crate::exec::Target;
use crate::{Algorithm, Policy};

/// Where a sample sort of 64-bit keys draws its sample, as hip/kernels/sample_sort/sample.hpp does.
/// There is none on the CPU.
pub fn sampled_positions(policy: &Policy, len: usize, pair_bytes: usize) -> Vec<usize> {
    let shape = bucket_sort::Shape { pair_bytes, key_bytes: 8, is_word: true };
    let method = Target::of(policy).and_then(|target| sample_sort::choose(len, shape, target));
    let count: usize = method.map_or(0, sample_sort::Method::sample_len);
    let pick = |seed: usize| {
        let x: u64 = (seed as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let x: u64 = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let x: u64 = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((u128::from(x ^ x >> 31) * len as u128) >> 64) as usize
    };
    (0..count).map(|i| i * (len / count) + (i * (len % count) + pick(i)) / count).collect()
}

/// The lengths around which a sort's tests must look, as its drivers choose them: the most that one
/// block of a radix sort takes, a long radix pass's tile, and a short and a long merge sort's tile.
/// `None` on the CPU.
pub fn tile_lens(policy: &Policy, key_bytes: usize, value_bytes: usize) -> Option<[usize; 4]> {
    let target: Target = Target::of(policy)?;
    let (long, index_bytes) = (1 << 25, policy.overrides.count_bytes(0));
    let carried = |algorithm: Algorithm| match sort::choose(sort::Shape {
        algorithm,
        key_bytes,
        value_bytes,
        all_tie: false,
        is_narrowed: false,
    }) {
        Method::Nothing | Method::KeysAndValues => Some((key_bytes, value_bytes)),
        Method::KeysAndIndices => Some((key_bytes, index_bytes)),
        Method::Indices => None,
    };

    let radix = |len: usize| {
        let (key_bytes, value_bytes) = carried(Algorithm::Radix).unwrap_or((8, index_bytes));
        radix_sort::choose(radix_sort::Shape { len, key_bytes, value_bytes, digits: 1 }, target)
    };
    let mut one_block: usize = 0;
    while let radix_sort::Method::OneBlock(block) = radix(one_block + 1) {
        one_block = block.len();
    }
    let pass = match radix(long) {
        radix_sort::Method::Passes(pass, _) | radix_sort::Method::Planned { pass, .. } => pass,
        other => unreachable!("one digit of a long input is not sorted by {other:?}"),
    };

    let merge = |len: usize| {
        let pair: Option<(usize, usize)> = carried(Algorithm::Merge);
        let (key_bytes, value_bytes) = pair.unwrap_or((index_bytes, 0));
        merge_sort::choose(
            merge_sort::Shape { len, key_bytes, value_bytes, indirect: pair.is_none() },
            target,
        )
        .tile_len()
    };
    Some([one_block, pass.len(), merge(1), merge(usize::MAX)])
}
