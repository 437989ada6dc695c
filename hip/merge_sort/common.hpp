// What the merge sort's kernels share. See src/prim/merge_sort.rs.
//
// A comparator that contradicts itself has no right answer, so a merge that finds it out leaves its
// items as they are. That keeps a permutation, at no cost to a valid one but the check.
#pragma once
#include "block/merge_path.hpp"
#include "item.hpp"
#include "order.hpp"

namespace ht {

struct MergeArgs {
    Columns columns;
    // What the keys are indices into, if `Config::INDIRECT`.
    const void* records;
    // For each tile, how many items of its run A go to earlier tiles.
    u64* cuts;
    // Set if this pass's cuts do not fit together.
    u32* broken;
    // The tiles in a run. For the first kernel it is instead the number of flags to clear.
    u64 run_tiles;
};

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

// The two runs that a tile of the output is merged from.
template <u32 TILE> struct RunPair {
    u64 begin, a_len, b_len;
    // How many of their items go to earlier tiles, and how many to this one.
    u64 taken;
    u32 count;

    HT_FN RunPair(const MergeArgs& args, u64 tile) {
        const u64 run = args.run_tiles * TILE;
        begin = (tile & ~(2 * args.run_tiles - 1)) * TILE;
        a_len = smaller(run, args.columns.len - begin);
        b_len = smaller(run, args.columns.len - begin - a_len);
        taken = tile * TILE - begin;
        count = u32(smaller<u64>(TILE, a_len + b_len - taken));
    }

    HT_FN bool is_last() const { return taken + count == a_len + b_len; }
};

// A tile of keys in shared memory, and for each the slot that it was loaded into.
template <class Order, class Config> struct MergeTile {
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    using Key = typename Keys::Item;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = Config::TILE;
    static_assert(TILE + ITEMS < 1 << 16, "an origin has 16 bits");

    Key keys[TILE + ITEMS + 1];
    u16 origins[Values::EXISTS ? TILE + ITEMS : 1];
    MergeCheck<THREADS, !Order::IS_VALID> check;

    // Calls `work` with each round and slot of this thread, among the first `count` slots.
    template <class Work> static HT_FN void striped(u32 count, Work work) {
        if (count == TILE) {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) work(i, i * THREADS + thread_id());
        } else {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (i * THREADS + thread_id() < count) work(i, i * THREADS + thread_id());
            }
        }
    }

    // `key(slot)` loads the key of a slot.
    template <class Load> HT_FN void load(u32 count, Load key) {
        Key loaded[ITEMS];
        striped(count, [&](u32 i, u32 slot) { loaded[i] = key(slot); });
        striped(count, [&](u32 i, u32 slot) { keys[slot] = loaded[i]; });
        check.reset();
        block_sync();
    }

    // Puts this thread's run of the tile in place.
    HT_FN void put(const Key (&own)[ITEMS], const u32 (&from)[ITEMS]) {
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            keys[thread_id() * ITEMS + i] = own[i];
            if constexpr (Values::EXISTS) origins[thread_id() * ITEMS + i] = u16(from[i]);
        }
        block_sync();
    }

    // Writes the tile from position `first`. `value(slot)` loads the value that goes with a slot.
    template <class Load> HT_FN void store(const Columns& columns, u64 first, u32 count,
                                           Load value) const {
        if (columns.keys_out) {
            striped(count, [&](u32, u32 slot) {
                Keys::store(columns.keys_out, first + slot, keys[slot]);
            });
        }
        if constexpr (Values::EXISTS) {
            typename Values::Item loaded[ITEMS];
            striped(count, [&](u32 i, u32 slot) { loaded[i] = value(slot); });
            // The values may be sorted in place.
            if (columns.values_in == columns.values_out) block_sync();
            striped(count, [&](u32 i, u32 slot) {
                Values::store(columns.values_out, first + slot, loaded[i]);
            });
        }
    }
};

} // namespace ht
