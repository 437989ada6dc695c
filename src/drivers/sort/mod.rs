//! What every sort does around its passes. It checks the arguments, lays lazy ones out in memory,
//! and decides whether the passes carry the items or only their indices.

mod cpu;
mod data;
mod gpu;
mod order;

use std::alloc::Layout;
use std::ops::Range;

pub(crate) use data::Data;
pub(crate) use order::{SortOrder, Sorting};

use super::bucket_sort::SortKey;
use super::merge_sort::{self, Comparison};
use super::pairs::{self, Column, Pairs};
use super::radix_sort::{self, RadixKey};
use super::{map, sample_sort};
use crate::exec::{Call, Executor, Gpu, Len, Rule};
use crate::fault::Faults;
use crate::items::Items;
use crate::kernel::Ptr;
use crate::order::narrow::MAX_MERGE_KEY;
use crate::{Algorithm, Result};

/// Up to one wide load, a value costs less to carry than an index and a gather do.
const MAX_CARRIED_VALUE: usize = 16;

/// A merge through indices reads keys at random, so it carries larger ones than a radix sort does.
const fn max_carried_key(algorithm: Algorithm) -> usize {
    match algorithm {
        Algorithm::Radix => 16,
        Algorithm::Merge => MAX_MERGE_KEY,
    }
}

/// All that the choice of a method depends on.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub algorithm: Algorithm,
    pub key_bytes: usize,
    pub value_bytes: usize,
    /// Whether no two keys can differ, or there are none.
    pub all_tie: bool,
    /// Whether the order reads so little of a key that it pays to cut that out.
    pub is_narrowed: bool,
}

/// What goes through the passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Method {
    /// Nothing: the items keep their order.
    Nothing,
    KeysAndValues,
    /// The keys with indices, by which the values are then gathered.
    KeysAndIndices,
    /// Indices, by which both columns are then gathered.
    Indices,
}

pub(crate) fn choose(shape: Shape) -> Method {
    match shape {
        Shape { all_tie: true, .. } => Method::Nothing,
        Shape { is_narrowed: true, .. } => Method::Indices,
        _ if shape.key_bytes > max_carried_key(shape.algorithm) => Method::Indices,
        _ if shape.value_bytes > MAX_CARRIED_VALUE => Method::KeysAndIndices,
        _ => Method::KeysAndValues,
    }
}

/// Whether cutting a comparator's fields out of records of this size, and gathering the records
/// afterwards, moves fewer bytes than carrying them does.
fn pays_to_narrow(order: &dyn SortOrder, record: usize) -> bool {
    let pays = |(_, key): (_, Layout)| record > MAX_MERGE_KEY || 2 * (key.size() + 4) <= record;
    order.algorithm() == Algorithm::Merge && record > 16 && order.narrowed().is_some_and(pays)
}

/// Which items the passes sort: the whole input, or each of its segments.
pub(super) trait Passes {
    unsafe fn by_digits(&self, gpu: Gpu<'_>, key: &RadixKey<'_>, pairs: Pairs) -> Result<()>;

    unsafe fn by_comparisons(&self, gpu: Gpu<'_>, by: Comparison<'_>, pairs: Pairs) -> Result<()>;

    /// On the CPU, calls `sort` with each stretch of `len` items that is to be sorted.
    unsafe fn each_stretch(
        &self,
        len: usize,
        faults: &Faults,
        sort: &(dyn Fn(Range<usize>) + Sync),
    );
}

struct Whole;

impl Passes for Whole {
    unsafe fn by_digits(&self, gpu: Gpu<'_>, key: &RadixKey<'_>, pairs: Pairs) -> Result<()> {
        // SAFETY: the caller vouches for the pairs.
        unsafe { radix_sort::sort(gpu, key, pairs) }
    }

    unsafe fn by_comparisons(&self, gpu: Gpu<'_>, by: Comparison<'_>, pairs: Pairs) -> Result<()> {
        let is_long: bool = sample_sort::is_long(pairs.len, gpu.target) && by.records.is_none();
        let key = is_long
            .then(|| SortKey::compared(by, pairs.keys.item, by.fields.and_then(|fields| fields())));
        let split =
            key.and_then(|key| sample_sort::choose(pairs.len, key.shape(pairs), gpu.target));
        // SAFETY: the caller vouches for the pairs.
        unsafe {
            match key.zip(split) {
                Some((key, method)) => sample_sort::sort(gpu, method, key, pairs, true),
                None => merge_sort::sort(gpu, by, pairs),
            }
        }
    }

    unsafe fn each_stretch(&self, len: usize, _: &Faults, sort: &(dyn Fn(Range<usize>) + Sync)) {
        sort(0..len);
    }
}

pub(crate) fn sort<'a>(
    mut call: Call<'a>,
    mut data: Data<'a>,
    order: &'a dyn SortOrder,
) -> Result<usize> {
    let len: Len = data.cut(&mut call)?;
    call.derive(Rule::UnlessEmpty, len, 0)?;
    let call =
        call.applying(order.function()).taking_unsteady(true).prepare(&mut data.args(len.most)?)?;
    // SAFETY: the lengths agree.
    call.run(&|executor| unsafe { data.sort(executor, order, &Whole) })
}

