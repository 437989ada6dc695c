//! The sample sort, for long inputs on a GPU. It sorts a sample of the keys, takes splitters from
//! it, and splits the items by those, stably and in one or more levels, into buckets that fit on
//! chip. Unlike digits, splitters give even buckets whatever the keys are, and need only comparisons.
//!
//! See Leischner, Osipov and Sanders, "GPU sample sort" (2010). The buckets of equal keys follow
//! IPS4o (Axtmann and others, 2022).

mod gpu;
mod tuning;

pub(super) use gpu::{SampleSort, Zeroed};

use super::bucket_sort::{self, SortKey};
use super::pairs::Pairs;
use crate::Result;
use crate::exec::{Gpu, Target};
use crate::kernel::Tile;
use crate::tuning::settings;

/// A level notes each item's bucket in a byte.
const MAX_LEVEL_BITS: u32 = 8;

/// That byte must be a small share of the scratch, and a tile of pairs must fit on chip.
const PAIR_BYTES: std::ops::RangeInclusive<usize> = 8..=32;

/// From here a comparator's sample sort beats its merge sort.
const MIN_COMPARED: usize = 3 << 19;

/// For buckets that fill at most so many hundredths of a tile on average, the samples that each
/// needs for only one bucket in 10,000 to be too long.
const OVERSAMPLING: [(usize, usize); 5] = [(30, 8), (42, 16), (56, 32), (66, 64), (75, 128)];

/// Past this many hundredths, a bigger tile costs less than the larger sample.
const MAX_USUAL_FILL: usize = 56;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Method {
    pub levels: u32,
    /// There are `2^bits` buckets in the end.
    bits: u32,
    /// Samples a bucket.
    oversampling: usize,
    scatter: Tile,
    pub finish: bucket_sort::Method,
}

/// As few levels as will do, and within them small buckets, which pack well. `None` if the pairs do
/// not suit a sample sort.
pub(crate) fn choose(len: usize, shape: bucket_sort::Shape, target: Target) -> Option<Method> {
    if !PAIR_BYTES.contains(&shape.pair_bytes) || shape.key_bytes > bucket_sort::MAX_COMPARED {
        return None;
    }
    let (usual, big) = bucket_sort::choose(shape, target);
    let fill = |bits: u32, finish: bucket_sort::Method| {
        (len >> bits).saturating_mul(100) / finish.tile().len()
    };
    let ([(smallest, _), .., (largest, most)], big) = (OVERSAMPLING, big.unwrap_or(usual));
    let levels: u32 = (1..=4).find(|levels| fill(levels * MAX_LEVEL_BITS, big) <= largest)?;
    let finish = if fill(levels * MAX_LEVEL_BITS, usual) <= MAX_USUAL_FILL { usual } else { big };
    let bits: u32 = (levels..levels * MAX_LEVEL_BITS)
        .find(|bits| fill(*bits, finish) <= smallest)
        .unwrap_or(levels * MAX_LEVEL_BITS);
    let (levels, bits) = target.overrides.split.unwrap_or((levels, bits));
    let enough = OVERSAMPLING.into_iter().find(|(limit, _)| fill(bits, finish) <= *limit);
    let scatter: Tile =
        target.tuned_tile(tuning::SCATTER, &settings::SAMPLE_SCATTER, shape.pair_bytes);
    Some(Method {
        levels,
        bits,
        oversampling: enough.map_or(most, |(_, samples)| samples),
        scatter,
        finish,
    })
}

/// Whether an input is long enough for a comparator's sample sort.
pub(super) fn is_long(len: usize, target: Target) -> bool {
    len >= target.threshold(MIN_COMPARED, &settings::COMPARED_SPLIT)
        || (target.overrides.split.is_some() && len > 1)
}

/// Sorts the whole of the pairs. With `checks_order`, it first looks whether they are sorted.
pub(super) unsafe fn sort(
    gpu: Gpu<'_>,
    method: Method,
    key: SortKey<'_>,
    pairs: Pairs,
    checks_order: bool,
) -> Result<()> {
    let buffers = [pairs.home(gpu.scratch, true), pairs.spare(gpu.scratch, true)];
    method.reserve(gpu, pairs);
    let (zeroed, unsorted_len) =
        gpu.zeroed(|scratch| (Zeroed::take(gpu, method, pairs), scratch.take(1)))?;
    let (sort, ()) = SampleSort::new(gpu, method, key, pairs, buffers, zeroed, 0, || ());
    // SAFETY: the caller vouches for the pairs.
    unsafe {
        if checks_order {
            sort.check_order(unsorted_len)?;
        }
        sort.split(checks_order.then_some(unsorted_len))?;
        sort.buckets.sort(gpu)
    }
}

impl Method {
    /// Makes the scratch beyond the two buffers as large as any method needs at this length or a
    /// shorter one, so that its size never falls where the method changes.
    pub(super) fn reserve(self, gpu: Gpu<'_>, pairs: Pairs) {
        let bytes: usize = pairs.len.saturating_mul(pairs.key_bytes() + pairs.value_bytes());
        let tables: usize = bytes / 42 + (bytes / 8).min(3 << 20) + (64 << 10);
        // The items' bytes share their room with the sample, which for wide pairs can be the larger.
        let shared: usize = pairs.len.max(bytes / 8);
        gpu.scratch.scope(|| gpu.scratch.take::<u8>(shared.saturating_add(tables)));
    }

    fn buckets(self) -> usize {
        1 << self.bits
    }

    pub fn sample_len(self) -> usize {
        self.buckets() * self.oversampling
    }

    /// The bits of a bucket's number that the first `levels` decide.
    fn bits_after(self, levels: u32) -> u32 {
        self.bits * levels / self.levels
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::backend::Arch::*;

    #[test]
    fn the_levels_and_the_sample_follow_the_length() {
        for (arch, len, pair_bytes, is_word, method) in [
            (Hopper, 300_000, 12, true, Some((1, 8, 8, "Scaling(512x10)"))),
            (Hopper, 1_000_000, 12, true, Some((1, 8, 16, "Scaling(1024x9)"))),
            (Hopper, 1_700_000, 12, true, Some((1, 8, 128, "Scaling(1024x9)"))),
            (Hopper, 3_000_000, 12, true, Some((2, 11, 8, "Scaling(512x10)"))),
            (Hopper, 100_000_000, 8, false, Some((2, 16, 16, "Merging(256x15)"))),
            (Hopper, 1 << 30, 8, true, Some((3, 20, 8, "Scaling(512x10)"))),
            (Volta, 1_000_000, 12, true, Some((2, 11, 8, "Scaling(512x6)"))),
            (Hopper, 1 << 24, 4, false, None),
            (Hopper, 1 << 24, 36, false, None),
        ] {
            let shape = bucket_sort::Shape { pair_bytes, key_bytes: 8, is_word };
            let chosen = choose(len, shape, arch.into())
                .map(|m| (m.levels, m.bits, m.oversampling, format!("{:?}", m.finish)));
            assert_eq!(chosen, method.map(|(a, b, c, finish)| (a, b, c, finish.into())), "{len}");
        }
    }
}
