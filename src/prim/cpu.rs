//! The steps of a sort on the CPU.

use std::marker::PhantomData;
use std::ptr::null;

use num_traits::AsPrimitive;

use super::by_index::{self, Engine, MAX_CARRIED_VALUE, Move, Shape, max_carried_key};
use super::scratch::Scratch;
use crate::backend::cpu::{Pairs, Shared, merge_sort, moves, radix_sort, segments};
use crate::function::erased::Faults;
use crate::function::fault::Fault;
use crate::order::Order;
use crate::{Algorithm, DeviceType, Result};

/// An instance of [`drive`].
pub(crate) type CpuDriver =
    unsafe fn(*const (), Option<&Faults>, &Scratch, &Shape<'_>) -> Result<()>;

/// Sorts, or only rehearses if there is nowhere to note `faults`.
///
/// # Safety
///
/// `order` points to an `O`. The shape's columns hold `T` and `V` in host memory.
pub(super) unsafe fn drive<A: Passes, T: DeviceType, V: Copy, O: Order<T>>(
    order: *const (),
    faults: Option<&Faults>,
    scratch: &Scratch,
    shape: &Shape<'_>,
) -> Result<()> {
    // SAFETY: the caller vouches for the pointer.
    let order = Guarded { order: unsafe { &*order.cast::<O>() }, faults };
    let engine = CpuEngine::<A, T, V, O> {
        steps: Steps { faults, scratch, shape },
        order,
        types: PhantomData,
    };
    // SAFETY: the caller vouches for the columns.
    unsafe { by_index::sort(&engine, scratch, shape) }
}

/// An order that notes a fault and carries on, so that the sort still ends in a permutation.
pub(super) struct Guarded<'a, O> {
    order: &'a O,
    faults: Option<&'a Faults>,
}

impl<O> Guarded<'_, O> {
    #[inline]
    fn or_note<R: Default>(&self, result: Result<R, Fault>) -> R {
        result.unwrap_or_else(|fault| {
            self.faults.inspect(|faults| faults.note(fault));
            R::default()
        })
    }
}

/// The steps that do not depend on the order.
pub(super) struct Steps<'a> {
    /// `None` in a rehearsal.
    faults: Option<&'a Faults>,
    scratch: &'a Scratch,
    shape: &'a Shape<'a>,
}

impl Steps<'_> {
    /// Puts both columns at their destinations, and gives `sort` each segment of those, room for as
    /// many again, and its length.
    unsafe fn in_place<K, V>(
        &self,
        keys: Move,
        values: Move,
        sort: impl Fn(Pairs<K, V>, Pairs<K, V>, usize) + Sync,
    ) {
        let len: usize = self.shape.len;
        let [keys, values] = [keys, values].map(|items| {
            let take = || self.scratch.take(len, items.item_bytes);
            let items = Move { dst: if items.dst.is_null() { take() } else { items.dst }, ..items };
            if self.faults.is_some() && items.item_bytes > 0 && !items.is_in_place() {
                // SAFETY: both sides have `len` items, and are apart.
                unsafe { moves::gather(items.src, items.dst, items.item_bytes, null(), 0, len) };
            }
            (items.dst, take())
        });
        let (data, spare) = (Pairs::new(keys.0, values.0), Pairs::new(keys.1, values.1));
        match (self.faults, self.shape.segments) {
            (None, _) => {}
            (_, None) => sort(data, spare, len),
            // SAFETY: the offsets were checked.
            (Some(faults), Some(all)) => unsafe {
                segments::each_segment(all, faults, &|own| {
                    sort(data.skip(own.start), spare.skip(own.start), own.len())
                });
            },
        }
    }
}

/// An algorithm's part in the steps. `I` is the type of an index.
pub(super) trait Passes {
    const ALGORITHM: Algorithm;

    unsafe fn sort<T: Sync, V, O: Order<T>>(
        steps: &Steps<'_>,
        order: &Guarded<'_, O>,
        keys: Move,
        values: Move,
    );

    unsafe fn sort_indices<T: Sync, I: AsPrimitive<usize> + Sync, O: Order<T>>(
        steps: &Steps<'_>,
        order: &Guarded<'_, O>,
        indices: Move,
    );
}

pub(super) enum ByRadix {}
pub(super) enum ByMerge {}

impl Passes for ByRadix {
    const ALGORITHM: Algorithm = Algorithm::Radix;

    unsafe fn sort<T: Sync, V, O: Order<T>>(
        steps: &Steps<'_>,
        order: &Guarded<'_, O>,
        keys: Move,
        values: Move,
    ) {
        let parts = steps.shape.key_parts();
        // SAFETY: the caller vouches for the columns, and the key is a pure function of the item.
        unsafe {
            steps.in_place::<T, V>(keys, values, |data, spare, len| {
                for (part, _) in parts.clone() {
                    // With one part, its number is a constant that the compiler can use.
                    let key = |item: &T| {
                        order.or_note(
                            order.order.key_part(item, if O::KEY_BITS <= 64 { 0 } else { part }),
                        )
                    };
                    radix_sort::sort(data, spare, len, &key);
                }
            });
        }
    }

