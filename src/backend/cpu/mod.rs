//! The CPU's kernels, on `rayon`.
//!
//! Items are moved as `MaybeUninit`, so their padding is never read as a value.

pub(crate) mod fold;
mod items;
pub(crate) mod map;
pub(crate) mod merge_sort;
pub(crate) mod moves;
pub(crate) mod radix_sort;
pub(crate) mod search;
pub(crate) mod segments;

use std::mem::MaybeUninit;

use rayon::prelude::*;

/// Below this many items, handing work to another thread costs more than doing it.
const MIN_PARALLEL: usize = 1 << 13;

/// Runs `task` on each number below `count`, in parallel. Taking it as `dyn` keeps `rayon`'s
/// machinery from being compiled again for every type that is sorted.
fn each_task(count: usize, task: &(dyn Fn(usize) + Sync)) {
    match count {
        1 => task(0),
        _ => (0..count).into_par_iter().for_each(task),
    }
}

/// Calls `work` with the start and the length of each chunk of `len` items, in parallel.
fn each_chunk(len: usize, chunk: usize, work: &(dyn Fn(usize, usize) + Sync)) {
    each_task(len.div_ceil(chunk), &|i| work(i * chunk, chunk.min(len - i * chunk)));
}

/// A pointer that threads share. Each use keeps their writes apart.
pub(crate) struct Shared<T>(pub *mut T);

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<T> Copy for Shared<T> {}
// SAFETY: only `Send + Sync` items are sorted, and every access is `unsafe` on its own.
unsafe impl<T> Send for Shared<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Shared<T> {
    #[inline(always)]
    pub fn at(self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}

/// A column of keys beside one of values. Each `unsafe` method needs its indices to be in bounds,
/// and no other thread to write them.
pub(crate) struct Pairs<K, V> {
    keys: Shared<MaybeUninit<K>>,
    values: Shared<MaybeUninit<V>>,
}

impl<K, V> Clone for Pairs<K, V> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<K, V> Copy for Pairs<K, V> {}

type Pair<K, V> = (MaybeUninit<K>, MaybeUninit<V>);

impl<K, V> Pairs<K, V> {
    pub fn new(keys: *mut u8, values: *mut u8) -> Self {
        // An empty value may want more alignment than scratch has, and needs no memory at all.
        let values = if size_of::<V>() == 0 { std::ptr::dangling_mut() } else { values.cast() };
        Self { keys: Shared(keys.cast()), values: Shared(values) }
    }

    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self { keys: Shared(self.keys.at(count)), values: Shared(self.values.at(count)) }
    }

    #[inline(always)]
    unsafe fn key<'a>(self, index: usize) -> &'a K {
        // SAFETY: by the type's contract, and the callers read only what was written.
        unsafe { (*self.keys.at(index)).assume_init_ref() }
    }

    #[inline(always)]
    unsafe fn get(self, index: usize) -> Pair<K, V> {
        // SAFETY: by the type's contract.
        unsafe { (self.keys.at(index).read(), self.values.at(index).read()) }
    }

    #[inline(always)]
    unsafe fn set(self, index: usize, (key, value): Pair<K, V>) {
        // SAFETY: by the type's contract.
        unsafe {
            self.keys.at(index).write(key);
            self.values.at(index).write(value);
        }
    }

    unsafe fn copy_to(self, dst: Self, len: usize) {
        // SAFETY: by the type's contract, and the callers' two buffers are apart.
        unsafe {
            self.keys.0.copy_to_nonoverlapping(dst.keys.0, len);
            self.values.0.copy_to_nonoverlapping(dst.values.0, len);
        }
    }

    /// Writes each key as a function of its value.
    pub unsafe fn set_keys(self, len: usize, key: impl Fn(&V) -> K + Sync) {
        // SAFETY: by the type's contract; each index goes to one thread.
        each_chunk(len, MIN_PARALLEL, &|start, count| unsafe {
            for i in start..start + count {
                (*self.keys.at(i)).write(key((*self.values.at(i)).assume_init_ref()));
            }
        });
    }

    /// A stable sort for a few items, or for items that are near their places.
    #[inline]
    unsafe fn insertion_sort(self, len: usize, less: impl Fn(&K, &K) -> bool) {
        for i in 1..len {
            // SAFETY: by the type's contract; the hole stays in `0..=i`, whatever `less` says.
            unsafe {
                let (item, mut hole) = (self.get(i), i);
                while hole > 0 && less(item.0.assume_init_ref(), self.key(hole - 1)) {
                    self.set(hole, self.get(hole - 1));
                    hole -= 1;
                }
                self.set(hole, item);
            }
        }
    }
}
