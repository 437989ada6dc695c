//! The methods that make, adapt and consume iterators. See hip/rust/iterators.hpp.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::iter::{Product, Sum};
use std::ops;
use std::slice::{Chunks, ChunksExact, ChunksMut, Iter, IterMut, Windows};

use super::{Call, Outcome, Site, name};
use crate::DeviceType;
use crate::function::callees::Std;
use crate::function::closure::{Closure, Passed, closure};
use crate::function::comparisons::{each_comparison, order};
use crate::function::fault::{Cause, require};
use crate::function::iterators::adapters::*;
use crate::function::iterators::sources::{Borrowed, Pieces, Range, RangeFrom, Split, Successors};
use crate::function::iterators::{Chain, IntoSteps, Steps, Totalled, into_iter};
use crate::function::ops::Tried;
use crate::function::places::Items;
use crate::function::twin::{Compares, Gives, Giving};
use crate::types::comparing::how::{EQUAL, PARTIAL, TOTAL};
use crate::types::comparing::{Compared, Verdict};
use crate::types::layout::Described;

#[inline(always)]
fn checked(width: usize, site: Site) -> Outcome<usize> {
    require(width > 0, Cause::BadArgument, site).map(|()| width)
}

methods!([T: 'a, S: Items<Item = T> + ?Sized] S, |x, site| {
    iter() -> Chain<Borrowed<Iter<'a, T>, &'a T>> = Borrowed::chain(x.items().iter());
    windows(width: usize) -> Chain<Pieces<Windows<'a, T>, &'a [T]>> =
        Pieces::chain(x.items().windows(checked(width, site)?));
    chunks(width: usize) -> Chain<Pieces<Chunks<'a, T>, &'a [T]>> =
        Pieces::chain(x.items().chunks(checked(width, site)?));
    chunks_exact(width: usize) -> Chain<Pieces<ChunksExact<'a, T>, &'a [T]>> =
        Pieces::chain(x.items().chunks_exact(checked(width, site)?));
});
methods!(mut [T: 'a, S: Items<Item = T> + ?Sized] S, |x, site| {
    iter_mut() -> Chain<Borrowed<IterMut<'a, T>, &'a mut T>> = Borrowed::chain(x.items_mut().iter_mut());
    chunks_mut(width: usize) -> Chain<Pieces<ChunksMut<'a, T>, &'a mut [T]>> =
        Pieces::chain(x.items_mut().chunks_mut(checked(width, site)?));
});
methods!([T: Described + 'a, S: Items<Item = T> + ?Sized, M: 'static, F: FnMut(&T) -> Outcome<bool>] S, |x, site| {
    split(f: Passed<M, F>) -> Chain<Split<&'a [T], Closure<M, F>>> as Gives<Chain<Split<&'a [T], Closure<M, F>>>> =
        Chain(Split { rest: Some(x.items()), is_separator: closure(f) });
});

methods!([T: 'a, S: Items<Item = T> + ?Sized] S, |x, site| {
    get(range: Chain<Range<ops::Range<usize>, usize>>) -> Option<&'a [T]> = x.items().get(range.0.0);
    get(range: Chain<RangeFrom<usize>>) -> Option<&'a [T]> = x.items().get(range.0.0..);
});

/// Methods that wrap the iterator `I`, whose items are `T`, in an adapter.
macro_rules! adapters {
    ($([$($generics:tt)*] $name:ident($($arg:ident: $Arg:ty),*) -> $Adapter:ty = |$inner:ident, $site:ident| $adapter:expr;)*) => {$(
        methods!(move [$($generics)* I: Steps<Item = T>, T: Described] Chain<I>, |x, $site| {
            $name($($arg: $Arg),*) -> Chain<$Adapter> as Gives<Chain<$Adapter>> = {
                let $inner: I = x.0;
                Chain($adapter)
            };
        });
    )*};
}

