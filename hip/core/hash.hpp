// Scrambles numbers, to pick samples and slots that no pattern in the data lines up with.
#pragma once
#include "core/types.hpp"

namespace ht {

// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
HT_FN u64 hash(u64 x) {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

// A position below `len` that looks random.
HT_FN u64 pick(u64 seed, u64 len) { return u64(u128(hash(seed)) * len >> 64); }

} // namespace ht
