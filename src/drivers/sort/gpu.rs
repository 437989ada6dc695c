//! Hands a sort on a GPU to its passes, first cutting the keys out of records that are too big.

use std::alloc::Layout;

use super::{Passes, SortOrder};
use crate::drivers::merge_sort::Comparison;
use crate::drivers::pairs::{self, Column, Pairs};
use crate::drivers::radix_sort::{self, RadixKey};
use crate::exec::{Gpu, Len};
use crate::kernel::{Functor, Only, Ptr, kernels, shared};
use crate::order::{Less, Typed};
use crate::{Algorithm, Result};

/// Tuples of numbers of up to so many bytes are sorted by their digits, from so many of them.
const MAX_PACKED: usize = 16;
const MIN_PACKED: usize = 1 << 22;

shared! {
    struct CutKeysArgs {
        records: Ptr,
        /// The order in which to take the records, if not their own.
        indices: Option<Ptr>,
        keys: Ptr,
        len: Len,
        /// For a radix order, which 64 bits of the key.
        part: u32,
    }
}

kernels! { in "sort/cut_keys.hpp":
    /// Writes one part of each record's radix key.
    struct RadixProject<'a> { order: Only<'a>, index_bytes: usize } takes CutKeysArgs;
    /// Writes the fields of each record that a narrowed order reads.
    struct MergeNarrow<'a> { order: Only<'a> } takes CutKeysArgs;
}

fn comparison(order: &dyn SortOrder) -> Comparison<'_> {
    let function = order.function();
    Comparison {
        order: function,
        records: None,
        may_be_broken: function.runs_user_code(),
        fields: None,
    }
}

pub(super) unsafe fn sort(
    gpu: Gpu<'_>,
    order: &dyn SortOrder,
    pairs: Pairs,
    passes: &dyn Passes,
) -> Result<()> {
    let key = RadixKey {
        order: order.function(),
        bits: order.key_bits(),
        word_bytes: order.word_bytes(),
    };
    let packs: bool = order.is_packed_numbers()
        && pairs.key_bytes() <= MAX_PACKED
        && (pairs.len >= MIN_PACKED || gpu.target.overrides.long);
    let fields = || order.narrowed();
    // SAFETY: the caller vouches for the pairs.
    unsafe {
        match order.algorithm() {
            Algorithm::Merge if !packs => passes.by_comparisons(
                gpu,
                Comparison { fields: Some(&fields), ..comparison(order) },
                pairs,
            ),
            _ => passes.by_digits(gpu, &key, pairs),
        }
    }
}

/// Writes the indices of the records in sorted order.
pub(super) unsafe fn sort_indices(
    gpu: Gpu<'_>,
    order: &dyn SortOrder,
    records: Ptr,
    mut indices: Column,
    len: Len,
    passes: &dyn Passes,
) -> Result<()> {
    let beside = |keys: Ptr, item: Layout, indices: Column| {
        Pairs::new(len, Column::in_place(keys, item), Some(indices))
    };
    // SAFETY: the caller vouches for the records and the indices, and the keys are as many.
    unsafe {
        match (order.algorithm(), order.narrowed()) {
            (Algorithm::Merge, None) => {
                let by = Comparison { records: Some(records), ..comparison(order) };
                passes.by_comparisons(gpu, by, Pairs::new(len, indices, None))
            }
            (Algorithm::Merge, Some((narrowed, key))) => {
                let keys: Ptr = gpu.scratch.take_like(key, len.most);
                let args = CutKeysArgs { records, indices: None, keys, len, part: 0 };
                gpu.launch_over(&MergeNarrow { order: Only(narrowed) }, len.most, &args)?;
                let by = Comparison { order: narrowed, ..comparison(order) };
                passes.by_comparisons(gpu, by, beside(keys, key, indices))
            }
            (Algorithm::Radix, _) => {
                let (word, by_word): (Layout, &dyn Functor) = match order.word_bytes() {
                    4 => (pairs::word(4), &Typed::<u32, Less>::new(&Less)),
                    _ => (pairs::word(8), &Typed::<u64, Less>::new(&Less)),
                };
                let keys: Ptr = gpu.scratch.take_like(word, len.most);
                let project = RadixProject {
                    order: Only(order.function()),
                    index_bytes: indices.item.size(),
                };
                for (part, bits) in radix_sort::parts(&order.key_bits()) {
                    gpu.launch_over(
                        &project,
                        len.most,
                        &CutKeysArgs { records, indices: indices.src, keys, len, part },
                    )?;
                    let key = RadixKey { order: by_word, bits, word_bytes: word.size() };
                    gpu.scratch
                        .scope(|| passes.by_digits(gpu, &key, beside(keys, word, indices)))?;
                    indices = indices.sorted();
                }
                Ok(())
            }
        }
    }
}
