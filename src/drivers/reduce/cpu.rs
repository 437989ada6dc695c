//! A reduction on the CPU: each chunk's total, and then a fold of those.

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

/// There is at least one item.
pub(super) unsafe fn reduce(
    items: &Items<'_>,
    init: Option<&Items<'_>>,
    op: &dyn Fold,
    result: &Items<'_>,
    faults: &Faults,
) {
    let bytes: usize = items.bytes();
    // SAFETY: the chunks are in bounds, and none is empty.
    unsafe {
        let totals: Vec<Chunk> = chunks(items.len, items, |_, range| {
            fold(None, items.read(range.clone(), faults).at(0), range.len(), bytes, op, faults)
        });
        let total: Chunk = fold(init, totals[0].at(0), 1, bytes, op, faults);
        totals[1..]
            .iter()
            .for_each(|next| op.fold(total.at(0), next.at(0), 1, Trace::Nowhere, faults));
        result.write(0, 1, total.at(0), faults);
    }
}
