// Thrust's updates in place, under a mask and through atomics, and CUB's sum of pairs.
#include "job.hpp"

#ifdef __HIP__
extern "C" {

int peer_update(Job&) { return ABSENT; }
int peer_for_each(Job&) { return ABSENT; }
int peer_gather_if(Job&) { return ABSENT; }
int peer_scatter_if(Job&) { return ABSENT; }
int peer_reduce_pairs(Job&) { return ABSENT; }
}
#else
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/transform.h>

namespace {

struct Step {
    __device__ u32 operator()(u32 x, u32 y) const { return x * 3 + y; }
};

struct CountInBin {
    u32* bins;
    __device__ void operator()(u32 bin) const { atomicAdd(bins + bin, 1); }
};

struct AddParts {
    __device__ uint2 operator()(uint2 a, uint2 b) const { return {a.x + b.x, a.y + b.y}; }
};

auto queued(const Job& j) { return thrust::cuda::par_nosync.on(j.stream); }
const bool* mask(const Job& j) { return (const bool*)j.values_in; }

} // namespace

extern "C" {

// In place on the output.
int peer_update(Job& j) {
    const u32* with = (const u32*)j.values_in;
    if (j.temp) thrust::transform(queued(j), j.out(), j.out() + j.len, with, j.out(), Step{});
    return 0;
}

int peer_for_each(Job& j) {
    if (j.temp) thrust::for_each(queued(j), j.in(), j.in() + j.len, CountInBin{j.out()});
    return 0;
}

// In both, the keys are the map as well as the items.
int peer_gather_if(Job& j) {
    if (j.temp) thrust::gather_if(queued(j), j.in(), j.in() + j.len, mask(j), j.in(), j.out());
    return 0;
}

int peer_scatter_if(Job& j) {
    if (j.temp) thrust::scatter_if(queued(j), j.in(), j.in() + j.len, j.in(), mask(j), j.out());
    return 0;
}

int peer_reduce_pairs(Job& j) {
    return cub::DeviceReduce::Reduce(j.temp, j.temp_bytes, (const uint2*)j.keys_in,
                                     (uint2*)j.keys_out, int(j.len), AddParts{}, uint2{}, j.stream);
}
}
#endif
