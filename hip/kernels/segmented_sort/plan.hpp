// Checks a segmented sort's offsets, and shares out its segments. See src/prim/segments.rs.
#pragma once
#include "kernels/segmented_sort/common.hpp"
#include "views/items.hpp"

namespace ht {

struct OffsetArgs {
    u64 offsets, len;
    // Set if the offsets are bad. There are then no segments.
    u32* failed;
    // All of it starts as zeros.
    SegmentPlan plan;
};

template <class Parts, class Config> struct SegmentsCheck {
    using Args = OffsetArgs;
    using Shared = Nothing;

    static HT_FN void run(const Args& args, const Parts& parts, Shared&) {
        grid_stride<Config::THREADS>(args.offsets, [&](u64 i) {
            const u64 before = parts.offsets.load(i - (i > 0)), own = parts.offsets.load(i);
            if (own > args.len)
                parts.sink.refuse(BAD_OFFSET, own, args.len, decltype(parts.offsets)::IS_NEGATABLE);
            else if (before > own && before <= args.len)
                parts.sink.refuse(FALLING_OFFSET, i, args.offsets);
            if (own > args.len || before > own) global_store(args.failed, 1u);
        });
    }
};

template <class Parts, class Config> struct SegmentsMark {
    using Args = OffsetArgs;
    using Shared = Nothing;

    static HT_FN void run(const Args& args, const Parts& parts, Shared&) {
        const SegmentPlan& plan = args.plan;
        grid_stride<Config::THREADS>(*args.failed ? 0 : args.offsets, [&](u64 i) {
            const bool is_last = i + 1 == args.offsets;
            const u64 begin = parts.offsets.load(i), end = parts.offsets.load(i + !is_last);
            // No two threads set the same bit, so adding it will do.
            if (end > begin || is_last) global_add(plan.heads + begin / 32, 1u << begin % 32);
            if (end <= begin - begin % plan.window + plan.reach) return;
            const u64 tiles = (end - begin + plan.tile_len - 1) / plan.tile_len;
            const u64 first = global_add(plan.entries, tiles * ENTRIES) / ENTRIES;
            for (u64 tile = 0; tile < tiles; tile++)
                plan.tiles[first + tile] = {begin, end - begin, tile, {}};
        });
    }
};

} // namespace ht
