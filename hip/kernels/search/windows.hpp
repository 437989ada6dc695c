// The same search for many needles, which is faster where neighbouring needles have neighbouring
// answers. A block finds the answers of its first and last needle. If they are close, it searches
// only the window between them. A needle outside it costs a full search.
#pragma once
#include "kernels/search/each.hpp"
#include "wave/search.hpp"

namespace ht {

template <class Parts, class Config> struct SearchWindows {
    using Item = typename decltype(Parts::sorted)::Item;
    using Needle = typename decltype(Parts::needles)::Item;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    // A window of up to so many items stays in the nearest cache.
    static constexpr u32 CACHED = 2 * TILE;
    // A window that is a larger share of the items would only cost the search its cached probes.
    static constexpr u32 MIN_NARROWING = 64;
    struct Shared {
        u64 ends[2];
    };

    // Searches the window for all of a thread's needles in step, so that their loads overlap.
    static HT_FN void search_in_step(const Parts& parts, const Needle (&needles)[ITEMS], u64 low,
                                     u32 len, u32 (&found)[ITEMS]) {
        HT_NO_UNROLL
        for (; len > 0; len /= 2) {
            const u32 step = len - len / 2;
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++)
                found[i] +=
                    parts.is_before(parts.sorted.load(low + (found[i] + step - 1)), needles[i])
                        ? step
                        : 0;
        }
    }

    static HT_FN void run(const SearchArgs& args, const Parts& parts, Shared& shared) {
        const u64 first = u64(block_id()) * TILE, len = live(args.len), all = live(args.needles);
        if (first >= all) return;
        const u32 count = u32(smaller(u64(TILE), all - first));
        Needle needles[ITEMS];
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++)
            needles[i] = parts.needles.load(first + smaller(i * THREADS + thread_id(), count - 1));
        if (wave_id() < 2) {
            const Needle own = parts.needles.load(first + wave_id() * (count - 1));
            const u64 end = wave_partition_point(
                0, len, [&](u64 at) { return parts.is_before(parts.sorted.load(at), own); });
            if (lane_id() == 0) shared.ends[wave_id()] = end;
        }
        block_sync();

        u64 low = smaller(shared.ends[0], shared.ends[1]);
        u64 high = larger(shared.ends[0], shared.ends[1]);
        const bool fits = high - low <= CACHED;
        bool misses = !fits && high - low > len / MIN_NARROWING;
        if (!misses && len > 0) {
            const Item below = parts.sorted.load(low - (low > 0));
            const Item above = parts.sorted.load(smaller(high, len - 1));
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                misses |= low > 0 && !parts.is_before(below, needles[i]);
                misses |= high < len && parts.is_before(above, needles[i]);
            }
        }

        if (ballot(misses)) {
            low = 0, high = len;
        } else if (fits) {
            u32 found[ITEMS] = {};
            search_in_step(parts, needles, low, u32(high - low), found);
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                const u32 at = i * THREADS + thread_id();
                if (at < count)
                    parts.output.store(first + at,
                                       answer_for<Config>(parts, needles[i], low + found[i], len));
            }
            return;
        }
        // More searches at once would push each other's last probes out of the cache.
        HT_NO_UNROLL
        for (u32 at = thread_id(); at < count; at += THREADS)
            search_for<Config>(parts, first + at, low, high, len);
    }
};

} // namespace ht
