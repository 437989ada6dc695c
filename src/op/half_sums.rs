//! Sums of 16-bit floats, which run in `f32` and are rounded once. In their own type they would
//! stall: 2,048 plus 1 is 2,048 in `f16`.

use std::alloc::Layout;
use std::any::TypeId;
use std::marker::PhantomData;

use super::{Folding, Plus};
use crate::DeviceType;
use crate::fault::Faults;
use crate::items::function::{Accumulator, Function, Unary};
use crate::kernel::arguments::{Arguments, FaultSink};
use crate::kernel::source::Source;
use crate::kernel::{Functor, Token};

/// A conversion between floats, to the nearest.
trait Rounds<To>: DeviceType {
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

/// What sums of `T` run in, if not in `T` itself.
pub(super) fn accumulator<T: 'static>() -> Option<Accumulator> {
    in_f32::<T, half::f16>().or_else(in_f32::<T, half::bf16>)
}

/// `None` unless `T` is `H`.
fn in_f32<T: 'static, H: Rounds<f32>>() -> Option<Accumulator>
where
    f32: Rounds<H>,
{
    (TypeId::of::<T>() == TypeId::of::<H>()).then_some(Accumulator {
        op: const { &Folding::<f32, Plus>::new(&Plus) },
        item: Layout::new::<f32>(),
        widen: &Convert::<H, f32>(PhantomData),
        narrow: &Convert::<f32, H>(PhantomData),
    })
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
