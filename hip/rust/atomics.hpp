// The atomic integers, and the `Result` of an exchange. See src/function/calls/atomics.rs.
#pragma once
#include "rust/integers.hpp"

// Declares a method that changes the atomic `x` by `y`, and gives the old value.
#define HT_ATOMIC_METHOD(name, ...)                                                                \
    template <class T>                                                                             \
    HT_FN T m_##name(Fault& fault, const Atomic<T>& x, T y, MemoryOrder order) {                   \
        return order.check(fault) ? T(__VA_ARGS__) : T(0);                                         \
    }

namespace ht {

struct MemoryOrder {
    u8 code;

    // Whether it is `Relaxed`. Any other is a fault.
    HT_FN bool check(Fault& fault) const { return fault.require(code == 0, BAD_ARGUMENT); }
};

// It is only ever reached through a reference into a captured slice.
template <class T> struct Atomic {
    mutable T value;

    Atomic(const Atomic&) = delete;
    HT_FN Unsigned<sizeof(T)>* word() const { return (Unsigned<sizeof(T)>*)&value; }
};

template <class T> struct Result {
    T is_err;
    T m_0;
    HT_FIELD(0)
};

template <class T> HT_FN T m_load(Fault& fault, const Atomic<T>& x, MemoryOrder order) {
    return order.check(fault) ? T(global_load(x.word())) : T(0);
}

template <class T> HT_FN Unit m_store(Fault& fault, const Atomic<T>& x, T y, MemoryOrder order) {
    if (order.check(fault)) global_store(x.word(), bits_of(y));
    return {};
}

// No GPU has an instruction for it.
template <class Word> HT_FN Word global_nand(Word* word, Word mask) {
    Word seen = global_load(word), expected;
    do {
        expected = seen;
        seen = global_compare_swap(word, expected, Word(~(expected & mask)));
    } while (seen != expected);
    return seen;
}

HT_ATOMIC_METHOD(swap, global_swap(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_add, global_add(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_sub, global_add(x.word(), bits_of(op_neg(y))))
HT_ATOMIC_METHOD(fetch_and, global_and(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_or, global_or(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_xor, global_xor(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_nand, global_nand(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_min, global_min(&x.value, y))
HT_ATOMIC_METHOD(fetch_max, global_max(&x.value, y))

template <class T> HT_FN Result<T> m_compare_exchange(Fault& fault, const Atomic<T>& x, T expected,
                                                      T y, MemoryOrder won, MemoryOrder lost) {
    if (!won.check(fault) || !lost.check(fault)) return {};
    const T seen = T(global_compare_swap(x.word(), bits_of(expected), bits_of(y)));
    return {T(seen != expected), seen};
}
template <class... Arguments>
HT_FN auto m_compare_exchange_weak(Fault& fault, const Arguments&... arguments) {
    return m_compare_exchange(fault, arguments...);
}

HT_METHOD(is_ok) { return !x.is_err; }
HT_METHOD(is_err) { return bool(x.is_err); }
HT_METHOD(ok) { return some_if(!x.is_err, x.m_0); }
HT_METHOD(err) { return some_if(x.is_err, x.m_0); }

template <class T> HT_FN T m_unwrap(Fault& fault, Result<T> x) {
    fault.require(!x.is_err, PANIC);
    return x.m_0;
}
template <class T> HT_FN T m_unwrap_or(Fault&, const Result<T>& x, const T& y) {
    return x.is_err ? y : x.m_0;
}

// A pattern or a constructor that is named `Ok` or `Err` says which. That matters only to a
// `Result`, whose variants cannot go by any other name.
template <class T> HT_FN bool has_fields(const T& value, bool) { return has_fields(value); }
template <class T> HT_FN bool has_fields(const Result<T>& x, bool is_err) {
    return bool(x.is_err) == is_err;
}
template <class T> __device__ bool has_fields(const Result<T>& write_ok_or_err) = delete;

template <class T> HT_FN void give_fields(T& value, bool) { give_fields(value); }
template <class T> HT_FN void give_fields(Result<T>& x, bool is_err) { x.is_err = is_err; }
template <class T> __device__ void give_fields(Result<T>& write_ok_or_err) = delete;

template <bool TOTAL, class T> struct Compare<TOTAL, Result<T>> {
    static HT_FN Ordering run(Result<T> a, Result<T> b) {
        return order_of(a.is_err, b.is_err).then(order_of(a.m_0, b.m_0));
    }
};

} // namespace ht