adapters! {
    [] rev() -> Rev<I> = |inner, site| Rev::new(inner);
    [] enumerate() -> Enumerate<I, (usize, T)> = |inner, site| Enumerate::new(inner);
    [] skip(count: usize) -> Skip<I> = |inner, site| Skip { inner, pending: count };
    [] take(count: usize) -> Take<I> = |inner, site| Take { inner, left: count };
    [] step_by(stride: usize) -> StepBy<I> =
        |inner, site| StepBy { inner, stride: checked(stride, site)?, pending: 0 };
    [B: IntoSteps<Steps: Steps<Item = U>>, U: Described,] zip(other: B) -> Zip<I, B::Steps, (T, U)> =
        |inner, site| Zip::new(inner, other.into_steps());
    [B: IntoSteps<Steps: Steps<Item = T>>,] chain(other: B) -> Joined<I, B::Steps> =
        |inner, site| Joined(Some(inner), Some(other.into_steps()));
    [U, M: 'static, F: FnMut(T) -> Outcome<U>,] map(f: Passed<M, F>) -> Map<I, Closure<M, F>> =
        |inner, site| Map { inner, f: closure(f) };
    [M: 'static, F: FnMut(&T) -> Outcome<bool>,] filter(f: Passed<M, F>) -> Filter<I, Closure<M, F>> =
        |inner, site| Filter { inner, f: closure(f) };
    [M: 'static, F: FnMut(&T) -> Outcome<bool>,] skip_while(f: Passed<M, F>) -> SkipWhile<I, Closure<M, F>> =
        |inner, site| SkipWhile { inner, f: closure(f), is_past: false };
    [M: 'static, F: FnMut(&T) -> Outcome<bool>,] take_while(f: Passed<M, F>) -> TakeWhile<I, Closure<M, F>> =
        |inner, site| TakeWhile { inner, f: closure(f), is_past: false };
    [U, M: 'static, F: FnMut(T) -> Outcome<Option<U>>,] filter_map(f: Passed<M, F>) -> FilterMap<I, Closure<M, F>> =
        |inner, site| FilterMap { inner, f: closure(f) };
    [U, M: 'static, F: FnMut(T) -> Outcome<Option<U>>,] map_while(f: Passed<M, F>) -> MapWhile<I, Closure<M, F>> =
        |inner, site| MapWhile { inner, f: closure(f) };
    [S: Described, U, M: 'static, F: FnMut(&mut S, T) -> Outcome<Option<U>>,]
        scan(state: S, f: Passed<M, F>) -> Scan<I, S, Closure<M, F>> = |inner, site| Scan { inner, state, f: closure(f) };
    [U: IntoSteps, M: 'static, F: FnMut(T) -> Outcome<U>,]
        flat_map(f: Passed<M, F>) -> Flatten<Map<I, Closure<M, F>>, U::Steps> =
        |inner, site| Flatten { inner: Map { inner, f: closure(f) }, current: None };
    [] peekable() -> Peekable<I, T> = |inner, site| Peekable { inner, peeked: None };
}

methods!(move [T: Described + Copy + 'a, I: Steps<Item = &'a T>] Chain<I>, |x, site| {
    copied() -> Chain<Copied<I, T>> as Gives<Chain<Copied<I, T>>> = Chain(Copied::new(x.0));
    cloned() -> Chain<Copied<I, T>> as Gives<Chain<Copied<I, T>>> = Chain(Copied::new(x.0));
});
methods!(move [T: IntoSteps, I: Steps<Item = T>] Chain<I>, |x, site| {
    flatten() -> Chain<Flatten<I, T::Steps>> as Gives<Chain<Flatten<I, T::Steps>>> =
        Chain(Flatten { inner: x.0, current: None });
});

methods!([I: Steps] Chain<I>, |x, site| {
    len() -> usize = x.0.exact_len();
});
methods!(move [I: Steps + Clone] Chain<I>, |x, site| {
    cycle() -> Chain<Cycle<I>> as Gives<Chain<Cycle<I>>> = Chain(Cycle { inner: x.0.clone(), start: x.0 });
});

// The free functions of `std::iter`.
methods!(move [T: Described] Std, |x, site| {
    once(item: T) -> Chain<<Option<T> as IntoSteps>::Steps> = into_iter(Some(item));
});
methods!(move [A: IntoSteps<Steps: Steps<Item = T>>, B: IntoSteps<Steps: Steps<Item = U>>, T: Described, U: Described] Std, |x, site| {
    zip(a: A, b: B) -> Chain<Zip<A::Steps, B::Steps, (T, U)>> as Gives<Chain<Zip<A::Steps, B::Steps, (T, U)>>> =
        Chain(Zip::new(a.into_steps(), b.into_steps()));
});
methods!(move [T: Described, M: 'static, F: FnMut(&T) -> Outcome<Option<T>>] Std, |x, site| {
    successors(next: Option<T>, f: Passed<M, F>) -> Chain<Successors<T, Closure<M, F>>>
        as Gives<Chain<Successors<T, Closure<M, F>>>> = Chain(Successors { next, f: closure(f) });
});

methods!([I: Steps + Clone] Chain<I>, |x, site| {
    clone() -> Self = Chain(x.0.clone());
});
methods!(mut [I: Steps<Item = T>, T] Chain<I>, |x, site| {
    by_ref() -> Chain<ByRef<&'a mut I>> = Chain(ByRef(&mut x.0));
    next() -> Option<T> = x.advance()?;
    next_back() -> Option<T> = Rev::new(ByRef(&mut x.0)).step(false)?;
    nth(n: usize) -> Option<T> = if x.0.pass(false, n)? { x.advance()? } else { None };
});
methods!(mut [I: Steps<Item = T>, T: 'a] Chain<Peekable<I, T>>, |x, site| {
    peek() -> Option<&'a T> = x.0.peek()?;
});

#[inline(always)]
fn fold<I: Steps, B>(
    mut x: Chain<I>,
    mut total: B,
    mut f: impl FnMut(B, I::Item) -> Outcome<B>,
) -> Outcome<B> {
    while let Some(item) = x.advance()? {
        total = f(total, item)?;
    }
    Ok(total)
}

#[inline(always)]
fn reduce<I: Steps<Item = T>, T>(
    mut x: Chain<I>,
    f: impl FnMut(T, T) -> Outcome<T>,
) -> Outcome<Option<T>> {
    x.advance()?.map(|first| fold(x, first, f)).transpose()
}

/// The first of the least items, or the last of the greatest.
#[inline(always)]
fn extreme<I: Steps<Item = T>, T>(
    x: Chain<I>,
    is_greatest: bool,
    mut compare: impl FnMut(&T, &T) -> Outcome<Ordering>,
) -> Outcome<Option<T>> {
    reduce(x, |best, item| {
        Ok(if compare(&best, &item)?.is_gt() == is_greatest { best } else { item })
    })
}

#[inline(always)]
fn extreme_key<I: Steps<Item = T>, T, K: Compared<TOTAL>>(
    mut x: Chain<I>,
    is_greatest: bool,
    mut key_of: impl FnMut(&T) -> Outcome<K>,
) -> Outcome<Option<T>> {
    let Some(first) = x.advance()? else { return Ok(None) };
    let best = fold(x, (key_of(&first)?, first), |best, item| {
        let key: K = key_of(&item)?;
        Ok(if order(&best.0, &key)?.is_gt() == is_greatest { best } else { (key, item) })
    });
    Ok(Some(best?.1))
}

methods!(move [I: Steps<Item = T>, T] Chain<I>, |x, site| {
    count() -> usize = fold(x, 0usize, |count, _| Ok(count.wrapping_add(1)))?;
    last() -> Option<T> = reduce(x, |_, item| Ok(item))?;
});
methods!(move [I: Steps<Item = T>, T, B, M, F: FnMut(B, T) -> Outcome<B>] Chain<I>, |x, site| {
    fold(start: B, f: Passed<M, F>) -> B = fold(x, start, f.0)?;
});
methods!(move [I: Steps<Item = T>, T, M, F: FnMut(T, T) -> Outcome<T>] Chain<I>, |x, site| {
    reduce(f: Passed<M, F>) -> Option<T> = reduce(x, f.0)?;
});
methods!(move [I: Steps<Item = T>, T, M, F: FnMut(T) -> Outcome<()>] Chain<I>, |x, site| {
    for_each(f: Passed<M, F>) -> () = fold(x, (), |(), item| f.0(item))?;
});
methods!(move [I: Steps<Item = T>, T: Compared<TOTAL> + Ord] Chain<I>, |x, site| {
    min() -> Option<T> as Compares<TOTAL, T> = extreme(x, false, order)?;
    max() -> Option<T> as Compares<TOTAL, T> = extreme(x, true, order)?;
});
methods!(move [I: Steps<Item = T>, T, M, F: FnMut(&T, &T) -> Outcome<Ordering>] Chain<I>, |x, site| {
    min_by(f: Passed<M, F>) -> Option<T> = extreme(x, false, f.0)?;
    max_by(f: Passed<M, F>) -> Option<T> = extreme(x, true, f.0)?;
});
methods!(move [I: Steps<Item = T>, T, K: Compared<TOTAL> + Ord, M, F: FnMut(&T) -> Outcome<K>] Chain<I>, |x, site| {
    min_by_key(f: Passed<M, F>) -> Option<T> as Compares<TOTAL, K> = extreme_key(x, false, f.0)?;
    max_by_key(f: Passed<M, F>) -> Option<T> as Compares<TOTAL, K> = extreme_key(x, true, f.0)?;
});
methods!(move [I: Steps<Item: Totalled<T>>, T: DeviceType + Sum + Product] Chain<I>, |x, site| {
    sum[T]() -> T as Giving<T> = x.lend_as_iterator(|items| I::Item::total(items, false))?;
    product[T]() -> T as Giving<T> = x.lend_as_iterator(|items| I::Item::total(items, true))?;
});

#[inline(always)]
fn position<I: Steps<Item: Described>>(
    x: &mut I,
    mut f: impl FnMut(I::Item) -> Outcome<bool>,
) -> Outcome<Option<usize>> {
    find_map(&mut Enumerate::new(ByRef(x)), false, |(at, item)| Ok(f(item)?.then_some(at)))
}

methods!(mut [I: Steps<Item = T>, T, U, M, F: FnMut(T) -> Outcome<Option<U>>] Chain<I>, |x, site| {
    find_map(f: Passed<M, F>) -> Option<U> = find_map(&mut x.0, false, f.0)?;
});
methods!(mut [I: Steps<Item = T>, T, M, F: FnMut(&T) -> Outcome<bool>] Chain<I>, |x, site| {
    find(f: Passed<M, F>) -> Option<T> = find_map(&mut x.0, false, |item| Ok(f.0(&item)?.then_some(item)))?;
});
methods!(mut [I: Steps<Item = T>, T: Described, M, F: FnMut(T) -> Outcome<bool>] Chain<I>, |x, site| {
    position(f: Passed<M, F>) -> Option<usize> = position(&mut x.0, f.0)?;
    rposition(f: Passed<M, F>) -> Option<usize> =
        position(&mut Rev::new(ByRef(&mut x.0)), f.0)?.map(|_| x.0.exact_len());
    any(f: Passed<M, F>) -> bool = position(&mut x.0, f.0)?.is_some();
    all(f: Passed<M, F>) -> bool = position(&mut x.0, |item| Ok(!f.0(item)?))?.is_none();
});

#[inline(always)]
fn try_fold<I: Steps, R: Tried<R>>(
    x: &mut I,
    mut total: R::Value,
    mut f: impl FnMut(R::Value, I::Item) -> Outcome<R>,
) -> Outcome<R> {
    while let Some(item) = x.step(false)? {
        match f(total, item)?.branch() {
            Ok(next) => total = next,
            Err(failure) => return Ok(failure),
        }
    }
    Ok(R::success(total))
}

methods!(mut [I: Steps<Item = T>, T, B, R: Tried<R, Value = B>, M, F: FnMut(B, T) -> Outcome<R>] Chain<I>, |x, site| {
    try_fold(start: B, f: Passed<M, F>) -> R = try_fold(&mut x.0, start, f.0)?;
});
methods!(mut [I: Steps<Item = T>, T, R: Tried<R, Value = ()>, M, F: FnMut(T) -> Outcome<R>] Chain<I>, |x, site| {
    try_for_each(f: Passed<M, F>) -> R = try_fold(&mut x.0, (), |(), item| f.0(item))?;
});
methods!(move [I: Steps<Item = T>, T: Compared<PARTIAL>] Chain<I>, |x, site| {
    is_sorted() -> bool as Compares<PARTIAL, T> = {
        let Some(first) = x.advance()? else { return Ok(true) };
        let rises = |last: T, item: T| Ok(T::compared(&last, &item)?.is_some_and(Ordering::is_le).then_some(item));
        try_fold(&mut x.0, first, rises)?.is_some()
    };
});

/// Item by item. If one runs out first, it is the lesser.
#[inline(always)]
fn in_turn<const HOW: u8, T: Compared<HOW>>(
    mut x: impl Steps<Item = T>,
    mut y: impl Steps<Item = T>,
) -> Verdict {
    loop {
        match (x.step(false)?, y.step(false)?) {
            (Some(a), Some(b)) => match T::compared(&a, &b)? {
                Some(Equal) => {}
                decided => return Ok(decided),
            },
            (a, b) => return Ok(Some(a.is_some().cmp(&b.is_some()))),
        }
    }
}

macro_rules! comparison {
    ($name:ident, $HOW:ident, $holds:pat) => {
        comparison!($name, $HOW, bool, |verdict| matches!(verdict, $holds));
    };
    ($name:ident, $HOW:ident, $Output:ty, |$verdict:ident| $result:expr) => {
        methods!(move [I: Steps<Item = T>, T: Compared<$HOW>, B: IntoSteps<Steps: Steps<Item = T>>] Chain<I>, |x, site| {
            $name(y: B) -> $Output as Compares<$HOW, T> = {
                let $verdict: Option<Ordering> = in_turn::<$HOW, T>(x.0, y.into_steps())?;
                $result
            };
        });
    };
}
each_comparison!(comparison);
comparison!(partial_cmp, PARTIAL, Option<Ordering>, |verdict| verdict);
comparison!(cmp, TOTAL, Ordering, |verdict| verdict.unwrap_or(Equal));
