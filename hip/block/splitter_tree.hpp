// Sorted splitters laid out as a binary tree, level by level from index 1. A search then reads
// neighbouring words at each step, which lie in different banks of shared memory.
#pragma once
#include "arch/intrinsics.hpp"

namespace ht {

// Where the splitter of this rank goes, among those that make so many leaves: a power of two.
HT_FN u32 tree_index(u32 rank, u32 leaves) {
    return (leaves + rank + 1) >> count_ones(rank ^ (rank + 1));
}

// A search's place in a tree. It counts bytes, which saves a multiplication at each step.
template <class Key> struct TreeSearch {
    u32 offset = sizeof(Key);

    // `goes_right` is given the splitter at this place.
    template <class GoesRight> HT_FN void descend(const Key* tree, GoesRight goes_right) {
        const Key splitter =
            *reinterpret_cast<const Key*>(reinterpret_cast<const u8*>(tree) + offset);
        offset = 2 * offset + u32(goes_right(splitter)) * u32(sizeof(Key));
    }

    HT_FN u32 leaf(u32 leaves) const { return offset / sizeof(Key) - leaves; }
};

} // namespace ht
