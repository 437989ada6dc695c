// The functions that the algorithms apply. See src/op/.
//
// An operation takes and gives plain words. `COMMUTES` lets a fold take its items in any order.
#pragma once
#include "core/order.hpp"
#include "rust/ops.hpp"
#include "views/items.hpp"

namespace ht {

template <class T, bool MULTIPLIES> struct Arithmetic {
    static constexpr bool COMMUTES = true;

    template <class Item> HT_FN Item operator()(Item a, Item b) const {
        const T x = bit_cast<T>(a), y = bit_cast<T>(b);
        return bit_cast<Item>(MULTIPLIES ? mul(Fault{}, x, y) : add(Fault{}, x, y));
    }
};

// From one float to the nearest of another type.
template <class In, class Out> struct Convert {
    using Input = In;
    using Output = Out;

    HT_FN Out operator()(In x) const { return cast<Out>(Fault{}, x); }
};

// The least or the greatest, and of two that tie, the first.
template <class T, bool GREATEST> struct Pick {
    static constexpr bool COMMUTES = IS_SCALAR<T> && !IS_FLOAT<T>;

    template <class Item> HT_FN Item operator()(const Item& a, const Item& b) const {
        const Ordering order = compare<true>(bit_cast<T>(a), bit_cast<T>(b));
        return (GREATEST ? order.less : order.greater) ? b : a;
    }
};

// After a fault it gives its first operand, which is a valid item.
template <class T, class Function> struct Binary {
    static constexpr bool COMMUTES = false;
    Function function;

    template <class Item> HT_FN Item operator()(const Item& a, const Item& b) const {
        const T x = bit_cast<T>(a), y = bit_cast<T>(b);
        Fault fault;
        const T result = function.call(fault, borrow(x), borrow(y));
        function.sink.report(fault);
        return fault.cause ? a : bit_cast<Item>(result);
    }
};

// After a fault it gives zeros, which `Valid::make_valid` makes a valid item. Two kernels may call
// it on one item and must agree, so its NaNs all have the same bits.
template <class In, class Out, class Valid, class Function> struct Unary {
    using Input = In;
    using Output = Out;
    Function function;

    HT_FN Out operator()(const In& item) const {
        Fault fault{true};
        Out result = function.call(fault, borrow(item));
        function.sink.report(fault);
        if (fault.cause) Valid::make_valid((u8*)&result);
        return result;
    }
};

} // namespace ht
