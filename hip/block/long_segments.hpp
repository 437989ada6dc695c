// Works through a list of long segments. See src/drivers/long_segments.rs.
#pragma once
#include "core/item.hpp"

namespace ht {

// A tile's entries in a radix pass's table of counts.
constexpr u64 ENTRIES = 256;

// Lists the segment of `len` items from `begin`. Any thread may add one at any time.
HT_FN void add_segment(const SegmentList& list, u64 begin, u64 len) {
    const u64 tiles = (len + list.tile_len - 1) / list.tile_len;
    const u64 first = global_add(list.entries, tiles * ENTRIES) / ENTRIES;
    for (u64 tile = 0; tile < tiles; tile++) list.tiles[first + tile] = {begin, len, tile, 0};
}

// Calls `work` with this block's share of the tiles, and each one's number in the list.
template <class Work> HT_FN void each_tile(const SegmentList& list, Work work) {
    const u64 tiles = *list.entries / ENTRIES;
    for (u64 i = block_id(); i < tiles; i += block_count()) {
        work(list.tiles[i], i);
        block_sync();
    }
}

// A tile's segment, as the whole of a pass.
template <class Config> HT_FN Columns columns_of(const SegmentList& list, const SegmentTile& tile,
                                                 bool from_spare, bool to_spare) {
    const auto buffer = [&](bool spare) {
        return Buffer{
            (u8*)(spare ? list.spare.keys : list.home.keys) + tile.begin * Config::KEY_BYTES,
            (u8*)(spare ? list.spare.values : list.home.values) + tile.begin * Config::VALUE_BYTES};
    };
    return {buffer(from_spare), buffer(to_spare), tile.len};
}

} // namespace ht
