//! Drives hip/kernels/scan/scan.hpp: the scans, and the folds of runs.

use std::ptr::null;

use super::chain::Chained;
use super::job::{Arg, Job, Use, same_len};
use super::machine::Machine;
use super::tuning;
use crate::Result;
use crate::args::Column;
use crate::backend::cpu;
use crate::function::erased::Fold;
use crate::items::Items;
use crate::items::roles::{Room, Scan};
use crate::kernel::Functor;

/// The scan starts anew at each of `heads`, if given. With `init`, a constant, it is exclusive.
pub(crate) fn scan<'a>(
    job: Job<'a>,
    heads: Items<'a>,
    Column { src, dst, .. }: Column<'a>,
    init: Items<'a>,
    op: &'a dyn Fold,
) -> Result<usize> {
    src.check_held()?;
    let args = [
        Arg(Use::Reads, "keys", heads),
        Arg(Use::Reads, "inputs", src),
        Arg(Use::Fills, "outputs", dst),
    ];
    same_len(&args[0], &args[1]).and(same_len(&args[1], &args[2]))?;
    job.applying(op).run(args, |machine, [heads, input, output]| {
        let (init, none) = (&machine.on_device(&init)?, &Items::default());
        let scan = Scan { heads, input, init, op, output, keys: none, keys_out: none };
        // SAFETY: the lengths agree.
        unsafe { machine.scan(scan, Room::NONE, null()) }
    })
}

impl Machine<'_> {
    /// `room` is for the runs, if keys are given. A GPU stops after `*stop` items, unless that is
    /// null.
    ///
    /// # Safety
    ///
    /// See [`Machine`].
    pub(super) unsafe fn scan(&self, scan: Scan<'_>, room: Room, stop: *const u8) -> Result<()> {
        #[derive(Clone, Copy)]
        #[repr(C)]
        struct Rest(Room, *const u8);

        let Scan { heads, input, init, op, output, keys_out, .. } = scan;
        if let Some(wider) = op.accumulator() {
            let (input, init, output) =
                (&wider.input(input), &wider.input(init), &wider.output(output));
            // SAFETY: these are views of the same items.
            return unsafe {
                self.scan(Scan { input, init, op: wider.op, output, ..scan }, room, stop)
            };
        }
        // SAFETY: the caller vouches for the items.
        let call = self.gpu_or(|faults| unsafe { cpu::fold::scan(scan, room, faults) });
        let Some(call) = call.filter(|_| input.len > 0) else { return Ok(()) };

        // Beside a count, a total is padded to the alignment of either.
        let (item, count) = (input.bytes().max(1), self.count_bytes(input.len));
        let total_bytes: usize = match heads.is_given() {
            true => {
                item.next_multiple_of(count)
                    + count.max(1 << (item.next_multiple_of(4) | 16).trailing_zeros())
            }
            false => item,
        };
        let table = if heads.is_given() { tuning::keyed_scan } else { tuning::scan };
        let tile = self.tile(call, table, input.widest().max(heads.widest()));
        let parts: [(&str, &dyn Functor); 6] = [
            ("heads", heads),
            ("input", input),
            ("init", init),
            ("op", op),
            ("output", output),
            ("keys_out", keys_out),
        ];
        let kernel = Chained {
            header: "kernels/scan/scan.hpp",
            name: "Scan",
            tile,
            total_bytes,
            partition: false,
            parts: &parts,
        };
        // SAFETY: the caller vouches for the items.
        unsafe { kernel.run(self, call, input.len, Rest(room, stop)) }
    }
}
