// Iterators and their adapters. Each has a fellow in src/function/iterators/.
//
// `step` gives the next item from the front or the back, and nothing after a fault. `pass` drops so
// many items, and says whether there were that many. `len` means something only if `HAS_LEN`.
#pragma once
#include "rust/methods.hpp"

// The members of every iterator.
#define HT_STEP template <bool BACK> HT_FN Option<Item> step(Fault& fault)
#define HT_PASS template <bool BACK> HT_FN bool pass(Fault& fault, u64 count)

// Those of one that can do no better than to step, and of one that does not know its length.
#define HT_PASS_BY_STEPS                                                                           \
    HT_PASS { return pass_by_steps<BACK>(*this, fault, count); }
#define HT_NO_LEN                                                                                  \
    static constexpr bool HAS_LEN = false;                                                         \
    HT_FN u64 len() const { return 0; }
#define HT_LEN(has_len, length)                                                                    \
    static constexpr bool HAS_LEN = has_len;                                                       \
    HT_FN u64 len() const { return length; }

// The inner iterator's next item, as `next`, or else a return.
#define HT_NEXT_OF_INNER                                                                           \
    const auto next = inner.template step<BACK>(fault);                                            \
    if (!next.is_some) return {};

namespace ht::iter {

// Declared only, for `decltype`.
template <class T> __device__ T& any();
template <class F, class... Arguments>
using Gives = decltype(any<F>()(any<Fault>(), any<Arguments>()...));

template <bool BACK, class I> HT_FN bool pass_by_steps(I& items, Fault& fault, u64 count) {
    for (; count != 0; count--) {
        if (!items.template step<BACK>(fault).is_some) return false;
    }
    return true;
}

template <class T> HT_FN Option<T> unless_faulted(const Fault& fault, const Option<T>& item) {
    return {item.is_some && !fault.cause, item.m_0};
}

// The items that `get` gives for the numbers `front..back`.
template <class Get> struct Numbered {
    Get get;
    u64 front, back;
    using Item = decltype(get(0));

    HT_LEN(true, back - front)
    HT_STEP { return front == back ? Option<Item>{} : some(get(BACK ? --back : front++)); }
    HT_PASS {
        const u64 passed = smaller(count, len());
        BACK ? back -= passed : front += passed;
        return passed == count;
    }
};

template <class R> struct AddressOf;
template <class T> struct AddressOf<Ref<T>> {
    const T* items;
    HT_FN Ref<T> operator()(u64 i) const { return borrow(Span<T>{items}[i]); }
};
template <class A> struct CopyOf {
    A items;
    HT_FN auto operator()(u64 i) const { return items[i]; }
};
template <class S> struct PieceOf {
    S items;
    u64 width, stride;
    HT_FN S operator()(u64 i) const {
        const u64 start = i * stride;
        return borrow(sub_span(*items, start, start + smaller(width, length(*items) - start)));
    }
};

template <class Item> using Borrowed = Numbered<AddressOf<Item>>;
template <class Items> using Owned = Numbered<CopyOf<Items>>;
template <class Item> using Optional = Owned<Array<Item, 1>>;
template <class Item> using Pieces = Numbered<PieceOf<Item>>;

// How many steps lead from `low` up to `high`, if that fits.
template <class T> HT_FN u64 gap(T low, T high) {
    const auto steps = Unsigned<sizeof(T)>(as_unsigned(high) - as_unsigned(low));
    return sizeof(T) == 16 && steps > ~u64(0) ? ~u64(0) : u64(steps);
}

template <bool BACK, class T> HT_FN T moved(T x, u64 count) {
    return BACK ? sub(Fault{}, x, T(count)) : add(Fault{}, x, T(count));
}

template <class T> struct Range {
    using Item = T;
    T start, end;

    HT_LEN(true, start < end ? gap(start, end) : 0)
    HT_STEP {
        if (start >= end) return {};
        return some(BACK ? --end : start++);
    }
    HT_PASS {
        const u64 passed = smaller(count, len());
        BACK ? end = moved<BACK>(end, passed) : start = moved<BACK>(start, passed);
        return passed == count;
    }
};

template <class T> struct RangeInclusive {
    using Item = T;
    T start, last;
    bool is_empty;

    HT_LEN(true, is_empty ? 0 : smaller(gap(start, last), ~u64(1)) + 1)
    HT_STEP {
        if (is_empty) return {};
        const T item = BACK ? last : start;
        is_empty = start == last;
        BACK ? last = moved<BACK>(last, 1) : start = moved<BACK>(start, 1);
        return some(item);
    }
    HT_PASS {
        if (is_empty || count > gap(start, last)) {
            const bool is_enough = count == len();
            is_empty = true;
            return is_enough;
        }
        BACK ? last = moved<BACK>(last, count) : start = moved<BACK>(start, count);
        return true;
    }
};

template <class T> struct RangeFrom {
    using Item = T;
    T start;

    HT_NO_LEN
    HT_STEP {
        const T item = start;
        start = moved<false>(start, 1);
        return some(item);
    }
    HT_PASS {
        start = moved<false>(start, count);
        return true;
    }
};

template <class S, class F> struct Split {
    using Item = S;
    S rest;
    F is_separator;
    bool is_done;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        if (is_done) return {};
        const auto items = *rest;
        for (u64 n = 0; n != items.len; n++) {
            const u64 at = BACK ? items.len - 1 - n : n;
            const bool ends_here = is_separator(fault, borrow(items[at]));
            if (fault.cause) return {};
            if (!ends_here) continue;
            const S before = borrow(sub_span(items, 0, at));
            const S after = borrow(sub_span(items, at + 1, items.len));
            rest = BACK ? before : after;
            return some(BACK ? after : before);
        }
        is_done = true;
        return some(rest);
    }
};

