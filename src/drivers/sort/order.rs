//! A sort's order with its types erased. This is the only generic code of a sort.

use std::alloc::Layout;
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::OnceLock;

use num_traits::AsPrimitive;

use super::{MAX_CARRIED_VALUE, max_carried_key};
use crate::drivers::host_pairs::HostPairs;
use crate::drivers::pairs::Buffer;
use crate::drivers::radix_sort::cpu::{BARE, NARROW};
use crate::drivers::{merge_sort, radix_sort};
use crate::fault::Faults;
use crate::items::function::Function;
use crate::kernel::{Functor, Ptr};
use crate::order::narrow::Narrowed;
use crate::order::{Order, Typed};
use crate::types::ranking::Route;
use crate::{Algorithm, DeviceType, Result};

pub(crate) trait SortOrder: Sync {
    fn algorithm(&self) -> Algorithm;

    /// For a radix sort, the bits of the key that matter.
    fn key_bits(&self) -> Range<u32>;

    fn function(&self) -> &dyn Function;

    /// The bytes of a part of a radix key: 4 or 8.
    fn word_bytes(&self) -> usize;

    /// Whether the keys are tuples or arrays of numbers, which digits can sort as well as
    /// comparisons can.
    fn is_packed_numbers(&self) -> bool;

    /// The order on just the fields that it reads, and their layout, if those are few.
    fn narrowed(&self) -> Option<(&dyn Functor, Layout)>;

    unsafe fn sort_on_cpu(&self, stretch: Stretch<'_>);
}

/// Some pairs in host memory, to be sorted where they lie.
pub(crate) struct Stretch<'a> {
    pub(super) data: Buffer,
    pub(super) spare: Buffer,
    pub(super) range: Range<usize>,
    /// What the indices point into, if the keys are too big to carry.
    pub(super) records: Option<Ptr>,
    /// The bytes of an index, if one of the columns holds those.
    pub(super) index_bytes: usize,
    pub(super) faults: &'a Faults,
}

impl Stretch<'_> {
    /// The pairs and their spare, from the start of the range.
    unsafe fn typed<K, V>(&self) -> [HostPairs<K, V>; 2] {
        // SAFETY: the range lies inside both buffers.
        [self.data, self.spare]
            .map(|buffer| unsafe { HostPairs::new(buffer).skip(self.range.start) })
    }
}

/// The order `O` on keys `T` with values `V`, by the algorithm of `R`.
pub(crate) struct Sorting<'a, R, T, V, O> {
    order: &'a O,
    typed: Typed<'a, T, O>,
    /// Short sorts of small items never ask for it.
    narrowed: OnceLock<Option<Narrowed<'a, T, O>>>,
    key_bits: Range<u32>,
    types: PhantomData<fn(R, V)>,
}

impl<'a, R: Route, T: DeviceType, V: Copy, O: Order<T>> Sorting<'a, R, T, V, O> {
    const IS_RADIX: bool = matches!(R::ALGORITHM, Algorithm::Radix);

    pub fn new(order: &'a O) -> Result<Self> {
        let narrowed = OnceLock::new();
        Ok(Self {
            order,
            typed: Typed::new(order),
            narrowed,
            key_bits: order.key_range()?,
            types: PhantomData,
        })
    }

    /// After a fault these carry on, so that the sort still ends in a permutation.
    #[inline]
    fn is_less(&self, a: &T, b: &T, faults: &Faults) -> bool {
        faults.or_else(self.order.is_less(a, b), || false)
    }

    #[inline]
    fn key_part(&self, item: &T, part: u32, faults: &Faults) -> u64 {
        // With one part, its number is a constant that the compiler can use.
        faults.or_else(self.order.key_part(item, if O::KEY_BITS <= 64 { 0 } else { part }), || 0)
    }

    /// Whether the keys are numbers of so many bytes, with values `W` that have none.
    const fn is_bare<W>(bytes: usize) -> bool {
        let is_number: bool = !O::RUNS_USER_CODE && O::KEY_BITS as usize == 8 * bytes;
        is_number && size_of::<T>() == bytes && align_of::<T>() == bytes && size_of::<W>() == 0
    }

