//! The iterators that wrap others. `back` says which end to step from.

use std::marker::PhantomData;
use std::mem::{replace, take};

use super::{IntoSteps, Steps, iterator_type};
use crate::function::closure::Closure;
use crate::function::fault::Outcome;
use crate::types::layout::{Described, Type};

/// Implements [`Steps`] for an adapter, from the body of `step` and any other items.
macro_rules! steps {
    ([$($generics:tt)*] $ty:ty => $Item:ty, |$this:ident, $back:ident| $step:block $($more:item)*) => {
        impl<$($generics)*> Steps for $ty {
            type Item = $Item;

            #[inline(always)]
            fn step(&mut $this, $back: bool) -> Outcome<Option<$Item>> $step

            $($more)*
        }
    };
}

/// The items of an adapter that gives one item for each of `$inner`'s.
macro_rules! one_for_one {
    (|$this:ident| $inner:expr) => {
        const REVERSES: bool = I::REVERSES;
        const HAS_LEN: bool = I::HAS_LEN;

        #[inline(always)]
        fn left(&$this) -> usize {
            $inner.left()
        }
    };
}

pub struct ByRef<R>(pub(crate) R);

// SAFETY: the host never reads it as bytes.
unsafe impl<I: Described> Described for ByRef<&mut I> {
    type Erased = ByRef<&'static mut I::Erased>;
    const TYPE: &'static Type = &iterator_type("iter::ByRef", &[I::TYPE]);
}

steps!([I: Steps] ByRef<&mut I> => I::Item, |self, back| { self.0.step(back) }
    one_for_one!(|self| self.0);

    #[inline(always)]
    fn pass(&mut self, back: bool, count: usize) -> Outcome<bool> {
        self.0.pass(back, count)
    }
);

#[derive(Clone)]
pub struct Rev<I>(I);

impl<I: Steps> Rev<I> {
    #[inline(always)]
    pub(crate) fn new(inner: I) -> Self {
        const { assert!(I::REVERSES, "on the device, this iterator cannot go backwards") };
        Self(inner)
    }
}

steps!([I: Steps] Rev<I> => I::Item, |self, back| { self.0.step(!back) }
    one_for_one!(|self| self.0);

    #[inline(always)]
    fn pass(&mut self, back: bool, count: usize) -> Outcome<bool> {
        self.0.pass(!back, count)
    }
);

#[derive(Clone)]
pub struct Copied<I, T>(I, PhantomData<T>);

impl<I, T> Copied<I, T> {
    #[inline(always)]
    pub(crate) fn new(inner: I) -> Self {
        Self(inner, PhantomData)
    }
}

steps!(['a, T: Described + Copy + 'a, I: Steps<Item = &'a T>] Copied<I, T> => T, |self, back| {
        Ok(self.0.step(back)?.copied())
    }
    one_for_one!(|self| self.0);

    #[inline(always)]
    fn pass(&mut self, back: bool, count: usize) -> Outcome<bool> {
        self.0.pass(back, count)
    }
);

#[derive(Clone)]
pub struct Enumerate<I, Pair> {
    inner: I,
    taken: usize,
    pair: PhantomData<Pair>,
}

impl<I: Steps> Enumerate<I, (usize, I::Item)> {
    #[inline(always)]
    pub(crate) fn new(inner: I) -> Self {
        Self { inner, taken: 0, pair: PhantomData }
    }
}

steps!([I: Steps<Item = T>, T: Described] Enumerate<I, (usize, T)> => (usize, T), |self, back| {
        let Some(item) = self.inner.step(back)? else { return Ok(None) };
        let next: usize = self.taken.wrapping_add(if back { self.inner.left() } else { 1 });
        Ok(Some((if back { next } else { replace(&mut self.taken, next) }, item)))
    }
    const REVERSES: bool = I::REVERSES && I::HAS_LEN;
    const HAS_LEN: bool = I::HAS_LEN;

    #[inline(always)]
    fn left(&self) -> usize {
        self.inner.left()
    }

    #[inline(always)]
    fn pass(&mut self, back: bool, count: usize) -> Outcome<bool> {
        self.taken = self.taken.wrapping_add(if back { 0 } else { count });
        self.inner.pass(back, count)
    }
);

#[derive(Clone)]
pub struct Zip<A, B, Pair>(A, B, PhantomData<Pair>);

impl<A, B, Pair> Zip<A, B, Pair> {
    #[inline(always)]
    pub(crate) fn new(a: A, b: B) -> Self {
        Self(a, b, PhantomData)
    }
}

