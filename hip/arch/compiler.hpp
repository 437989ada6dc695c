// What the run-time compilers offer beyond standard C++.
#pragma once

#define HT_INLINE __attribute__((always_inline))
#define HT_FN __device__ inline HT_INLINE
#define HT_UNROLL _Pragma("unroll")
#define HT_NO_UNROLL _Pragma("unroll 1")

#ifdef __CUDACC_RTC__
#define HT_MEMCPY memcpy
#else
#define HT_MEMCPY __builtin_memcpy
#endif
