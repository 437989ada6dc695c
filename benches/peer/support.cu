// What the benchmarks need of the peer besides its algorithms.
#include "job.hpp"

#ifdef __HIP__
#include <hipcub/hipcub_version.hpp>
#endif

__global__ void find_difference(const u32* a, const u32* b, size_t len, u32* found) {
    const size_t stride = size_t(gridDim.x) * blockDim.x;
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < len; i += stride) {
        if (a[i] != b[i]) *found = 1;
    }
}

extern "C" {

// Gives the library's name, and returns 100,000 times its major version, plus 100 times its minor
// version, plus its patch.
int peer_version(const char** name) {
#ifdef __HIP__
    *name = "hipCUB";
    return HIPCUB_VERSION;
#else
    *name = "CUB";
    return CUB_VERSION;
#endif
}

int peer_copy(void* dst, const void* src, size_t bytes, Stream stream) {
    return RUNTIME(MemcpyAsync)(dst, src, bytes, RUNTIME(MemcpyDeviceToDevice), stream);
}

// Sets `*found` if the buffers differ, and waits.
int peer_compare(const u32* a, const u32* b, size_t bytes, u32* found, Stream stream) {
    find_difference<<<1024, 256, 0, stream>>>(a, b, bytes / 4, found);
    const int launched = RUNTIME(GetLastError)();
    return launched ? launched : RUNTIME(StreamSynchronize)(stream);
}
}
