// Refuses offsets if they fall, or lie outside the items.
#pragma once
#include "block/stream.hpp"
#include "views/items.hpp"

namespace ht {

template <class Parts, class Config> struct SegmentsCheck {
    using Shared = Nothing;

    static HT_FN void run(const OffsetArgs& all, const Parts& parts, Shared&) {
        const SegmentArgs& args = all.segments;
        const auto neighbours = [&](u64 i) {
            return Array<u64, 2>{{parts.offsets.load(i - (i > 0)), parts.offsets.load(i)}};
        };
        stream<Config>(all.offsets, neighbours, [&](u64 i, const Array<u64, 2>& pair) {
            const u64 before = pair[0], own = pair[1];
            if (own > args.len)
                parts.sink.refuse(BAD_OFFSET, own, args.len, decltype(parts.offsets)::IS_NEGATABLE);
            else if (before > own && before <= args.len)
                parts.sink.refuse(FALLING_OFFSET, i, all.offsets);
            if (own > args.len || before > own) global_store(args.failed, 1u);
        });
    }
};

} // namespace ht
