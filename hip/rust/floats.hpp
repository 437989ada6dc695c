// The methods of the floats, and those that they share with the integers.
// See src/function/calls/floats.rs.
#pragma once
#include "rust/integers.hpp"

// A method that is a function of C's math library, whose 32-bit version ends in `f`.
#define HT_MATH(name, function)                                                                    \
    template <class T, class... Rest> HT_FN T m_##name(Fault& fault, T x, Rest... rest) {          \
        if constexpr (IS_SAME<T, f32>)                                                             \
            return computed(fault, ::function##f(x, rest...));                                     \
        else                                                                                       \
            return computed(fault, ::function(x, rest...));                                        \
    }

namespace ht {

HT_MATH(floor, floor)
HT_MATH(ceil, ceil)
HT_MATH(round, round)
HT_MATH(round_ties_even, rint)
HT_MATH(trunc, trunc)
HT_MATH(sqrt, sqrt)
HT_MATH(mul_add, fma)
HT_MATH(powf, pow)
HT_MATH(cbrt, cbrt)
HT_MATH(hypot, hypot)
HT_MATH(exp, exp)
HT_MATH(exp2, exp2)
HT_MATH(exp_m1, expm1)
HT_MATH(ln, log)
HT_MATH(ln_1p, log1p)
HT_MATH(log2, log2)
HT_MATH(log10, log10)
HT_MATH(sin, sin)
HT_MATH(cos, cos)
HT_MATH(tan, tan)
HT_MATH(asin, asin)
HT_MATH(acos, acos)
HT_MATH(atan, atan)
HT_MATH(atan2, atan2)
HT_MATH(sinh, sinh)
HT_MATH(cosh, cosh)
HT_MATH(tanh, tanh)

HT_METHOD(log, T base) { return div(fault, m_ln(fault, x), m_ln(fault, base)); }
template <class Pair, class T> HT_FN Pair m_sin_cos(Fault& fault, T x) {
    return pair_of<Pair>(m_sin(fault, x), m_cos(fault, x));
}

template <class T> HT_FN Unsigned<sizeof(T)> unsigned_bits(T x) {
    return bits_of(x) & (SIGN_BIT<T> - 1);
}

HT_METHOD(to_bits) { return bits_of(x); }
HT_METHOD(to_f32) { return widen(x); }
HT_METHOD(to_f64) { return f64(widen(x)); }
HT_METHOD(is_nan) { return is_nan(x); }
HT_METHOD(is_finite) { return unsigned_bits(x) < INFINITY_BITS<T>; }
HT_METHOD(is_infinite) { return unsigned_bits(x) == INFINITY_BITS<T>; }
HT_METHOD(is_normal) { return m_is_finite(fault, x) && (bits_of(x) & INFINITY_BITS<T>) != 0; }
HT_METHOD(is_sign_negative) { return bits_of(x) >= SIGN_BIT<T>; }
HT_METHOD(is_sign_positive) { return bits_of(x) < SIGN_BIT<T>; }
HT_METHOD(copysign, T sign) {
    return with_bits<T>(unsigned_bits(x) | (bits_of(sign) & SIGN_BIT<T>));
}
HT_METHOD(fract) { return sub(fault, x, m_trunc(fault, x)); }
HT_METHOD(recip) { return div(fault, T(1), x); }
HT_METHOD(to_radians) { return mul(fault, x, T(3.14159265358979323846) / T(180)); }
HT_METHOD(to_degrees) { return mul(fault, x, T(57.2957795130823208768)); }

HT_METHOD(powi, i32 exponent) {
    T result = 1;
    for (u32 left = magnitude(exponent); left > 0; left /= 2, x *= x) {
        if (left % 2) result *= x;
    }
    return computed(fault, exponent < 0 ? 1 / result : result);
}

template <class T, class R> HT_FN Ordering m_total_cmp(Fault&, T x, R y) {
    return order_of(total_rank_of(x), total_rank_of(peel(y)));
}

HT_METHOD(abs) {
    if constexpr (IS_FLOAT<T>)
        return with_bits<T>(unsigned_bits(x));
    else
        return m_wrapping_abs(fault, x);
}

HT_METHOD(signum) {
    if constexpr (IS_FLOAT<T>)
        return is_nan(x) ? computed(fault, x) : m_copysign(fault, T(1), x);
    else
        return T((x > 0) - (x < 0));
}

HT_METHOD(rem_euclid, T y) {
    const T left = rem(fault, x, y);
    return left < T(0) ? add(fault, left, m_abs(fault, y)) : left;
}

HT_METHOD(div_euclid, T y) {
    T whole = div(fault, x, y);
    if constexpr (IS_FLOAT<T>) whole = m_trunc(fault, whole);
    return rem(fault, x, y) < T(0) ? add(fault, whole, y > T(0) ? T(-1) : T(1)) : whole;
}

template <class T, class Bits> HT_FN T c_from_bits(Fault&, Bits bits) { return bit_cast<T>(bits); }
template <class T> HT_FN T c_from_f32(Fault&, f32 x) { return narrow<T>(x); }

} // namespace ht
