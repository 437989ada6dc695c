// The methods of the integers and `char`, and the conversions. See src/function/calls/integers.rs.
#pragma once
#include "rust/ops.hpp"

// Declares `m_name`, a method of any type `T` that rustc has allowed it on. `x` is the receiver.
#define HT_METHOD(name, ...)                                                                       \
    template <class T> HT_FN auto m_##name(Fault& fault, T x, ##__VA_ARGS__)

// The same for one with a single argument `y`, where both may be of any type and size.
#define HT_BINARY_METHOD(name)                                                                     \
    template <class X, class Y> HT_FN auto m_##name(Fault& fault, const X& x, const Y& y)

namespace ht {

// A wrapped result, and whether it did wrap. It converts to Rust's `(T, bool)`.
template <class T> struct Wrapped {
    T value;
    bool overflowed;

    HT_FN Option<T> checked() const { return some_if(!overflowed, value); }
    HT_FN T saturated(bool upward) const { return !overflowed ? value : upward ? MAX<T> : MIN<T>; }
    template <class Tuple> HT_FN operator Tuple() const {
        return pair_of<Tuple>(value, overflowed);
    }
};

HT_METHOD(count_ones) {
    if constexpr (sizeof(T) == 16)
        return count_ones(u64(x)) + count_ones(u64(x >> 64));
    else
        return count_ones(Choose<sizeof(T) == 8, u64, u32>(bits_of(x)));
}
HT_METHOD(count_zeros) { return m_count_ones(fault, inverted(x)); }
HT_METHOD(leading_zeros) { return leading_zeros_of(x); }
HT_METHOD(leading_ones) { return leading_zeros_of(inverted(x)); }
HT_METHOD(trailing_zeros) { return m_count_ones(fault, T(~lift(x) & (lift(x) - 1))); }
HT_METHOD(trailing_ones) { return m_trailing_zeros(fault, inverted(x)); }
HT_METHOD(rotate_left, u32 by) {
    return T(shl(fault, bits_of(x), by) | shr(fault, bits_of(x), -by));
}
HT_METHOD(rotate_right, u32 by) { return m_rotate_left(fault, x, -by); }

// Reverses the order of the groups of `width` bits, by swapping halves, then quarters, and so on.
template <class T> HT_FN T reverse_groups(T x, u32 width) {
    using U = Unsigned<sizeof(T)>;
    U bits = U(x), low = U(~U(0));
    HT_UNROLL
    for (u32 half = BITS<T> / 2; half >= width; half /= 2) {
        low ^= U(lift(low) << half);
        bits = U((bits >> half & low) | lift(U(bits & low)) << half);
    }
    return T(bits);
}
HT_METHOD(reverse_bits) { return reverse_groups(x, 1); }
HT_METHOD(swap_bytes) { return reverse_groups(x, 8); }
HT_METHOD(to_be) { return reverse_groups(x, 8); }
HT_METHOD(to_le_bytes) { return bit_cast<Array<u8, sizeof(T)>>(x); }
HT_METHOD(to_ne_bytes) { return m_to_le_bytes(fault, x); }
HT_METHOD(to_be_bytes) { return m_to_le_bytes(fault, m_to_be(fault, x)); }
HT_METHOD(cast_signed) { return x; }
HT_METHOD(cast_unsigned) { return x; }

HT_METHOD(overflowing_add, T y) {
    const T sum = add(fault, x, y);
    return Wrapped<T>{sum, is_negative(y) ? sum > x : sum < x};
}
HT_METHOD(overflowing_sub, T y) {
    const T difference = sub(fault, x, y);
    return Wrapped<T>{difference, is_negative(y) ? difference < x : difference > x};
}
HT_METHOD(overflowing_mul, T y) {
    const T product = mul(fault, x, y);
    if constexpr (sizeof(T) == 16) {
        return Wrapped<T>{product,
                          y != 0 && (division_overflows(x, y) || quotient(product, y) != x)};
    } else {
        using Wide = Choose<sizeof(T) == 8, u128, u64>;
        return Wrapped<T>{product, resized<Wide>(x) * resized<Wide>(y) != resized<Wide>(product)};
    }
}
HT_METHOD(overflowing_pow, u32 power) {
    Wrapped<T> result{1, false}, base{x, false};
    for (; power > 0; power /= 2) {
        if (power % 2) {
            const Wrapped<T> next = m_overflowing_mul(fault, result.value, base.value);
            result = {next.value, result.overflowed || base.overflowed || next.overflowed};
        }
        const Wrapped<T> square = m_overflowing_mul(fault, base.value, base.value);
        base = {square.value, base.overflowed || square.overflowed};
    }
    return result;
}

HT_METHOD(wrapping_add, T y) { return add(fault, x, y); }
HT_METHOD(wrapping_sub, T y) { return sub(fault, x, y); }
HT_METHOD(wrapping_mul, T y) { return mul(fault, x, y); }
HT_METHOD(wrapping_neg) { return negated(x); }
HT_METHOD(wrapping_abs) { return T(magnitude(x)); }
HT_METHOD(wrapping_shl, u32 by) { return shl(fault, x, by); }
HT_METHOD(wrapping_shr, u32 by) { return shr(fault, x, by); }
HT_METHOD(wrapping_pow, u32 power) { return m_overflowing_pow(fault, x, power).value; }
HT_METHOD(wrapping_div, T y) {
    return fault.require(y != 0, DIVISION_BY_ZERO) ? quotient(x, y) : T(0);
}
HT_METHOD(wrapping_rem, T y) {
    return fault.require(y != 0, DIVISION_BY_ZERO) ? remainder_of(x, y) : T(0);
}

HT_METHOD(saturating_add, T y) { return m_overflowing_add(fault, x, y).saturated(!is_negative(y)); }
HT_METHOD(saturating_sub, T y) { return m_overflowing_sub(fault, x, y).saturated(is_negative(y)); }
HT_METHOD(saturating_mul, T y) {
    return m_overflowing_mul(fault, x, y).saturated(is_negative(x) == is_negative(y));
}
HT_METHOD(saturating_pow, u32 power) {
    return m_overflowing_pow(fault, x, power).saturated(!is_negative(x) || power % 2 == 0);
}
HT_METHOD(saturating_div, T y) {
    return division_overflows(x, y) ? MAX<T> : m_wrapping_div(fault, x, y);
}
HT_METHOD(saturating_neg) { return m_saturating_sub(fault, T(0), x); }
HT_METHOD(saturating_abs) { return x < 0 ? m_saturating_neg(fault, x) : x; }

template <class T, class Signed> HT_FN T m_wrapping_add_signed(Fault& fault, T x, Signed y) {
    return add(fault, x, T(y));
}
template <class T, class Signed> HT_FN T m_saturating_add_signed(Fault& fault, T x, Signed y) {
    return y < 0 ? m_saturating_sub(fault, x, magnitude(y)) : m_saturating_add(fault, x, T(y));
}

HT_METHOD(checked_add, T y) { return m_overflowing_add(fault, x, y).checked(); }
HT_METHOD(checked_sub, T y) { return m_overflowing_sub(fault, x, y).checked(); }
HT_METHOD(checked_mul, T y) { return m_overflowing_mul(fault, x, y).checked(); }
HT_METHOD(checked_pow, u32 power) { return m_overflowing_pow(fault, x, power).checked(); }
HT_METHOD(checked_neg) { return m_checked_sub(fault, T(0), x); }
HT_METHOD(checked_shl, u32 by) { return some_if(by < BITS<T>, shl(fault, x, by)); }
HT_METHOD(checked_shr, u32 by) { return some_if(by < BITS<T>, shr(fault, x, by)); }
HT_METHOD(checked_div, T y) {
    return y == 0 || division_overflows(x, y) ? Option<T>{} : some(quotient(x, y));
}
HT_METHOD(checked_rem, T y) {
    return y == 0 || division_overflows(x, y) ? Option<T>{} : some(remainder_of(x, y));
}

HT_METHOD(pow, u32 power) { return m_wrapping_pow(fault, x, power); }
HT_METHOD(unsigned_abs) { return magnitude(x); }
HT_METHOD(abs_diff, T y) { return bits_of(sub(fault, larger(x, y), smaller(x, y))); }
HT_METHOD(is_positive) { return x > 0; }
HT_METHOD(is_negative) { return x < 0; }
HT_METHOD(is_power_of_two) { return m_count_ones(fault, x) == 1; }
HT_METHOD(is_multiple_of, T y) { return y == 0 ? x == 0 : remainder_of(x, y) == 0; }
HT_METHOD(next_power_of_two) {
    return x <= 1 ? T(1) : T(lift(T(MAX<T> >> leading_zeros_of(T(x - 1)))) + 1);
}
HT_METHOD(div_ceil, T y) {
    return can_divide(fault, x, y) ? T(quotient(x, y) + (remainder_of(x, y) != 0)) : T(0);
}

HT_METHOD(ilog2) {
    fault.require(x > 0, BAD_ARGUMENT);
    return BITS<T> - 1 - leading_zeros_of(x);
}
HT_METHOD(ilog10) {
    fault.require(x > 0, BAD_ARGUMENT);
    u32 digits = 0;
    for (; x >= 10; x = quotient(x, T(10))) digits++;
    return digits;
}
HT_METHOD(isqrt) {
    fault.require(!is_negative(x), BAD_ARGUMENT);
    decltype(lift(x)) root = 0;
    for (auto bit = lift(T(1)) << (BITS<T> / 2 - 1); bit != 0; bit /= 2) {
        if ((root | bit) * (root | bit) <= lift(x)) root |= bit;
    }
    return T(root);
}

template <class T> HT_FN bool m_is_ascii(Fault&, const T& x) {
    if constexpr (IS_SCALAR<T>) {
        return x < 128;
    } else {
        u8 all_bits = 0;
        for (u64 i = 0; i != length(x); i++) all_bits |= x[i];
        return all_bits < 128;
    }
}
HT_METHOD(is_ascii_digit) { return x >= '0' && x <= '9'; }
HT_METHOD(is_ascii_lowercase) { return x >= 'a' && x <= 'z'; }
HT_METHOD(is_ascii_uppercase) { return x >= 'A' && x <= 'Z'; }
HT_METHOD(is_ascii_alphabetic) { return m_is_ascii_lowercase(fault, T(x | 32)); }
HT_METHOD(is_ascii_alphanumeric) {
    return m_is_ascii_alphabetic(fault, x) || m_is_ascii_digit(fault, x);
}
HT_METHOD(is_ascii_whitespace) {
    return x == ' ' || x == '\t' || x == '\n' || x == '\f' || x == '\r';
}
HT_METHOD(is_ascii_punctuation) { return x > ' ' && x < 127 && !m_is_ascii_alphanumeric(fault, x); }
HT_METHOD(is_ascii_graphic) { return x > ' ' && x < 127; }
HT_METHOD(is_ascii_control) { return x < ' ' || x == 127; }
HT_METHOD(is_ascii_hexdigit) {
    return m_is_ascii_digit(fault, x) || ((x | 32) >= 'a' && (x | 32) <= 'f');
}
HT_METHOD(to_digit, u32 radix) {
    fault.require(radix >= 2 && radix <= 36, BAD_ARGUMENT);
    const u32 digit = m_is_ascii_alphabetic(fault, x) ? (x | 32) - 'a' + 10
                      : m_is_ascii_digit(fault, x)    ? x - '0'
                                                      : radix;
    return some_if(digit < radix, digit);
}
HT_METHOD(is_digit, u32 radix) { return m_to_digit(fault, x, radix).is_some; }
HT_METHOD(to_ascii_lowercase) { return m_is_ascii_uppercase(fault, x) ? T(x + 32) : x; }
HT_METHOD(to_ascii_uppercase) { return m_is_ascii_lowercase(fault, x) ? T(x - 32) : x; }

template <class T, class R> HT_FN bool m_eq_ignore_ascii_case(Fault& fault, const T& x, R y) {
    if constexpr (IS_SCALAR<T>) {
        return m_to_ascii_lowercase(fault, x) == m_to_ascii_lowercase(fault, peel(y));
    } else {
        bool is_equal = length(x) == length(peel(y));
        for (u64 i = 0; is_equal && i != length(x); i++)
            is_equal = m_eq_ignore_ascii_case(fault, x[i], peel(y)[i]);
        return is_equal;
    }
}

// The associated functions, such as `u32::from`.
template <class T, class From> HT_FN T c_from(Fault& fault, const From& x) {
    if constexpr (IS_SCALAR<T>)
        return cast<T>(fault, x);
    else
        return rebuilt(x, (T*)nullptr);
}
template <class T, class From> HT_FN T m_into(Fault& fault, const From& x) {
    return c_from<T>(fault, x);
}
template <class T> HT_FN T c_from_u32(Fault&, u32 x) {
    return some_if(x < 0x110000 && (x < 0xd800 || x > 0xdfff), char32_t(x));
}
template <class T> HT_FN T c_from_be(Fault&, T x) { return reverse_groups(x, 8); }
template <class T> HT_FN T c_from_le_bytes(Fault&, const Array<u8, sizeof(T)>& x) {
    return bit_cast<T>(x);
}
template <class T> HT_FN T c_from_be_bytes(Fault&, const Array<u8, sizeof(T)>& x) {
    return reverse_groups(bit_cast<T>(x), 8);
}

template <class T> HT_FN T c_from_ne_bytes(Fault&, const Array<u8, sizeof(T)>& x) {
    return bit_cast<T>(x);
}

// Whether `from` has a value in the type of `to`, which is set to it if so.
template <class To, class From> HT_FN bool convert(To& to, From from) {
    to = resized<To>(from);
    return resized<From>(to) == from && is_negative(to) == is_negative(from);
}
template <class T, u64 N> HT_FN bool convert(Array<T, N>& to, Slice<T> from) {
    if (length(*from) != N) return false;
    HT_UNROLL
    for (u64 i = 0; i != N; i++) to[i] = (*from)[i];
    return true;
}

template <class R, class From> HT_FN R c_try_from(Fault&, const From& x) {
    R result{};
    result.is_err = !convert(result.ok.m_0, x);
    return result;
}

// A method's receiver comes without its references.
template <class R, class T> HT_FN R m_try_into(Fault& fault, const T& x) {
    if constexpr (IS_SCALAR<T>)
        return c_try_from<R>(fault, x);
    else
        return c_try_from<R>(fault, borrow(span_of(x)));
}

} // namespace ht
