//! A stable parallel radix sort: count, scan, scatter.
//!
//! It splits on the top digit until a bucket fits the cache, and finishes there. Bits that never
//! vary cost no pass.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::drivers::host_pairs::{HostPairs, MIN_PARALLEL};
use crate::exec::cpu::{each_chunk, each_task};
use crate::kernel::Ptr;

const DIGIT_BITS: u32 = 8;
type Counts = [usize; 1 << DIGIT_BITS];

/// Up to here, insertion costs less than clearing and scanning a table of counts.
const MAX_INSERTION: usize = 32;

/// A bucket and its spare of this size stay in a core's L2 cache.
const CACHED_BYTES: usize = 1 << 19;

/// In the cache, up to this many passes from the bottom digit beat splitting on and inserting.
const MAX_BOTTOM_UP_DIGITS: usize = 3;

/// # Safety
///
/// `data` and `spare` each have room for `len` pairs, and are apart. `key` gives the same word for
/// the same item every time.
pub(in crate::drivers) unsafe fn sort<K, V, F>(
    data: HostPairs<K, V>,
    spare: HostPairs<K, V>,
    len: usize,
    key: &F,
) where
    F: Fn(&K) -> u64 + Sync,
{
    let bucket = Bucket { data, spare, len, into_spare: false, key };
    // SAFETY: the caller vouches for both buffers.
    unsafe { bucket.sort(bucket.varying_bits()) }
}

/// [`sort`] for keys that are their own words, compiled once for all record types.
///
/// # Safety
///
/// As for [`sort`].
pub(in crate::drivers) unsafe fn sort_words<V>(
    data: HostPairs<u64, V>,
    spare: HostPairs<u64, V>,
    len: usize,
) {
    // SAFETY: the caller vouches for both buffers.
    unsafe { sort(data, spare, len, &|word: &u64| *word) }
}

/// Some items to sort. Each `unsafe` method needs what [`sort`] needs.
struct Bucket<'a, K, V, F> {
    data: HostPairs<K, V>,
    spare: HostPairs<K, V>,
    len: usize,
    /// Whether the result belongs in `spare`.
    into_spare: bool,
    key: &'a F,
}

fn digit(word: u64, shift: u32) -> usize {
    usize::from((word >> shift) as u8)
}

