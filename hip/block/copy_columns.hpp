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
    each_key<Items, THREADS>(from, len, block_id(), block_count(),
                             [&](const auto& item, u64 i) { Items::store(to, i, item); });
}

template <class Config> HT_FN void copy_columns(Buffer from, Buffer to, u64 len) {
    copy_column<KeyColumn<Config>, Config::THREADS>(from.keys, to.keys, len);
    copy_column<ValueColumn<Config>, Config::THREADS>(from.values, to.values, len);
}

} // namespace ht
