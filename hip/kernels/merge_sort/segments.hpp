// Sorts the long segments by the merge sort's own steps, each as if it were a whole input.
#pragma once
#include "block/long_segments.hpp"
#include "kernels/merge_sort/merge_two.hpp"
#include "kernels/merge_sort/sort_tiles.hpp"

namespace ht {

// The merge passes that a segment needs.
HT_FN u64 passes_of(const SegmentMergeArgs& args, const SegmentTile& tile) {
    return 64 - leading_zeros((tile.len - 1) / args.list.tile_len);
}

// A segment's pass 0 sorts its tiles, into whichever buffer makes its last pass end at the output.
template <class Config>
HT_FN MergeArgs pass_of(const SegmentMergeArgs& args, const SegmentTile& tile, u64 number,
                        u64 pass) {
    const bool to_spare = (passes_of(args, tile) - pass) % 2;
    MergeArgs whole{columns_of<Config>(args.list, tile, pass > 0 && !to_spare, to_spare)};
    whole.records = args.records;
    whole.broken_pass = &args.list.tiles[number - tile.index].broken_pass;
    whole.run_tiles = u64(1) << pass >> 1;
    whole.pass = pass;
    return whole;
}

template <class Order, class Config> struct SegmentsSortTiles {
    using Shared = typename MergeSortTiles<Order, Config>::Shared;

    static HT_FN void run(const SegmentMergeArgs& args, const Order& order, Shared& shared) {
        each_tile(args.list, [&](const SegmentTile& tile, u64 number) HT_INLINE {
            MergeSortTiles<Order, Config>::sort(pass_of<Config>(args, tile, number, 0), tile.index,
                                                order, shared);
        });
    }
};

template <class Order, class Config> struct SegmentsMerge {
    using Shared = typename MergeTwo<Order, Config>::Shared;

    static HT_FN void run(const SegmentMergeArgs& args, const Order& order, Shared& shared) {
        each_tile(args.list, [&](const SegmentTile& tile, u64 number) HT_INLINE {
            if (args.pass > passes_of(args, tile)) return;
            MergeTwo<Order, Config>::merge(pass_of<Config>(args, tile, number, args.pass),
                                           tile.index, order, shared);
        });
    }
};

template <class Functor, class Config> struct SegmentsCopyBack {
    using Shared = Nothing;

    static HT_FN void run(const SegmentMergeArgs& args, const Functor&, Shared&) {
        each_tile(args.list, [&](const SegmentTile& tile, u64 number) {
            const MergeArgs last = pass_of<Config>(args, tile, number, passes_of(args, tile));
            const u64 first = tile.index * args.list.tile_len;
            const u64 end =
                ended_in_spare(last) ? smaller(first + args.list.tile_len, tile.len) : 0;
            for (u64 i = first + thread_id(); i < end; i += Config::THREADS)
                copy_pair<Config>(last.columns, i);
        });
    }
};

} // namespace ht
