// A search by a whole wave, which waits for a fifth as many loads in a row as a binary search.
#pragma once
#include "arch/intrinsics.hpp"

namespace ht {

// The first index from `low` at which `holds` fails, or `high`. It never leaves those bounds.
template <class Holds> HT_FN u64 wave_partition_point(u64 low, u64 high, Holds holds) {
    while (low < high) {
        const u64 step = (high - low + WAVE - 1) / WAVE, probe = low + (lane_id() + 1) * step - 1;
        low += count_ones(ballot(probe < high && holds(probe))) * step;
        high = smaller(high, low + step - 1);
    }
    return low;
}

} // namespace ht
