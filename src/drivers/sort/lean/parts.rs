//! Cuts the runs into parts, and makes the copies that a [`Shelf`] calls for, all on the device.

use std::alloc::Layout;
use std::sync::atomic::AtomicU32;

use crate::args::sealed::Read as _;
use crate::drivers::map;
use crate::drivers::sort::shelf::{RowSpan, Shelf};
use crate::exec::{Executor, Gpu, Len, PLAIN};
use crate::items::Items;
use crate::kernel::{Functor, Loops, Ptr, Tile, kernels, shared, widest_load};
use crate::op::UnaryOp;
use crate::{Counting, DeviceSlice, DeviceSliceMut, Map, Policy, Result, device_fn};

/// One block has a thread for each.
pub(super) const MAX_RUNS: usize = 256;
const EACH_RUN: Tile = Tile::plain(MAX_RUNS as u32);

shared! {
    struct LeanArgs {
        len: Len,
        chunk: usize,
        runs: usize,
        /// The live rows of each run, which are also those of the part in its place.
        lens: Ptr<usize>,
        /// For each part and then for the end, the row at which it begins in each run.
        cuts: Ptr<usize>,
        /// For each part, where each run's rows go in it, and then its length.
        places: Ptr<usize>,
    }

    struct LeanCopyArgs {
        spans: Ptr<RowSpan>,
        /// The column's first `len` rows, and the rest.
        home: Ptr<u8>,
        away: Ptr<u8>,
        len: usize,
        bytes: usize,
        /// The blocks of the launch that take one span.
        shares: usize,
    }
}

kernels! { in "sort/lean/cuts.hpp":
    struct LeanCuts<'a> { keys: &'a Items<'a>, order: &'a dyn Functor, loops: Loops } takes LeanArgs;
    struct LeanLengths {} takes LeanArgs;
    struct LeanSettle {} takes LeanArgs;
}

kernels! { in "sort/lean/copy.hpp":
    struct LeanCopy { unit: u32 } takes LeanCopyArgs;
}

pub(super) struct Parts<'a> {
    gpu: Gpu<'a>,
    policy: &'a Policy,
    shelf: Shelf,
    args: LeanArgs,
    books: Ptr<u32>,
    spans: Ptr<RowSpan>,
    /// Each buffer of the data, its spare slots with a part after them, and the bytes of an item.
    columns: Vec<(Ptr, Ptr, usize)>,
}

/// The most spans of a part. Each run's rows may begin and end inside a block.
fn most_spans(shelf: Shelf) -> usize {
    shelf.chunk / shelf.block + 2 * shelf.runs()
}

impl<'a> Parts<'a> {
    /// The shelf is for the most rows that there can be. Any past the live length stay where they are.
    pub fn new(gpu: Gpu<'a>, policy: &'a Policy, shelf: Shelf, len: Len) -> Result<Self> {
        let (scratch, runs) = (gpu.scratch, shelf.runs());
        let [cuts, places] = [(); 2].map(|()| scratch.take((runs + 1) * runs));
        let (books, spans) = (scratch.take(shelf.entries()), scratch.take(most_spans(shelf)));
        let args =
            LeanArgs { len, chunk: shelf.chunk, runs, lens: scratch.take(runs), cuts, places };
        // SAFETY: it writes a length for each run.
        unsafe { gpu.launch(&LeanLengths {}, EACH_RUN, 1, &args) }?;
        Ok(Self { gpu, policy, shelf, args, books, spans, columns: Vec::new() })
    }

    /// The length of a run, and of the part that takes its place.
    pub fn len_of(&self, number: usize) -> Len {
        let most: usize = self.shelf.start_of(number + 1) - self.shelf.start_of(number);
        Len { most, live: self.args.len.live.map(|_| Ptr::new(self.args.lens.at(number))) }
    }

    /// Takes scratch for a buffer of the data, and gives the place of a gathered part.
    pub fn add_column(&mut self, home: Ptr, item: Layout) -> Ptr {
        let spare: usize = self.shelf.spare_rows();
        let away: Ptr = self.gpu.scratch.take_like(item, spare + self.shelf.chunk);
        self.columns.push((home, away, item.size()));
        Ptr::new(away.bytes().wrapping_add(spare * item.size()).cast())
    }

    /// Where each run starts in a gathered part, and then its length.
    pub fn starts(&self, part: usize) -> Ptr<usize> {
        Ptr::new(self.args.places.at(part * (self.args.runs + 1)))
    }

