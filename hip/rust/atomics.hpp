// The atomic integers. See src/function/calls/atomics.rs.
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
HT_ATOMIC_METHOD(fetch_sub, global_add(x.word(), bits_of(negated(y))))
HT_ATOMIC_METHOD(fetch_and, global_and(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_or, global_or(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_xor, global_xor(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_nand, global_nand(x.word(), bits_of(y)))
HT_ATOMIC_METHOD(fetch_min, global_min(&x.value, y))
HT_ATOMIC_METHOD(fetch_max, global_max(&x.value, y))

template <class T> HT_FN Result<T, T> m_compare_exchange(Fault& fault, const Atomic<T>& x,
                                                         T expected, T y, MemoryOrder won,
                                                         MemoryOrder lost) {
    if (!won.check(fault) || !lost.check(fault)) return {};
    const T seen = T(global_compare_swap(x.word(), bits_of(expected), bits_of(y)));
    return {seen != expected, {seen}, {seen}};
}
template <class... Arguments>
HT_FN auto m_compare_exchange_weak(Fault& fault, const Arguments&... arguments) {
    return m_compare_exchange(fault, arguments...);
}

} // namespace ht
