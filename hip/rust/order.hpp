// The orders that run a device function. See src/order/function.rs.
//
// After a fault they give a fixed answer, so that the sort still ends in a permutation.
#pragma once
#include "core/order.hpp"
#include "rust/methods.hpp"

namespace ht {

template <class T, class Function> struct Comparator {
    using Item = T;
    static constexpr u32 KEY_BITS = 0;
    static constexpr bool IS_VALID = false;
    Function function;

    HT_FN bool less(const T& a, const T& b) const {
        Fault fault;
        const auto verdict = function.call(fault, borrow(a), borrow(b));
        function.sink.report(fault);
        if constexpr (IS_SAME<decltype(verdict), const bool>)
            return verdict;
        else
            return verdict.less;
    }
};

// The natural order of a type that has a marked `Ord` in it, as a device function.
template <class T> struct OwnOrder {
    FaultSink sink;

    HT_FN Ordering call(Fault& fault, Ref<T> a, Ref<T> b) const {
        const Ordering order = compare<BY_RANK>(*a, *b, &fault);
        return fault.cause ? Ordering{} : order;
    }
};

// The least or the greatest in such an order, and of two that tie, the first.
template <class Order, bool GREATEST> struct OwnPick : Order {
    template <class T> HT_FN T call(Fault& fault, Ref<T> a, Ref<T> b) const {
        const Ordering order = Order::call(fault, a, b);
        return (GREATEST ? order.less : order.greater) ? *b : *a;
    }
};

template <class T, class Function, u32 WIDTH> struct Project {
    using Item = T;
    static constexpr u32 KEY_BITS = WIDTH;
    static constexpr bool IS_VALID = true;
    Function function;

    HT_FN auto key(const T& item) const {
        Fault fault{true};
        const auto key = function.call(fault, borrow(item));
        function.sink.report(fault);
        return key;
    }

    HT_FN bool less(const T& a, const T& b) const { return compare<BY_RANK>(key(a), key(b)).less; }
    HT_FN auto word(const T& item, u32 part) const { return key_part<KEY_BITS>(key(item), part); }
};

} // namespace ht
