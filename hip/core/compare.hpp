// Compares values field by field. See src/types/ranking.rs.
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

// `TOTAL` picks the order of `Less`, where NaNs are greatest. Otherwise it is Rust's `PartialOrd`.
template <bool TOTAL, class T> struct Compare;

template <bool TOTAL, class T> HT_FN Ordering compare(const T& a, const T& b) {
    return Compare<TOTAL, T>::run(a, b);
}

template <bool TOTAL, class T> struct Compare {
    Ordering so_far{};

    template <class Field> HT_FN void operator()(const Field& a, const Field& b) {
        // A branch costs more than comparing a number that turns out not to matter.
        if (IS_SCALAR<Field> || so_far.is_equal()) so_far = so_far.then(compare<TOTAL>(a, b));
    }

    static HT_FN Ordering run(const T& a, const T& b) {
        if constexpr (IS_FLOAT<T> && TOTAL) {
            return order_of(rank_of(a), rank_of(b));
        } else if constexpr (IS_HALF<T>) {
            return is_nan(a) || is_nan(b) ? Ordering{true, true} : order_of(rank_of(a), rank_of(b));
        } else if constexpr (IS_FLOAT<T>) {
            return {!(a >= b), !(a <= b)};
        } else if constexpr (IS_SCALAR<T>) {
            return order_of(a, b);
        } else {
            Compare fields;
            a.each_field(b, fields);
            return fields.so_far;
        }
    }
};

template <bool TOTAL, class T, u64 N> struct Compare<TOTAL, Array<T, N>> {
    static HT_FN Ordering run(const Array<T, N>& a, const Array<T, N>& b) {
        Ordering order{};
        if constexpr (sizeof(a) <= 64) {
            // Such an array may be in registers, which only constant indices can reach.
            HT_UNROLL
            for (u64 i = 0; i != N; i++) order = order.then(compare<TOTAL>(a[i], b[i]));
        } else {
            HT_NO_UNROLL
            for (u64 i = 0; i != N && order.is_equal(); i++) order = compare<TOTAL>(a[i], b[i]);
        }
        return order;
    }
};

template <bool TOTAL, class T> struct Compare<TOTAL, Reversed<T>> {
    static HT_FN Ordering run(const Reversed<T>& a, const Reversed<T>& b) {
        return compare<TOTAL>(b.f_0(), a.f_0());
    }
};

template <bool TOTAL, class Repr> struct Compare<TOTAL, Enum<Repr>> {
    static HT_FN Ordering run(Enum<Repr> a, Enum<Repr> b) {
        return order_of(a.discriminant, b.discriminant);
    }
};

template <bool TOTAL, i64 DISCRIMINANT> struct Compare<TOTAL, OnlyVariant<DISCRIMINANT>> {
    static HT_FN Ordering run(OnlyVariant<DISCRIMINANT>, OnlyVariant<DISCRIMINANT>) { return {}; }
};

} // namespace ht