unsafe fn run(
    executor: Executor<'_>,
    order: &dyn SortOrder,
    pairs: Pairs,
    passes: &dyn Passes,
) -> Result<()> {
    let (Pairs { len, keys, values, .. }, scratch) = (pairs, executor.scratch());
    let has_no_bits: bool = order.algorithm() == Algorithm::Radix && order.key_bits().is_empty();
    let mut method: Method = choose(Shape {
        algorithm: order.algorithm(),
        key_bytes: pairs.key_bytes(),
        value_bytes: pairs.value_bytes(),
        all_tie: len == 0 || pairs.key_bytes() == 0 || has_no_bits,
        is_narrowed: matches!(executor, Executor::Gpu(_))
            && pays_to_narrow(order, keys.item.size()),
    });
    if let Executor::Gpu(gpu) = executor {
        method = gpu.chose("sort", method);
    }
    let index: Layout = pairs::word(executor.count_bytes(len));
    let take_indices =
        || Column { src: None, dst: Some(scratch.take_like(index, len)), item: index };

    // SAFETY: each column is the caller's, or was taken from the scratch at the same length.
    unsafe {
        let carry = |pairs: Pairs| match executor {
            Executor::Gpu(gpu) => gpu::sort(gpu, order, pairs, passes),
            Executor::Cpu(cpu) => cpu::sort(cpu, order, pairs, None, passes),
        };
        let (indices, gathered): (Option<Column>, [Option<Column>; 2]) = match method {
            Method::Nothing => (None, [Some(keys), values]),
            Method::KeysAndValues => return carry(pairs),
            Method::KeysAndIndices => {
                let indices: Column = take_indices();
                scratch.scope(|| carry(Pairs { values: Some(indices), ..pairs }))?;
                (Some(indices), [None, values])
            }
            Method::Indices => {
                let (records, indices) = (keys.src.expect("keys have an input"), take_indices());
                scratch.scope(|| match executor {
                    Executor::Gpu(gpu) => {
                        gpu::sort_indices(gpu, order, records, indices, pairs.length(), passes)
                    }
                    Executor::Cpu(cpu) => {
                        cpu::sort_indices(cpu, order, records, indices, len, passes)
                    }
                })?;
                (Some(indices), [Some(keys), values])
            }
        };
        let map = indices
            .and_then(|indices| indices.dst)
            .map(|at| Items::buffer(at, index, len).with_length(pairs.length()).widened(false));
        gathered.into_iter().flatten().try_for_each(|column| {
            scratch.scope(|| gather(executor, map.as_ref(), column, pairs.length()))
        })
    }
}

/// Moves a column to its destination in the order of `map`, or with none, in the order that it has.
unsafe fn gather(
    executor: Executor<'_>,
    map: Option<&Items<'_>>,
    column: Column,
    len: Len,
) -> Result<()> {
    let (Column { item, .. }, bytes) = (column, len.most * column.item.size());
    let Some(dst) = column.dst.filter(|_| bytes > 0) else { return Ok(()) };
    let items = |ptr| Items::buffer(ptr, item, len.most).with_length(len);
    // SAFETY: the caller vouches for the column, and the map is a permutation of its positions.
    unsafe {
        let copy = |src: Ptr, dst: Ptr| match len.live {
            Some(_) => map::run_copy(executor, &items(src), &items(dst)),
            None => executor.copy_bytes(src, dst, bytes),
        };
        match (column.src, map) {
            (None, None) => map::run_copy(executor, &Items::positions(item, len.most), &items(dst)),
            (None, Some(map)) => map::run_copy(executor, map, &items(dst).counts(u128::MAX, None)),
            (Some(_), None) if column.is_in_place() => Ok(()),
            (Some(src), None) => copy(src, dst),
            (Some(src), Some(map)) if column.is_in_place() => {
                let spare: Ptr = executor.scratch().take_like(item, len.most);
                copy(src, spare)?;
                map::run_gather(executor, map, &items(spare), &items(dst))
            }
            (Some(src), Some(map)) => map::run_gather(executor, map, &items(src), &items(dst)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn big_items_go_by_index() {
        for (algorithm, key_bytes, value_bytes, is_narrowed, method) in [
            (Algorithm::Radix, 16, 16, false, Method::KeysAndValues),
            (Algorithm::Radix, 16, 17, false, Method::KeysAndIndices),
            (Algorithm::Radix, 17, 0, false, Method::Indices),
            (Algorithm::Merge, 64, 0, false, Method::KeysAndValues),
            (Algorithm::Merge, 64, 0, true, Method::Indices),
            (Algorithm::Merge, 65, 0, false, Method::Indices),
        ] {
            let shape = Shape { algorithm, key_bytes, value_bytes, all_tie: false, is_narrowed };
            assert_eq!(
                (choose(shape), choose(Shape { all_tie: true, ..shape })),
                (method, Method::Nothing)
            );
        }
    }
}
