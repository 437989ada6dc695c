// Sorts the long segments by the merge sort's own steps, each as if it were a whole input.
#pragma once
#include "kernels/merge_sort/merge_two.hpp"
#include "kernels/merge_sort/sort_tiles.hpp"
#include "kernels/segmented_sort/common.hpp"

namespace ht {

// The merge passes that a segment needs.
HT_FN u64 passes_of(const SegmentArgs& args, const SegmentTile& tile) {
    return 64 - leading_zeros((tile.len - 1) / args.plan.tile_len);
}

// A segment's pass 0 sorts its tiles, into whichever buffer makes its last pass end at the output.
template <class Config>
HT_FN MergeArgs pass_of(const SegmentArgs& args, const SegmentTile& tile, u64 number, u64 pass) {
    const bool to_spare = (passes_of(args, tile) - pass) % 2;
    MergeStatus* status = &args.plan.tiles[number - tile.index].status;
    return {args.segment<Config>(tile, pass > 0 && !to_spare, to_spare),
            args.records,
            status,
            nullptr,
            0,
            0,
            u64(1) << pass >> 1,
            pass};
}

template <class Order, class Config> struct SegmentsSortTiles {
    using Args = SegmentArgs;
    using Shared = typename MergeSortTiles<Order, Config>::Shared;

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        args.each_tile([&](const SegmentTile& tile, u64 number) HT_INLINE {
            MergeSortTiles<Order, Config>::sort(pass_of<Config>(args, tile, number, 0), tile.index,
                                                order, shared);
        });
    }
};

template <class Order, class Config> struct SegmentsMerge {
    using Args = SegmentArgs;
    using Shared = typename MergeTwo<Order, Config>::Shared;

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        args.each_tile([&](const SegmentTile& tile, u64 number) HT_INLINE {
            if (args.pass > passes_of(args, tile)) return;
            MergeTwo<Order, Config>::merge(pass_of<Config>(args, tile, number, args.pass),
                                           tile.index, order, shared);
        });
    }
};

template <class Functor, class Config> struct SegmentsSettle {
    using Args = SegmentArgs;
    using Shared = Nothing;

    static HT_FN void run(const Args& args, const Functor&, Shared&) {
        args.each_tile([&](const SegmentTile& tile, u64 number) {
            const MergeArgs last = pass_of<Config>(args, tile, number, passes_of(args, tile));
            const u64 first = tile.index * args.plan.tile_len;
            const u64 end =
                last.ended_in_spare() ? smaller(first + args.plan.tile_len, tile.len) : 0;
            for (u64 i = first + thread_id(); i < end; i += Config::THREADS)
                copy_pair<Config>(last.columns, i);
        });
    }
};

} // namespace ht
