// Where a thread is in its wave, its block and its grid. Both vendors spell these alike.
#pragma once
#include "core/types.hpp"

namespace ht {

// One wavefront, or warp.
#ifdef __GFX9__
constexpr u32 WAVE = 64;
#else
constexpr u32 WAVE = 32;
#endif

// One bit for each lane of a wave.
using LaneMask = Unsigned<WAVE / 8>;

HT_FN u32 thread_id() { return threadIdx.x; }
HT_FN u32 lane_id() { return thread_id() % WAVE; }
HT_FN u32 wave_id() { return thread_id() / WAVE; }
HT_FN u32 block_id() { return blockIdx.x; }
HT_FN u32 block_count() { return gridDim.x; }
HT_FN void block_sync() { __syncthreads(); }

} // namespace ht
