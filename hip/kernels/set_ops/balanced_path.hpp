// Cuts two sorted inputs into even shares that a set operation can take apart from each other
// (Baxter's balanced path).
//
// In a run of items that tie, the first of A pairs with the first of B, the second with the second,
// and so on. A cut never parts a pair. Every index is bounded by a length, whatever the order says.
#pragma once
#include "block/merge_path.hpp"

namespace ht {

// How many items of each input lie before a cut.
template <class Index> struct Cut {
    Index a, b;
};

// The first distance below `limit` at which `ties` fails, or `limit`. Most runs are very short or
// reach the limit, so it tries those first, and then strides outward.
template <class Index, class Ties> HT_FN Index run_length(Index limit, Ties ties) {
    Index low = 0, high = limit;
    HT_NO_UNROLL
    for (Index probe = 0; probe < high; probe = probe < high / 4 ? 4 * probe + 1 : high) {
        if (!ties(probe))
            high = probe;
        else if (probe == 1 && ties(limit - 1))
            return limit;
        else
            low = probe + 1;
    }
    HT_NO_UNROLL
    while (low < high) {
        const Index middle = low + (high - low) / 2;
        if (ties(middle))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The cut after `taken` items, or after one more if that completes a pair.
template <class Index, class A, class B, class Less>
HT_FN Cut<Index> balanced_path(Index taken, Cut<Index> end, A a, B b, const Less& less) {
    const Index i =
        merge_path(taken, end.a, end.b, [&](Index j, Index i) { return less(b(j), a(i)); });
    const Index j = taken - i;
    if (j == end.b) return {i, j};

    // A merge takes all of A's ties first. Those still unpaired are traded for as many of B's.
    const auto next = b(j);
    const Index of_a = run_length(i, [&](Index back) { return !less(a(i - 1 - back), next); });
    const Index of_b =
        run_length(smaller(j, of_a), [&](Index back) { return !less(b(j - 1 - back), next); });
    const Index unpaired = of_a - of_b;
    if (unpaired == 0) return {i, j};
    const Index gained = 1 + run_length(smaller<Index>((unpaired - 1) / 2, end.b - j - 1),
                                        [&](Index on) { return !less(next, b(j + 1 + on)); });
    return {i - smaller<Index>(gained, unpaired / 2), j + gained};
}

} // namespace ht