    /// Sorts keys beside values of the type `W`.
    unsafe fn carry<W>(&self, stretch: Stretch<'_>) {
        let (len, faults) = (stretch.range.len(), stretch.faults);
        // SAFETY: the caller vouches for the types, and a key is a pure function of its item.
        unsafe {
            let [data, spare] = stretch.typed::<T, W>();
            if const { !Self::IS_RADIX } {
                merge_sort::cpu::sort(data, spare, len, &|a, b| self.is_less(a, b, faults));
            } else {
                for (part, _) in radix_sort::parts(&self.key_bits) {
                    let key = |item: &T| self.key_part(item, part, faults);
                    if const { Self::is_bare::<W>(4) } {
                        radix_sort::cpu::sort::<_, _, _, { NARROW | BARE }>(data, spare, len, &key);
                    } else if const { Self::is_bare::<W>(8) } {
                        radix_sort::cpu::sort::<_, _, _, BARE>(data, spare, len, &key);
                    } else if const { O::KEY_BITS <= 32 } {
                        radix_sort::cpu::sort::<_, _, _, NARROW>(data, spare, len, &key);
                    } else {
                        radix_sort::cpu::sort::<_, _, _, 0>(data, spare, len, &key);
                    }
                }
            }
        }
    }

    /// Sorts indices of the type `I`.
    unsafe fn by_index<I: AsPrimitive<usize> + Sync>(&self, stretch: Stretch<'_>) {
        let (len, faults) = (stretch.range.len(), stretch.faults);
        let records: Ptr<T> = stretch.records.expect("big keys are sorted by index").cast();
        // SAFETY: the indices are a permutation of the records' own, and each word is written
        // before it is read.
        unsafe {
            let record = |index: &I| &*records.at(index.as_());
            if const { !Self::IS_RADIX } {
                let [data, spare] = stretch.typed::<I, ()>();
                merge_sort::cpu::sort(data, spare, len, &|a, b| {
                    self.is_less(record(a), record(b), faults)
                });
            } else {
                let [data, spare] = stretch.typed::<u64, I>();
                for (part, _) in radix_sort::parts(&self.key_bits) {
                    data.set_keys(len, |index| self.key_part(record(index), part, faults));
                    radix_sort::cpu::sort_words(data, spare, len);
                }
            }
        }
    }
}

impl<R: Route, T: DeviceType, V: Copy, O: Order<T>> SortOrder for Sorting<'_, R, T, V, O> {
    fn algorithm(&self) -> Algorithm {
        R::ALGORITHM
    }

    fn key_bits(&self) -> Range<u32> {
        self.key_bits.clone()
    }

    fn word_bytes(&self) -> usize {
        if O::KEY_BITS <= 32 { 4 } else { 8 }
    }

    fn is_packed_numbers(&self) -> bool {
        O::HAS_WHOLE_KEY && O::KEY_BITS > 0 && O::Route::ALGORITHM == Algorithm::Merge
    }

    fn function(&self) -> &dyn Function {
        &self.typed
    }

    fn narrowed(&self) -> Option<(&dyn Functor, Layout)> {
        let order: &Narrowed<'_, T, O> =
            self.narrowed.get_or_init(|| Narrowed::new(self.order)).as_ref()?;
        Some((order, Layout::array::<u32>(order.key_bytes() / 4).ok()?))
    }

    /// The tests mirror [`choose`](super::choose). They are `const`, so that the sorts which these
    /// types never reach are not compiled.
    unsafe fn sort_on_cpu(&self, stretch: Stretch<'_>) {
        let is_narrow: bool = stretch.index_bytes == 4;
        // SAFETY: these are the types that the method puts in the columns.
        unsafe {
            if const { size_of::<T>() > max_carried_key(R::ALGORITHM) } {
                if is_narrow {
                    self.by_index::<u32>(stretch)
                } else {
                    self.by_index::<u64>(stretch)
                }
            } else if const { size_of::<V>() <= MAX_CARRIED_VALUE } {
                self.carry::<V>(stretch);
            } else if is_narrow {
                self.carry::<u32>(stretch);
            } else {
                self.carry::<u64>(stretch);
            }
        }
    }
}
