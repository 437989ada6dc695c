// Compares the keys that a sort holds, which are plain words or indices of records.
#pragma once
#include "core/item.hpp"
#include "core/order.hpp"

namespace ht {

template <class Order, class Config> struct KeyLess {
    using Item = typename Order::Item;
    using Key = typename KeyColumn<Config>::Item;
    const Order& order;
    const void* records;

    HT_FN bool operator()(Key a, Key b) const {
        if constexpr (Config::INDIRECT) {
            const Item* items = static_cast<const Item*>(records);
            return order.less(items[a], items[b]);
        } else {
            return order.less(bit_cast<Item>(a), bit_cast<Item>(b));
        }
    }
};

} // namespace ht
