// Folds rows that fit in a tile. A block takes as many whole ones as it can hold.
#pragma once
#include "core/len.hpp"
#include "kernels/segmented_reduce/tile.hpp"
#include "views/heads.hpp"

namespace ht {

template <class Parts, class Config> struct ReduceRows {
    using Tile = SegmentedTile<typename decltype(Parts::input)::Item, Config>;
    using Shared = typename Tile::Shared;

    static HT_FN void run(const RowFoldArgs& args, const Parts& parts, Shared& shared) {
        const u64 first = u64(block_id()) * args.per_block, all = live(args.rows);
        if (first >= all) return;
        const u32 rows = u32(smaller<u64>(args.per_block, all - first)), width = args.width;
        Tile tile{shared, rows * width};
        tile.load(parts.input, first * width);
        const u32 heads = row_heads(thread_id() * Config::ITEMS, width);
        tile.stage();
        block_sync();
        tile.fold(heads, parts.op);

        const auto finish = [&](u32 row) {
            const auto total = *tile.slot(row * width + width - 1);
            parts.output.store(first + row, parts.op(parts.init.load(0), total));
        };
        if constexpr (Tile::STAGES) {
            for (u32 row = thread_id(); row < rows; row += Config::THREADS) finish(row);
        } else if (thread_id() < tile.count && (thread_id() + 1) % width == 0) {
            finish(thread_id() / width);
        }
    }
};

} // namespace ht
