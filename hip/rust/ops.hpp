// Rust's operators as a release build has them. See src/function/ops.rs.
#pragma once
#include "rust/casts.hpp"

namespace ht {

// What an operator computes in.
template <class T> HT_FN auto lift(T x) {
    if constexpr (IS_HALF<T>)
        return widen(x);
    else if constexpr (IS_FLOAT<T>)
        return x;
    else
        return as_unsigned(x);
}

template <class T, class Lifted> HT_FN T lower(const Fault& fault, Lifted x) {
    if constexpr (IS_HALF<T>)
        return computed(fault, narrow<T>(x));
    else
        return computed(fault, wrapped<T>(x));
}

#define HT_OPERATOR(name, op)                                                                      \
    template <class T> HT_FN T name(const Fault& fault, T a, T b) {                                \
        return lower<T>(fault, lift(a) op lift(b));                                                \
    }
HT_OPERATOR(add, +)
HT_OPERATOR(sub, -)
HT_OPERATOR(mul, *)
HT_OPERATOR(bit_and, &)
HT_OPERATOR(bit_or, |)
HT_OPERATOR(bit_xor, ^)

template <class T, class By> HT_FN T shl(const Fault&, T a, By by) {
    return T(lift(a) << u32(by) % BITS<T>);
}
template <class T, class By> HT_FN T shr(const Fault&, T a, By by) {
    return T(a >> u32(by) % BITS<T>);
}

template <class T> HT_FN T negated(T a) {
    if constexpr (IS_FLOAT<T>)
        return with_bits<T>(bits_of(a) ^ SIGN_BIT<T>);
    else
        return wrapped<T>(0 - lift(a));
}

template <class T> HT_FN T inverted(T a) {
    if constexpr (IS_SAME<T, bool>)
        return !a;
    else
        return T(~a);
}

// Long division, since not every GPU compiler divides 128-bit integers.
__device__ inline u128 divide_wide(u128 a, u128 b) {
    u128 quotient = 0;
    for (i32 shift = i32(leading_zeros_of(b)) - i32(leading_zeros_of(a)); shift >= 0; shift--) {
        const bool fits = a >> shift >= b;
        if (fits) a -= b << shift;
        quotient = quotient << 1 | fits;
    }
    return quotient;
}

// `b` is not zero. The least number over -1 wraps.
template <class T> HT_FN T quotient(T a, T b) {
    auto size = magnitude(a);
    if constexpr (sizeof(T) == 16)
        size = divide_wide(size, magnitude(b));
    else
        size /= magnitude(b);
    return is_negative(a) != is_negative(b) ? negated(T(size)) : T(size);
}

template <class T> HT_FN T remainder_of(T a, T b) {
    return wrapped<T>(lift(a) - lift(quotient(a, b)) * lift(b));
}

template <class T> HT_FN bool division_overflows(T a, T b) {
    return IS_SIGNED<T> && a == MIN<T> && b == T(-1);
}

template <class T> HT_FN bool can_divide(Fault& fault, T a, T b) {
    return fault.require(b != 0, DIVISION_BY_ZERO) &&
           fault.require(!division_overflows(a, b), DIVISION_OVERFLOW);
}

template <class T> HT_FN T div(Fault& fault, T a, T b) {
    if constexpr (IS_FLOAT<T>)
        return lower<T>(fault, lift(a) / lift(b));
    else
        return can_divide(fault, a, b) ? quotient(a, b) : 0;
}

template <class T> HT_FN T rem(Fault& fault, T a, T b) {
    if constexpr (IS_SAME<T, f64>)
        return computed(fault, ::fmod(a, b));
    else if constexpr (IS_FLOAT<T>)
        return lower<T>(fault, ::fmodf(lift(a), lift(b)));
    else
        return can_divide(fault, a, b) ? remainder_of(a, b) : 0;
}

// What a device function calls, by the name of the method of Rust's trait. An operand may be a
// reference.
#define HT_APPLIES(name, function)                                                                 \
    template <class A, class B> HT_FN auto name(Fault& fault, const A& a, const B& b) {            \
        return function(fault, peel(a), peel(b));                                                  \
    }                                                                                              \
    template <class A, class B> HT_FN Unit name##_assign(Fault& fault, Ref<A> a, const B& b) {     \
        mutate(*a) = function(fault, *a, peel(b));                                                 \
        return {};                                                                                 \
    }
HT_APPLIES(op_add, add)
HT_APPLIES(op_sub, sub)
HT_APPLIES(op_mul, mul)
HT_APPLIES(op_div, div)
HT_APPLIES(op_rem, rem)
HT_APPLIES(op_bitand, bit_and)
HT_APPLIES(op_bitor, bit_or)
HT_APPLIES(op_bitxor, bit_xor)
HT_APPLIES(op_shl, shl)
HT_APPLIES(op_shr, shr)
template <class A> HT_FN auto op_neg(Fault&, const A& a) { return negated(peel(a)); }
template <class A> HT_FN auto op_not(Fault&, const A& a) { return inverted(peel(a)); }

// Indexing has two steps: one finds the item, and `item_at` names it. An array's item is found as
// its index, and that of a user's `Index` as a reference.
template <class A> HT_FN u64 op_index(Fault& fault, const A& items, u64 at) {
    fault.require(at < length(*items), OUT_OF_BOUNDS);
    return at;
}
template <class A> HT_FN u64 op_index_mut(Fault& fault, const A& items, u64 at) {
    return op_index(fault, items, at);
}
template <class A> HT_FN const auto& item_at(const A& items, u64 at) { return items[at]; }
template <class A, class T> HT_FN const T& item_at(const A&, const Ref<T>& found) { return *found; }

} // namespace ht
