// What the segmented sort's kernels share. See src/prim/segments.rs.
#pragma once
#include "kernels/merge_sort/common.hpp"

namespace ht {

// A tile's entries in a radix pass's table of counts.
constexpr u64 ENTRIES = 256;

// One tile of a long segment.
struct SegmentTile {
    u64 begin, len, index;
    // That of a segment's first tile serves all of them.
    MergeStatus status;
};

// A segment is short if it ends within `reach` of the start of the `window` that it starts in.
struct SegmentPlan {
    // A bit for each position where a segment starts, and for where the last one ends.
    u32* heads;
    // Those of one segment lie together, in order.
    SegmentTile* tiles;
    // `ENTRIES` times their number.
    u64* entries;
    u64 window, reach, tile_len;
};

struct SegmentArgs {
    Columns columns;
    const void* records;
    void *spare_keys, *spare_values;
    SegmentPlan plan;
    // For a radix pass: for each long segment, each digit and each tile, a count or its prefix sum.
    void* table;
    u64 part, shift;
    // Counted from 1. Before the first, the items are at the output.
    u64 pass;

    // Calls `work` with this block's share of the long segments' tiles, and each one's number.
    template <class Work> HT_FN void each_tile(Work work) const {
        const u64 tiles = *plan.entries / ENTRIES;
        for (u64 i = block_id(); i < tiles; i += block_count()) {
            work(plan.tiles[i], i);
            block_sync();
        }
    }

    // One segment, as the whole of a pass.
    template <class Config>
    HT_FN Columns segment(const SegmentTile& tile, bool from_spare, bool to_spare) const {
        const auto keys = [&](bool in_spare) {
            return (u8*)(in_spare ? spare_keys : columns.keys_out) + tile.begin * Config::KEY_BYTES;
        };
        const auto values = [&](bool in_spare) {
            return (u8*)(in_spare ? spare_values : columns.values_out) +
                   tile.begin * Config::VALUE_BYTES;
        };
        return {keys(from_spare), keys(to_spare), values(from_spare), values(to_spare), tile.len};
    }
};

} // namespace ht
