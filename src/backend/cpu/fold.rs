//! Reduce, scan and select: each chunk's total, then a walk over those, then each chunk's output.
//! See [`items`](super::items) for what they need.

use std::ops::Range;

use super::items::{Chunk, chunks};
use crate::function::erased::{Faults, Fold, Trace};
use crate::items::Items;
use crate::items::roles::{Room, Scan};
use crate::refusal::Refusal;

/// The fold of `init`, if given, and the `count` items at `from`, which are at least one.
unsafe fn fold(
    init: &Items<'_>,
    from: *const u8,
    count: usize,
    bytes: usize,
    op: &dyn Fold,
    faults: &Faults,
) -> Chunk {
    // SAFETY: the caller vouches for the items.
    unsafe {
        let (total, used) = match init.is_given() {
            true => (init.read_one(0, faults), 0),
            false => (Chunk::copy_of(from, bytes, 1), 1),
        };
        op.fold(total.at(0), from.add(used * bytes), count - used, Trace::Nowhere, faults);
        total
    }
}

/// There is at least one item.
pub(crate) unsafe fn reduce(
    items: &Items<'_>,
    init: &Items<'_>,
    op: &dyn Fold,
    result: &Items<'_>,
    faults: &Faults,
) {
    let (bytes, none) = (items.bytes(), Items::default());
    // SAFETY: the chunks are in bounds, and none is empty.
    unsafe {
        let totals: Vec<Chunk> = chunks(items.len, items, |_, range| {
            fold(&none, items.read(range.clone(), faults).at(0), range.len(), bytes, op, faults)
        });
        let total: Chunk = fold(init, totals[0].at(0), 1, bytes, op, faults);
        totals[1..]
            .iter()
            .for_each(|next| op.fold(total.at(0), next.at(0), 1, Trace::Nowhere, faults));
        result.write(0, 1, total.at(0), faults);
    }
}

/// The places in a chunk whose flag is set. With no flags, only the first item of all has one.
unsafe fn set_in(flags: &Items<'_>, range: Range<usize>, faults: &Faults) -> Vec<usize> {
    if !flags.is_given() {
        return if range.start == 0 { vec![0] } else { Vec::new() };
    }
    // SAFETY: the caller vouches for the range, and flags are `bool`.
    unsafe {
        let chunk: Chunk = flags.read(range.clone(), faults);
        (0..range.len()).filter(|&i| chunk.get::<bool>(i)).collect()
    }
}

/// Writes the count, and returns whether that many items fit.
unsafe fn fits(room: Room, count: usize, faults: &Faults) -> bool {
    // SAFETY: the caller vouches for the pointer.
    unsafe { room.count.write(count) };
    if count > room.len {
        faults.refuse(Refusal::TooShort, count as u64, room.len as u64, false);
    }
    count <= room.len
}

pub(crate) unsafe fn scan(scan: Scan<'_>, room: Room, faults: &Faults) {
    let Scan { heads, input, init, op, output, keys, keys_out } = scan;
    let (len, bytes, none) = (input.len, input.bytes(), Items::default());
    let like: &Items<'_> = if heads.widest() > input.widest() { heads } else { input };
    // SAFETY: the chunks are in bounds and apart, and so are their runs. The first item is a head,
    // so a total is written before it is read.
    unsafe {
        // For each chunk: the runs that start in it, and the total of its last one. Then the same
        // up to and including it.
        let mut carries: Vec<(usize, Chunk)> = chunks(len, like, |_, range| {
            let starts: Vec<usize> = set_in(heads, range.clone(), faults);
            let (init, last) =
                starts.last().map_or((&none, range.start), |at| (init, range.start + at));
            let items: Chunk = input.read(last..range.end, faults);
            (starts.len(), fold(init, items.at(0), range.end - last, bytes, op, faults))
        });
        for i in 1..carries.len() {
            if carries[i].0 == 0 {
                let total = Chunk::copy_of(carries[i - 1].1.at(0), bytes, 1);
                op.fold(total.at(0), carries[i].1.at(0), 1, Trace::Nowhere, faults);
                carries[i].1 = total;
            }
            carries[i].0 += carries[i - 1].0;
        }
        if keys.is_given() && !fits(room, carries.last().map_or(0, |last| last.0), faults) {
            return;
        }

        chunks(len, like, |number, range| {
            let (count, starts) = (range.len(), set_in(heads, range.clone(), faults));
            let (items, results) = (input.read(range.clone(), faults), Chunk::new(bytes, count));
            let (total, mut runs) = (Chunk::new(bytes, 1), 0);
            if let Some((runs_before, carry)) = number.checked_sub(1).map(|i| &carries[i]) {
                total.set(0, carry.at(0));
                runs = *runs_before;
            }
            let mut done: usize = 0;
            for head in starts.into_iter().chain([count]) {
                let trace: Trace = match (keys.is_given(), init.is_given()) {
                    (true, _) => Trace::Nowhere,
                    (_, true) => Trace::BeforeEach(results.at(done)),
                    _ => Trace::AfterEach(results.at(done)),
                };
                if head > done {
                    op.fold(total.at(0), items.at(done), head - done, trace, faults);
                }
                let at: usize = range.start + head;
                if keys.is_given() && runs > 0 && (head < count || at == len) {
                    output.write(runs - 1, 1, total.at(0), faults);
                }
                if head == count {
                    break;
                }
                if keys.is_given() {
                    keys_out.write(runs, 1, keys.read_one(at, faults).at(0), faults);
                }
                (runs, done) = (runs + 1, head + usize::from(!init.is_given()));
                match init.is_given() {
                    true => total.set(0, init.read_one(0, faults).at(0)),
                    false => total.set(0, items.at(head)),
                }
                results.set(head, total.at(0));
            }
            if !keys.is_given() {
                output.write(range.start, count, results.at(0), faults);
            }
        });
    }
}

pub(crate) unsafe fn select(
    flags: &Items<'_>,
    input: &Items<'_>,
    output: &Items<'_>,
    room: Room,
    partition: bool,
    faults: &Faults,
) {
    // SAFETY: the chunks are in bounds. Flags are the same each time, so their outputs are apart.
    unsafe {
        let mut before: Vec<usize> =
            chunks(input.len, input, |_, range| set_in(flags, range, faults).len());
        let all_kept: usize =
            before.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        if !fits(room, all_kept, faults) {
            return;
        }
        chunks(input.len, input, |number, range| {
            let (flags, items) =
                (flags.read(range.clone(), faults), input.read(range.clone(), faults));
            let mut kept: usize = before[number];
            for (i, at) in range.enumerate() {
                if flags.get::<bool>(i) {
                    output.write(kept, 1, items.at(i), faults);
                    kept += 1;
                } else if partition {
                    output.write(all_kept + at - kept, 1, items.at(i), faults);
                }
            }
        });
    }
}
