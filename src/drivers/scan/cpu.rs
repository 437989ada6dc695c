//! A scan on the CPU: each chunk's total, then a walk over those, then each chunk's output.

use std::ops::Range;

use super::{Scan, Starts};
use crate::drivers::reduce::cpu::fold;
use crate::exec::cpu::chunks;
use crate::fault::Faults;
use crate::items::Items;
use crate::items::chunk::Chunk;
use crate::items::function::Trace;

/// The places in a chunk where a run starts. With no heads, only the first item of all does.
unsafe fn starts_in(heads: Option<&Items<'_>>, range: Range<usize>, faults: &Faults) -> Vec<usize> {
    match heads {
        // SAFETY: the caller vouches for the range.
        Some(heads) => unsafe { heads.set_in(range, faults) },
        None if range.start == 0 => vec![0],
        None => Vec::new(),
    }
}

pub(super) unsafe fn scan(scan: Scan<'_>, segments: Option<&Starts<'_>>, faults: &Faults) {
    let Scan { heads, input, init, op, output, runs: runs_out, .. } = scan;
    // SAFETY: the caller vouches for the length.
    let (len, bytes) = (unsafe { scan.len.on_cpu() }, input.bytes());
    let like: &Items<'_> = heads.filter(|heads| heads.widest() > input.widest()).unwrap_or(input);
    // SAFETY: the chunks are in bounds and apart, and so are their runs. The first item is a head,
    // so a total is written before it is read.
    unsafe {
        let origin: usize = segments.map_or(0, |segments| segments.origin_on_cpu(faults));
        let starts_in = |range: Range<usize>| match segments {
            Some(segments) => segments.within(range, faults),
            None => starts_in(heads, range, faults),
        };
        let read =
            |range: Range<usize>| input.read(origin + range.start..origin + range.end, faults);

        // For each chunk: the runs that start in it, and the total of its last one. Then the same
        // up to and including it.
        let mut carries: Vec<(usize, Chunk)> = chunks(len, like, |_, range| {
            let starts: Vec<usize> = starts_in(range.clone());
            let (init, last) =
                starts.last().map_or((None, range.start), |at| (init, range.start + at));
            let items: Chunk = read(last..range.end);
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
        let all_runs: usize = carries.last().map_or(0, |last| last.0);
        if runs_out.is_some_and(|out| !out.capacity.admit(all_runs, faults)) {
            return;
        }

        chunks(len, like, |number, range| {
            let (count, starts) = (range.len(), starts_in(range.clone()));
            let (items, results) = (read(range.clone()), Chunk::new(bytes, count));
            let (total, mut runs) = (Chunk::new(bytes, 1), 0);
            if let Some((runs_before, carry)) = number.checked_sub(1).map(|i| &carries[i]) {
                total.set(0, carry.at(0));
                runs = *runs_before;
            }
            let mut done: usize = 0;
            for head in starts.into_iter().chain([count]) {
                let trace: Trace = match (runs_out.is_some(), init.is_some()) {
                    (true, _) => Trace::Nowhere,
                    (_, true) => Trace::BeforeEach(results.at(done)),
                    _ => Trace::AfterEach(results.at(done)),
                };
                if head > done {
                    op.fold(total.at(0), items.at(done), head - done, trace, faults);
                }
                let at: usize = range.start + head;
                if runs_out.is_some() && runs > 0 && (head < count || at == len) {
                    output.write(runs - 1, 1, total.at(0), faults);
                }
                if head == count {
                    break;
                }
                if let Some(out) = runs_out {
                    out.keys_out.write(runs, 1, out.keys.read_one(at, faults).at(0), faults);
                }
                (runs, done) = (runs + 1, head + usize::from(init.is_none()));
                match init {
                    Some(init) => total.set(0, init.read_one(0, faults).at(0)),
                    None => total.set(0, items.at(head)),
                }
                results.set(head, total.at(0));
            }
            if runs_out.is_none() {
                output.write(origin + range.start, count, results.at(0), faults);
            }
        });
    }
}