    unsafe fn sort_indices<T: Sync, I: AsPrimitive<usize> + Sync, O: Order<T>>(
        steps: &Steps<'_>,
        order: &Guarded<'_, O>,
        indices: Move,
    ) {
        let (len, records) = (steps.shape.len, Shared(steps.shape.keys.src.cast::<T>().cast_mut()));
        let parts = steps.shape.key_parts();
        let words = Move::in_place(steps.scratch.take(len, 8), 8);
        // SAFETY: the indices are a permutation of the records' own, and each word is written
        // before it is read.
        unsafe {
            steps.in_place::<u64, I>(words, indices, |data, spare, len| {
                for (part, _) in parts.clone() {
                    data.set_keys(len, |index: &I| {
                        order.or_note(order.order.key_part(&*records.at(index.as_()), part))
                    });
                    radix_sort::sort_words(data, spare, len);
                }
            });
        }
    }
}

impl Passes for ByMerge {
    const ALGORITHM: Algorithm = Algorithm::Merge;

    unsafe fn sort<T: Sync, V, O: Order<T>>(
        steps: &Steps<'_>,
        order: &Guarded<'_, O>,
        keys: Move,
        values: Move,
    ) {
        let less = |a: &T, b: &T| order.or_note(order.order.is_less(a, b));
        // SAFETY: the caller vouches for the columns.
        unsafe {
            steps.in_place::<T, V>(keys, values, |data, spare, len| {
                merge_sort::sort(data, spare, len, &less)
            })
        };
    }

    unsafe fn sort_indices<T: Sync, I: AsPrimitive<usize> + Sync, O: Order<T>>(
        steps: &Steps<'_>,
        order: &Guarded<'_, O>,
        indices: Move,
    ) {
        let records = Shared(steps.shape.keys.src.cast::<T>().cast_mut());
        // SAFETY: the indices are a permutation of the records' own.
        unsafe {
            let less = |a: &I, b: &I| {
                order.or_note(order.order.is_less(&*records.at(a.as_()), &*records.at(b.as_())))
            };
            steps.in_place::<I, ()>(indices, Move::NOTHING, |data, spare, len| {
                merge_sort::sort(data, spare, len, &less)
            });
        }
    }
}

struct CpuEngine<'a, A, T, V, O> {
    steps: Steps<'a>,
    order: Guarded<'a, O>,
    types: PhantomData<(A, T, V)>,
}

/// The `const` tests keep the sorts that these types never reach from being compiled.
impl<A: Passes, T: DeviceType, V: Copy, O: Order<T>> Engine for CpuEngine<'_, A, T, V, O> {
    unsafe fn sort(&self, keys: Move, values: Move) -> Result<()> {
        // SAFETY: the values are `V` if that is small enough to carry, and otherwise indices.
        unsafe {
            if const { size_of::<T>() > max_carried_key(A::ALGORITHM) } {
                unreachable!("big keys are sorted by index");
            } else if const { size_of::<V>() <= MAX_CARRIED_VALUE } {
                A::sort::<T, V, O>(&self.steps, &self.order, keys, values);
            } else if values.item_bytes == 4 {
                A::sort::<T, u32, O>(&self.steps, &self.order, keys, values);
            } else {
                A::sort::<T, u64, O>(&self.steps, &self.order, keys, values);
            }
        }
        Ok(())
    }

    unsafe fn sort_indices(&self, indices: Move) -> Result<()> {
        // SAFETY: the index type has the column's width.
        unsafe {
            if const { size_of::<T>() <= max_carried_key(A::ALGORITHM) } {
                unreachable!("small keys are carried");
            } else if indices.item_bytes == 4 {
                A::sort_indices::<T, u32, O>(&self.steps, &self.order, indices);
            } else {
                A::sort_indices::<T, u64, O>(&self.steps, &self.order, indices);
            }
        }
        Ok(())
    }

    unsafe fn gather(&self, items: Move, indices: *const u8, index_bytes: usize) -> Result<()> {
        if self.steps.faults.is_some() {
            let Move { src, dst, item_bytes } = items;
            // SAFETY: by the trait's contract.
            unsafe {
                moves::gather(src, dst, item_bytes, indices, index_bytes, self.steps.shape.len)
            };
        }
        Ok(())
    }

    unsafe fn copy(&self, items: Move) -> Result<()> {
        // SAFETY: by the trait's contract.
        unsafe { self.gather(items, null(), 0) }
    }
}
