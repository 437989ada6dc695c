//! `shuffle`: a gather, by a permutation that is computed for each position as it is needed.

mod permutation;

use std::alloc::Layout;

use permutation::Permutation;

use super::map;
use crate::Result;
use crate::args::Io;
use crate::exec::{Arg, Call, Len};
use crate::items::Items;

pub(crate) fn shuffle<'a>(
    mut call: Call<'a>,
    Io { mut src, mut dst, is_in_place }: Io<'a>,
    seed: u64,
) -> Result<usize> {
    let args = &mut [Arg::reads("inputs", &mut src), Arg::fills("outputs", &mut dst)];
    call.cut_alike(args, &[0, 1])?;
    let call = call.taking_unsteady(true).prepare(args)?;
    let len: Len = src.length();
    let permutation = Permutation::new(seed, len);
    let positions = Items::positions(Layout::new::<u64>(), len.most).with_length(len);
    let sources: &Items<'_> = &positions.mapped::<u64>(&permutation).widened(false);
    // SAFETY: the lengths agree, and the permutation stays below them.
    call.run(&|executor| unsafe {
        if dst.is_discarded() || dst.bytes() == 0 {
            return Ok(());
        }
        if !is_in_place {
            return map::run_gather(executor, sources, &src, &dst);
        }
        let spare: &Items<'_> = &executor.scratch().items(src.item, len.most).with_length(len);
        map::run_copy(executor, &src, spare)?;
        map::run_gather(executor, sources, spare, &dst)
    })
}
