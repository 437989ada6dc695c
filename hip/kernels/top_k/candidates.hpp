// The few entries that may be wanted, which a block keeps in shared memory and sorts.
#pragma once
#include "block/merge_tile.hpp"
#include "kernels/top_k/entries.hpp"

namespace ht {

template <class Ranking, u32 BLOCK, u32 SLOTS> struct Candidates {
    using Entry = typename Ranking::Entry;
    struct Shape {
        static constexpr u32 THREADS = BLOCK, ITEMS = SLOTS, TILE = BLOCK * SLOTS;
    };
    static constexpr u32 ROOM = Shape::TILE;
    // Up to so many, each entry's rank is found sooner by counting than by merging.
    static constexpr u32 MAX_COUNTED = smaller(BLOCK, 192u);

    alignas(16) MergeTile<Entry, Shape, false, !Ranking::IS_VALID> tile;
    BlockAny any;

    HT_FN Entry& operator[](u32 i) { return tile.keys[i]; }

    // How many of the first `count` come before `entry`.
    HT_FN u32 rank(const Entry& entry, u32 count, const Ranking& ranking) const {
        u32 before = 0, i = 0;
        if constexpr (Ranking::IS_WORD) {
            for (; i + 4 <= count; i += 4) {
                HT_UNROLL
                for (u32 j = 0; j < 4; j++) before += ranking(tile.keys[i + j], entry);
            }
        }
        HT_NO_UNROLL
        for (; i < count; i++) before += ranking(tile.keys[i], entry);
        return before;
    }

    // Sorts the first `count`, between barriers. It is false, and the entries are spoilt, if the
    // order is seen to contradict itself.
    HT_FN bool sort(u32 count, const Ranking& ranking) {
        if constexpr (!Ranking::IS_VALID) any.reset();
        bool fits = true;
        if (count <= MAX_COUNTED) {
            const bool has_one = thread_id() < count;
            const Entry own = tile.keys[thread_id()];
            const u32 place = has_one ? rank(own, count, ranking) : 0;
            if constexpr (!Ranking::IS_VALID) {
                // Of those that claim one place, one gets it.
                if (has_one) shared_store(&claims[place], thread_id());
            }
            block_sync();
            if constexpr (!Ranking::IS_VALID) fits = !has_one || claims[place] == thread_id();
            if (has_one && fits) tile.keys[place] = own;
            block_sync();
        } else {
            fits = tile.sort(count, ranking);
        }
        if constexpr (!Ranking::IS_VALID) {
            fits = !any(!fits);
            block_sync();
        }
        return fits;
    }

    // Takes an entry from each of the first `threads` threads, and leaves the best of every
    // `groups`th in the first `groups` places. It ends in a barrier.
    HT_FN void keep_bests(Entry best, u32 threads, u32 groups, const Ranking& ranking) {
        tile.keys[thread_id()] = best;
        block_sync();
        if (groups == BLOCK) return;
        if (thread_id() < groups) {
            HT_NO_UNROLL
            for (u32 i = thread_id() + groups; i < threads; i += groups)
                if (ranking(tile.keys[i], best)) best = tile.keys[i];
            tile.keys[thread_id()] = best;
        }
        block_sync();
    }

    u32 claims[Ranking::IS_VALID ? 1 : MAX_COUNTED];
};

} // namespace ht
