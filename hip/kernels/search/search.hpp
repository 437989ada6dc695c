// For each needle, counts the leading items of a sorted input that come before it.
#pragma once
#include "views/items.hpp"

namespace ht {

template <class Parts, class Config> struct Search {
    using Shared = Nothing;

    static HT_FN void run(const SearchArgs& args, const Parts& parts, Shared&) {
        grid_stride<Config::THREADS>(args.needles, [&](u64 i) {
            const auto needle = parts.needles.load(i);
            u64 low = 0, high = args.len;
            while (low < high) {
                const u64 middle = low + (high - low) / 2;
                if (parts.is_before(parts.sorted.load(middle), needle))
                    low = middle + 1;
                else
                    high = middle;
            }
            parts.output.store(i, low);
        });
    }
};

} // namespace ht
