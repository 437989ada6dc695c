// Where segments start, as one bit for each of a thread's neighbouring items.
#pragma once
#include "views/items.hpp"

namespace ht {

// Which of the 32 items from `at` start a row.
template <class Count> HT_FN u32 row_heads(Count at, Count width) {
    u32 heads = 1;
    for (Count span = width; span < 32; span *= 2) heads |= heads << span;
    const Count past = at % width, ahead = past > 0 ? width - past : 0;
    return ahead < 32 ? heads << ahead : 0;
}

// The same for rows or for a table of bits, which has one word to spare.
template <class Count> HT_FN u32 heads_from(const Multiples& rows, Count at) {
    return row_heads(at, Count(rows.width));
}
template <class Count, class Words> HT_FN u32 heads_from(const Words& words, Count at) {
    return u32((u64(words.load(at / 32 + 1)) << 32 | words.load(at / 32)) >> at % 32);
}

} // namespace ht
