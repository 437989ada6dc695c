// Runs through an iterator from the inside, as Rust's `try_fold` does.
//
// However many adapters there are, that leaves one counted loop. So the compiler can unroll it
// over an array, which then stays in registers.
#pragma once
#include "rust/adapters.hpp"

namespace ht::iter {

// An iterator is counted if `len` says how often it can `take` an item with no test. What it gives
// after a fault means nothing.
template <class I, bool BACK = false> struct Counted {
    static constexpr bool IS = false;
};

template <bool BACK = false, class I> HT_FN typename I::Item take(I& items, Fault& fault) {
    return Counted<I, BACK>::take(items, fault);
}

template <class Get, bool BACK> struct Counted<Numbered<Get>, BACK> {
    static constexpr bool IS = true;
    static HT_FN auto take(Numbered<Get>& x, Fault&) { return x.get(BACK ? --x.back : x.front++); }
};
template <class T, bool BACK> struct Counted<Range<T>, BACK> {
    static constexpr bool IS = sizeof(T) <= 8;
    static HT_FN T take(Range<T>& x, Fault&) { return BACK ? --x.end : x.start++; }
};
template <class I, bool BACK> struct Counted<Rev<I>, BACK> {
    static constexpr bool IS = Counted<I, !BACK>::IS;
    static HT_FN auto take(Rev<I>& x, Fault& fault) { return iter::take<!BACK>(x.inner, fault); }
};
template <class I, class T, bool BACK> struct Counted<Copied<I, T>, BACK> {
    static constexpr bool IS = Counted<I, BACK>::IS;
    static HT_FN T take(Copied<I, T>& x, Fault& fault) {
        const auto item = iter::take<BACK>(x.inner, fault);
        return fault.cause ? T{} : T(*item);
    }
};
template <class I, class F, bool BACK> struct Counted<Map<I, F>, BACK> {
    static constexpr bool IS = Counted<I, BACK>::IS;
    static HT_FN auto take(Map<I, F>& x, Fault& fault) {
        const auto item = iter::take<BACK>(x.inner, fault);
        return fault.cause ? typename Map<I, F>::Item{} : x.f(fault, item);
    }
};
template <class A, class B, class Pair> struct Counted<Zip<A, B, Pair>> {
    static constexpr bool IS = Counted<A>::IS && Counted<B>::IS;
    static HT_FN Pair take(Zip<A, B, Pair>& x, Fault& fault) {
        const auto first = iter::take(x.inner, fault);
        return pair_of<Pair>(first, iter::take(x.other, fault));
    }
};

// Gives `body` each item in turn, until it returns false or there is a fault.
template <class I, class Body> HT_FN void each(I& items, Fault& fault, Body body) {
    if constexpr (Counted<I>::IS) {
        const u64 len = items.len();
        HT_UNROLL_IF_SHORT
        for (u64 taken = 0; taken < len; taken++) {
            const auto item = take(items, fault);
            if (fault.cause || !body(item)) return;
        }
        // The step that finds the end may run a closure.
        items.template step<false>(fault);
    } else {
        while (!fault.cause) {
            const auto next = items.template step<false>(fault);
            if (!next.is_some || !body(next.m_0)) return;
        }
    }
}

// The same for an adapter that makes of each inner item an `Option` of its own, by `adapt`.
template <class I, class Adapt, class Body>
HT_FN void each_adapted(I& inner, Fault& fault, Adapt adapt, Body body) {
    each(inner, fault, [&](const auto& item) HT_INLINE {
        const auto own = adapt(item);
        return !own.is_some || fault.cause || body(own.m_0);
    });
}

#define HT_EACH_OF(Adapter, ...)                                                                   \
    template <class I, class F, class Body>                                                        \
    HT_FN void each(Adapter<I, F>& x, Fault& fault, Body body) {                                   \
        each_adapted(                                                                              \
            x.inner, fault, [&](const auto& item) HT_INLINE { return __VA_ARGS__; }, body);        \
    }
HT_EACH_OF(Map, some(x.f(fault, item)))
HT_EACH_OF(Filter, some_if(x.f(fault, borrow(item)), item))
HT_EACH_OF(FilterMap, x.f(fault, item))
HT_EACH_OF(Copied, m_copied(fault, some(item)))
HT_EACH_OF(Enumerate, some(pair_of<F>(x.taken++, item)))

template <class I, class F, class Body>
HT_FN void each(TakeWhile<I, F>& x, Fault& fault, Body body) {
    if (x.is_past) return;
    each(x.inner, fault, [&](const auto& item) HT_INLINE {
        x.is_past = !x.f(fault, borrow(item));
        return !x.is_past && !fault.cause && body(item);
    });
}

} // namespace ht::iter
