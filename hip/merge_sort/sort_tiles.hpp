// Sorts each tile: a run in each thread's registers, then merges in shared memory.
#pragma once
#include "merge_sort/common.hpp"

namespace ht {

template <class Order, class Config> struct MergeSortTiles {
    using Args = MergeArgs;
    using Shared = MergeTile<Order, Config>;
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    using Key = typename Keys::Item;
    using Less = KeyLess<Order, Config>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = Config::TILE;
    static_assert((THREADS & (THREADS - 1)) == 0, "runs pair up all the way");

    // Odd-even transposition of the first `count`. It swaps only neighbours, so it is stable.
    static HT_FN void sort_run(Key (&keys)[ITEMS], u32 (&from)[ITEMS], u32 count,
                               const Less& less) {
        const auto sweep = [&](u32 parity) {
            HT_UNROLL
            for (u32 i = parity; i + 1 < ITEMS; i += 2) {
                const bool swap = i + 1 < count && less(keys[i + 1], keys[i]);
                const Key key = keys[i];
                const u32 origin = from[i];
                keys[i] = swap ? keys[i + 1] : key;
                keys[i + 1] = swap ? key : keys[i + 1];
                from[i] = swap ? from[i + 1] : origin;
                from[i + 1] = swap ? origin : from[i + 1];
            }
        };
        // Unrolled, this would hold a copy of the comparator for every pair of items.
        HT_NO_UNROLL
        for (u32 sweeps = 0; sweeps < ITEMS; sweeps += 2) {
            sweep(0);
            sweep(1);
        }
    }

    static HT_FN void run(const Args& args, const Order& order, Shared& tile) {
        const Less less{order, args.records};
        const u64 first = u64(block_id()) * TILE;
        const u32 count = u32(smaller<u64>(TILE, args.columns.len - first));
        if (block_id() == 0 && thread_id() < args.run_tiles) args.broken[thread_id()] = 0;

        tile.load(count, [&](u32 slot) {
            if constexpr (Config::INDIRECT)
                return Key(first + slot);
            else
                return Keys::load(args.columns.keys_in, first + slot);
        });
        const u32 own = thread_id() * ITEMS;
        Key keys[ITEMS];
        u32 from[ITEMS];
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) keys[i] = tile.keys[own + i], from[i] = own + i;
        sort_run(keys, from, count - smaller(own, count), less);
        tile.put(keys, from);

        HT_NO_UNROLL
        for (u32 threads = 1; threads * ITEMS < count; threads *= 2) {
            const u32 begin = (thread_id() & ~(2 * threads - 1)) * ITEMS, run = threads * ITEMS;
            const Runs runs{smaller(begin, count), smaller(begin + run, count),
                            smaller(begin + 2 * run, count)};
            const Share share = merge_share(tile.keys, runs, own, less, keys, from);
            if constexpr (Values::EXISTS) {
                HT_UNROLL
                for (u32 i = 0; i < ITEMS; i++) from[i] = tile.origins[from[i]];
            }
            if (!tile.check.passes(share, runs, own + ITEMS >= runs.end)) break;
            tile.put(keys, from);
        }
        tile.store(args.columns, first, count, [&](u32 slot) {
            return Values::load_or_position(args.columns.values_in, first + tile.origins[slot]);
        });
    }
};

} // namespace ht
