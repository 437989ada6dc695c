// What a `for` loop runs over. A sequence can give any of its items by number, so each adapter is
// only a change of number.
#pragma once
#include "rust/values.hpp"

namespace ht {

// The items are numbered `0..=last`. A length would not hold a range over a whole type.
template <class Number, class Get> struct Sequence {
    bool is_empty;
    Number last;
    // Writes an item to a variable of the type that rustc found for it.
    Get get;
};

template <class Number, class Get> HT_FN Sequence<Number, Get> sequence(bool is_empty, Number last,
                                                                        Get get) {
    return {is_empty, last, get};
}

template <class T> HT_FN auto range(T first, T end, bool inclusive) {
    using U = Unsigned<sizeof(T)>;
    using Number = Choose<sizeof(T) == 16, u128, u64>;
    return sequence(inclusive ? end < first : end <= first,
                    Number(U(U(end) - U(first) - !inclusive)),
                    [=](Number i, T& item) { item = T(U(first) + U(i)); });
}

template <class T> HT_FN auto items_of(const T& items) {
    const auto span = span_of(peel(items));
    return sequence(span.len == 0, span.len - 1, [=](u64 i, auto& item) { bind(item, span[i]); });
}

template <class S> HT_FN auto s_rev(S s) {
    return sequence(s.is_empty, s.last, [=](auto i, auto& item) { s.get(s.last - i, item); });
}

template <class S> HT_FN auto s_step_by(S s, u64 step) {
    return sequence(s.is_empty, s.last / step, [=](auto i, auto& item) { s.get(i * step, item); });
}

template <class S> HT_FN auto s_skip(S s, u64 count) {
    return sequence(s.is_empty || count > s.last, s.last - count,
                    [=](auto i, auto& item) { s.get(i + count, item); });
}

template <class S> HT_FN auto s_take(S s, u64 count) {
    return sequence(s.is_empty || count == 0, smaller<decltype(s.last)>(s.last, count - 1), s.get);
}

template <class S> HT_FN auto s_enumerate(S s) {
    return sequence(s.is_empty, s.last, [=](auto i, auto& item) {
        item.f_0() = u64(i);
        s.get(i, item.f_1());
    });
}

template <class A, class B> HT_FN auto s_zip(A a, B b) {
    using Number = decltype(a.last + b.last);
    return sequence(a.is_empty || b.is_empty, smaller<Number>(a.last, b.last),
                    [=](Number i, auto& item) {
                        a.get(i, item.f_0());
                        b.get(i, item.f_1());
                    });
}

} // namespace ht
