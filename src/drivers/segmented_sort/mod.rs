//! Many sorts in one call. It is a plain sort whose passes keep each item inside its segment.
//!
//! A GPU sorts on chip the segments that fit there: [`by_words`] if the order gives each key one
//! word, and otherwise [`by_comparisons`]. It lists the long ones for the radix sort's or the merge
//! sort's passes, which do nothing if there are none.

mod by_comparisons;
mod by_words;
mod tuning;

use std::ops::Range;

use super::merge_sort::{self, Comparison};
use super::pairs::Pairs;
use super::radix_sort::{self, RadixKey};
use super::segments::{self, Segments, Unchecked};
use super::sort::{Data, Passes, SortOrder};
use crate::Result;
use crate::args::Bounds;
use crate::exec::{Arg, Call, Executor, Gpu, Len};
use crate::fault::Faults;
use crate::kernel::Tile;

pub(crate) fn sort<'a>(
    mut call: Call<'a>,
    mut data: Data<'a>,
    bounds: Bounds<'a>,
    order: &'a dyn SortOrder,
) -> Result<usize> {
    let len: Len = data.cut(&mut call)?;
    let mut segments = Unchecked::new(&mut call, bounds, len)?;
    let call = call.applying(order.function()).refusing(segments.can_refuse());
    let mut args: Vec<Arg<'_, 'a>> = data.args(segments.longest())?;
    args.push(segments.arg());
    // SAFETY: the lengths agree, and bad offsets stop the CPU and leave a GPU no segments.
    call.prepare(&mut args)?.run(&|executor| unsafe {
        let segments: Segments<'_> = segments.check(executor)?;
        match data.local_positions() {
            None => data.sort(executor, order, &segments),
            Some(_) if matches!(executor, Executor::Gpu(_)) && data.goes_by_one_word(order) => {
                data.sort(executor, order, &Segments { counts_locally: true, ..segments })
            }
            // Other methods count from the start of the input, so these go as any values do.
            Some(positions) => {
                segments.number(executor, &positions.clone().counts(u128::MAX, None))?;
                data.with_values(positions).sort(executor, order, &segments)
            }
        }
    })
}

impl Passes for Segments<'_> {
    unsafe fn by_digits(&self, gpu: Gpu<'_>, key: &RadixKey<'_>, pairs: Pairs) -> Result<()> {
        let tile: Tile = radix_sort::segments::tile(radix_sort::Shape::of(key, pairs), gpu.target);
        // SAFETY: the caller vouches for the pairs.
        unsafe {
            let long = match radix_sort::parts(&key.bits).count() {
                1 => by_words::sort(gpu, *self, key, pairs, tile),
                _ => by_comparisons::sort(gpu, *self, Comparison::valid(key.order), pairs, tile),
            }?;
            long.map_or(Ok(()), |long| radix_sort::segments::sort(gpu, *self, key, long))
        }
    }

    unsafe fn by_comparisons(&self, gpu: Gpu<'_>, by: Comparison<'_>, pairs: Pairs) -> Result<()> {
        let tile: Tile = merge_sort::segments::tile(merge_sort::Shape::of(by, pairs), gpu.target);
        // SAFETY: the caller vouches for the pairs.
        unsafe {
            let long = by_comparisons::sort(gpu, *self, by, pairs, tile)?;
            long.map_or(Ok(()), |long| merge_sort::segments::sort(gpu, by, long.segments))
        }
    }

    unsafe fn each_stretch(&self, _: usize, faults: &Faults, sort: &(dyn Fn(Range<usize>) + Sync)) {
        let work = |_, items: Range<usize>| {
            if items.len() > 1 {
                sort(items);
            }
        };
        // SAFETY: the offsets were checked.
        unsafe { segments::cpu::each_segment(*self, faults, &work) }
    }
}
