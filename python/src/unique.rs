//! The distinct items of an array, with their counts and each item's place among them.

use hipthrust::order::{Bits, Less};
use hipthrust::{Discard, Zip, prim};

use crate::array::Array;
use crate::check::check_indices;
use crate::dlpack::Device;
use crate::dtype::Dtype;
use crate::error::Result;
use crate::sort::{Carried, Keys, Order, Segments};
use crate::work::{Buffer, Work};

/// From this length, an array of 64-bit indices is larger than a GPU's last cache.
const PAST_CACHE: usize = 1 << 23;

impl<'w> Work<'w> {
    /// Gives the distinct items and their counts, in temporary arrays, and fills `inverse`.
    pub fn unique(&self, x: &Array, inverse: Option<&Array>) -> Result<(Array, Array)> {
        let (p, len, index) = (self.policy, x.len(), Dtype::counting_to(x.len()));
        inverse.map_or(Ok(()), |inverse| check_indices(inverse, len, &x.shape()))?;
        let mut sorted = self.temporary(x.dtype, &[len])?;
        let mut positions = inverse.map(|_| self.temporary(index, &[len])).transpose()?;
        let carried = positions.as_mut().map_or(Carried::Nothing, Carried::Positions);
        self.sort_buffers(
            Keys::From(&self.input(x)?, Some(&mut sorted)),
            carried,
            Segments::Whole,
            Order::default(),
        )?;

        let mut items = self.temporary(x.dtype, &[len])?;
        let mut counts = self.temporary(index, &[len])?;
        let mut runs = self.temporary(Dtype::U64, &[1])?;
        with_number!(x.dtype, T => with_index!(index, I => self.with_scratch(|temp| {
            let items = (sorted.read::<T>(), items.write::<T>());
            prim::run_length_encode(p, temp, items, counts.write::<I>(), Less, runs.write::<usize>())
        })))?;
        drop(sorted);
        let runs: usize = runs.read().get(0)?;
        let counts = counts.array().recast(index, &[runs]);

        if let Some((positions, home)) = positions.zip(inverse) {
            self.invert(&self.input(&counts)?, positions, home)?;
        }
        Ok((items.array().recast(x.dtype, &[runs]), counts))
    }

    /// Writes the number of each sorted item's run to the position that the item came from.
    fn invert(&self, counts: &Buffer<'_>, mut positions: Buffer<'w>, home: &Array) -> Result<()> {
        let (p, len) = (self.policy, positions.len());
        let mut runs = self.temporary(positions.dtype(), &[len])?;
        let mut inverse = self.output(home, Dtype::U64, &[])?;
        with_index!(runs.dtype(), I => {
            self.with_scratch(|temp| {
                prim::expand::<I, I, usize, usize>(p, temp, counts.read::<I>(), Zip((runs.write::<I>(), Discard)), Discard)
            })?;
            // One radix pass on the positions' top digit brings the writes to each stretch together, in the cache.
            if len >= PAST_CACHE && self.device != Device::Cpu {
                let top = (len - 1).ilog2() + 1;
                let (mut near, mut their_runs) = (self.temporary(runs.dtype(), &[len])?, self.temporary(runs.dtype(), &[len])?);
                self.with_scratch(|temp| {
                    let keys = (positions.read::<I>(), near.write::<I>());
                    prim::radix_sort_pairs(p, temp, keys, (runs.read::<I>(), their_runs.write::<I>()), Bits(top - 8..top))
                })?;
                (positions, runs) = (near, their_runs);
            }
            self.with_scratch(|temp| {
                read_as!(runs, I, u64, runs => prim::scatter(p, temp, runs, positions.read::<I>(), inverse.write::<u64>()))
            })
        })?;
        self.deliver(inverse, home)
    }
}
