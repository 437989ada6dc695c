// For each needle, counts the leading items of a sorted input that come before it. With
// `Config::FINDS`, it says instead whether the next item ties with the needle.
#pragma once
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

// What is stored for a needle that has `position` of the `len` items before it.
template <class Config, class Parts, class Needle>
HT_FN auto answer_for(const Parts& parts, const Needle& needle, u64 position, u64 len) {
    if constexpr (Config::FINDS)
        return u8(position < len && !parts.is_before(needle, parts.sorted.load(position)));
    else
        return position;
}

// Finds and stores the answer for needle `i`, whose position lies from `low` to `high`.
template <class Config, class Parts>
HT_FN void search_for(const Parts& parts, u64 i, u64 low, u64 high, u64 len) {
    const auto needle = parts.needles.load(i);
    while (low < high) {
        const u64 middle = low + (high - low) / 2;
        if (parts.is_before(parts.sorted.load(middle), needle))
            low = middle + 1;
        else
            high = middle;
    }
    parts.output.store(i, answer_for<Config>(parts, needle, low, len));
}

template <class Parts, class Config> struct SearchEach {
    using Shared = Nothing;

    static HT_FN void run(const SearchArgs& args, const Parts& parts, Shared&) {
        const u64 len = live(args.len);
        grid_stride<Config::THREADS>(live(args.needles),
                                     [&](u64 i) { search_for<Config>(parts, i, 0, len, len); });
    }
};

} // namespace ht
