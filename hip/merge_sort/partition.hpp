// Finds where each tile of a pass's output starts in the two runs that it is merged from.
#pragma once
#include "merge_sort/common.hpp"

namespace ht {

// A thread takes one tile. Blocks overlap by one, so that each cut can be checked against the next.
template <class Order, class Config> struct MergePartition {
    using Args = MergeArgs;
    using Keys = KeyColumn<Config>;
    static constexpr u32 THREADS = Config::THREADS, TILE = Config::TILE;
    struct Shared {
        u64 cuts[THREADS];
    };

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        const KeyLess<Order, Config> less{order, args.records};
        const u64 tile = u64(block_id()) * (THREADS - 1) + thread_id();
        const bool exists = tile * TILE < args.columns.len;
        const RunPair<TILE> pair(args, exists ? tile : 0);
        const u64 cut = merge_path(pair.taken, pair.a_len, pair.b_len, [&](u64 b, u64 a) {
            const void* keys = args.columns.keys_in;
            return less(Keys::load(keys, pair.begin + pair.a_len + b),
                        Keys::load(keys, pair.begin + a));
        });
        const bool is_own = exists && thread_id() < THREADS - 1;
        if (is_own) args.cuts[tile] = cut;

        if constexpr (!Order::IS_VALID) {
            shared.cuts[thread_id()] = cut;
            block_sync();
            if (is_own) {
                const u64 next = pair.is_last() ? pair.a_len : shared.cuts[thread_id() + 1];
                if (next - cut > pair.count) global_store(args.broken, 1u);
            }
        }
    }
};

} // namespace ht
