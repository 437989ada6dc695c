// Shares out tiles whose number only the device may know. See `Gpu::blocks_for`.
#pragma once
#include "arch/thread.hpp"

namespace ht {

// Calls `work` with this block's tile, if it is one of the first `tiles`. If the grid `LOOPS`, it
// has fewer blocks than there may be tiles, and each takes several.
template <bool LOOPS, class Work> HT_FN void each_tile(u32 tiles, Work work) {
    HT_NO_UNROLL
    for (u32 tile = block_id(); tile < tiles; tile += block_count()) {
        work(tile);
        if constexpr (!LOOPS) return;
        block_sync();
    }
}

} // namespace ht
