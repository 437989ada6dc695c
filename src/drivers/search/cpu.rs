//! A search on the CPU.

use super::Search;
use crate::exec::cpu::{chunks, partition_point};
use crate::fault::Faults;
use crate::items::chunk::Chunk;

pub(super) unsafe fn search(search: Search<'_>, faults: &Faults) {
    let Search { sorted, needles, is_before, output } = search;
    // SAFETY: the chunks are in bounds, and apart.
    chunks(needles.len, needles, |_, range| unsafe {
        let chunk: Chunk = needles.read(range.clone(), faults);
        for (i, at) in range.enumerate() {
            let position: usize = partition_point(0, sorted.len, |middle| {
                is_before.holds(sorted.read_one(middle, faults).at(0), chunk.at(i), faults)
            });
            output.write(at, 1, (&raw const position).cast(), faults);
        }
    });
}
