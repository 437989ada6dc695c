// Refuses offsets if they fall, or lie outside the items.
#pragma once
#include "block/stream.hpp"
#include "views/segments.hpp"

namespace ht {

template <class Parts, class Config> struct SegmentsCheck {
    using Shared = Nothing;

    static HT_FN void run(const OffsetArgs& all, const Parts& parts, Shared&) {
        const SegmentArgs& args = all.segments;
        const u64 len = live(args.len), offsets = live(all.offsets);
        const auto neighbours = [&](u64 i) {
            return Array<u64, 2>{{parts.offsets.load(i - (i > 0)), parts.offsets.load(i)}};
        };
        stream<Config>(offsets, neighbours, [&](u64 i, const Array<u64, 2>& pair) {
            const u64 before = pair[0], own = pair[1];
            if (own > len)
                parts.sink.refuse(BAD_OFFSET, own, len, decltype(parts.offsets)::IS_NEGATABLE);
            else if (before > own && before <= len)
                parts.sink.refuse(FALLING_OFFSET, i, offsets);
            if (own > len || before > own) global_store(args.failed, 1u);
        });
    }
};

} // namespace ht
