// Scans and folds across a wave.
#pragma once
#include "arch/intrinsics.hpp"

namespace ht {

struct Add {
    template <class T> HT_FN T operator()(T a, T b) const { return a + b; }
};

template <class T> HT_FN T shuffle_item(const T& item, u32 lane) {
    constexpr u32 WORDS = (sizeof(T) + 3) / 4;
    auto words = bit_cast<Array<u32, WORDS>>(item);
    if constexpr (WORDS <= 16) {
        HT_UNROLL
        for (u32 i = 0; i < WORDS; i++) words[i] = shuffle(words[i], lane);
    } else {
        HT_NO_UNROLL
        for (u32 i = 0; i < WORDS; i++) words[i] = shuffle(words[i], lane);
    }
    return bit_cast<T>(words);
}

// Folds each lane's value with those of the `reach` lanes before it, which is under `LANES`. The
// reaches of a stretch of lanes count up from zero.
template <u32 LANES = WAVE, class T, class Op> HT_FN T wave_scan(T value, u32 reach, const Op& op) {
    const auto step = [&](u32 distance) HT_INLINE {
        const T before = shuffle_item(value, lane_id() - distance);
        if (reach >= distance) value = op(before, value);
    };
    if constexpr (sizeof(T) <= 16) {
        HT_UNROLL
        for (u32 distance = 1; distance < LANES; distance *= 2) step(distance);
    } else {
        HT_NO_UNROLL
        for (u32 distance = 1; distance < LANES; distance *= 2) step(distance);
    }
    return value;
}

// Gives every lane the fold of the first `count`, or of all if that is more.
template <class T, class Op> HT_FN T wave_fold(const T& value, u32 count, const Op& op) {
    return shuffle_item(wave_scan(value, lane_id() < count ? lane_id() : 0, op),
                        smaller(count, WAVE) - 1);
}

} // namespace ht
