// A key's word above a tag of 16 bits, as one value to sort by. With a position for its tag, no two
// are equal, so any sort of them is stable.
#pragma once
#include "arch/intrinsics.hpp"

namespace ht {

template <u32 KEY_BITS, bool FITS = KEY_BITS <= 32> struct Tagged {
    using Bits = Choose<KEY_BITS <= 16, u32, u64>;
    Bits bits;

    static HT_FN Tagged of(u32 word, u32 tag) { return {Bits(word) << BITS<Bits> / 2 | tag}; }
    static HT_FN Tagged greatest() { return {~Bits(0)}; }
    HT_FN u16 tag() const { return u16(bits); }
    HT_FN bool operator<(const Tagged& other) const { return bits < other.bits; }
};

template <u32 KEY_BITS> struct Tagged<KEY_BITS, false> {
    // The word is in halves, so that there is no padding to shuffle.
    u32 low, high, own_tag;

    static HT_FN Tagged of(u64 word, u32 tag) { return {u32(word), u32(word >> 32), tag}; }
    static HT_FN Tagged greatest() { return {~0u, ~0u, ~0u}; }
    HT_FN u16 tag() const { return u16(own_tag); }
    HT_FN u64 word() const { return u64(high) << 32 | low; }
    HT_FN bool operator<(const Tagged& other) const {
        return (word() < other.word()) | ((word() == other.word()) & (own_tag < other.own_tag));
    }
};

} // namespace ht
