// Cuts the keys out of big records, so that a sort's passes move keys and indices instead.
#pragma once
#include "core/item.hpp"
#include "core/len.hpp"
#include "core/order.hpp"

namespace ht {

template <class Order, class Config> struct RadixProject {
    using Shared = Nothing;

    static HT_FN void run(const CutKeysArgs& args, const Order& order, Shared&) {
        const auto* records = static_cast<const typename Order::Item*>(args.records);
        const auto* indices = static_cast<const Unsigned<Config::INDEX_BYTES>*>(args.indices);
        auto* words = static_cast<KeyWord<Order::KEY_BITS>*>(args.keys);
        grid_stride<Config::THREADS>(live(args.len), [&](u64 i) {
            words[i] = order.word(records[indices ? indices[i] : i], args.part);
        });
    }
};

template <class Order, class Config> struct MergeNarrow {
    using Shared = Nothing;

    static HT_FN void run(const CutKeysArgs& args, const Order&, Shared&) {
        const auto* records = static_cast<const typename Order::Record*>(args.records);
        auto* keys = static_cast<typename Order::Item*>(args.keys);
        grid_stride<Config::THREADS>(live(args.len),
                                     [&](u64 i) { keys[i] = Order::key_of(records[i]); });
    }
};

} // namespace ht
