// What hipRTC gives a kernel without being asked, for a clang that has no ROCm headers.
#pragma once

#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __launch_bounds__(threads) __attribute__((amdgpu_flat_work_group_size(1, threads)))

struct ShimDim {
    unsigned x;
};
#define threadIdx (ShimDim{__builtin_amdgcn_workitem_id_x()})
#define blockIdx (ShimDim{__builtin_amdgcn_workgroup_id_x()})
#define gridDim (ShimDim{__builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x()})

__device__ inline void __syncthreads() {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    __builtin_amdgcn_s_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

// ROCm's math library is not here to link. Nothing built with this runs, so each function is an
// opaque value.
#define MATH_FUNCTION(T, name, ...)                                                                \
    __device__ inline T name(__VA_ARGS__) {                                                        \
        T opaque;                                                                                  \
        asm volatile("" : "=v"(opaque));                                                           \
        return opaque;                                                                             \
    }
#include "emulator/math.hpp"
