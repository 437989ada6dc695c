// One radix pass over a list of long segments: count each tile's digits, and after a scan of all
// the counts, move its items.
#pragma once
#include "block/digits.hpp"
#include "block/long_segments.hpp"
#include "block/scatter_tile.hpp"

namespace ht {

// One tile's share of a pass.
template <class Config> struct SegmentPass {
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    static constexpr u32 TILE = Config::THREADS * Config::ITEMS;
    static_assert(ENTRIES == DIGITS, "an entry for each digit");
    Columns columns;
    u64 first;
    u32 count;
    // The segment's first entry, and that of this tile and this thread's digit.
    Offset *entries, *entry;

    HT_FN SegmentPass(const SegmentPassArgs& args, const SegmentTile& tile, u64 number) {
        columns = columns_of<Config>(args.list, tile, args.from_spare, !args.from_spare);
        first = tile.index * TILE;
        count = u32(smaller<u64>(TILE, tile.len - first));
        entries = static_cast<Offset*>(args.table) + (number - tile.index) * DIGITS;
        entry = entries + thread_id() % DIGITS * ((tile.len + TILE - 1) / TILE) + tile.index;
    }
};

template <class Order, class Config> struct SegmentsCount {
    using Shared = DigitCounts<Config>;

    static HT_FN void run(const SegmentPassArgs& args, const Order& order, Shared& shared) {
        each_tile(args.list, [&](const SegmentTile& tile, u64 number) {
            const SegmentPass<Config> pass(args, tile, number);
            const u32 count = shared.count(pass.columns.from.keys, pass.first, pass.count,
                                           KeyDigit<Order>{order, args.part, args.shift});
            if (thread_id() < DIGITS) *pass.entry = count;
        });
    }
};

template <class Order, class Config> struct SegmentsScatter {
    using Offset = typename SegmentPass<Config>::Offset;
    using Shared = ScatterTile<Config, Offset>;

    static HT_FN void run(const SegmentPassArgs& args, const Order& order, Shared& shared) {
        each_tile(args.list, [&](const SegmentTile& tile, u64 number) HT_INLINE {
            const SegmentPass<Config> pass(args, tile, number);
            shared.template scatter<false>(
                pass.columns.from, pass.columns.to, pass.first, pass.count,
                KeyDigit<Order>{order, args.part, args.shift},
                KnownOffsets<Offset>{Offset(*pass.entry - *pass.entries)});
        });
    }
};

} // namespace ht
