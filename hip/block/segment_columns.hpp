// The columns of one segment of a segmented sort.
#pragma once
#include "core/item.hpp"

namespace ht {

// A buffer from its item `first` on. A column that is null stays so.
template <class Config> HT_FN Buffer skip(Buffer buffer, u64 first) {
    const auto column = [&](void* items, u64 bytes) -> void* {
        return items ? (u8*)items + first * bytes : nullptr;
    };
    return {column(buffer.keys, Config::KEY_BYTES), column(buffer.values, Config::VALUE_BYTES)};
}

// An input that is read at `first` and on. Where its values are positions, they are then those in
// the segment or in the whole input, as is wanted.
template <class Config> struct SegmentInput {
    Buffer from;
    u64 first;

    HT_FN SegmentInput(Buffer whole, u64 begin, bool counts_locally)
        : from(skip<Config>(whole, counts_locally ? begin : 0)), first(counts_locally ? 0 : begin) {
    }
};

} // namespace ht
