// Moves items that each go their own way, with many loads in flight.
#pragma once
#include "arch/intrinsics.hpp"

namespace ht {

// Calls `store(i, load(i))` for each index below `len`, spread over the grid. A thread makes all of
// a tile's loads before its first store.
template <class Config, class Load, class Store> HT_FN void stream(u64 len, Load load,
                                                                   Store store) {
    constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    u64 at = u64(block_id()) * TILE + thread_id();
    for (; at + (ITEMS - 1) * THREADS < len; at += u64(block_count()) * TILE) {
        decltype(load(0)) items[ITEMS];
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) items[i] = load(at + i * THREADS);
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) store(at + i * THREADS, items[i]);
    }
    if constexpr (ITEMS > 1) {
        HT_NO_UNROLL
        for (; at < len; at += THREADS) store(at, load(at));
    }
}

} // namespace ht
