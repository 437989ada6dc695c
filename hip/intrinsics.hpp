// The only file that knows a vendor's builtins for waves, blocks and atomics.
//
// Every lane of a wave must reach a wave operation together.
#pragma once
#include "types.hpp"

#ifdef __CUDACC_RTC__
// NVIDIA allows more than 48 KiB of shared memory only if the launch asks for it. The host learns
// how much from the length of `hipthrust_shared_size`, in units of 16 bytes.
#define HT_SHARED_SIZE(Type)                                                                       \
    extern "C" {                                                                                   \
    __device__ char hipthrust_shared_size[(sizeof(Type) + 15) / 16];                               \
    }
#define HT_SHARED(Type, name)                                                                      \
    extern __shared__ __align__(16) char name##_bytes[];                                           \
    Type& name = *reinterpret_cast<Type*>(name##_bytes)
#define HT_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#else
#define HT_SHARED_SIZE(Type)
#ifndef HT_SHARED
#define HT_SHARED(Type, name) __shared__ Type name
#endif
#define HT_BOUNDS(threads, blocks) __launch_bounds__(threads)
#endif

// From sm_90, a kernel is set up while the one before it still runs, and waits for it here.
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 900
#define HT_FOLLOW() asm volatile("griddepcontrol.wait;" ::: "memory")
#else
#define HT_FOLLOW() (void)0
#endif

// The entry point for the `Kernel`, `Functor` and `Config` that the host has appended.
#define HT_ENTRY(name)                                                                             \
    HT_SHARED_SIZE(ht::Kernel::Shared)                                                             \
    extern "C" __global__ void HT_BOUNDS(ht::Config::THREADS, ht::Config::RESIDENT)                \
        name(const ht::Kernel::Args args, const ht::Functor functor) {                             \
        HT_SHARED(ht::Kernel::Shared, shared);                                                     \
        if (ht::Config::OVERLAPS) HT_FOLLOW();                                                     \
        ht::Kernel::run(args, functor, shared);                                                    \
    }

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

#ifdef __CUDACC_RTC__

HT_FN u32 count_ones(u32 x) { return __popc(x); }
HT_FN u32 count_ones(u64 x) { return __popcll(x); }
HT_FN u32 leading_zeros(u64 x) { return __clzll(x); }

HT_FN LaneMask ballot(bool vote) { return __ballot_sync(~0u, vote); }
HT_FN u32 shuffle(u32 value, u32 lane) { return __shfl_sync(~0u, value, lane); }
HT_FN u32 count_below(LaneMask lanes) { return __popc(lanes & ((1u << lane_id()) - 1)); }
HT_FN void wave_sync() { __syncwarp(); }
HT_FN void pause() { __nanosleep(20); }

// The same value, but the optimiser cannot tell.
HT_FN u32 opaque(u32 value) {
    asm("" : "+r"(value));
    return value;
}

// The lanes whose `value` agrees with this lane's in the bit `mask`. Written this way, a whole
// digit is tested by one instruction, and each of its bits takes under three more.
HT_FN LaneMask lanes_agreeing(u32 value, u32 mask) {
    LaneMask lanes;
    asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                 "  vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
                 : "=&r"(lanes)
                 : "r"(value), "r"(mask));
    return lanes;
}

// One zero and one NaN, which is positive. NVIDIA's adder does just that, and is otherwise idle.
HT_FN f32 canonical(f32 x) {
    asm("add.rn.f32 %0, %0, 0f00000000;" : "+f"(x));
    return x;
}

HT_FN u32 shared_add(u32* word, u32 amount) { return atomicAdd(word, amount); }
template <class T> HT_FN T global_add(T* word, T amount) { return atomicAdd(word, amount); }

HT_FN u32 global_load(const u32* word) {
    u32 value;
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}
HT_FN u64 global_load(const u64* word) {
    u64 value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
    return value;
}
HT_FN void global_store(u32* word, u32 value) {
    asm volatile("st.relaxed.gpu.global.u32 [%0], %1;" : : "l"(word), "r"(value) : "memory");
}
HT_FN void global_store(u64* word, u64 value) {
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" : : "l"(word), "l"(value) : "memory");
}
HT_FN u64 host_load(const u64* word) { return *(const volatile u64*)word; }
HT_FN void host_store(u64* word, u64 value) { *(volatile u64*)word = value; }

#else

HT_FN u32 count_ones(u32 x) { return __builtin_popcount(x); }
HT_FN u32 count_ones(u64 x) { return __builtin_popcountll(x); }
HT_FN u32 leading_zeros(u64 x) { return x == 0 ? 64 : __builtin_clzll(x); }

HT_FN LaneMask ballot(bool vote) { return LaneMask(__builtin_amdgcn_ballot_w64(vote)); }
HT_FN u32 shuffle(u32 value, u32 lane) {
    return __builtin_amdgcn_ds_bpermute(lane % WAVE * 4, value);
}

HT_FN u32 count_below(LaneMask lanes) {
    const u32 low = __builtin_amdgcn_mbcnt_lo(u32(lanes), 0);
    return WAVE == 32 ? low : __builtin_amdgcn_mbcnt_hi(u32(u64(lanes) >> 32), low);
}

HT_FN void wave_sync() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

HT_FN void pause() { __builtin_amdgcn_s_sleep(1); }
HT_FN u32 opaque(u32 value) { return value; }

// The lanes whose `value` agrees with this lane's in the bit `mask`.
HT_FN LaneMask lanes_agreeing(u32 value, u32 mask) {
    const bool set = (value & mask) != 0;
    return ballot(set) ^ (LaneMask(set) - 1);
}

HT_FN f32 canonical(f32 x) { return x != x ? with_bits<f32>(0x7fffffff) : x + 0.0f; }

HT_FN u32 shared_add(u32* word, u32 amount) {
    return __hip_atomic_fetch_add(word, amount, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
}
template <class T> HT_FN T global_add(T* word, T amount) {
    return __hip_atomic_fetch_add(word, amount, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
template <class T> HT_FN T global_load(const T* word) {
    return __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
template <class T> HT_FN void global_store(T* word, T value) {
    __hip_atomic_store(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT);
}
HT_FN u64 host_load(const u64* word) {
    return __hip_atomic_load(word, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
}
HT_FN void host_store(u64* word, u64 value) {
    __hip_atomic_store(word, value, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
}

#endif

// A hint that these bytes will be read soon. One thread gives it for a whole block.
HT_FN void prefetch(const void* first, u64 bytes) {
#if defined(__CUDACC_RTC__) && __CUDA_ARCH__ >= 900
    const u64 begin = (u64(first) + 15) & ~u64(15), end = (u64(first) + bytes) & ~u64(15);
    if (begin < end)
        asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;"
                     :
                     : "l"(begin), "r"(u32(end - begin)));
#endif
}

HT_FN u64 shuffle(u64 value, u32 lane) {
    const u32 low = shuffle(u32(value), lane);
    return u64(shuffle(u32(value >> 32), lane)) << 32 | low;
}

} // namespace ht
