//! `copy`, which leaves the way to and from page-locked memory to the device's copy engines. It has
//! no kernels of its own.

use super::map;
use crate::Result;
use crate::args::Io;
use crate::backend::Direction;
use crate::exec::{Arg, Call};
use crate::items::Items;

/// The way that a copy engine takes, or `None` if it is work for a kernel.
fn choose(src: &Items<'_>, dst: &Items<'_>) -> Option<Direction> {
    src.as_plain().and(dst.as_plain())?;
    match (src.is_pinned(), dst.is_pinned()) {
        (true, false) => Some(Direction::ToDevice),
        (false, true) => Some(Direction::ToHost),
        _ => None,
    }
}

pub(crate) fn copy<'a>(call: Call<'a>, Io { mut src, mut dst, .. }: Io<'a>) -> Result<usize> {
    let Some(direction) = choose(&src, &dst) else { return map::copy(call, src, dst) };
    let mut call: Call<'a> = call.reaching_pinned();
    let args = &mut [Arg::reads("inputs", &mut src), Arg::fills("outputs", &mut dst)];
    call.cut_alike(args, &[0, 1])?;
    // SAFETY: the lengths agree, and the two lie where the direction says.
    call.prepare(args)?.run(&|executor| unsafe {
        match (src.as_plain(), dst.as_plain(), dst.live) {
            (Some(from), Some(to), None) => {
                executor.transfer(from, to, dst.len * dst.bytes(), direction)
            }
            // Only a kernel can stop at a length that lies on the device.
            _ => map::run_copy(executor, &src, &dst),
        }
    })
}