template <class T, class F> struct Successors {
    using Item = T;
    Option<T> next;
    F f;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        const Option<T> item = next;
        if (item.is_some) next = f(fault, borrow(item.m_0));
        return unless_faulted(fault, item);
    }
};

template <class I> struct Cycle {
    using Item = typename I::Item;
    I inner, start;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        const Option<Item> item = inner.template step<BACK>(fault);
        if (item.is_some || fault.cause) return item;
        inner = start;
        return inner.template step<BACK>(fault);
    }
};

template <class I> struct ByRef {
    using Item = typename I::Item;
    I* inner;

    HT_LEN(I::HAS_LEN, inner->len())
    HT_STEP { return inner->template step<BACK>(fault); }
    HT_PASS { return inner->template pass<BACK>(fault, count); }
};

template <class I> struct Rev {
    using Item = typename I::Item;
    I inner;

    HT_LEN(I::HAS_LEN, inner.len())
    HT_STEP { return inner.template step<!BACK>(fault); }
    HT_PASS { return inner.template pass<!BACK>(fault, count); }
};

template <class I, class T> struct Copied {
    using Item = T;
    I inner;

    HT_LEN(I::HAS_LEN, inner.len())
    HT_STEP { return m_copied(fault, inner.template step<BACK>(fault)); }
    HT_PASS { return inner.template pass<BACK>(fault, count); }
};

template <class I, class Pair> struct Enumerate {
    using Item = Pair;
    I inner;
    u64 taken;

    HT_LEN(I::HAS_LEN, inner.len())
    HT_STEP {
        HT_NEXT_OF_INNER
        return some(pair_of<Pair>(BACK ? taken + inner.len() : taken++, next.m_0));
    }
    HT_PASS {
        if (!BACK) taken += count;
        return inner.template pass<BACK>(fault, count);
    }
};

