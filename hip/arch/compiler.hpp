// What the run-time compilers offer beyond standard C++.
#pragma once
#include "arch/bare_hip.hpp"

#define HT_INLINE __attribute__((always_inline))
#define HT_FN __device__ inline HT_INLINE
#define HT_UNROLL _Pragma("unroll")
#define HT_NO_UNROLL _Pragma("unroll 1")

// For a loop of any length that may end early. Unasked, only NVIDIA's compiler unrolls a short one.
#ifdef __AMDGCN__
#define HT_UNROLL_IF_SHORT HT_UNROLL
#else
#define HT_UNROLL_IF_SHORT
#endif

#ifdef __CUDACC_RTC__
#define HT_MEMCPY memcpy
#else
#define HT_MEMCPY __builtin_memcpy
#endif

// On AMD, a lambda that is called rather than inlined keeps all that it captures in memory. So
// every function from here to the kernel's entry point is inlined.
#ifdef __AMDGCN__
#pragma clang attribute push(__attribute__((always_inline)), apply_to = function)
#define HT_END_OF_INLINING _Pragma("clang attribute pop")
#else
#define HT_END_OF_INLINING
#endif
