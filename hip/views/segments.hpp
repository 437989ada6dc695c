// An input's segments. See src/drivers/segments/.
#pragma once
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

// How many segments there are. If the offsets were refused, there are none.
HT_FN u64 segment_count(const SegmentArgs& args) {
    return args.failed && *args.failed ? 0 : live(args.count);
}

} // namespace ht
