// For each needle, counts the leading items of a sorted input that come before it. With
// `Config::FINDS`, it says instead whether the next item ties with the needle.
#pragma once
#include "block/each_item.hpp"
#include "core/len.hpp"
#include "views/items.hpp"
#include "wave/search.hpp"

namespace ht {

// What is stored for a needle that has `position` of the `len` items before it.
template <class Config, class Parts, class Needle>
HT_FN auto answer_for(const Parts& parts, const Needle& needle, u64 position, u64 len) {
    if constexpr (Config::FINDS)
        return u8(position < len && !parts.is_before(needle, parts.sorted.load(position)));
    else
        return position;
}

// The position of a needle among `items`, given that it lies from `low` to `low + width`.
template <class Parts, class Items, class Needle, class Index>
HT_FN Index position_in(const Parts& parts, const Items& items, const Needle& needle, Index low,
                        Index width) {
    HT_NO_UNROLL
    for (; width > 0; width /= 2) {
        const Index step = width - width / 2;
        if (parts.is_before(items.load(low + step - 1), needle)) low += step;
    }
    return low;
}

// The same by a whole wave, for one needle.
template <class Parts, class Needle>
HT_FN u64 position_by_wave(const Parts& parts, const Needle& needle, u64 low, u64 high) {
    return wave_partition_point(
        low, high, [&](u64 at) { return parts.is_before(parts.sorted.load(at), needle); });
}

// A wave takes one needle.
template <class Parts, class Config> struct SearchByWaves {
    using Shared = Nothing;

    static HT_FN void run(const SearchArgs& args, const Parts& parts, Shared&) {
        const u64 len = live(args.len), at = u64(block_id()) * (Config::THREADS / WAVE) + wave_id();
        if (at >= live(args.needles)) return;
        const auto needle = parts.needles.load(at);
        const u64 position = position_by_wave(parts, needle, 0, len);
        if (lane_id() == 0)
            parts.output.store(at, answer_for<Config>(parts, needle, position, len));
    }
};

// A thread takes a few needles in step, so that their loads overlap. It seeks each in its own row.
template <class Parts, class Config> struct SearchEach {
    using Index = Unsigned<Config::INDEX_BYTES>;
    using Shared = Nothing;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;

    static HT_FN void take(const SearchArgs& args, const Parts& parts, Index first, u32 count) {
        const Index len = Index(live(args.len));
        typename decltype(Parts::needles)::Item needles[ITEMS];
        Index starts[ITEMS], found[ITEMS];
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            // A slot past the end searches for the last needle again.
            const Index at = first + smaller(i * THREADS + thread_id(), count - 1);
            needles[i] = parts.needles.load(at);
            found[i] = starts[i] = at / Index(args.in_row) * len;
        }
        HT_NO_UNROLL
        for (Index width = len; width > 0; width /= 2) {
            const Index step = width - width / 2;
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (parts.is_before(parts.sorted.load(found[i] + step - 1), needles[i]))
                    found[i] += step;
            }
        }
        each_item<Config>(count, [&](u32 i, u32 at) {
            parts.output.store(first + at,
                               answer_for<Config>(parts, needles[i], found[i] - starts[i], len));
        });
    }

    static HT_FN void run(const SearchArgs& args, const Parts& parts, Shared&) {
        const u64 end = live(args.needles), step = u64(block_count()) * TILE;
        for (u64 first = u64(block_id()) * TILE; first < end; first += step)
            take(args, parts, Index(first), u32(smaller<u64>(end - first, TILE)));
    }
};

} // namespace ht
