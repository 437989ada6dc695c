// Rust's `as`, and the conversions of the 16-bit floats.
//
// Conversions of 128-bit integers are spelt out, since not every GPU compiler has them.
#pragma once
#include "rust/fault.hpp"
#include "rust/values.hpp"

namespace ht {

template <class T> constexpr T MIN = IS_SIGNED<T> ? T(SIGN_BIT<T>) : T(0);
template <class T> constexpr T MAX = T(~MIN<T>);

// An integer as an unsigned one no narrower than `int`, so that C++ neither promotes it to a signed
// type nor calls its overflow undefined.
template <class T> HT_FN auto as_unsigned(T x) {
    return Unsigned<(sizeof(T) < 4 ? 4 : sizeof(T))>(x);
}

// The way back. A 16-bit result is hidden from the optimiser, which would otherwise narrow the
// arithmetic too: on NVIDIA a 16-bit negation of -32768 then widens to +32768.
template <class T, class U> HT_FN T wrapped(U x) {
    if constexpr (sizeof(T) == 2)
        return T(opaque(x));
    else
        return T(x);
}

// One integer as another. What is sign-extended past 32 bits is hidden from the optimiser, which
// would otherwise move 64-bit arithmetic that led to it into the top of a word, and shift it back
// down. The ptxas of CUDA 13.0 miscompiles that: it may take two multiply-adds for the same if
// their constant addends differ only in the high half.
template <class To, class From> HT_FN To resized(From x) {
    if constexpr (IS_SIGNED<From> && sizeof(From) <= 4 && sizeof(To) > 4)
        return To(i32(opaque(u32(x))));
    else
        return To(x);
}

template <class T> HT_FN bool is_negative(T x) { return IS_SIGNED<T> && bits_of(x) >= SIGN_BIT<T>; }
template <class T> HT_FN Unsigned<sizeof(T)> magnitude(T x) {
    return bits_of(is_negative(x) ? wrapped<T>(-as_unsigned(x)) : x);
}

template <class T> HT_FN u32 leading_zeros_of(T x) {
    if constexpr (sizeof(T) < 16)
        return leading_zeros(u64(bits_of(x))) - (64 - BITS<T>);
    else
        return u64(x >> 64) ? leading_zeros(u64(x >> 64)) : 64 + leading_zeros(u64(x));
}

HT_FN f64 two_to_the(u32 power) { return with_bits<f64>(u64(1023 + power) << 52); }

// See `Fault::same_nans`.
template <class T> HT_FN T computed(const Fault& fault, T x) {
    if constexpr (IS_FLOAT<T>)
        return fault.same_nans && is_nan(x) ? with_bits<T>(SIGN_BIT<T> - 1) : x;
    else
        return x;
}

HT_FN f32 widen(bf16 x) { return with_bits<f32>(u32(x.bits | (is_nan(x) ? 0x40 : 0)) << 16); }

HT_FN f32 widen(f16 x) {
    const u32 rest = x.bits & 0x7fff, sign = u32(x.bits & 0x8000) << 16;
    if (rest >= 0x7c00)
        return with_bits<f32>(sign | 0x7f800000 | rest << 13 | (is_nan(x) ? 0x400000 : 0));
    // The product moves the exponent's bias, and normalises a subnormal.
    return with_bits<f32>(sign | bits_of(with_bits<f32>(rest << 13) * with_bits<f32>(0x77800000)));
}

// Shifts right, rounding to the nearest and ties to even.
HT_FN u32 shift_rounding(u32 x, u32 by) { return (x + (1u << (by - 1)) - 1 + (x >> by & 1)) >> by; }

template <class Half> HT_FN Half narrow(f32 x) {
    const u32 rest = bits_of(x) & 0x7fffffff, sign = bits_of(x) >> 16 & 0x8000,
              exponent = rest >> 23;
    if constexpr (IS_SAME<Half, bf16>) {
        return {u16(sign | (is_nan(x) ? rest >> 16 | 0x40 : shift_rounding(rest, 16)))};
    } else {
        if (is_nan(x)) return {u16(sign | 0x7e00 | (rest >> 13 & 0x3ff))};
        if (exponent > 112)
            return {u16(sign | smaller(shift_rounding(rest - (112 << 23), 13), 0x7c00u))};
        if (exponent < 102) return {u16(sign)};
        return {u16(sign | shift_rounding((rest & 0x7fffff) | 0x800000, 126 - exponent))};
    }
}

// Saturates, and takes a NaN to zero.
template <class To, class From> HT_FN To float_to_integer(From x) {
    const From limit = From(two_to_the(BITS<To> - IS_SIGNED<To>));
    if (is_nan(x)) return 0;
    if (x >= limit) return MAX<To>;
    if (x <= (IS_SIGNED<To> ? -limit : 0)) return MIN<To>;
    if constexpr (sizeof(To) < 16) {
        return To(x);
    } else {
        const f64 size = x < 0 ? -x : x;
        const u64 high = u64(size / two_to_the(64));
        const u128 whole = u128(high) << 64 | u64(size - f64(high) * two_to_the(64));
        return To(x < 0 ? -whole : whole);
    }
}

template <class To, class From> HT_FN To wide_integer_to_float(From x) {
    const u128 size = magnitude(x);
    const u32 dropped = 64 - leading_zeros(u64(size >> 64));
    // The lowest bit records whether any was dropped, which is all that rounding needs of them.
    const u64 top = u64(size >> dropped) | (size >> dropped << dropped != size);
    const To scaled = To(top) * To(two_to_the(dropped));
    return is_negative(x) ? -scaled : scaled;
}

template <class To, class From> HT_FN To cast(const Fault& fault, const From& x) {
    if constexpr (IS_SAME<To, From> || !IS_SCALAR<To>)
        return x;
    else if constexpr (IS_SAME<From, Ordering>)
        return To(i32(x.greater) - i32(x.less));
    else if constexpr (IS_HALF<From>)
        return cast<To>(fault, widen(x));
    else if constexpr (IS_HALF<To>)
        return narrow<To>(f32(x));
    else if constexpr (IS_FLOAT<From> && IS_INTEGER<To>)
        return float_to_integer<To>(x);
    else if constexpr (IS_FLOAT<To> && sizeof(From) == 16)
        return wide_integer_to_float<To>(x);
    else if constexpr (IS_INTEGER<From> && IS_INTEGER<To>)
        return resized<To>(x);
    else
        return computed(fault, To(x));
}

template <class To, class Repr, u32 NUMBER> HT_FN To cast(const Fault&,
                                                          const Enum<Repr, NUMBER>& x) {
    if constexpr (IS_SCALAR<To>)
        return To(x.discriminant);
    else
        return x;
}

template <class To, i64 DISCRIMINANT, u32 NUMBER> HT_FN To
cast(const Fault&, const OnlyVariant<DISCRIMINANT, NUMBER>& x) {
    if constexpr (IS_SCALAR<To>)
        return To(DISCRIMINANT);
    else
        return x;
}

} // namespace ht
