// What the algorithms other than the sorts ask of an order. See src/order/relation.rs.
#pragma once
#include "views/op.hpp"

namespace ht {

// An operation on pairs of an item and its position, which picks the first of the least.
template <class Pair, class Order> struct Least {
    static constexpr bool COMMUTES = true;
    Order order;

    template <class Item> HT_FN Item operator()(const Item& a, const Item& b) const {
        const bool swap = bit_cast<Pair>(b).f_1() < bit_cast<Pair>(a).f_1();
        const Pair first = bit_cast<Pair>(swap ? b : a), second = bit_cast<Pair>(swap ? a : b);
        return order.less(second.f_0(), first.f_0()) != swap ? b : a;
    }
};

// One `Test` of two items.
template <class Order, u32 TEST> struct Relation {
    using T = typename Order::Item;
    Order order;

    template <class Item> HT_FN bool operator()(const Item& a, const Item& b) const {
        const T x = bit_cast<T>(a), y = bit_cast<T>(b);
        if (TEST == IS_NOT_GREATER) return !order.less(y, x);
        if (TEST == IS_LESS_OR_GREATER) return order.less(x, y) | order.less(y, x);
        return order.less(x, y) == (TEST == IS_LESS);
    }
};

} // namespace ht