template <class A, class B, class Pair> struct Zip {
    using Item = Pair;
    A inner;
    B other;

    HT_LEN(A::HAS_LEN&& B::HAS_LEN, smaller(inner.len(), other.len()))
    HT_STEP {
        if constexpr (BACK) {
            const u64 common = len();
            if (!inner.template pass<BACK>(fault, inner.len() - common)) return {};
            if (!other.template pass<BACK>(fault, other.len() - common)) return {};
        }
        HT_NEXT_OF_INNER
        const auto second = other.template step<BACK>(fault);
        return some_if(second.is_some, pair_of<Pair>(next.m_0, second.m_0));
    }
    HT_PASS {
        if constexpr (BACK || !HAS_LEN) {
            return pass_by_steps<BACK>(*this, fault, count);
        } else {
            const u64 passed = smaller(count, len());
            return inner.template pass<BACK>(fault, passed) &&
                   other.template pass<BACK>(fault, passed) && passed == count;
        }
    }
};

template <class A, class B> struct Joined {
    using Item = typename A::Item;
    A first;
    B second;
    bool is_first_done, is_second_done;

    template <bool BACK, class I> static HT_FN Option<Item> of(I& part, bool& is_done,
                                                               Fault& fault) {
        const Option<Item> next =
            is_done || fault.cause ? Option<Item>{} : part.template step<BACK>(fault);
        is_done = !next.is_some;
        return next;
    }

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        if constexpr (BACK) {
            const Option<Item> next = of<BACK>(second, is_second_done, fault);
            return next.is_some ? next : of<BACK>(first, is_first_done, fault);
        } else {
            const Option<Item> next = of<BACK>(first, is_first_done, fault);
            return next.is_some ? next : of<BACK>(second, is_second_done, fault);
        }
    }
};

template <class I> struct Skip {
    using Item = typename I::Item;
    I inner;
    u64 pending;

    HT_FN bool start(Fault& fault) {
        const u64 count = pending;
        pending = 0;
        return count == 0 || inner.template pass<false>(fault, count);
    }

    HT_LEN(I::HAS_LEN, inner.len() - smaller(inner.len(), pending))
    HT_STEP {
        if (BACK ? len() == 0 : !start(fault)) return {};
        return inner.template step<BACK>(fault);
    }
    HT_PASS {
        if constexpr (BACK)
            return pass_by_steps<BACK>(*this, fault, count);
        else
            return start(fault) && inner.template pass<BACK>(fault, count);
    }
};

template <class I> struct Take {
    using Item = typename I::Item;
    I inner;
    u64 left;

    HT_LEN(I::HAS_LEN, smaller(inner.len(), left))
    HT_STEP {
        if (left == 0) return {};
        if constexpr (BACK) {
            if (!inner.template pass<BACK>(fault, inner.len() - len())) return {};
        }
        left--;
        return inner.template step<BACK>(fault);
    }
    HT_PASS {
        if constexpr (BACK) {
            return pass_by_steps<BACK>(*this, fault, count);
        } else {
            const u64 passed = smaller(count, left);
            left -= passed;
            return inner.template pass<BACK>(fault, passed) && passed == count;
        }
    }
};

template <class I> struct StepBy {
    using Item = typename I::Item;
    I inner;
    u64 stride;
    // How many to pass over before the next from the front.
    u64 pending;

    HT_LEN(I::HAS_LEN, inner.len() > pending ? (inner.len() - pending - 1) / stride + 1 : 0)
    HT_PASS_BY_STEPS
    HT_STEP {
        u64 count = pending;
        if constexpr (BACK) {
            if (inner.len() <= pending) return {};
            count = (inner.len() - pending - 1) % stride;
        } else {
            pending = stride - 1;
        }
        if (!inner.template pass<BACK>(fault, count)) return {};
        return inner.template step<BACK>(fault);
    }
};

template <class I, class F> struct Map {
    using Item = Gives<F, typename I::Item>;
    I inner;
    F f;

    HT_LEN(I::HAS_LEN, inner.len())
    HT_PASS_BY_STEPS
    HT_STEP {
        HT_NEXT_OF_INNER
        return unless_faulted(fault, some(f(fault, next.m_0)));
    }
};

