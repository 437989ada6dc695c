// An input's segments. See src/drivers/segments/.
#pragma once
#include "views/items.hpp"

namespace ht {

// How many segments there are. If the offsets were refused, there are none.
HT_FN u64 segment_count(const SegmentArgs& args) {
    return args.failed && *args.failed ? 0 : args.count;
}

} // namespace ht
