// Folds the part of each segment that lies in one tile, at the same cost wherever they start.
//
// A thread takes a row of neighbours from shared memory, and the block scans one total a thread.
// Each part's total ends up in the slot of its last item.
#pragma once
#include "views/items.hpp"
#include "wave/scan.hpp"

namespace ht {

template <class Item, class Config> struct SegmentedTile {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS;
    static constexpr u32 WAVES = THREADS / WAVE, TILE = THREADS * ITEMS;
    static_assert(32 % ITEMS == 0, "a row has a bit for each item, and no gap inside");
    // A thread with only one item keeps it to itself, since it may be big.
    static constexpr bool STAGES = ITEMS > 1;

    struct Shared {
        Choose<STAGES, Item, u8> items[TILE + TILE / 32];
        // The total of each wave's last part, and whether that starts in the wave.
        Item of_waves[WAVES];
        bool has_head[WAVES];
    };

    Shared& shared;
    const u32 count;
    Item held[ITEMS] = {};

    // The gaps spread the rows over the banks. Without staging, only a thread's own slot exists.
    HT_FN Item* slot(u32 at) {
        if constexpr (STAGES)
            return shared.items + (at + at / 32);
        else
            return held;
    }

    template <class Input> HT_FN void load(const Input& input, u64 first) {
        const u32 left = count - smaller(count, thread_id());
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            if (i * THREADS < left) held[i] = input.load(first + thread_id() + i * THREADS);
        }
    }

    // Waits for the loads. A barrier must pass before the fold.
    HT_FN void stage() {
        if constexpr (STAGES) {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) slot(thread_id())[i * (THREADS / 32 * 33)] = held[i];
        }
    }

    // `heads` has a bit for each item of the thread's row that starts a segment. The slots past the
    // end count as such too, so that the operation never sees them.
    template <class Op> HT_FN void fold(u32 heads, const Op& op) {
        const u32 row = thread_id() * ITEMS, live = count - smaller(count, row), lane = lane_id();
        heads |= (row == 0) | (live < ITEMS ? ~0u << live : 0);
        heads &= ~0u >> (32 - ITEMS);
        Item* own = slot(row);
        Item total = own[0];
        HT_UNROLL
        for (u32 i = 1; i < ITEMS; i++) {
            const Item next = own[i];
            const bool is_head = heads >> i & 1;
            if (is_head) own[i - 1] = total;
            total = is_head ? next : op(total, next);
        }
        own[ITEMS - 1] = total;

        const LaneMask behind = ballot(heads != 0) << (WAVE - 1 - lane);
        total = wave_scan(total, behind ? leading_zeros(behind) - (64 - WAVE) : lane, op);
        if (lane == WAVE - 1) {
            shared.of_waves[wave_id()] = total;
            shared.has_head[wave_id()] = behind != 0;
        }
        total = item_of_lane_before(total);
        block_sync();
        if (!(heads & 1)) {
            if (LaneMask(behind << 1) == 0) {
                const Item before = before_wave(op);
                total = lane > 0 ? op(before, total) : before;
            }
            Item& first_part = own[smaller(count_ones(~heads & (heads - 1)), ITEMS) - 1];
            first_part = op(total, first_part);
        }
        if (STAGES) block_sync();
    }

    // The total so far of the part that runs into this wave.
    template <class Op> HT_FN Item before_wave(const Op& op) const {
        u32 wave = wave_id() - 1;
        while (!shared.has_head[wave]) wave--;
        Item total = shared.of_waves[wave];
        HT_NO_UNROLL
        while (++wave < wave_id()) total = op(total, shared.of_waves[wave]);
        return total;
    }
};

} // namespace ht