steps!([A: Steps<Item = T>, B: Steps<Item = U>, T: Described, U: Described] Zip<A, B, (T, U)> => (T, U),
    |self, back| {
        if back {
            let common: usize = self.left();
            self.0.pass(back, self.0.left() - common)?;
            self.1.pass(back, self.1.left() - common)?;
        }
        let Some(first) = self.0.step(back)? else { return Ok(None) };
        Ok(self.1.step(back)?.map(|second| (first, second)))
    }
    const REVERSES: bool = A::REVERSES && B::REVERSES && Self::HAS_LEN;
    const HAS_LEN: bool = A::HAS_LEN && B::HAS_LEN;

    #[inline(always)]
    fn left(&self) -> usize {
        self.0.left().min(self.1.left())
    }

    #[inline]
    fn pass(&mut self, back: bool, count: usize) -> Outcome<bool> {
        if back || !Self::HAS_LEN {
            return self.pass_by_steps(back, count);
        }
        let passed: usize = count.min(self.left());
        Ok(self.0.pass(back, passed)? && self.1.pass(back, passed)? && passed == count)
    }
);

/// Each part is dropped when it runs out.
#[derive(Clone)]
pub struct Joined<A, B>(pub(crate) Option<A>, pub(crate) Option<B>);

#[inline(always)]
fn step_of<I: Steps>(part: &mut Option<I>, back: bool) -> Outcome<Option<I::Item>> {
    let item: Option<I::Item> = part.as_mut().map_or(Ok(None), |part| part.step(back))?;
    if item.is_none() {
        *part = None;
    }
    Ok(item)
}

steps!([A: Steps, B: Steps<Item = A::Item>] Joined<A, B> => A::Item, |self, back| {
        match if back { step_of(&mut self.1, back) } else { step_of(&mut self.0, back) } {
            Ok(None) if back => step_of(&mut self.0, back),
            Ok(None) => step_of(&mut self.1, back),
            item => item,
        }
    }
    const REVERSES: bool = A::REVERSES && B::REVERSES;
);

#[derive(Clone)]
pub struct Skip<I> {
    pub(crate) inner: I,
    pub(crate) pending: usize,
}

steps!([I: Steps] Skip<I> => I::Item, |self, back| {
        let has_more: bool = if back { self.left() > 0 } else { self.pass(back, 0)? };
        if has_more { self.inner.step(back) } else { Ok(None) }
    }
    const REVERSES: bool = I::REVERSES && I::HAS_LEN;
    const HAS_LEN: bool = I::HAS_LEN;

    #[inline(always)]
    fn left(&self) -> usize {
        self.inner.left().saturating_sub(self.pending)
    }

    #[inline]
    fn pass(&mut self, back: bool, count: usize) -> Outcome<bool> {
        if back {
            return self.pass_by_steps(back, count);
        }
        let pending: usize = take(&mut self.pending);
        let mut pass = |count: usize| Ok(count == 0 || self.inner.pass(back, count)?);
        Ok(pass(pending)? && pass(count)?)
    }
);

#[derive(Clone)]
pub struct Take<I> {
    pub(crate) inner: I,
    pub(crate) left: usize,
}

steps!([I: Steps] Take<I> => I::Item, |self, back| {
        if self.left == 0 {
            return Ok(None);
        } else if back {
            self.inner.pass(back, self.inner.left() - self.left())?;
        }
        self.left -= 1;
        self.inner.step(back)
    }
    const REVERSES: bool = I::REVERSES && I::HAS_LEN;
    const HAS_LEN: bool = I::HAS_LEN;

    #[inline(always)]
    fn left(&self) -> usize {
        self.inner.left().min(self.left)
    }

    #[inline]
    fn pass(&mut self, back: bool, count: usize) -> Outcome<bool> {
        if back {
            return self.pass_by_steps(back, count);
        }
        let passed: usize = count.min(self.left);
        self.left -= passed;
        Ok(self.inner.pass(back, passed)? && passed == count)
    }
);

#[derive(Clone)]
pub struct StepBy<I> {
    pub(crate) inner: I,
    pub(crate) stride: usize,
    /// How many to pass over before the next from the front.
    pub(crate) pending: usize,
}

steps!([I: Steps] StepBy<I> => I::Item, |self, back| {
        let count: usize = match back {
            true if self.left() == 0 => return Ok(None),
            true => (self.inner.left() - self.pending - 1) % self.stride,
            false => replace(&mut self.pending, self.stride - 1),
        };
        if self.inner.pass(back, count)? { self.inner.step(back) } else { Ok(None) }
    }
    const REVERSES: bool = I::REVERSES && I::HAS_LEN;
    const HAS_LEN: bool = I::HAS_LEN;

    #[inline(always)]
    fn left(&self) -> usize {
        self.inner.left().saturating_sub(self.pending).div_ceil(self.stride)
    }
);

/// Declares adapters that hold a closure `f`, and any other fields.
macro_rules! with_closures {
    ($($Name:ident $({ $field:ident })?),*) => {$(
        #[derive(Clone)]
        pub struct $Name<I, F> {
            pub(crate) inner: I,
            pub(crate) f: F,
            $(pub(crate) $field: bool,)?
        }
        twins!($Name[]<I, F>,);
    )*};
}
with_closures!(Map, Filter, FilterMap, MapWhile, SkipWhile { is_past }, TakeWhile { is_past });

