// Readies a scan of segments: it notes which items they cover, and sets a bit where each starts.
// With an output, it also carries over the items that are in none.
#pragma once
#include "views/segments.hpp"
#include "wave/scan.hpp"

namespace ht {

template <class Parts, class Config> struct ScanStarts {
    using Shared = Nothing;

    static HT_FN void run(const StartArgs& args, const Parts& parts, Shared&) {
        if (args.segments.failed && *args.segments.failed) return;
        const u64 count = live(args.segments.count), origin = count > 0 ? parts.offsets.load(0) : 0;
        const u64 covered = count > 0 ? parts.offsets.load(count) - origin : 0;
        if (block_id() == 0 && thread_id() == 0) {
            *args.origin = origin;
            *args.covered = covered;
        }
        // The lanes whose bits share a word add them up first. No two segments set the same one.
        grid_stride<Config::THREADS>((count + WAVE - 1) / WAVE * WAVE, [&](u64 i) {
            const u64 begin = parts.offsets.load(smaller(i, count)) - origin, word = begin / 32;
            const bool has_items = parts.offsets.load(smaller(i + 1, count)) - origin > begin;
            const u32 lane = lane_id();
            const LaneMask firsts = ballot(item_of_lane_before(word) != word) | 1;
            const u32 reach = leading_zeros(LaneMask(firsts << (WAVE - 1 - lane))) - (64 - WAVE);
            const u32 bits = wave_scan(u32(has_items) << begin % 32, reach, Add{});
            if (bits && (lane == WAVE - 1 || firsts >> lane & 2))
                global_add(args.heads + word, bits);
        });
        if constexpr (IS_GIVEN<decltype(parts.output)>) {
            grid_stride<Config::THREADS>(live(args.segments.len) - covered, [&](u64 i) {
                const u64 at = i < origin ? i : i + covered;
                parts.output.store(at, parts.input.load(at));
            });
        }
    }
};

} // namespace ht
