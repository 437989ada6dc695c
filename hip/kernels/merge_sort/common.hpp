// What the merge sort's kernels share. See src/prim/merge_sort.rs.
//
// A comparator that contradicts itself has no right answer. A pass that finds it out says so, the
// later passes do nothing, and that pass's input is the result: still a permutation.
#pragma once
#include "block/merge_tile.hpp"
#include "core/order.hpp"

namespace ht {

// Why the passes may have stopped early.
struct MergeStatus {
    // The sorted tiles are in order with each other, so no pass is needed.
    u32 is_sorted;
    // The pass whose output is no permutation, or 0.
    u32 broken_pass;
};

// How many items of each of four runs go to earlier tiles.
struct Cut {
    u64 at[4];
};

struct MergeArgs {
    Columns columns;
    // What the keys are indices into, if `Config::INDIRECT`.
    const void* records;
    MergeStatus* status;
    // One for each tile of the batch, and one for the tile after it.
    Cut* cuts;
    // The batch of tiles that this launch covers.
    u64 first_tile, tiles;
    u64 run_tiles;
    // Counted from 1.
    u64 pass;

    // The same for every thread of a pass, even if one of them breaks it meanwhile.
    HT_FN bool has_stopped() const {
        const u32 broken = status->broken_pass;
        return status->is_sorted | (broken != 0 && broken < pass);
    }

    HT_FN void break_pass() const { global_store(&status->broken_pass, u32(pass)); }

    // In the last pass's arguments: whether the passes stopped, and left the items where it reads.
    HT_FN bool ended_in_spare() const {
        const u32 stopped_at = status->is_sorted ? 1 : status->broken_pass;
        return stopped_at != 0 && (pass - stopped_at) % 2 == 0;
    }
};

template <class Config> HT_FN void copy_pair(const Columns& columns, u64 i) {
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    if (columns.keys_out) Keys::store(columns.keys_out, i, Keys::load(columns.keys_in, i));
    if constexpr (Values::EXISTS)
        Values::store(columns.values_out, i, Values::load(columns.values_in, i));
}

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

template <class Order, class Config> using TileOf =
    MergeTile<typename KeyColumn<Config>::Item, Config, ValueColumn<Config>::EXISTS,
              !Order::IS_VALID>;

// The `WAYS` runs that a tile of the output is merged from. They lie end to end.
template <u32 TILE, u32 WAYS> struct RunGroup {
    u64 begin, run, len;
    // How many of their items go to earlier tiles, and how many to this one.
    u64 taken;
    u32 count;

    HT_FN RunGroup(const MergeArgs& args, u64 tile) {
        run = args.run_tiles * TILE;
        begin = (tile & ~(WAYS * args.run_tiles - 1)) * TILE;
        len = smaller(WAYS * run, args.columns.len - begin);
        taken = tile * TILE - begin;
        count = u32(smaller<u64>(TILE, len - taken));
    }

    HT_FN u64 start_of(u32 way) const { return begin + way * run; }
    HT_FN u64 len_of(u32 way) const { return smaller(run, len - smaller(len, way * run)); }
    HT_FN bool is_last() const { return taken + count == len; }
};

} // namespace ht
