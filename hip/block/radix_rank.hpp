// Ranks a tile's items by one digit, stably.
//
// A wave holds one stretch of the tile, and takes it in rounds of one item a lane. So the input
// order is wave, then round, then lane.
#pragma once
#include "block/scan.hpp"

namespace ht {

constexpr u32 DIGIT_BITS = 8;
constexpr u32 DIGITS = 1 << DIGIT_BITS;

// The digit of a slot past the end of the input. Such slots come last, so they also rank last.
constexpr u32 LAST_DIGIT = DIGITS - 1;

// The position in the tile of this thread's item in `round`, out of `rounds`.
HT_FN u32 striped_index(u32 round, u32 rounds) {
    return (wave_id() * rounds + round) * WAVE + lane_id();
}

HT_FN LaneMask lanes_with_same_digit(u32 digit) {
    LaneMask lanes = ~LaneMask(0);
    HT_UNROLL
    for (u32 bit = 0; bit < DIGIT_BITS; bit++) lanes &= lanes_agreeing(digit, 1 << bit);
    return lanes;
}

// It lives in shared memory. Every thread calls each step, in the order below. A slot goes in as an
// item's digit, and holds the digit below its rank among its wave's items in between.
template <u32 THREADS, u32 ITEMS, u32 MODE = 0> struct RadixRank {
    static_assert(THREADS >= DIGITS && THREADS % WAVE == 0, "a thread for each digit");
    static constexpr u32 WAVES = THREADS / WAVE;

    u32 counts[WAVES][DIGITS];
    BlockSum<u32, DIGITS> sum;

    HT_FN void count_in_waves(u32 (&slots)[ITEMS], u32 rounds = ITEMS) {
        auto& own = counts[wave_id()];
        HT_UNROLL
        for (u32 first = 0; first < DIGITS; first += WAVE) own[first + lane_id()] = 0;
        wave_sync();
        if constexpr (MODE == 1) {
            HT_UNROLL
            for (u32 round = 0; round < ITEMS; round++) {
                const u32 digit = slots[round];
                const u32 mine = 1 | lane_id() << 16;
                const u32 old = shared_add(&own[digit], mine);
                wave_sync();
                const u32 now = own[digit];
                wave_sync();
                const u32 later = now - old - mine;
                u32 rank = old;
                if (ballot(later != 0 && ((later & 0xffff) > 1 || later < mine))) {
                    rank = now - count_ones(LaneMask(lanes_with_same_digit(digit) >> lane_id()));
                }
                slots[round] = (rank & 0xffff) << DIGIT_BITS | digit;
            }
            return;
        }
        if constexpr (MODE == 2) {
            HT_UNROLL
            for (u32 round = 0; round < ITEMS; round++) {
                slots[round] |= shared_add(&own[slots[round]], 1) << DIGIT_BITS;
            }
            return;
        }
        HT_UNROLL
        for (u32 round = 0; round < ITEMS; round++) {
            if (round >= rounds) break;
            const u32 digit = slots[round];
            const LaneMask peers = lanes_with_same_digit(digit);
            const u32 rank = own[digit] + count_below(peers);
            wave_sync();
            if (peers >> lane_id() == 1) own[digit] = rank + 1;
            wave_sync();
            slots[round] = rank << DIGIT_BITS | digit;
        }
    }

    // Thread `d` gets the tile's count of digit `d`.
    HT_FN u32 count_in_tile() {
        block_sync();
        u32 count = 0;
        if (thread_id() < DIGITS) {
            HT_UNROLL
            for (u32 wave = 0; wave < WAVES; wave++) count += counts[wave][thread_id()];
        }
        return MODE == 1 ? count & 0xffff : count;
    }

    // Thread `d` gets the rank of the tile's first item with digit `d`.
    HT_FN u32 scan(u32 count) {
        const u32 start = sum.exclusive(count);
        if (thread_id() < DIGITS) {
            u32 next = start;
            HT_UNROLL
            for (u32 wave = 0; wave < WAVES; wave++) {
                const u32 in_wave = counts[wave][thread_id()];
                counts[wave][thread_id()] = MODE == 1 ? next & 0xffff : next;
                next += in_wave;
            }
        }
        block_sync();
        return start;
    }

    HT_FN u32 rank(u32 slot) const { return counts[wave_id()][slot % DIGITS] + slot / DIGITS; }
};

} // namespace ht
