// What the radix sort's kernels share. See src/prim/radix_sort.rs.
//
// No key is ever changed: each digit is computed from the item as it is needed.
#pragma once
#include "block/radix_rank.hpp"
#include "item.hpp"
#include "order.hpp"

namespace ht {

struct RadixArgs {
    Columns columns;
    // The count of each value of this pass's digit. Those of the part's later digits follow.
    void* totals;
    // A word for each tile and each value of the digit.
    void* table;
    u32* ticket;
    u64 tiles;
    // The part of the key, and its bits from this pass's digit up.
    u32 part, begin, end;
    // How many passes have used the table since it was zeroed.
    u32 epoch;
};

template <class Order, class Key> HT_FN auto word_of(const Order& order, const Key& key, u32 part) {
    return order.word(bit_cast<typename Order::Item>(key), part);
}

template <class Word> HT_FN u32 digit_of(Word word, u32 shift) {
    return u32(word >> shift) % DIGITS;
}

} // namespace ht
