// Scans and folds across a wave.
#pragma once
#include "arch/intrinsics.hpp"

namespace ht {

struct Add {
    template <class T> HT_FN T operator()(T a, T b) const { return a + b; }
};

// Sends an item to another lane by a `move` of each of its words.
template <class T, class Move> HT_FN T move_item(const T& item, Move move) {
    constexpr u32 WORDS = (sizeof(T) + 3) / 4;
    auto words = bit_cast<Array<u32, WORDS>>(item);
    if constexpr (WORDS <= 16) {
        HT_UNROLL
        for (u32 i = 0; i < WORDS; i++) words[i] = move(words[i]);
    } else {
        HT_NO_UNROLL
        for (u32 i = 0; i < WORDS; i++) words[i] = move(words[i]);
    }
    return bit_cast<T>(words);
}

template <class T> HT_FN T shuffle_item(const T& item, u32 lane) {
    return move_item(item, [&](u32 word) HT_INLINE { return shuffle(word, lane); });
}

// On AMD a broadcast lands in scalar registers, which are too few for a wide item.
template <class T> HT_FN T broadcast_item(const T& item, u32 lane) {
    if constexpr (sizeof(T) > 16) return shuffle_item(item, lane);
    return move_item(item, [&](u32 word) HT_INLINE { return broadcast(word, lane); });
}

template <class T> HT_FN T item_of_lane_before(const T& item) {
    return move_item(item, [](u32 word) HT_INLINE { return from_lane_before(word); });
}

// Folds each lane's value with those of the `reach` lanes before it. The reaches of a stretch of
// lanes count up from zero, and past the first `LANES` lanes they are zero.
template <u32 LANES = WAVE, class T, class Op> HT_FN T wave_scan(T value, u32 reach, const Op& op) {
    const auto step = [&](u32 span) HT_INLINE {
        const T before =
            move_item(value, [&](u32 word) HT_INLINE { return scan_partner(word, span); });
        if (reaches_partner(reach, span)) value = op(before, value);
    };
    if constexpr (sizeof(T) <= 16) {
        HT_UNROLL
        for (u32 span = 1; span < LANES; span *= 2) step(span);
    } else {
        HT_NO_UNROLL
        for (u32 span = 1; span < LANES; span *= 2) step(span);
    }
    return value;
}

// Gives every lane the fold of the first `count`, or of all if that is more.
template <class T, class Op> HT_FN T wave_fold(const T& value, u32 count, const Op& op) {
    return broadcast_item(wave_scan(value, lane_id() < count ? lane_id() : 0, op),
                          smaller(count, WAVE) - 1);
}

} // namespace ht
