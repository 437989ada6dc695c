//! Sums of 16-bit floats, which run in `f32` and are rounded once. In their own type they would
//! stall: 2,048 plus 1 is 2,048 in `f16`.

use std::alloc::Layout;

use crate::function::erased::{Fold, Unary};
use crate::items::{Items, Kind};

/// A wider type for a fold to run in.
#[derive(Clone, Copy)]
pub struct Accumulator {
    /// The same operation on the wider type.
    pub(crate) op: &'static dyn Fold,
    item: Layout,
    widen: &'static dyn Unary,
    narrow: &'static dyn Unary,
}

impl Accumulator {
    /// The same input in the wider type. One that was left out stays so.
    pub(crate) fn input<'a>(&self, items: &Items<'a>) -> Items<'a> {
        let kind = Kind::Mapped(Box::new(items.clone()), self.widen);
        if items.is_given() {
            Items { len: items.len, item: self.item, kind }
        } else {
            Items::default()
        }
    }

    /// An output that takes the wider type, and rounds each item into `items`.
    pub(crate) fn output<'a>(&self, items: &Items<'a>) -> Items<'a> {
        let kind = Kind::Converted(Box::new(items.clone()), self.narrow);
        Items { len: items.len, item: self.item, kind }
    }

    /// What sums of `T` run in, if not in `T` itself.
    pub(crate) fn of_sums<T: 'static>() -> Option<Self> {
        #[cfg(feature = "half")]
        {
            use std::any::TypeId;
            let known = [halves::in_f32::<half::f16>(), halves::in_f32::<half::bf16>()];
            known.into_iter().find(|(id, _)| *id == TypeId::of::<T>()).map(|(_, wider)| wider)
        }
        #[cfg(not(feature = "half"))]
        None
    }
}

#[cfg(feature = "half")]
mod halves {
    use std::alloc::Layout;
    use std::any::TypeId;
    use std::marker::PhantomData;

    use super::Accumulator;
    use crate::DeviceType;
    use crate::function::erased::{Faults, Function, Unary};
    use crate::kernel::arguments::{Arguments, FaultSink};
    use crate::kernel::source::Source;
    use crate::kernel::{Functor, Token};
    use crate::op::{Folding, Plus};

    /// A conversion between floats, to the nearest.
    pub(super) trait Rounds<To>: DeviceType {
        fn round(self) -> To;
    }

    macro_rules! rounds {
        ($($half:ty),*) => {$(
            impl Rounds<f32> for $half {
                fn round(self) -> f32 {
                    self.to_f32()
                }
            }
            impl Rounds<$half> for f32 {
                fn round(self) -> $half {
                    <$half>::from_f32(self)
                }
            }
        )*};
    }
    rounds!(half::f16, half::bf16);

    pub(super) fn in_f32<H: Rounds<f32>>() -> (TypeId, Accumulator)
    where
        f32: Rounds<H>,
    {
        let accumulator = Accumulator {
            op: const { &Folding::<f32, Plus>::new(&Plus) },
            item: Layout::new::<f32>(),
            widen: &Convert::<H, f32>(PhantomData),
            narrow: &Convert::<f32, H>(PhantomData),
        };
        (TypeId::of::<H>(), accumulator)
    }

    /// `Convert` of hip/views/op.hpp.
    struct Convert<A, B>(PhantomData<fn(A) -> B>);

    impl<A: Rounds<B>, B: DeviceType> Functor for Convert<A, B> {
        fn identify(&self, id: &mut Vec<Token>) {
            id.push(Token::of::<Self>());
        }

        fn declare(&self, source: &mut Source) -> String {
            source.include("views/op.hpp");
            format!("Convert<{}, {}>", source.declare(A::TYPE), source.declare(B::TYPE))
        }

        fn arguments(&self, _: FaultSink, _: &mut Arguments) {}
    }

    impl<A: Rounds<B>, B: DeviceType> Function for Convert<A, B> {}

    impl<A: Rounds<B>, B: DeviceType> Unary for Convert<A, B> {
        unsafe fn map(&self, from: *const u8, to: *mut u8, count: usize, _: &Faults) {
            let (from, to) = (from.cast::<A>(), to.cast::<B>());
            // SAFETY: by the trait's contract.
            (0..count).for_each(|i| unsafe {
                to.add(i).write_unaligned(from.add(i).read_unaligned().round())
            });
        }
    }
}
