// Folds a stretch of an input with one wave.
#pragma once
#include "wave/scan.hpp"

namespace ht {

// The fold of the `count` items from `first`, in every lane. There is at least one, and at most
// `ITEMS` for each lane.
template <u32 ITEMS, class Input, class Op>
HT_FN typename Input::Item fold_stretch(const Input& input, u64 first, u32 count, const Op& op) {
    typename Input::Item items[ITEMS] = {};
    HT_UNROLL
    for (u32 i = 0; i < ITEMS; i++) {
        if (i * WAVE + lane_id() < count) items[i] = input.load(first + lane_id() + i * WAVE);
    }
    auto total = items[0];
    if constexpr (Op::COMMUTES) {
        HT_UNROLL
        for (u32 i = 1; i < ITEMS; i++) {
            if (i * WAVE + lane_id() < count) total = op(total, items[i]);
        }
        return wave_fold(total, count, op);
    } else {
        total = wave_fold(total, count, op);
        HT_UNROLL
        for (u32 i = 1; i < ITEMS; i++) {
            if (i * WAVE < count) total = op(total, wave_fold(items[i], count - i * WAVE, op));
        }
        return total;
    }
}

} // namespace ht
