//! A sort on the CPU, up to the point where the types must be known.

use super::order::Stretch;
use super::{Passes, SortOrder, gather};
use crate::drivers::pairs::{self, Column, Pairs};
use crate::exec::{Cpu, Executor};
use crate::kernel::Ptr;
use crate::{Algorithm, Result};

/// Puts both columns at their destinations, and sorts them there. With `records`, one of the
/// columns holds indices into them.
pub(super) unsafe fn sort(
    cpu: Cpu<'_>,
    order: &dyn SortOrder,
    pairs: Pairs,
    records: Option<Ptr>,
    passes: &dyn Passes,
) -> Result<()> {
    let (data, spare) = (pairs.home(cpu.scratch, true), pairs.spare(cpu.scratch, true));
    // SAFETY: the caller vouches for the pairs, and the stretches are inside them and apart.
    unsafe {
        for (column, dst) in
            [pairs.keys].into_iter().chain(pairs.values).zip([data.keys, data.values])
        {
            gather(Executor::Cpu(cpu), None, Column { dst, ..column }, pairs.length())?;
        }
        let index_bytes: usize = pairs.values.unwrap_or(pairs.keys).item.size();
        cpu.run(|faults| {
            passes.each_stretch(pairs.len, faults, &|range| {
                order.sort_on_cpu(Stretch { data, spare, range, records, index_bytes, faults });
            });
        })
    }
}

/// Writes the indices of the records in sorted order. A radix sort moves a word of the key beside
/// each.
pub(super) unsafe fn sort_indices(
    cpu: Cpu<'_>,
    order: &dyn SortOrder,
    records: Ptr,
    indices: Column,
    len: usize,
    passes: &dyn Passes,
) -> Result<()> {
    let pairs: Pairs = match order.algorithm() {
        Algorithm::Merge => Pairs::new(len.into(), indices, None),
        Algorithm::Radix => {
            let words = Column::in_place(cpu.scratch.take_words(8, len), pairs::word(8));
            Pairs::new(len.into(), words, Some(indices))
        }
    };
    // SAFETY: the caller vouches for the records and the indices.
    unsafe { sort(cpu, order, pairs, Some(records), passes) }
}
