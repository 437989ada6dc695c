//! The functions that the algorithms apply, with their types erased.
//!
//! On the CPU each takes many items at once, so that its inner loop is compiled for their type.
//! Every pointer is to that many items of the function's own types, at any alignment.

use std::sync::OnceLock;

use super::fault::{Fault, Outcome};
use crate::kernel::arguments::{Arguments, FaultSink};
use crate::kernel::source::Source;
use crate::kernel::{Functor, Token};
use crate::memory::region::Region;
use crate::refusal::Refusal;
use crate::{Error, Result};

/// The first thing that went wrong in a call on the CPU, which carries on with valid items.
#[derive(Default)]
pub struct Faults(OnceLock<Error>);

impl Faults {
    #[cold]
    pub(crate) fn note(&self, fault: Fault) {
        self.0.get_or_init(|| fault.into());
    }

    /// Only the first is put into words, however many items are bad.
    #[cold]
    pub(crate) fn refuse(&self, refusal: Refusal, value: u64, limit: u64, is_signed: bool) {
        self.0.get_or_init(|| refusal.error(value, limit, is_signed));
    }

    #[inline]
    pub(crate) fn or_else<R>(&self, outcome: Outcome<R>, otherwise: impl FnOnce() -> R) -> R {
        outcome.unwrap_or_else(|fault| {
            self.note(fault);
            otherwise()
        })
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.0.get().cloned().map_or(Ok(()), Err)
    }
}

pub trait Function: Functor + Sync {
    /// Whether it may fault.
    fn runs_user_code(&self) -> bool {
        false
    }

    fn captured_slices<'a>(&'a self, _slices: &mut Vec<Region<'a>>) {}
}

pub trait Unary: Function {
    /// # Safety
    ///
    /// See the module.
    unsafe fn map(&self, from: *const u8, to: *mut u8, count: usize, faults: &Faults);
}

pub trait Relation: Function {
    /// Tests each item of `a` against its fellow in `b`.
    ///
    /// # Safety
    ///
    /// See the module.
    unsafe fn test(&self, a: *const u8, b: *const u8, holds: &mut [bool], faults: &Faults);
}

/// Where a fold leaves its total as it goes.
#[derive(Clone, Copy)]
pub enum Trace {
    Nowhere,
    BeforeEach(*mut u8),
    AfterEach(*mut u8),
}

pub trait Fold: Function {
    /// Folds the items into `total`, which is one item.
    ///
    /// # Safety
    ///
    /// See the module.
    unsafe fn fold(
        &self,
        total: *mut u8,
        from: *const u8,
        count: usize,
        trace: Trace,
        faults: &Faults,
    );

    /// The wider type that a driver must run this fold in, if there is one.
    fn accumulator(&self) -> Option<crate::accumulator::Accumulator> {
        None
    }
}

/// [`Fold::fold`] for a type.
#[inline]
pub(crate) unsafe fn fold_as<T: Copy>(
    total: *mut u8,
    from: *const u8,
    count: usize,
    trace: Trace,
    op: impl Fn(&T, &T) -> T,
) {
    // SAFETY: the caller vouches for the items.
    unsafe {
        let mut sum: T = total.cast::<T>().read_unaligned();
        for i in 0..count {
            let next: T = op(&sum, &from.cast::<T>().add(i).read_unaligned());
            match trace {
                Trace::Nowhere => {}
                Trace::BeforeEach(to) => to.cast::<T>().add(i).write_unaligned(sum),
                Trace::AfterEach(to) => to.cast::<T>().add(i).write_unaligned(next),
            }
            sum = next;
        }
        total.cast::<T>().write_unaligned(sum);
    }
}

/// The negation of a `bool`.
pub(crate) struct Not;

impl Functor for Not {
    fn identify(&self, id: &mut Vec<Token>) {
        id.push(Token::of::<Self>());
    }

    fn declare(&self, _: &mut Source) -> String {
        "Not".into()
    }

    fn arguments(&self, _: FaultSink, _: &mut Arguments) {}
}

impl Function for Not {}

impl Unary for Not {
    unsafe fn map(&self, from: *const u8, to: *mut u8, count: usize, _: &Faults) {
        // SAFETY: by the trait's contract.
        (0..count).for_each(|i| unsafe { to.add(i).write(from.add(i).read() ^ 1) });
    }
}
