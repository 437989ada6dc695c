// Copies a sort's columns unchanged, spread over the grid.
#pragma once
#include "block/each_key.hpp"

namespace ht {

// A null `from` holds positions, and a null `to` is not wanted.
template <class Items, u32 THREADS> HT_FN void copy_column(const void* from, void* to, u64 len) {
    if (!Items::EXISTS || !to || from == to) return;
    if (!from) {
        return grid_stride<THREADS>(
            len, [&](u64 i) { Items::store(to, i, Items::load_or_position(from, i)); });
    }
    // Most of an aligned column goes by the widest loads.
    using Wide = Column<16, 16>;
    constexpr u32 BYTES = sizeof(typename Items::InMemory);
    const u64 wide = (u64(from) | u64(to)) % 16 ? 0 : len / 16 * BYTES, done = wide * 16 / BYTES;
    each_key<Wide, THREADS>(from, wide, block_id(), block_count(),
                            [&](const auto& item, u64 i) { Wide::store(to, i, item); });
    each_key<Items, THREADS>(static_cast<const u8*>(from) + done * BYTES, len - done, block_id(),
                             block_count(),
                             [&](const auto& item, u64 i) { Items::store(to, done + i, item); });
}

template <class Config> HT_FN void copy_columns(Buffer from, Buffer to, u64 len) {
    copy_column<KeyColumn<Config>, Config::THREADS>(from.keys, to.keys, len);
    copy_column<ValueColumn<Config>, Config::THREADS>(from.values, to.values, len);
}

} // namespace ht
