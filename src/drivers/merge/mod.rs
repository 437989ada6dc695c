//! `merge`: two sorted inputs into one output, by merge path.

mod cpu;
mod gpu;
mod tuning;

use crate::error::{Result, refuse};
use crate::exec::{Arg, Call, Executor, Target};
use crate::items::Items;
use crate::items::function::Relation;
use crate::kernel::Tile;
use crate::order::narrow::MAX_MERGE_KEY;

/// What a GPU's tile holds while it is merged.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Method {
    Items(Tile),
    /// For items too big for shared memory.
    Positions(Tile),
}

/// `widest` is the biggest item on the way from either input.
fn choose(item_bytes: usize, widest: usize, target: Target) -> Method {
    match widest {
        ..=MAX_MERGE_KEY => Method::Items(target.tile(tuning::MERGE, item_bytes)),
        _ => Method::Positions(target.tile(tuning::MERGE, MAX_MERGE_KEY)),
    }
}

pub(crate) fn merge<'a>(
    call: Call<'a>,
    mut a: Items<'a>,
    mut b: Items<'a>,
    mut output: Items<'a>,
    less: &'a dyn Relation,
) -> Result<usize> {
    output.check_held()?;
    output.fit(a.len.saturating_add(b.len));
    let (a_len, b_len, len) = (a.len, b.len, output.len);
    if a_len.checked_add(b_len) != Some(len) {
        refuse!(
            LengthMismatch,
            "lengths differ: the inputs have {a_len} and {b_len} items, the outputs have {len}"
        );
    }
    let args = &mut [
        Arg::reads("first inputs", &mut a),
        Arg::reads("second inputs", &mut b),
        Arg::fills("outputs", &mut output),
    ];
    // SAFETY: the lengths agree.
    call.applying(less).prepare(args)?.run(&|executor| unsafe {
        match executor {
            _ if len == 0 || output.is_discarded() => Ok(()),
            Executor::Gpu(gpu) => {
                let method = choose(a.bytes(), a.widest().max(b.widest()), gpu.target);
                gpu::merge(gpu, gpu.chose("merge", method), &a, &b, &output, less)
            }
            Executor::Cpu(cpu) => cpu.run(|faults| cpu::merge(&a, &b, &output, less, faults)),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_method_follows_the_widest_item() {
        let method =
            |widest| format!("{:?}", choose(4, widest, crate::backend::Arch::Hopper.into()));
        assert_eq!([64, 65].map(method), ["Items(256x23)", "Positions(128x5)"]);
    }
}
