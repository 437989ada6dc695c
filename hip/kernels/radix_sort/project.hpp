// Writes one part of each record's key, so that the passes move words and indices, not records.
#pragma once
#include "core/item.hpp"
#include "core/order.hpp"

namespace ht {

template <class Order, class Config> struct RadixProject {
    using Shared = Nothing;
    struct Args {
        const typename Order::Item* records;
        // The order that the earlier parts left. Null before the first.
        const Unsigned<Config::INDEX_BYTES>* indices;
        KeyWord<Order::KEY_BITS>* words;
        u64 len;
        u64 part;
    };

    static HT_FN void run(const Args& args, const Order& order, Shared&) {
        grid_stride<Config::THREADS>(args.len, [&](u64 i) {
            args.words[i] =
                order.word(args.records[args.indices ? args.indices[i] : i], u32(args.part));
        });
    }
};

} // namespace ht