    /// # Safety
    ///
    /// The order is on the keys, which are written.
    pub unsafe fn find(&self, keys: &Items<'_>, order: &dyn Functor) -> Result<()> {
        let Self { gpu, shelf, args, .. } = *self;
        // A block has at least so many waves.
        let blocks: usize = (args.runs * args.runs).div_ceil(PLAIN.threads as usize / 64);
        let cuts = LeanCuts { keys, order, loops: Loops(true) };
        let opening = device_fn!([shelf: Shelf] |entry: &usize| shelf.opening(*entry));
        // SAFETY: the searches stay inside their runs, and each table has room for what fills it.
        unsafe {
            gpu.launch(&cuts, PLAIN, blocks, &args)?;
            gpu.launch(&LeanSettle {}, EACH_RUN, 1, &args)?;
            self.tabulate(self.books, shelf.entries(), opening)
        }
    }

    /// Gathers a part into scratch, and clears its place.
    ///
    /// # Safety
    ///
    /// The parts have been found, and each earlier one has been gathered and put in its place.
    pub unsafe fn gather(&self, part: usize) -> Result<()> {
        let (policy, shelf, runs) = (self.policy, self.shelf, self.args.runs);
        let (first, end) = (shelf.start_of(part) / shelf.block, shelf.start_of(part + 1));
        // SAFETY: the tables are written, and the functions below have the books to themselves in turn.
        // Each span lies in one slot or in the part.
        unsafe {
            let cuts =
                DeviceSlice::from_raw_parts(policy, self.args.cuts.at(part * runs), 2 * runs);
            let places = DeviceSlice::from_raw_parts(policy, self.starts(part).raw(), runs + 1);
            let mut books =
                DeviceSliceMut::from_raw_parts(policy, self.books.raw(), shelf.entries());
            let take = device_fn!([shelf: Shelf, books: &[AtomicU32], cuts: &[usize], places: &[usize]] |i: &usize| {
                // The number of a run's first span. Those that it has no use for are empty.
                let first_of = |run: usize| places[run] / shelf.block + 2 * run;
                let runs: usize = shelf.runs();
                let run: usize = (1..runs).filter(|run| first_of(*run) <= *i).count();
                let (begin, end) = (cuts[run], cuts[runs + run]);
                let block: usize = begin / shelf.block + *i - first_of(run);
                let mut span: RowSpan = shelf.find(books, block, begin, end);
                if span.len > 0 {
                    shelf.release(books, block, begin, end);
                }
                span.to += shelf.len + shelf.spare_rows() + places[run];
                span
            });
            self.copy(most_spans(shelf), take)?;
            let vacate = device_fn!([shelf: Shelf, books: &[AtomicU32], places: &[usize], first: usize, end: usize] |i: &usize| {
                let is_in_the_way: bool = *i * shelf.block < places[shelf.runs()];
                if is_in_the_way { shelf.vacate(books, first + *i, end) } else { RowSpan::NONE }
            });
            self.copy(end.div_ceil(shelf.block) - first, vacate)
        }
    }

    /// # Safety
    ///
    /// The output is scratch of that length, and the function stays inside what it has captured.
    unsafe fn tabulate<T>(
        &self,
        to: Ptr<T>,
        len: usize,
        item: impl UnaryOp<usize, T>,
    ) -> Result<()> {
        let items = Map(Counting(0..len), item);
        // SAFETY: the lengths agree.
        unsafe { map::run_copy(Executor::Gpu(self.gpu), &items.source(), &Items::scratch(to, len)) }
    }

    /// Lists so many spans, and copies them in every column.
    ///
    /// # Safety
    ///
    /// They are at most a part's, lie inside the shelf, and none writes what another touches.
    unsafe fn copy(&self, count: usize, span: impl UnaryOp<usize, RowSpan>) -> Result<()> {
        let Self { gpu, shelf: Shelf { len, block, .. }, spans, .. } = *self;
        // SAFETY: the list has room for them, and the kernel keeps to their rows.
        unsafe {
            self.tabulate(spans, count, span)?;
            self.columns.iter().try_for_each(|&(home, away, bytes)| {
                let unit = widest_load(bytes | home.addr() | away.addr()) as u32;
                let tile = Tile { threads: 256, items: (64 / unit).min(8), resident: 0 };
                let shares: usize = (block * bytes / unit as usize).div_ceil(2 * tile.len());
                let (home, away, shares) = (home.cast(), away.cast(), shares.min(1 << 10));
                let args = LeanCopyArgs { spans, home, away, len, bytes, shares };
                gpu.launch(&LeanCopy { unit }, tile, count * shares, &args)
            })
        }
    }
}
