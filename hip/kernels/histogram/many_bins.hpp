// Counts into more bins than shared memory holds. Atomics on one word of global memory take turns,
// so each tile first adds up its own repeats, in a hash table.
#pragma once
#include "core/hash.hpp"
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

template <class Parts, class Config> struct HistogramOfMany {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    struct Shared {
        // Of the bins that hash to one slot, one wins it. The others count in global memory.
        u32 bins[TILE], counts[TILE];
    };

    static HT_FN void run(const HistogramArgs& args, const Parts& parts, Shared& shared) {
        const u64 total = live(args.len), bin_count = live(args.bins);
        for (u32 slot = thread_id(); slot < TILE; slot += THREADS) shared.counts[slot] = 0;
        u64 stray = 0;
        bool has_stray = false;
        for (u64 first = u64(block_id()) * TILE; first < total;
             first += u64(block_count()) * TILE) {
            const u32 len = u32(smaller(u64(TILE), total - first));
            // Neighbouring bins get neighbouring slots, and no two collide in many tiles.
            const auto slot_of = [salt = u32(hash(first)) | 1](u64 bin) {
                return (u32(bin) + (u32(bin) / TILE * salt >> 16)) % TILE;
            };
            u64 bins[ITEMS];
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++)
                bins[i] = parts.bins.load(first + smaller(i * THREADS + thread_id(), len - 1));
            block_sync();
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                // Stores to one slot take turns, so only the first lane of a run makes one.
                if (from_lane_before(u32(bins[i])) != u32(bins[i]) || lane_id() == 0)
                    shared_store(shared.bins + slot_of(bins[i]), u32(bins[i]));
            }
            block_sync();
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (i * THREADS + thread_id() >= len) continue;
                if (bins[i] >= bin_count)
                    stray = bins[i], has_stray = true;
                else if (shared.bins[slot_of(bins[i])] == bins[i])
                    shared_add(shared.counts + slot_of(bins[i]), 1);
                else
                    global_add(args.counts + bins[i], u64(1));
            }
            block_sync();
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                const u32 slot = i * THREADS + thread_id(), count = shared.counts[slot];
                if (count > 0) global_add(args.counts + shared.bins[slot], u64(count));
                shared.counts[slot] = 0;
            }
        }
        if (has_stray)
            parts.sink.refuse(BAD_BIN, stray, bin_count, decltype(parts.bins)::IS_NEGATABLE);
    }
};

} // namespace ht
