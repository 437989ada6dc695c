//! Many sorts in one call. It is a plain sort whose passes keep each item inside its segment.
//!
//! A GPU sorts the short segments on chip, many to a block. It lists the long ones for the radix
//! sort's or the merge sort's passes, which do nothing if there are none.

mod gpu;
mod tuning;

use std::ops::Range;

use super::merge_sort::{self, Comparison};
use super::pairs::Pairs;
use super::radix_sort::{self, RadixKey};
use super::segments::{self, Segments, Unchecked};
use super::sort::{Data, Passes, SortOrder};
use crate::Result;
use crate::args::Bounds;
use crate::exec::{Arg, Call, Gpu, Target};
use crate::fault::Faults;
use crate::kernel::Tile;

/// How a GPU shares out the segments. A block takes those that start in its `window`, and that end
/// within its tile. Any other is long.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Method {
    tile: Tile,
    window: usize,
    /// Where no segment of a window is longer, a thread sorts each in its registers.
    row: usize,
    may_be_long: bool,
}

fn choose(shape: merge_sort::Shape, target: Target) -> Method {
    let tile: Tile = target.tile(tuning::SHORT, shape.held_bytes());
    let row: usize = if shape.held_bytes() <= 8 { 16 } else { 4 };
    Method { tile, window: tile.len() * 3 / 4 / 32 * 32, row, may_be_long: shape.len > tile.len() }
}

pub(crate) fn sort<'a>(
    call: Call<'a>,
    mut data: Data<'a>,
    bounds: Bounds<'a>,
    order: &'a dyn SortOrder,
) -> Result<usize> {
    let mut segments = Unchecked::new(bounds, data.len())?;
    let call = call.applying(order.function()).refusing(segments.can_refuse());
    let mut args: Vec<Arg<'_, 'a>> = data.args(segments.longest())?;
    args.push(segments.arg());
    // SAFETY: the lengths agree, and bad offsets stop the CPU and leave a GPU no segments.
    call.prepare(&mut args)?
        .run(&|executor| unsafe { data.sort(executor, order, &segments.check(executor)?) })
}

impl Passes for Segments<'_> {
    unsafe fn by_digits(&self, gpu: Gpu<'_>, key: &RadixKey<'_>, pairs: Pairs) -> Result<()> {
        let tile: Tile = radix_sort::segments::tile(radix_sort::Shape::of(key, pairs), gpu.target);
        let by = Comparison::valid(key.order);
        // SAFETY: the caller vouches for the pairs.
        unsafe {
            let long = gpu::sort_short(gpu, self, by, pairs, tile)?;
            long.map_or(Ok(()), |long| radix_sort::segments::sort(gpu, key, long))
        }
    }

    unsafe fn by_comparisons(&self, gpu: Gpu<'_>, by: Comparison<'_>, pairs: Pairs) -> Result<()> {
        let tile: Tile = merge_sort::segments::tile(merge_sort::Shape::of(by, pairs), gpu.target);
        // SAFETY: the caller vouches for the pairs.
        unsafe {
            let long = gpu::sort_short(gpu, self, by, pairs, tile)?;
            long.map_or(Ok(()), |long| merge_sort::segments::sort(gpu, by, long))
        }
    }

    unsafe fn each_stretch(&self, _: usize, faults: &Faults, sort: &(dyn Fn(Range<usize>) + Sync)) {
        // SAFETY: the offsets were checked.
        unsafe {
            segments::cpu::each_segment(*self, faults, &|_, items| {
                if items.len() > 1 {
                    sort(items)
                }
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_method_follows_the_items_and_the_length() {
        for (len, key_bytes, method) in [
            (4352, 4, "Method { tile: 256x17, window: 3264, row: 16, may_be_long: false }"),
            (4352, 16, "Method { tile: 256x7, window: 1344, row: 4, may_be_long: true }"),
        ] {
            let shape = merge_sort::Shape { len, key_bytes, value_bytes: 0, indirect: false };
            assert_eq!(format!("{:?}", choose(shape, crate::backend::Arch::Hopper.into())), method);
        }
    }
}