steps!([I: Steps, U, M: 'static, F: FnMut(I::Item) -> Outcome<U>] Map<I, Closure<M, F>> => U,
    |self, back| { self.inner.step(back)?.map(&mut self.f.0).transpose() }
    one_for_one!(|self| self.inner);
);

/// The first that `f` makes of the items.
#[inline(always)]
pub(crate) fn find_map<I: Steps, U>(
    items: &mut I,
    back: bool,
    mut f: impl FnMut(I::Item) -> Outcome<Option<U>>,
) -> Outcome<Option<U>> {
    while let Some(item) = items.step(back)? {
        if let Some(found) = f(item)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

steps!([I: Steps, M: 'static, F: FnMut(&I::Item) -> Outcome<bool>] Filter<I, Closure<M, F>> => I::Item,
    |self, back| { find_map(&mut self.inner, back, |item| Ok(self.f.0(&item)?.then_some(item))) }
    const REVERSES: bool = I::REVERSES;
);

steps!([I: Steps, U, M: 'static, F: FnMut(I::Item) -> Outcome<Option<U>>] FilterMap<I, Closure<M, F>> => U,
    |self, back| { find_map(&mut self.inner, back, &mut self.f.0) }
    const REVERSES: bool = I::REVERSES;
);

steps!([I: Steps, U, M: 'static, F: FnMut(I::Item) -> Outcome<Option<U>>] MapWhile<I, Closure<M, F>> => U,
    |self, back| { self.inner.step(back)?.map_or(Ok(None), &mut self.f.0) }
);

steps!([I: Steps, M: 'static, F: FnMut(&I::Item) -> Outcome<bool>] SkipWhile<I, Closure<M, F>> => I::Item,
    |self, back| {
        find_map(&mut self.inner, back, |item| {
            self.is_past = self.is_past || !self.f.0(&item)?;
            Ok(self.is_past.then_some(item))
        })
    }
);

steps!([I: Steps, M: 'static, F: FnMut(&I::Item) -> Outcome<bool>] TakeWhile<I, Closure<M, F>> => I::Item,
    |self, back| {
        let next: Option<I::Item> = if self.is_past { None } else { self.inner.step(back)? };
        let Some(item) = next else { return Ok(None) };
        self.is_past = !self.f.0(&item)?;
        Ok((!self.is_past).then_some(item))
    }
);

#[derive(Clone)]
pub struct Scan<I, S, F> {
    pub(crate) inner: I,
    pub(crate) state: S,
    pub(crate) f: F,
}

steps!([I: Steps, S: Described, U, M: 'static, F: FnMut(&mut S, I::Item) -> Outcome<Option<U>>]
    Scan<I, S, Closure<M, F>> => U,
    |self, back| { self.inner.step(back)?.map_or(Ok(None), |item| self.f.0(&mut self.state, item)) }
);

#[derive(Clone)]
pub struct Peekable<I, T> {
    pub(crate) inner: I,
    pub(crate) peeked: Option<Option<T>>,
}

// SAFETY: the host never reads it as bytes.
unsafe impl<I: Described, T> Described for Peekable<I, T> {
    type Erased = Peekable<I::Erased, ()>;
    const TYPE: &'static Type = &iterator_type("iter::Peekable", &[I::TYPE]);
}

impl<I: Steps<Item = T>, T> Peekable<I, T> {
    #[inline]
    pub(crate) fn peek(&mut self) -> Outcome<Option<&T>> {
        let next: Option<T> = self.step(false)?;
        Ok(self.peeked.insert(next).as_ref())
    }
}

steps!([I: Steps<Item = T>, T] Peekable<I, T> => T,
    |self, back| { self.peeked.take().map_or_else(|| self.inner.step(back), Ok) }
);

#[derive(Clone)]
pub struct Flatten<I, Inside> {
    pub(crate) inner: I,
    pub(crate) current: Option<Inside>,
}

steps!([I: Steps<Item: IntoSteps<Steps = Inside>>, Inside: Steps] Flatten<I, Inside> => Inside::Item,
    |self, back| {
        loop {
            if let Some(item) = step_of(&mut self.current, back)? {
                return Ok(Some(item));
            }
            let Some(next) = self.inner.step(back)? else { return Ok(None) };
            self.current = Some(next.into_steps());
        }
    }
);

#[derive(Clone)]
pub struct Cycle<I> {
    pub(crate) inner: I,
    pub(crate) start: I,
}

steps!([I: Steps + Clone] Cycle<I> => I::Item, |self, back| {
    if let Some(item) = self.inner.step(back)? {
        return Ok(Some(item));
    }
    self.inner = self.start.clone();
    self.inner.step(back)
});

twins! {
    Cycle[]<I>,
    Rev[]<I>,
    Copied[]<I, T>,
    Enumerate[]<I, Pair>,
    Zip[]<A, B, Pair>,
    Joined[]<A, B>,
    Skip[]<I>,
    Take[]<I>,
    StepBy[]<I>,
    Scan[]<I, S, F>,
    Flatten[]<I, Inside>,
}
