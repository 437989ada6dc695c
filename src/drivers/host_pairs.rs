//! Typed columns in host memory, which the CPU's sorts work on.
//!
//! Items are moved as `MaybeUninit`, so their padding is never read as a value.

use std::mem::MaybeUninit;

use super::pairs::Buffer;
use crate::exec::cpu::each_chunk;
use crate::kernel::Ptr;

/// Below this many items, handing work to another thread costs more than doing it.
pub(super) const MIN_PARALLEL: usize = 1 << 13;

/// A column of keys beside one of values. Each `unsafe` method needs its indices to be in bounds,
/// and no other thread to write them.
pub(super) struct HostPairs<K, V> {
    keys: Ptr<MaybeUninit<K>>,
    values: Ptr<MaybeUninit<V>>,
}

impl<K, V> Clone for HostPairs<K, V> {
    fn clone(&self) -> Self {
        *self
    }
}
impl<K, V> Copy for HostPairs<K, V> {}

type Pair<K, V> = (MaybeUninit<K>, MaybeUninit<V>);

impl<K, V> HostPairs<K, V> {
    /// Values that have no bytes need no memory.
    pub fn new(buffer: Buffer) -> Self {
        let dangling = Ptr::new(std::ptr::dangling_mut());
        let keys = buffer.keys.expect("the CPU sorts keys in a buffer of its own").cast();
        Self { keys, values: buffer.values.map_or(dangling, Ptr::cast) }
    }

    #[inline(always)]
    pub unsafe fn skip(self, count: usize) -> Self {
        // SAFETY: by the type's contract.
        unsafe { Self { keys: self.keys.skip(count), values: self.values.skip(count) } }
    }

    #[inline(always)]
    pub unsafe fn key<'a>(self, index: usize) -> &'a K {
        // SAFETY: by the type's contract, and the callers read only what was written.
        unsafe { (*self.keys.at(index)).assume_init_ref() }
    }

    #[inline(always)]
    pub unsafe fn get(self, index: usize) -> Pair<K, V> {
        // SAFETY: by the type's contract.
        unsafe { (self.keys.at(index).read(), self.values.at(index).read()) }
    }

    #[inline(always)]
    pub unsafe fn set(self, index: usize, (key, value): Pair<K, V>) {
        // SAFETY: by the type's contract.
        unsafe {
            self.keys.at(index).write(key);
            self.values.at(index).write(value);
        }
    }

    pub unsafe fn copy_to(self, dst: Self, len: usize) {
        // SAFETY: by the type's contract, and the callers' two buffers are apart.
        unsafe {
            self.keys.raw().copy_to_nonoverlapping(dst.keys.raw(), len);
            self.values.raw().copy_to_nonoverlapping(dst.values.raw(), len);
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
    pub unsafe fn insertion_sort(self, len: usize, less: impl Fn(&K, &K) -> bool) {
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
