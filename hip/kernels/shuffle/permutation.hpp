// Gives the position that each item of a shuffle comes from, to the kernel that gathers them.
// It must agree with src/drivers/shuffle/permutation.rs, which explains it.
#pragma once
#include "arch/intrinsics.hpp"
#include "core/hash.hpp"
#include "core/len.hpp"

namespace ht {

template <u64 MAX_SWAPPED, u32 ROUND_PAIRS> struct Shuffled {
    using Input = u64;
    using Output = u64;
    static constexpr u64 GOLDEN_RATIO = 0x9e3779b97f4a7c15;
    Permutation of;

    static HT_FN u32 scramble(u32 x) {
        x *= 0x85ebca6b;
        return (x ^ x >> 15) * 0xc2b2ae35;
    }

    HT_FN u32 by_swaps(u32 at, u32 len) const {
        HT_NO_UNROLL
        for (u32 count = len; count > 1; count--) {
            const u32 i = count - 1, j = u32(pick(of.state + len + i * GOLDEN_RATIO, count));
            if (at == i || at == j) at ^= i ^ j;
        }
        return at;
    }

    HT_FN u64 by_rounds(u64 at, u64 len) const {
        const u32 bits = (63 - leading_zeros(len - 1)) / 2 + 1, mask = ~0u >> (32 - bits);
        const u32 height = u32((len - 1) >> bits) + 1, salt = u32(len * GOLDEN_RATIO >> 32);
        u32 row = u32(at >> bits), column = u32(at) & mask;
        do {
            HT_UNROLL
            for (u32 i = 0; i < ROUND_PAIRS; i++) {
                column = (column + (scramble(row ^ u32(of.keys[i]) ^ salt) >> (32 - bits))) & mask;
                row += u32(u64(scramble(column ^ u32(of.keys[i] >> 32) ^ salt)) * height >> 32);
                row = smaller(row, row - height);
            }
            at = u64(row) << bits | column;
        } while (at >= len);
        return at;
    }

    HT_FN u64 operator()(u64 at) const {
        const u64 len = live(of.len);
        return len <= MAX_SWAPPED ? by_swaps(u32(at), u32(len)) : by_rounds(at, len);
    }
};

} // namespace ht
