//! A reduction on the CPU: each chunk's total, and then a fold of those.

use std::ops::Range;

use crate::exec::cpu::chunks;
use crate::fault::Faults;
use crate::items::Items;
use crate::items::chunk::Chunk;
use crate::items::function::{Fold, Trace};

/// The fold of `init`, if given, and the `count` items at `from`, which are at least one.
pub(in crate::drivers) unsafe fn fold(
    init: Option<&Items<'_>>,
    from: *const u8,
    count: usize,
    bytes: usize,
    op: &dyn Fold,
    faults: &Faults,
) -> Chunk {
    // SAFETY: the caller vouches for the items.
    unsafe {
        let (total, used) = match init {
            Some(init) => (init.read_one(0, faults), 0),
            None => (Chunk::copy_of(from, bytes, 1), 1),
        };
        op.fold(total.at(0), from.add(used * bytes), count - used, Trace::Nowhere, faults);
        total
    }
}

/// The fold of `init`, if given, and a range of the items, which has at least one.
pub(in crate::drivers) unsafe fn reduce(
    items: &Items<'_>,
    range: Range<usize>,
    init: Option<&Items<'_>>,
    op: &dyn Fold,
    faults: &Faults,
) -> Chunk {
    let bytes: usize = items.bytes();
    // SAFETY: the chunks are in bounds, and none is empty.
    unsafe {
        let totals: Vec<Chunk> = chunks(range.len(), items, |_, part| {
            let chunk: Chunk = items.read(range.start + part.start..range.start + part.end, faults);
            fold(None, chunk.at(0), part.len(), bytes, op, faults)
        });
        let total: Chunk = fold(init, totals[0].at(0), 1, bytes, op, faults);
        totals[1..]
            .iter()
            .for_each(|next| op.fold(total.at(0), next.at(0), 1, Trace::Nowhere, faults));
        total
    }
}
