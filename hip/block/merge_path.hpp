// Merges sorted runs, a few items to a thread (Green, McColl and Bader's merge path).
//
// Every index is bounded by a length, so a comparator that contradicts itself cannot lead out of
// bounds. It can make neighbours disagree on who takes an item, which callers check.
#pragma once
#include "wave/search.hpp"

namespace ht {

// How many of the first `taken` merged items come from run A. `b_first(b, a)` says whether item `b`
// of run B is less than item `a` of run A.
template <class Index, class BFirst>
HT_FN Index merge_path(Index taken, Index a_len, Index b_len, BFirst b_first) {
    Index low = taken > b_len ? taken - b_len : 0, high = smaller(taken, a_len);
    while (low < high) {
        const Index middle = (low + high) / 2;
        const bool is_past = b_first(taken - 1 - middle, middle);
        low = is_past ? low : middle + 1, high = is_past ? middle : high;
    }
    return low;
}

// The same by a whole wave.
template <class BFirst> HT_FN u64 wave_merge_path(u64 taken, u64 a_len, u64 b_len, BFirst b_first) {
    return wave_partition_point(taken > b_len ? taken - b_len : 0, smaller(taken, a_len),
                                [&](u64 a) { return !b_first(taken - 1 - a, a); });
}

// Where the item at `at` belongs in the sorted run from `begin` to `end`, which may hold it. Ties
// go by position. `less` compares the items at two positions.
template <class Index, class Less>
HT_FN Index place_in_run(Index begin, Index end, Index at, Less less) {
    if (begin <= at && at < end) return at;
    HT_NO_UNROLL
    while (begin < end) {
        const Index middle = begin + (end - begin) / 2;
        const bool is_before = less(larger(middle, at), smaller(middle, at)) == (middle > at);
        begin = is_before ? middle + 1 : begin, end = is_before ? end : middle;
    }
    return begin;
}

// Two runs in a tile.
struct Runs {
    u32 a_begin, a_end, b_begin, b_end;

    HT_FN u32 len() const { return a_end - a_begin + b_end - b_begin; }
};

// Where a thread's share of a merge begins and ends in run A.
struct Share {
    u32 a_begin, a_end;
};

// Takes the next `ITEMS` keys from two runs, neither of which is empty, from `a` and `b` on. It
// notes where each came from, and returns where run A has got to. Those past the end of both are
// junk.
//
// A run that has ended keeps its last key. So every step can compare two real items, and needs no
// branch, which costs a wave on AMD several scalar instructions.
template <u32 ITEMS, class Key, class Less>
HT_FN u32 merge_steps(const Key* tile, u32 a, u32 a_last, u32 b, u32 b_last, const Less& less,
                      Key (&keys)[ITEMS], u32 (&from)[ITEMS]) {
    Key a_key = tile[smaller(a, a_last)], b_key = tile[smaller(b, b_last)];
    HT_UNROLL
    for (u32 i = 0; i < ITEMS; i++) {
        const bool take_b = (a > a_last) | ((b <= b_last) & less(b_key, a_key));
        keys[i] = pick(take_b, b_key, a_key);
        from[i] = take_b ? b : a;
        const Key next = tile[smaller(from[i] + 1, take_b ? b_last : a_last)];
        a += !take_b, a_key = pick(take_b, a_key, next);
        b += take_b, b_key = pick(take_b, next, b_key);
    }
    return a;
}

// Merges the `ITEMS` keys that follow the first `taken`, and notes where each came from. Those past
// the end of the runs are junk. `tile` has `ITEMS` keys to spare after the runs.
template <u32 ITEMS, class Key, class Less>
HT_FN Share merge_share(const Key* tile, Runs runs, u32 taken, const Less& less, Key (&keys)[ITEMS],
                        u32 (&from)[ITEMS]) {
    const u32 a_len = runs.a_end - runs.a_begin, b_len = runs.b_end - runs.b_begin;
    taken = smaller(taken, runs.len());
    const u32 from_a = merge_path(taken, a_len, b_len, [&](u32 b, u32 a) {
        return less(tile[runs.b_begin + b], tile[runs.a_begin + a]);
    });
    const u32 a = runs.a_begin + from_a, b = runs.b_begin + taken - from_a;
    if (a_len > 0 && b_len > 0)
        return {a, merge_steps(tile, a, runs.a_end - 1, b, runs.b_end - 1, less, keys, from)};
    HT_UNROLL
    for (u32 i = 0; i < ITEMS; i++) keys[i] = tile[from[i] = (a_len > 0 ? a : b) + i];
    return {a, smaller(a + ITEMS, runs.a_end)};
}

} // namespace ht