template <class I, class F> struct Filter {
    using Item = typename I::Item;
    I inner;
    F f;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        for (;;) {
            HT_NEXT_OF_INNER
            if (f(fault, borrow(next.m_0)) || fault.cause) return unless_faulted(fault, next);
        }
    }
};

template <class I, class F> struct SkipWhile {
    using Item = typename I::Item;
    I inner;
    F f;
    bool is_past;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        for (;;) {
            HT_NEXT_OF_INNER
            is_past = is_past || !f(fault, borrow(next.m_0));
            if (is_past || fault.cause) return unless_faulted(fault, next);
        }
    }
};

template <class I, class F> struct TakeWhile {
    using Item = typename I::Item;
    I inner;
    F f;
    bool is_past;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        if (is_past) return {};
        HT_NEXT_OF_INNER
        is_past = !f(fault, borrow(next.m_0));
        return some_if(!is_past && !fault.cause, next.m_0);
    }
};

template <class I, class F> struct MapWhile {
    using Item = decltype(Gives<F, typename I::Item>::m_0);
    I inner;
    F f;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        HT_NEXT_OF_INNER
        return unless_faulted(fault, f(fault, next.m_0));
    }
};

template <class I, class State, class F> struct Scan {
    using Item = decltype(Gives<F, Ref<State>, typename I::Item>::m_0);
    I inner;
    State state;
    F f;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        HT_NEXT_OF_INNER
        return unless_faulted(fault, f(fault, borrow(state), next.m_0));
    }
};

template <class I> struct Peekable {
    using Item = typename I::Item;
    I inner;
    Option<Option<Item>> peeked;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        const auto early = m_take(fault, peeked);
        return early.is_some ? early.m_0 : inner.template step<BACK>(fault);
    }
};

// What a device function holds. The methods of iterators are overloads on this.
template <class I> struct Chain {
    I steps;

    HT_FN auto next(Fault& fault) { return steps.template step<false>(fault); }
};

// Rust's `into_iter`.
template <class I> HT_FN I steps_of(const Chain<I>& chain) { return chain.steps; }
template <class I> HT_FN ByRef<I> steps_of(const Ref<Chain<I>>& chain) {
    return {&mutate(*chain).steps};
}
template <class T, u64 N> HT_FN Owned<Array<T, N>> steps_of(const Array<T, N>& x) {
    return {{x}, 0, N};
}
template <class T> HT_FN Optional<T> steps_of(const Option<T>& x) {
    Optional<T> steps{{}, 0, x.is_some};
    steps.get.items[0] = x.m_0;
    return steps;
}
template <class T> HT_FN Optional<Ref<T>> steps_of(const Ref<Option<T>>& x) {
    return steps_of(some_if((*x).is_some, borrow((*x).m_0)));
}
template <class X> HT_FN auto steps_of(const Ref<X>& items) {
    const auto span = span_of(*items);
    return Borrowed<decltype(borrow(span[0]))>{{span.items}, 0, span.len};
}

template <class I, class Inside> struct Flatten {
    using Item = typename Inside::Item;
    I inner;
    Option<Inside> current;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        for (;;) {
            if (current.is_some) {
                const Option<Item> item = current.m_0.template step<BACK>(fault);
                if (item.is_some || fault.cause) return item;
                current.is_some = false;
            }
            HT_NEXT_OF_INNER
            current = some(steps_of(next.m_0));
        }
    }
};

template <class I, class F> struct FilterMap {
    using Item = decltype(Gives<F, typename I::Item>::m_0);
    I inner;
    F f;

    HT_NO_LEN
    HT_PASS_BY_STEPS
    HT_STEP {
        for (;;) {
            HT_NEXT_OF_INNER
            const Option<Item> item = f(fault, next.m_0);
            if (item.is_some || fault.cause) return unless_faulted(fault, item);
        }
    }
};

} // namespace ht::iter
