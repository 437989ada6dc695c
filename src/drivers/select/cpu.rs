//! A selection on the CPU: each chunk's count, then a walk over those, then each chunk's output.

use super::Select;
use crate::exec::cpu::chunks;
use crate::fault::Faults;
use crate::items::Items;

pub(super) unsafe fn select(select: Select<'_>, faults: &Faults) {
    let Select { flags, output, capacity, partition, .. } = select;
    let input: &Items<'_> = select.kept();
    // SAFETY: the chunks are in bounds. Flags are the same each time, so their outputs are apart.
    unsafe {
        let mut before: Vec<usize> =
            chunks(input.len, input, |_, range| flags.set_in(range, faults).len());
        let all_kept: usize =
            before.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum));
        if !capacity.admit(all_kept, faults) {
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
