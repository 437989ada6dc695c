// Writes each item's position in its segment, or 0 if it is in none.
#pragma once
#include "views/segments.hpp"
#include "wave/search.hpp"

namespace ht {

template <class Parts, class Config> struct SegmentsNumber {
    using Shared = Nothing;
    static constexpr u32 SHARE = WAVE * Config::ITEMS;

    static HT_FN void run(const SegmentArgs& args, const Parts& parts, Shared&) {
        const u64 first = (u64(block_id()) * (Config::THREADS / WAVE) + wave_id()) * SHARE;
        const u64 end = smaller(first + SHARE, live(args.len)), count = segment_count(args);
        if (first >= end) return;

        if constexpr (IS_SAME<decltype(parts.offsets), Multiples>) {
            const u64 width = parts.offsets.width, step = WAVE % width;
            u64 position = (first + lane_id()) % width;
            for (u64 at = first + lane_id(); at < end; at += WAVE) {
                parts.output.store(at, position);
                position += position + step < width ? step : step - width;
            }
            return;
        }

        // An item's segment is the first that ends after it.
        const auto ends_by = [&](u64 at) {
            return [&parts, at](u64 segment) { return parts.offsets.load(segment + 1) <= at; };
        };
        u64 low = wave_partition_point(0, count, ends_by(first));
        const u64 last = wave_partition_point(low, count, ends_by(end - 1));
        for (u64 at = first + lane_id(); at < end; at += WAVE) {
            for (u64 high = last; low < high;) {
                const u64 middle = (low + high) / 2;
                if (ends_by(at)(middle))
                    low = middle + 1;
                else
                    high = middle;
            }
            parts.output.store(at, low < count ? at - smaller(at, parts.offsets.load(low)) : 0);
        }
    }
};

} // namespace ht
