// Reads through a column of keys, with many loads in flight.
#pragma once
#include "core/item.hpp"

namespace ht {

// Calls `work` with each batch of `len` keys: an array that is loaded at once, and the position of
// its first key. Each further key lies `THREADS` on. Block `block` of `blocks` takes its share, and
// gives up once `stop()` is true.
template <class Keys, u32 THREADS, class Work, class Stop>
HT_FN void each_batch(const void* keys, u64 len, u32 block, u32 blocks, Work work, Stop stop) {
    constexpr u32 BATCH = sizeof(typename Keys::Item) <= 8 ? 8 : 4;
    u64 at = u64(block) * THREADS * BATCH + thread_id();
    for (; at + (BATCH - 1) * THREADS < len; at += u64(blocks) * THREADS * BATCH) {
        Array<typename Keys::Item, BATCH> batch;
        HT_UNROLL
        for (u32 i = 0; i < BATCH; i++) batch[i] = Keys::load(keys, at + i * THREADS);
        const bool stops = stop();
        work(batch, at);
        if (stops) return;
    }
    HT_NO_UNROLL
    for (; at < len; at += THREADS) work(Array<typename Keys::Item, 1>{{Keys::load(keys, at)}}, at);
}

template <u32 THREADS, class Key, u64 BATCH, class Work>
HT_FN void each_in_batch(const Array<Key, BATCH>& batch, u64 at, Work work) {
    HT_UNROLL
    for (u32 i = 0; i < BATCH; i++) work(batch[i], at + i * THREADS);
}

// The same, with each key and its position.
template <class Keys, u32 THREADS, class Work>
HT_FN void each_key(const void* keys, u64 len, u32 block, u32 blocks, Work work) {
    each_batch<Keys, THREADS>(
        keys, len, block, blocks,
        [&](const auto& batch, u64 at) { each_in_batch<THREADS>(batch, at, work); },
        [] { return false; });
}

} // namespace ht
