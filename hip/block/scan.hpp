// Prefix sums across a wave and across a block.
#pragma once
#include "intrinsics.hpp"

namespace ht {

template <class T> HT_FN T wave_inclusive_sum(T value) {
    HT_UNROLL
    for (u32 distance = 1; distance < WAVE; distance *= 2) {
        const T before = shuffle(value, lane_id() - distance);
        if (lane_id() >= distance) value += before;
    }
    return value;
}

// Sums over the first `THREADS` threads of a block, which may have more.
template <class T, u32 THREADS> struct BlockSum {
    static constexpr u32 WAVES = THREADS / WAVE;
    T wave_totals[WAVES];

    // Every thread calls this, and a barrier must pass before the next call.
    HT_FN T exclusive(T value) {
        T sum = 0;
        if (thread_id() < THREADS) {
            sum = wave_inclusive_sum(value);
            if (lane_id() == WAVE - 1) wave_totals[wave_id()] = sum;
        }
        block_sync();
        if (thread_id() < THREADS) {
            HT_UNROLL
            for (u32 wave = 0; wave + 1 < WAVES; wave++)
                sum += wave < wave_id() ? wave_totals[wave] : 0;
        }
        return sum - value;
    }

    // The sum of all the values of the last call.
    HT_FN T total() const {
        T sum = 0;
        HT_UNROLL
        for (u32 wave = 0; wave < WAVES; wave++) sum += wave_totals[wave];
        return sum;
    }
};

} // namespace ht
