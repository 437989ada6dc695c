// Compares values field by field. See src/types/comparing.rs.
#pragma once
#include "core/key.hpp"

namespace ht {

// Two flags rather than a number, so that chains of comparisons stay in predicate registers. With
// both set, the values are unordered.
struct Ordering {
    bool less, greater;

    HT_FN bool is_less() const { return less & !greater; }
    HT_FN bool is_greater() const { return greater & !less; }
    HT_FN bool is_equal() const { return !(less | greater); }
    HT_FN bool is_unordered() const { return less & greater; }
    HT_FN Ordering reversed() const { return {greater, less}; }
    HT_FN Ordering then(Ordering next) const {
        return {bool(less | (!greater & next.less)), bool(greater | (!less & next.greater))};
    }
};

template <class T> HT_FN Ordering order_of(T a, T b) { return {a < b, b < a}; }

enum How {
    // The order of `Less`, in which NaNs are greatest.
    BY_RANK,
    // Rust's `PartialEq`, `PartialOrd` and `Ord`. They differ only on a type with impls of its own.
    BY_EQ,
    BY_PARTIAL_CMP,
    BY_CMP,
    // As a pattern does, which never runs such an impl.
    BY_FIELDS,
};

struct Fault;

template <How HOW, class T> struct Compare;

// `fault` is needed only if a user's impl may run. After a fault the two are unordered.
template <How HOW, class T> HT_FN Ordering compare(const T& a, const T& b, Fault* fault = nullptr) {
    return Compare<HOW, T>::run(a, b, fault);
}

template <How HOW, class T> struct Compare {
    Fault* fault;
    Ordering so_far{};

    template <class Field> HT_FN void operator()(const Field& a, const Field& b) {
        // A branch costs more than comparing a number that turns out not to matter.
        if (IS_SCALAR<Field> || so_far.is_equal()) so_far = so_far.then(compare<HOW>(a, b, fault));
    }

    static HT_FN Ordering run(const T& a, const T& b, Fault* fault) {
        if constexpr (IS_FLOAT<T> && HOW == BY_RANK) {
            return order_of(rank_of(a), rank_of(b));
        } else if constexpr (IS_HALF<T>) {
            return is_nan(a) || is_nan(b) ? Ordering{true, true} : order_of(rank_of(a), rank_of(b));
        } else if constexpr (IS_FLOAT<T>) {
            return {!(a >= b), !(a <= b)};
        } else if constexpr (IS_SCALAR<T>) {
            return order_of(a, b);
        } else {
            Compare fields{fault};
            a.each_field(b, fields);
            return fields.so_far;
        }
    }
};

template <How HOW, class T, u64 N> struct Compare<HOW, Array<T, N>> {
    static HT_FN Ordering run(const Array<T, N>& a, const Array<T, N>& b, Fault* fault) {
        Compare<HOW, Unit> items{fault};
        if constexpr (sizeof(a) <= 64) {
            // Such an array may be in registers, which only constant indices can reach.
            HT_UNROLL
            for (u64 i = 0; i != N; i++) items(a[i], b[i]);
        } else {
            HT_NO_UNROLL
            for (u64 i = 0; i != N && items.so_far.is_equal(); i++)
                items.so_far = compare<HOW>(a[i], b[i], fault);
        }
        return items.so_far;
    }
};

template <How HOW, class T> struct Compare<HOW, Reversed<T>> {
    static HT_FN Ordering run(const Reversed<T>& a, const Reversed<T>& b, Fault* fault) {
        return HOW == BY_EQ ? compare<HOW>(a.f_0(), b.f_0(), fault)
                            : compare<HOW>(b.f_0(), a.f_0(), fault);
    }
};

template <How HOW, class Repr, u32 NUMBER> struct Compare<HOW, Enum<Repr, NUMBER>> {
    static HT_FN Ordering run(Enum<Repr, NUMBER> a, Enum<Repr, NUMBER> b, Fault*) {
        return order_of(a.discriminant, b.discriminant);
    }
};

template <How HOW, i64 DISCRIMINANT, u32 NUMBER>
struct Compare<HOW, OnlyVariant<DISCRIMINANT, NUMBER>> {
    template <class E> static HT_FN Ordering run(E, E, Fault*) { return {}; }
};

} // namespace ht
