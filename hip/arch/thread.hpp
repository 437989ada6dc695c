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

// In a kernel whose whole work is a loop, AMD's compiler would hoist every test of this number,
// and keep more lane masks than it has scalar registers.
HT_FN u32 thread_id() {
    u32 id = threadIdx.x;
#if defined(__AMDGCN__) && defined(HT_LOOPS)
    asm volatile("" : "+v"(id));
    __builtin_assume(id < 1024);
#endif
    return id;
}
HT_FN u32 lane_id() { return thread_id() % WAVE; }
HT_FN u32 wave_id() { return thread_id() / WAVE; }
HT_FN u32 block_id() { return blockIdx.x; }
HT_FN u32 block_count() { return gridDim.x; }
HT_FN void block_sync() { __syncthreads(); }

} // namespace ht
