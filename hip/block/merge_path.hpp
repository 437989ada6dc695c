// Merges two sorted runs, a few items to a thread (Green, McColl and Bader's merge path).
//
// Every index is bounded by a length, so a comparator that contradicts itself cannot lead out of
// bounds. It can make neighbouring threads disagree on who takes an item, which `MergeCheck` finds.
#pragma once
#include "intrinsics.hpp"

namespace ht {

// How many of the first `taken` merged items come from run A. `b_first(b, a)` says whether item `b`
// of run B is less than item `a` of run A.
template <class Index, class BFirst>
HT_FN Index merge_path(Index taken, Index a_len, Index b_len, BFirst b_first) {
    Index low = taken > b_len ? taken - b_len : 0, high = smaller(taken, a_len);
    while (low < high) {
        const Index middle = (low + high) / 2;
        if (b_first(taken - 1 - middle, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

// Two runs that lie end to end in a tile.
struct Runs {
    u32 begin, middle, end;
};

// Where a thread's share of a merge begins and ends in run A.
struct Share {
    u32 a_begin, a_end;
};

// Merges `ITEMS` keys from position `first` of the result, and notes where each came from. Those
// past the end of the runs are junk, and are never compared. `tile` has `ITEMS + 1` keys to spare
// after the runs, so that loads need no branch.
template <u32 ITEMS, class Key, class Less>
HT_FN Share merge_share(const Key* tile, Runs runs, u32 first, const Less& less, Key (&keys)[ITEMS],
                        u32 (&from)[ITEMS]) {
    const u32 taken = smaller(first, runs.end) - runs.begin;
    const u32 from_a =
        merge_path(taken, runs.middle - runs.begin, runs.end - runs.middle,
                   [&](u32 b, u32 a) { return less(tile[runs.middle + b], tile[runs.begin + a]); });
    u32 a = runs.begin + from_a, b = runs.middle + taken - from_a;
    Key a_key = tile[a], b_key = tile[b];
    HT_UNROLL
    for (u32 i = 0; i < ITEMS; i++) {
        const bool take_b = a >= runs.middle || (b < runs.end && less(b_key, a_key));
        keys[i] = take_b ? b_key : a_key;
        from[i] = take_b ? b : a;
        const Key next = tile[from[i] + 1];
        if (take_b)
            b++, b_key = next;
        else
            a++, a_key = next;
    }
    return {runs.begin + from_a, a};
}

// Finds out whether the shares of a block's merges fit together. It lives in shared memory.
template <u32 THREADS, bool NEEDED> struct MergeCheck {
    u32 a_begins[NEEDED ? THREADS : 1];
    bool broken;

    // A barrier must pass between this and the first check.
    HT_FN void reset() {
        if (NEEDED && thread_id() == 0) broken = false;
    }

    // Every thread calls this, and all get the same answer. It is also a barrier. `is_last` says
    // that the thread's share reaches the end of its runs.
    HT_FN bool passes(Share share, Runs runs, bool is_last) {
        if constexpr (NEEDED) {
            a_begins[thread_id()] = share.a_begin;
            block_sync();
            if (share.a_end != (is_last ? runs.middle : a_begins[thread_id() + 1])) broken = true;
        }
        block_sync();
        return !NEEDED || !broken;
    }
};

} // namespace ht
