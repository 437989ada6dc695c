// For each needle, counts the leading items of a sorted input that come before it.
#pragma once
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

// Finds and stores the answer for needle `i`, which lies from `low` to `high`.
template <class Parts> HT_FN void search_for(const Parts& parts, u64 i, u64 low, u64 high) {
    const auto needle = parts.needles.load(i);
    while (low < high) {
        const u64 middle = low + (high - low) / 2;
        if (parts.is_before(parts.sorted.load(middle), needle))
            low = middle + 1;
        else
            high = middle;
    }
    parts.output.store(i, low);
}

template <class Parts, class Config> struct SearchEach {
    using Shared = Nothing;

    static HT_FN void run(const SearchArgs& args, const Parts& parts, Shared&) {
        const u64 len = live(args.len);
        grid_stride<Config::THREADS>(live(args.needles),
                                     [&](u64 i) { search_for(parts, i, 0, len); });
    }
};

} // namespace ht
