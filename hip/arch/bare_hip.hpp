// The little of HIP's language that the kernels use. hipRTC takes as long to read its own header as
// to compile a kernel, so where it can, the back end tells it to leave that out.
#pragma once

#if defined(__HIP__) && !defined(__device__)

#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))
#define HT_BARE static __device__ inline __attribute__((always_inline))

// These, and the `__ocml` functions below, are in ROCm's device libraries, which hipRTC links.
extern "C" __device__ __attribute__((const)) __SIZE_TYPE__ __ockl_get_local_id(unsigned axis),
    __ockl_get_group_id(unsigned axis), __ockl_get_num_groups(unsigned axis);

struct AlongX {
    unsigned x;
};
#define threadIdx (AlongX{unsigned(__ockl_get_local_id(0))})
#define blockIdx (AlongX{unsigned(__ockl_get_group_id(0))})
#define gridDim (AlongX{unsigned(__ockl_get_num_groups(0))})

HT_BARE void __syncthreads() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// Each declares one of C's math functions, for `double` and for `float`. The first kind is exact.
#define HT_BY_INSTRUCTION(name)                                                                    \
    template <class... X> HT_BARE double name(X... x) { return __builtin_##name(x...); }           \
    template <class... X> HT_BARE float name##f(X... x) { return __builtin_##name##f(x...); }
#define HT_BY_LIBRARY(name, doubles, floats)                                                       \
    extern "C" __device__ double __ocml_##name##_f64 doubles;                                      \
    extern "C" __device__ float __ocml_##name##_f32 floats;                                        \
    template <class... X> HT_BARE double name(X... x) { return __ocml_##name##_f64(x...); }        \
    template <class... X> HT_BARE float name##f(X... x) { return __ocml_##name##_f32(x...); }
#define HT_OF_ONE(name) HT_BY_LIBRARY(name, (double), (float))
#define HT_OF_TWO(name) HT_BY_LIBRARY(name, (double, double), (float, float))

HT_BY_INSTRUCTION(floor)
HT_BY_INSTRUCTION(ceil)
HT_BY_INSTRUCTION(round)
HT_BY_INSTRUCTION(rint)
HT_BY_INSTRUCTION(trunc)
HT_BY_INSTRUCTION(sqrt)
HT_BY_INSTRUCTION(fma)
HT_OF_ONE(cbrt)
HT_OF_ONE(exp)
HT_OF_ONE(exp2)
HT_OF_ONE(expm1)
HT_OF_ONE(log)
HT_OF_ONE(log1p)
HT_OF_ONE(log2)
HT_OF_ONE(log10)
HT_OF_ONE(sin)
HT_OF_ONE(cos)
HT_OF_ONE(tan)
HT_OF_ONE(asin)
HT_OF_ONE(acos)
HT_OF_ONE(atan)
HT_OF_ONE(sinh)
HT_OF_ONE(cosh)
HT_OF_ONE(tanh)
HT_OF_TWO(fmod)
HT_OF_TWO(pow)
HT_OF_TWO(hypot)
HT_OF_TWO(atan2)

#endif
