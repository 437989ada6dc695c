//! A search on the CPU.

use super::Search;
use crate::exec::cpu::{partition_point, pieces};
use crate::fault::Faults;
use crate::items::chunk::Chunk;

/// # Safety
///
/// The relation is on the items and the needles, and the output is as long as the needles.
pub(super) unsafe fn search(search: Search<'_>, faults: &Faults) {
    let Search { sorted, needles, is_before, output, finds, rows } = search;
    let [width, each] = rows.unwrap_or([sorted.len, usize::MAX]);
    // SAFETY: the chunks are in bounds, and apart.
    pieces(needles.len, needles, |range| unsafe {
        let chunk: Chunk = needles.read(range.clone(), faults);
        let item = |at: usize| sorted.read_one(at, faults);
        let mut positions: Vec<usize> = vec![0; range.len()];
        let mut done: usize = 0;
        while done < range.len() {
            let (row, skipped) = ((range.start + done) / each, (range.start + done) % each);
            let (first, count) = (row * width, (each - skipped).min(range.len() - done));
            let own: &mut [usize] = &mut positions[done..][..count];
            if let Some(items) = sorted.as_plain() {
                let starts = [items.bytes().add(first * sorted.bytes()), chunk.at(done)];
                is_before.count_before(starts.map(<*mut u8>::cast_const), width, own, faults);
            } else {
                for (i, position) in (done..).zip(own) {
                    *position = partition_point(0, width, |at| {
                        is_before.holds(item(first + at).at(0), chunk.at(i), faults)
                    });
                }
            }
            done += count;
        }
        if !finds {
            return output.write(range.start, range.len(), positions.as_ptr().cast(), faults);
        }
        let is_found = |(i, &at): (usize, &usize)| {
            at < sorted.len && !is_before.holds(chunk.at(i), item(at).at(0), faults)
        };
        let found: Vec<bool> = positions.iter().enumerate().map(is_found).collect();
        output.write(range.start, range.len(), found.as_ptr().cast(), faults);
    });
}
