// The part of an item that decides its place, for the sorts that hold keys apart from their items.
// See `SortKey` in src/drivers/bucket_sort/.
#pragma once
#include "core/order.hpp"
#include "views/narrowed.hpp"

namespace ht {

// A radix order on one 64-bit part of its keys alone.
template <class Order> struct OnePart {
    using Item = typename Order::Item;
    static constexpr bool IS_VALID = true;
    alignas(16) Order order;
    alignas(16) u32 part;

    HT_FN auto word(const Item& item) const { return order.word(item, part); }
    HT_FN bool less(const Item& a, const Item& b) const { return word(a) < word(b); }
};

// By default an item is its own key. Items come as plain words.
template <class Order> struct SortKey {
    using Key = Held<sizeof(typename Order::Item)>;
    static constexpr bool IS_WORD = false, IS_WHOLE = true;

    static HT_FN Key of(const Order&, const Key& item) { return item; }
    static HT_FN bool less(const Order& order, const Key& a, const Key& b) {
        return order.less(bit_cast<typename Order::Item>(a), bit_cast<typename Order::Item>(b));
    }
};

template <class Order, u32 BYTES,
          class... Pieces> struct SortKey<Narrowed<Order, BYTES, Pieces...>> {
    using Self = Narrowed<Order, BYTES, Pieces...>;
    using Key = typename Self::Item;
    static constexpr bool IS_WORD = false, IS_WHOLE = false;

    template <class Words> static HT_FN Key of(const Self&, const Words& item) {
        Key key{};
        (Pieces::pack_words(key, item), ...);
        return key;
    }
    static HT_FN bool less(const Self& order, const Key& a, const Key& b) {
        return order.less(a, b);
    }
};

template <class Order> struct SortKey<OnePart<Order>> {
    using Key = KeyWord<Order::KEY_BITS>;
    static constexpr bool IS_WORD = true, IS_WHOLE = false;

    template <class Words> static HT_FN Key of(const OnePart<Order>& order, const Words& item) {
        return order.word(bit_cast<typename Order::Item>(item));
    }
    static HT_FN bool less(const OnePart<Order>&, Key a, Key b) { return a < b; }
};

} // namespace ht