impl<K, V, F: Fn(&K) -> u64 + Sync> Bucket<'_, K, V, F> {
    fn part(&self, start: usize, len: usize) -> Self {
        assert!(start <= self.len);
        // SAFETY: both buffers are that long.
        unsafe { Self { data: self.data.skip(start), spare: self.spare.skip(start), len, ..*self } }
    }

    /// The same bucket, after its items have been scattered into the spare.
    fn flipped(&self) -> Self {
        Self { data: self.spare, spare: self.data, into_spare: !self.into_spare, ..*self }
    }

    fn chunk_len(&self) -> usize {
        const MIN_CHUNK: usize = 8 * MIN_PARALLEL;
        if self.len <= MIN_CHUNK {
            MIN_CHUNK
        } else {
            self.len.div_ceil(rayon::current_num_threads()).max(MIN_CHUNK)
        }
    }

    /// Calls `work` with each chunk and its number, in parallel.
    fn each_chunk(&self, work: impl Fn(Self, usize) + Sync) {
        let chunk: usize = self.chunk_len();
        each_chunk(self.len, chunk, &|start, len| work(self.part(start, len), start / chunk));
    }

    unsafe fn words(&self) -> impl Iterator<Item = u64> {
        let (data, key) = (self.data, self.key);
        // SAFETY: the indices are the bucket's.
        (0..self.len).map(move |i| key(unsafe { data.key(i) }))
    }

    /// The bits in which any two keys differ, or none if the keys are in order already.
    unsafe fn varying_bits(&self) -> u64 {
        // SAFETY: the chunks are parts of the bucket.
        unsafe {
            if self.words().is_sorted() {
                return 0;
            }
            let first: u64 = (self.key)(self.data.key(0));
            let varying = AtomicU64::new(0);
            self.each_chunk(|chunk, _| {
                let bits: u64 = chunk.words().fold(0, |bits, word| bits | (word ^ first));
                varying.fetch_or(bits, Ordering::Relaxed);
            });
            varying.into_inner()
        }
    }

    unsafe fn count(&self, shift: u32) -> Counts {
        let mut counts: Counts = [0; 1 << DIGIT_BITS];
        // SAFETY: by the type's contract.
        unsafe { self.words() }.for_each(|word| counts[digit(word, shift)] += 1);
        counts
    }

    /// Moves each item to `dst[next[digit]]`, and advances that.
    unsafe fn scatter(&self, dst: HostPairs<K, V>, shift: u32, next: &mut Counts) {
        // SAFETY: `next` is a scan of the counts of these same digits.
        unsafe {
            let data: HostPairs<K, V> = self.data;
            for (i, word) in self.words().enumerate() {
                let slot: &mut usize = &mut next[digit(word, shift)];
                dst.set(*slot, data.get(i));
                *slot += 1;
            }
        }
    }

    /// Scatters into the spare by one digit, and returns where each digit's items end.
    unsafe fn split(&self, shift: u32) -> Counts {
        // SAFETY: the scan gives each chunk's items of each digit a range of their own.
        unsafe {
            if self.len <= self.chunk_len() {
                let mut next: [Counts; 1] = [self.count(shift)];
                scan(&mut next);
                self.scatter(self.spare, shift, &mut next[0]);
                return next[0];
            }
            let mut next: Vec<Counts> =
                vec![[0; 1 << DIGIT_BITS]; self.len.div_ceil(self.chunk_len())];
            let rows = Ptr::new(next.as_mut_ptr());
            self.each_chunk(|chunk, i| *rows.at(i) = chunk.count(shift));
            scan(&mut next);
            let rows = Ptr::new(next.as_mut_ptr());
            self.each_chunk(|chunk, i| chunk.scatter(self.spare, shift, &mut *rows.at(i)));
            next[next.len() - 1]
        }
    }

    unsafe fn move_to_result(&self) {
        if self.into_spare {
            // SAFETY: by the type's contract.
            unsafe { self.data.copy_to(self.spare, self.len) };
        }
    }

    unsafe fn insertion_sort(&self) {
        // SAFETY: by the type's contract.
        unsafe {
            self.data.insertion_sort(self.len, |a, b| (self.key)(a) < (self.key)(b));
            self.move_to_result();
        }
    }

    /// Sorts keys that differ only in the bits of `varying`.
    unsafe fn sort(&self, varying: u64) {
        // SAFETY: every part is inside the bucket, and the parts are apart.
        unsafe {
            if varying == 0 {
                return self.move_to_result();
            }
            if self.len <= MAX_INSERTION {
                return self.insertion_sort();
            }
            let digits: usize = bottom_up_shifts(varying).count();
            let cached: bool = self.len * size_of::<(K, V)>() <= CACHED_BYTES;
            if cached && digits <= MAX_BOTTOM_UP_DIGITS && self.len >= 128 * digits {
                let pass = |bucket: Self, shift: u32| {
                    bucket.split(shift);
                    bucket.flipped()
                };
                return bottom_up_shifts(varying)
                    .fold(self.part(0, self.len), pass)
                    .move_to_result();
            }

            let shift: u32 = (varying.ilog2() + 1).saturating_sub(DIGIT_BITS);
            let (ends, split) = (self.split(shift), self.flipped());
            let start = |digit: usize| if digit == 0 { 0 } else { ends[digit - 1] };
            let sort_digit = |digit: usize| {
                let part: Self = split.part(start(digit), ends[digit] - start(digit));
                // A digit that took most of the items may hide more bits that no longer vary.
                let lopsided: bool = part.len > self.len / 2;
                part.sort(if lopsided {
                    part.varying_bits()
                } else {
                    varying & ((1 << shift) - 1)
                });
            };
            if self.len >= MIN_PARALLEL {
                return each_task(ends.len(), &sort_digit);
            }
            // One insertion sort serves a whole stretch of small buckets.
            let mut done: usize = 0;
            for digit in (0..ends.len()).filter(|&digit| ends[digit] - start(digit) > MAX_INSERTION)
            {
                split.part(done, start(digit) - done).insertion_sort();
                sort_digit(digit);
                done = ends[digit];
            }
            split.part(done, self.len - done).insertion_sort();
        }
    }
}

/// The shifts of the fewest digits that cover `varying`, lowest first.
fn bottom_up_shifts(mut varying: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let shift: u32 = varying.trailing_zeros();
        varying &= !0xffu64.checked_shl(shift)?;
        Some(shift)
    })
}

/// Turns each chunk's counts into where its first item of each digit goes.
fn scan(chunks: &mut [Counts]) {
    let mut total: usize = 0;
    for digit in 0..1 << DIGIT_BITS {
        for counts in &mut *chunks {
            total += std::mem::replace(&mut counts[digit], total);
        }
    }
}
