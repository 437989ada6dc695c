//! `find_if`: the first item that passes a test, from a search that stops early.
//!
//! How far the search runs past the first hit varies from run to run, so its faults are only noted.
//! If there was one, the items up to the hit are tested again, and a fault among those counts.

mod cpu;
mod gpu;
mod tuning;

use crate::Result;
use crate::exec::{Arg, Call, Executor};
use crate::items::Items;
use crate::items::function::Unary;

/// The position that stands for no hit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfNone {
    /// The number of items.
    Len,
    /// `usize::MAX`, which tells a host that does not know their number.
    Max,
}

pub(crate) fn find<'a>(
    mut call: Call<'a>,
    items: Items<'a>,
    test: &'a dyn Unary,
    if_none: IfNone,
    mut position: Items<'a>,
) -> Result<usize> {
    let mut flags: Items<'a> = items.mapped::<bool>(test);
    call.cut("inputs", &mut flags)?;
    let args = &mut [Arg::reads("inputs", &mut flags), Arg::single("position", &mut position)?];
    // SAFETY: the flags are `bool`s that no address depends on, and the position is one `usize`.
    call.taking_unsteady(true).prepare(args)?.run(&|executor| unsafe {
        match executor {
            _ if position.is_discarded() => Ok(()),
            Executor::Gpu(gpu) => {
                let tile = gpu.chose("find", gpu.target.tile(tuning::FIND, flags.widest()));
                gpu::find(gpu, tile, &flags, if_none, &position)
            }
            Executor::Cpu(cpu) => cpu.run(|faults| {
                let none: usize = if if_none == IfNone::Len { flags.len } else { usize::MAX };
                let first: usize = cpu::find(&flags, faults).unwrap_or(none);
                position.write(0, 1, (&raw const first).cast(), faults);
            }),
        }
    })
}
