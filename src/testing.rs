//! What this crate's own tests ask the drivers.

use crate::drivers::sort::{self, Method};
use crate::drivers::{merge_sort, radix_sort};
use crate::exec::Target;
use crate::{Algorithm, Policy};

/// The lengths around which a sort's tests must look, as its drivers choose them: the most that one
/// block of a radix sort takes, a long radix pass's tile, and a short and a long merge sort's tile.
/// `None` on the CPU.
pub fn tile_lens(policy: &Policy, key_bytes: usize, value_bytes: usize) -> Option<[usize; 4]> {
    let target =
        Target { arch: policy.stream()?.device.gpu.properties().arch, overrides: policy.overrides };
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
        radix_sort::choose(radix_sort::Shape { len, key_bytes, value_bytes }, target)
    };
    let mut one_block: usize = 0;
    while let radix_sort::Method::OneBlock(block) = radix(one_block + 1) {
        one_block = block.len();
    }
    let (radix_sort::Method::OneBlock(pass)
    | radix_sort::Method::Passes(pass, _)
    | radix_sort::Method::Planned { pass, .. }) = radix(long);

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
