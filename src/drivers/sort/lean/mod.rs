//! The sort of device data in less scratch than a whole sort takes.
//!
//! 1. Each chunk is sorted where it lies, and becomes a *run*.
//! 2. All the runs are cut at the same ranks, into *parts* of exactly a chunk. So the host knows
//!    every length, and never waits.
//! 3. Each part is gathered into scratch, the [`Shelf`] clears its place, and it is merged into that.

mod parts;

use super::key::SortOrder;
use super::shelf::{BLOCKS_PER_RUN, Shelf};
use super::{Data, run, sort_checked};
use crate::args::{Io, SortValues};
use crate::drivers::map;
use crate::exec::{Budget, Executor, Gpu, Len};
use crate::items::{Items, Kind};
use crate::kernel::Ptr;
use crate::{Policy, Result};
use parts::{MAX_RUNS, Parts};

/// A block is a multiple of so many rows, which keeps every chunk aligned.
const ALIGNED_ROWS: usize = 16;

/// About so many runs.
fn shelf_of(len: usize, runs: usize) -> Shelf {
    let block: usize = (len / runs / (BLOCKS_PER_RUN * runs)).max(1).next_multiple_of(ALIGNED_ROWS);
    Shelf { len, chunk: len.div_ceil(runs).next_multiple_of(block), block }
}

/// Sorts within the budget: as usual if that fits, or if the data has no leaner way.
///
/// # Safety
///
/// As for [`sort_checked`].
pub(super) unsafe fn sort(
    gpu: Gpu<'_>,
    data: &Data<'_>,
    order: &dyn SortOrder,
    budget: Budget<'_>,
) -> Result<()> {
    // SAFETY: this function's contract is the same.
    let whole = |gpu: Gpu<'_>| unsafe { sort_checked(Executor::Gpu(gpu), data, order, None) };
    let (room, usual) = (budget.left(gpu.scratch), Gpu::measure(gpu.target, whole)?);
    let Some(sort) = Sort::of(data, order).filter(|_| usual > room) else { return whole(gpu) };

    // SAFETY: the columns are the data's.
    let run = |gpu: Gpu<'_>, shelf: Shelf| unsafe { sort.run(gpu, budget.policy, shelf) };
    let (len, mut least) = (data.keys.len, usual);
    // More runs take less for their chunks, until their tables outweigh that.
    let mut runs: usize = (usual / room.max(1)).clamp(3, 32);
    while runs <= MAX_RUNS {
        let shelf: Shelf = shelf_of(len, runs);
        match Gpu::measure(gpu.target, |gpu| run(gpu, shelf))? {
            // A shorter input's usual size may be as much as the room.
            bytes if bytes <= room => {
                return gpu.scratch.at_least(room, || run(gpu, gpu.chose("lean sort", shelf)));
            }
            bytes if bytes / 2 > least => break,
            bytes => least = least.min(bytes),
        }
        runs += runs.div_ceil(8);
    }
    Err(budget.refusal(gpu.scratch, least))
}

/// The data, with outputs that are buffers.
#[derive(Clone, Copy)]
struct Sort<'a> {
    data: &'a Data<'a>,
    keys: &'a Items<'a>,
    values: Option<&'a Items<'a>>,
    order: &'a dyn SortOrder,
}

/// Calls `visit` with each buffer of a column that is one, or is a `Zip`.
fn each_buffer(items: &mut Items<'_>, visit: &mut dyn FnMut(&mut Ptr, std::alloc::Layout)) {
    match &mut items.kind {
        Kind::Buffer(ptr, _) if items.item.size() > 0 => visit(ptr, items.item),
        _ => items.parts().for_each(|part| each_buffer(part, visit)),
    }
}

fn is_stored(items: &Items<'_>) -> bool {
    match &items.kind {
        Kind::Zip(parts) => parts.iter().all(|(_, part)| is_stored(part)),
        kind => matches!(kind, Kind::Buffer(..)),
    }
}

/// Whether two columns are the same buffers.
fn is_same(a: &Items<'_>, b: &Items<'_>) -> bool {
    match (&a.kind, &b.kind) {
        (Kind::Zip(a), Kind::Zip(b)) => a.iter().zip(b).all(|((_, a), (_, b))| is_same(a, b)),
        _ => a.as_plain().is_some() && a.as_plain() == b.as_plain(),
    }
}

impl<'a> Sort<'a> {
    fn of(data: &'a Data<'a>, order: &'a dyn SortOrder) -> Option<Self> {
        let keys = data.keys_out.as_ref().filter(|keys| is_stored(keys))?;
        let values: Option<&Items<'_>> =
            data.values_out.as_ref().filter(|values| !values.is_discarded());
        values.is_none_or(is_stored).then_some(Self { data, keys, values, order })
    }

    /// The keys and any values, as `len` rows whose buffers start where `place` says.
    fn view(
        &self,
        len: Len,
        mut place: impl FnMut(Ptr, std::alloc::Layout) -> Ptr,
    ) -> (Items<'a>, Option<Items<'a>>) {
        let mut moved = |items: &Items<'a>| {
            let mut items: Items<'a> = items.clone();
            each_buffer(&mut items, &mut |ptr, item| *ptr = place(*ptr, item));
            items.with_length(len)
        };
        (moved(self.keys), self.values.map(moved))
    }

    /// # Safety
    ///
    /// As for [`sort_checked`], and the shelf is for the data's length.
    unsafe fn run(&self, gpu: Gpu<'_>, policy: &Policy, shelf: Shelf) -> Result<()> {
        let (executor, Self { data, keys, values, order }) = (Executor::Gpu(gpu), *self);
        let mut parts = Parts::new(gpu, policy, shelf, keys.length())?;
        let chunk = |number: usize, len: Len| {
            let first: usize = shelf.start_of(number);
            self.view(len, |ptr, item| {
                Ptr::new(ptr.bytes().wrapping_add(first * item.size()).cast())
            })
        };
        // SAFETY: each chunk lies inside the outputs, which are filled first. The scratch has
        // a whole part once it is gathered, and the part's place is then free.
        unsafe {
            for (from, to) in [(Some(&data.keys), Some(keys)), (data.values.as_ref(), values)] {
                let Some(to) = to else { continue };
                let positions = Items::positions(to.item, to.len).with_length(to.length());
                if from.is_none_or(|from| !is_same(from, to)) {
                    map::run_copy(executor, from.unwrap_or(&positions), to)?;
                }
            }
            for (keys, values) in (0..shelf.runs()).map(|run| chunk(run, parts.len_of(run))) {
                let data = Data::in_place(keys, values);
                gpu.scratch.scope(|| sort_checked(executor, &data, order, None))?;
            }

            let (from_keys, from_values) =
                self.view(shelf.chunk.into(), |home, item| parts.add_column(home, item));
            parts.find(keys, order.key().order)?;
            (0..shelf.runs()).try_for_each(|part| {
                parts.gather(part)?;
                let (keys, values) = chunk(part, parts.len_of(part));
                let io = |from: &Items<'a>, to: Items<'a>| {
                    Io::apart(from.clone().with_length(to.length()), to)
                };
                let keys: Io<'_> = io(&from_keys, keys);
                let data = match from_values.as_ref().zip(values) {
                    Some((from, to)) => Data::pairs(keys, SortValues::Items(io(from, to))),
                    None => Data::keys(keys),
                };
                let merge =
                    |pairs| run::merge(gpu, order.key(), pairs, shelf.runs(), parts.starts(part));
                gpu.scratch.scope(|| data.as_pairs(executor, merge))
            })
        }
    }
}
