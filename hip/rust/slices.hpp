// The methods of arrays and slices. See src/function/calls/slices.rs.
#pragma once
#include "rust/integers.hpp"

// Declares `m_name` on an array or a slice `x`.
#define HT_SLICE_METHOD(name, ...)                                                                 \
    template <class X> HT_FN auto m_##name(Fault& fault, const X& x, ##__VA_ARGS__)

// The same with a closure `f`.
#define HT_SLICE_METHOD_BY(name)                                                                   \
    template <class X, class F> HT_FN auto m_##name(Fault& fault, const X& x, F f)

// Declares a method that is the same as another here, though Rust tells them apart.
#define HT_ALIAS(name, other)                                                                      \
    template <class... Arguments> HT_FN auto m_##name(Fault& fault,                                \
                                                      const Arguments&... arguments) {             \
        return m_##other(fault, arguments...);                                                     \
    }

namespace ht {

HT_SLICE_METHOD(len) { return length(x); }
HT_SLICE_METHOD(is_empty) { return length(x) == 0; }
HT_SLICE_METHOD(as_slice) { return borrow(span_of(x)); }
HT_SLICE_METHOD(get, u64 i) {
    return i < length(x) ? some(borrow(x[i])) : decltype(some(borrow(x[i]))){};
}
HT_SLICE_METHOD(first) { return m_get(fault, x, 0); }
HT_SLICE_METHOD(last) { return m_get(fault, x, length(x) - 1); }
HT_ALIAS(get_mut, get)
HT_ALIAS(first_mut, first)
HT_ALIAS(last_mut, last)

template <class R, class X> HT_FN R m_split_at(Fault& fault, const X& x, u64 at) {
    if (!fault.require(at <= length(x), OUT_OF_BOUNDS)) return {};
    return pair_of<R>(borrow(sub_span(x, 0, at)), borrow(sub_span(x, at, length(x))));
}
template <class R, class X> HT_FN R m_split_first(Fault&, const X& x) {
    if (length(x) == 0) return {};
    return some(pair_of<decltype(R::m_0)>(borrow(x[0]), borrow(sub_span(x, 1, length(x)))));
}
template <class R, class X> HT_FN R m_split_last(Fault&, const X& x) {
    if (length(x) == 0) return {};
    const u64 last = length(x) - 1;
    return some(pair_of<decltype(R::m_0)>(borrow(x[last]), borrow(sub_span(x, 0, last))));
}

template <class X, class Y> HT_FN bool are_equal(Fault& fault, const X& x, const Y& y) {
    return order_by<BY_EQ>(&fault, x, y).is_equal();
}
HT_BINARY_METHOD(contains) {
    for (u64 i = 0; i != length(x) && !fault.cause; i++) {
        if (are_equal(fault, x[i], y)) return true;
    }
    return false;
}
HT_BINARY_METHOD(starts_with) {
    const u64 len = length(peel(y));
    return len <= length(x) && are_equal(fault, y, sub_span(x, 0, len));
}
HT_BINARY_METHOD(ends_with) {
    const u64 len = length(peel(y));
    return len <= length(x) && are_equal(fault, y, sub_span(x, length(x) - len, length(x)));
}
HT_BINARY_METHOD(strip_prefix) {
    const bool has_it = m_starts_with(fault, x, y);
    return some_if(has_it, borrow(sub_span(x, has_it ? length(peel(y)) : 0, length(x))));
}
HT_SLICE_METHOD(is_sorted) {
    for (u64 i = 1; i < length(x); i++) {
        if (order_by<BY_PARTIAL_CMP>(&fault, x[i - 1], x[i]).greater) return false;
    }
    return true;
}

HT_SLICE_METHOD(trim_ascii_start) {
    u64 start = 0;
    while (start != length(x) && m_is_ascii_whitespace(fault, x[start])) start++;
    return borrow(sub_span(x, start, length(x)));
}
HT_SLICE_METHOD(trim_ascii_end) {
    u64 end = length(x);
    while (end != 0 && m_is_ascii_whitespace(fault, x[end - 1])) end--;
    return borrow(sub_span(x, 0, end));
}
HT_SLICE_METHOD(trim_ascii) { return m_trim_ascii_end(fault, *m_trim_ascii_start(fault, x)); }

// It probes the same items as `std` does, and so finds the same one of several that are equal.
HT_SLICE_METHOD_BY(binary_search_by) {
    using Found = Result<u64, u64>;
    u64 base = 0, size = length(x);
    if (size == 0) return Found{true};
    for (; size > 1; size -= size / 2) {
        if (!f(fault, borrow(x[base + size / 2])).greater) base += size / 2;
        if (fault.cause) return Found{};
    }
    const Ordering order = f(fault, borrow(x[base]));
    return Found{!order.is_equal(), {base}, {base + order.less}};
}
HT_BINARY_METHOD(binary_search) {
    return m_binary_search_by(
        fault, x, [&](Fault&, auto item) HT_INLINE { return order_by<BY_CMP>(&fault, item, y); });
}
template <class X, class Y, class F>
HT_FN auto m_binary_search_by_key(Fault& fault, const X& x, const Y& y, F f) {
    return m_binary_search_by(fault, x, [&](Fault&, auto item) HT_INLINE {
        const auto key = f(fault, item);
        return fault.cause ? Ordering{} : order_by<BY_CMP>(&fault, key, y);
    });
}
HT_SLICE_METHOD_BY(partition_point) {
    const auto side = [&](Fault&, auto item) HT_INLINE {
        const bool is_before = f(fault, item);
        return Ordering{is_before, !is_before};
    };
    return m_binary_search_by(fault, x, side).err.m_0;
}

HT_SLICE_METHOD(swap, u64 i, u64 j) {
    if (fault.require(i < length(x) && j < length(x), OUT_OF_BOUNDS)) {
        const auto item = x[i];
        mutate(x[i]) = x[j];
        mutate(x[j]) = item;
    }
    return Unit{};
}
HT_SLICE_METHOD(reverse) {
    for (u64 i = 0; i != length(x) / 2; i++) m_swap(fault, x, i, length(x) - 1 - i);
    return Unit{};
}
HT_SLICE_METHOD_BY(fill) {
    for (u64 i = 0; i != length(x); i++) mutate(x[i]) = f;
    return Unit{};
}
HT_BINARY_METHOD(copy_from_slice) {
    if (fault.require(length(x) == length(peel(y)), BAD_ARGUMENT)) {
        for (u64 i = 0; i != length(x); i++) mutate(x[i]) = peel(y)[i];
    }
    return Unit{};
}

// An insertion sort by swaps of neighbours, whose indices are constants once it is unrolled.
HT_SLICE_METHOD_BY(sort_by) {
    for (u64 end = 1; end < length(x); end++) {
        for (u64 i = end; i != 0; i--) {
            const bool sinks = f(fault, borrow(x[i]), borrow(x[i - 1])).less;
            if (fault.cause) return Unit{};
            if (!sinks) break;
            m_swap(fault, x, i - 1, i);
        }
    }
    return Unit{};
}
HT_SLICE_METHOD_BY(sort_by_key) {
    return m_sort_by(fault, x, [&](Fault&, auto a, auto b) HT_INLINE {
        const auto first = f(fault, a);
        const auto second = fault.cause ? first : f(fault, b);
        return fault.cause ? Ordering{} : order_by<BY_CMP>(&fault, first, second);
    });
}
HT_SLICE_METHOD(sort) {
    return m_sort_by_key(fault, x, [](Fault&, auto item) HT_INLINE { return item; });
}
HT_ALIAS(sort_unstable, sort)
HT_ALIAS(sort_unstable_by, sort_by)
HT_ALIAS(sort_unstable_by_key, sort_by_key)

// `std::array::from_fn`.
template <class R, class F> HT_FN R m_from_fn(Fault& fault, F f) {
    R items{};
    for (u64 i = 0; i != length(items) && !fault.cause; i++) items[i] = f(fault, i);
    return items;
}
template <class T, u64 N, class F> HT_FN auto m_map(Fault& fault, const Array<T, N>& x, F f) {
    return m_from_fn<Array<decltype(f(fault, x[0])), N>>(
        fault, [&](Fault&, u64 i) HT_INLINE { return f(fault, x[i]); });
}

} // namespace ht
