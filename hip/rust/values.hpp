// References, slices and `Option`, and the patterns that take them apart.
#pragma once
#include "core/compare.hpp"

namespace ht {

// `[T]`: the place behind a slice.
template <class T> struct Span {
    const T* items;
    u64 len;
    HT_FN const T& operator[](u64 i) const { return items[i]; }
};

template <class T> struct Ref;
template <class T> using Slice = Ref<Span<T>>;

template <class T> HT_FN Ref<T> borrow(const T& place) { return {&place}; }
template <class T> HT_FN Slice<T> borrow(const Span<T>& place) { return {place}; }

// What `.` and `[]` reach: the value behind all of its references.
template <class T> HT_FN const T& peel(const T& value) { return value; }
template <class T> HT_FN const auto& peel(const Ref<T>& reference) { return peel(*reference); }

template <class T> HT_FN Span<T> span_of(const Span<T>& span) { return span; }
template <class T, u64 N> HT_FN Span<T> span_of(const Array<T, N>& array) { return {&array[0], N}; }
template <class T> HT_FN u64 length(const T& items) { return span_of(items).len; }

template <class T> constexpr bool IS_SPAN = false;
template <class T> constexpr bool IS_SPAN<Span<T>> = true;

template <class T> struct Ref {
    Choose<IS_SPAN<T>, T, const T*> target;

    HT_FN const T& operator*() const {
        if constexpr (IS_SPAN<T>)
            return target;
        else
            return *target;
    }

    // Rust's coercions: from a reference to a reference, and from an array to a slice.
    template <class To> HT_FN operator Ref<To>() const {
        if constexpr (IS_SPAN<To>)
            return borrow(span_of(peel(*this)));
        else
            return **this;
    }
};

template <class T> struct Option {
    bool is_some;
    T m_0;
    HT_FIELD(0)
};

template <class T> HT_FN Option<T> some(const T& value) { return {true, value}; }
template <class T> HT_FN Option<T> some_if(bool is_some, const T& value) {
    return {is_some, value};
}

// A constant in device memory holds these in place of a `T`, a `Ref` and a `Slice`, whose layouts
// they have. See src/kernel/constants.rs.
template <class T> struct alignas(alignof(T)) BytesOf {
    u8 bytes[sizeof(T)];
};
struct RefImage {
    const void* target;
};
struct SliceImage {
    const void* items;
    u64 len;
};

// Whether a value matches a pattern with fields, and the start of one that is built from fields.
template <class T> HT_FN bool has_fields(const T&) { return true; }
template <class T> HT_FN bool has_fields(const Option<T>& option) { return option.is_some; }
template <class T> HT_FN void give_fields(T&) {}
template <class T> HT_FN void give_fields(Option<T>& option) { option.is_some = true; }

// Binds a pattern's variable to a place: by value, or by reference if that is the variable's type.
template <class Variable, class T> HT_FN bool bind(Variable& variable, const T& place) {
    if constexpr (IS_SAME<Variable, T>)
        variable = place;
    else
        variable = borrow(place);
    return true;
}

// A literal in a pattern, which has the type of what it is matched against.
template <class T> HT_FN T integer_like(const T&, u64 low, u64 high) {
    return T(u128(high) << 64 | low);
}
template <class T> HT_FN T float_like(const T&, u32 as_f32, u64 as_f64) {
    return with_bits<T>(sizeof(T) == 4 ? as_f32 : as_f64);
}

template <class T, u64 N> HT_FN void fill(Array<T, N>& array, const T& value) {
    for (u64 i = 0; i != N; i++) array[i] = value;
}

template <bool TOTAL, class T> struct Compare<TOTAL, Ref<T>> {
    static HT_FN Ordering run(const Ref<T>& a, const Ref<T>& b) { return compare<TOTAL>(*a, *b); }
};

template <bool TOTAL, class T> struct Compare<TOTAL, Span<T>> {
    static HT_FN Ordering run(const Span<T>& a, const Span<T>& b) {
        const u64 len = smaller(a.len, b.len);
        HT_NO_UNROLL
        for (u64 i = 0; i != len; i++) {
            const Ordering order = compare<TOTAL>(a[i], b[i]);
            if (!order.is_equal()) return order;
        }
        return order_of(a.len, b.len);
    }
};

template <bool TOTAL, class T> struct Compare<TOTAL, Option<T>> {
    static HT_FN Ordering run(const Option<T>& a, const Option<T>& b) {
        return a.is_some && b.is_some ? compare<TOTAL>(a.m_0, b.m_0)
                                      : order_of(a.is_some, b.is_some);
    }
};

template <bool TOTAL> struct Compare<TOTAL, Ordering> {
    static HT_FN Ordering run(Ordering a, Ordering b) {
        return order_of(i32(a.greater) - i32(a.less), i32(b.greater) - i32(b.less));
    }
};

// The order behind Rust's operators. Two types differ only if one is an array and one a slice.
template <class A, class B> HT_FN Ordering partial_order(const A& a, const B& b) {
    const auto& x = peel(a);
    const auto& y = peel(b);
    if constexpr (IS_SAME<decltype(x), decltype(y)>)
        return compare<false>(x, y);
    else
        return compare<false>(span_of(x), span_of(y));
}

template <class A, class B> HT_FN bool is_equal(const A& a, const B& b) {
    return partial_order(a, b).is_equal();
}
template <class A, class B> HT_FN bool is_unequal(const A& a, const B& b) {
    return !is_equal(a, b);
}
template <class A, class B> HT_FN bool is_less(const A& a, const B& b) {
    return partial_order(a, b).is_less();
}
template <class A, class B> HT_FN bool is_greater(const A& a, const B& b) { return is_less(b, a); }
template <class A, class B> HT_FN bool is_at_most(const A& a, const B& b) {
    return !partial_order(a, b).greater;
}
template <class A, class B> HT_FN bool is_at_least(const A& a, const B& b) {
    return is_at_most(b, a);
}

} // namespace ht
