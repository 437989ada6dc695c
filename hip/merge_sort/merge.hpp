// One pass: each block merges one tile of the output from a stretch of each of two runs.
#pragma once
#include "merge_sort/common.hpp"

namespace ht {

template <class Order, class Config> struct MergeTiles {
    using Args = MergeArgs;
    using Shared = MergeTile<Order, Config>;
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    static constexpr u32 ITEMS = Config::ITEMS, TILE = Config::TILE;

    static HT_FN void run(const Args& args, const Order& order, Shared& tile) {
        const RunPair<TILE> pair(args, block_id());
        const u64 first = pair.begin + pair.taken;
        const u64 cut = args.cuts[block_id()];
        const u64 next_cut = pair.is_last() ? pair.a_len : args.cuts[block_id() + 1];
        // If the cuts do not fit together, every tile of the pass is copied as it is.
        const bool copies = !Order::IS_VALID && *args.broken;
        const u32 a_count = copies ? pair.count : u32(next_cut - cut);
        const u64 a_first = copies ? first : pair.begin + cut;
        const u64 b_offset = first + pair.a_len - cut - a_count;
        const auto source = [&](u32 slot) { return (slot < a_count ? a_first : b_offset) + slot; };

        tile.load(pair.count,
                  [&](u32 slot) { return Keys::load(args.columns.keys_in, source(slot)); });
        const u32 own = thread_id() * ITEMS;
        const Runs runs{0, a_count, pair.count};
        typename Keys::Item keys[ITEMS];
        u32 from[ITEMS];
        const Share share = merge_share(tile.keys, runs, own,
                                        KeyLess<Order, Config>{order, args.records}, keys, from);
        const bool merged = tile.check.passes(share, runs, own + ITEMS >= runs.end);
        if (merged) tile.put(keys, from);
        tile.store(args.columns, first, pair.count, [&](u32 slot) {
            return Values::load(args.columns.values_in, source(merged ? tile.origins[slot] : slot));
        });
    }
};

} // namespace ht
