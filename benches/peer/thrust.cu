// The calls that are timed against Thrust itself, which only nvcc has.
#include "job.hpp"

#ifdef __HIP__
extern "C" {

int peer_thrust_u32(Job&) { return ABSENT; }
int peer_thrust_host_u64(Job&) { return ABSENT; }
int peer_lower_bound(Job&) { return ABSENT; }
}
#else
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

extern "C" {

// As a user calls it: in place on the output, finding its own scratch, and waiting.
int peer_thrust_u32(Job& j) {
    if (j.temp) thrust::sort(thrust::device, j.out(), j.out() + j.len);
    return 0;
}

// The output is in host memory, and goes to the device and back.
int peer_thrust_host_u64(Job& j) {
    u64* host = (u64*)j.keys_out;
    thrust::device_vector<u64> keys(host, host + j.len);
    thrust::sort(keys.begin(), keys.end());
    thrust::copy(keys.begin(), keys.end(), host);
    return 0;
}

// The keys are the sorted items. The values are the needles, and their positions are the output.
int peer_lower_bound(Job& j) {
    const u32* needles = (const u32*)j.values_in;
    if (j.temp) {
        thrust::lower_bound(thrust::cuda::par_nosync.on(j.stream), j.in(), j.in() + j.len, needles,
                            needles + j.len, (u32*)j.values_out);
    }
    return 0;
}
}
#endif
