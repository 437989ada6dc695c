// The peer that the benchmarks time: CUB under nvcc, hipCUB under hipcc.
// Each function follows the two-call protocol, out of place, and returns the runtime's error code.
#include <cstdint>

#ifdef __HIP__
#include <hip/hip_runtime.h>
#include <hipcub/hipcub.hpp>
namespace peer = hipcub;
using Stream = hipStream_t;
using Sum = hipcub::Sum;
#define RUNTIME(name) hip##name
#else
#include <cub/cub.cuh>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
namespace peer = cub;
using Stream = cudaStream_t;
using Sum = cuda::std::plus<>;
#define RUNTIME(name) cuda##name
#endif

using u32 = uint32_t;
using u64 = uint64_t;

// `Job` of benches/sort/peer.rs.
struct Job {
    void* temp;
    size_t temp_bytes;
    void *keys_in, *keys_out, *values_in, *values_out;
    size_t len;
    Stream stream;
    const u32* offsets;
    size_t segments;
    u64* count;

    const u32* in() const { return (const u32*)keys_in; }
    u32* out() const { return (u32*)keys_out; }
};

constexpr int ABSENT = -1;

template <class K> int radix_keys(Job& j) {
    return peer::DeviceRadixSort::SortKeys(j.temp, j.temp_bytes, (const K*)j.keys_in,
                                           (K*)j.keys_out, int(j.len), 0, sizeof(K) * 8, j.stream);
}

template <class K, class V> int radix_pairs(Job& j, int bits = sizeof(K) * 8) {
    return peer::DeviceRadixSort::SortPairs(j.temp, j.temp_bytes, (const K*)j.keys_in,
                                            (K*)j.keys_out, (const V*)j.values_in, (V*)j.values_out,
                                            int(j.len), 0, bits, j.stream);
}

// In place, on the output, which the caller has filled with the input.
template <class K, class Less> int merge_keys(Job& j, Less less) {
    return peer::DeviceMergeSort::StableSortKeys(j.temp, j.temp_bytes, (K*)j.keys_out, int(j.len),
                                                 less, j.stream);
}

template <int BYTES> struct alignas(BYTES % 16 == 0 ? 16 : BYTES % 8 == 0 ? 8 : 4) Record {
    u32 words[BYTES / 4];
};

struct ByValue {
    __host__ __device__ bool operator()(u32 a, u32 b) const { return a < b; }
};

struct ByTwoFields {
    template <class R> __host__ __device__ bool operator()(const R& a, const R& b) const {
        return a.words[0] != b.words[0] ? a.words[0] < b.words[0] : a.words[1] > b.words[1];
    }
};

struct ByEveryField {
    template <class R> __host__ __device__ bool operator()(const R& a, const R& b) const {
        constexpr int LAST = sizeof(R) / 4 - 1;
#pragma unroll
        for (int i = 0; i < LAST; i++) {
            if (a.words[i] != b.words[i]) return a.words[i] < b.words[i];
        }
        return a.words[LAST] < b.words[LAST];
    }
};

struct IsEven {
    __host__ __device__ bool operator()(u32 x) const { return x % 2 == 0; }
};

struct Affine {
    __host__ __device__ u32 operator()(u32 x) const { return x * 3 + 1; }
};

__global__ void count_up(u32* items, u32 len) {
    const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < len) items[i] = i;
}

__global__ void find_difference(const u32* a, const u32* b, size_t len, u32* found) {
    const size_t stride = size_t(gridDim.x) * blockDim.x;
    for (size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; i < len; i += stride) {
        if (a[i] != b[i]) *found = 1;
    }
}

extern "C" {

int peer_radix_u32(Job& j) { return radix_keys<u32>(j); }
int peer_radix_u64(Job& j) { return radix_keys<u64>(j); }
int peer_radix_f32(Job& j) { return radix_keys<float>(j); }
int peer_radix_u32_u32(Job& j) { return radix_pairs<u32, u32>(j); }
int peer_radix_u64_u32(Job& j) { return radix_pairs<u64, u32>(j); }
int peer_merge_u32(Job& j) { return merge_keys<u32>(j, ByValue{}); }
int peer_merge_16(Job& j) { return merge_keys<Record<16>>(j, ByTwoFields{}); }
int peer_merge_64(Job& j) { return merge_keys<Record<64>>(j, ByTwoFields{}); }
int peer_merge_256(Job& j) { return merge_keys<Record<256>>(j, ByTwoFields{}); }
int peer_merge_12_whole(Job& j) { return merge_keys<Record<12>>(j, ByEveryField{}); }
int peer_merge_20_whole(Job& j) { return merge_keys<Record<20>>(j, ByEveryField{}); }
int peer_merge_64_whole(Job& j) { return merge_keys<Record<64>>(j, ByEveryField{}); }
int peer_merge_128_whole(Job& j) { return merge_keys<Record<128>>(j, ByEveryField{}); }

int peer_merge_8_64(Job& j) {
    return peer::DeviceMergeSort::StableSortPairs(j.temp, j.temp_bytes, (Record<8>*)j.keys_out,
                                                  (Record<64>*)j.values_out, int(j.len),
                                                  ByTwoFields{}, j.stream);
}

int peer_radix_f32_descending(Job& j) {
    return peer::DeviceRadixSort::SortKeysDescending(j.temp, j.temp_bytes, (const float*)j.keys_in,
                                                     (float*)j.keys_out, int(j.len), 0, 32,
                                                     j.stream);
}

// Ids on 6 bits with their positions, which it has to write out first.
int peer_routing(Job& j) {
    if (j.temp) count_up<<<(j.len + 255) / 256, 256, 0, j.stream>>>((u32*)j.values_in, u32(j.len));
    return radix_pairs<int32_t, u32>(j, 6);
}

// As a user calls it: in place on the output, finding its own scratch, and waiting.
int peer_thrust_u32(Job& j) {
#ifdef __HIP__
    return ABSENT;
#else
    if (j.temp) thrust::sort(thrust::device, (u32*)j.keys_out, (u32*)j.keys_out + j.len);
    return 0;
#endif
}

int peer_scan(Job& j) {
    return peer::DeviceScan::InclusiveSum(j.temp, j.temp_bytes, j.in(), j.out(), int(j.len),
                                          j.stream);
}

int peer_reduce(Job& j) {
    return peer::DeviceReduce::Sum(j.temp, j.temp_bytes, j.in(), j.out(), int(j.len), j.stream);
}

// Each count goes to the low half of a word that starts as zero.
int peer_copy_if(Job& j) {
    return peer::DeviceSelect::If(j.temp, j.temp_bytes, j.in(), j.out(), (int*)j.count, int(j.len),
                                  IsEven{}, j.stream);
}

int peer_unique(Job& j) {
    return peer::DeviceSelect::Unique(j.temp, j.temp_bytes, j.in(), j.out(), (int*)j.count,
                                      int(j.len), j.stream);
}

int peer_reduce_by_key(Job& j) {
    return peer::DeviceReduce::ReduceByKey(j.temp, j.temp_bytes, j.in(), j.out(),
                                           (const u32*)j.values_in, (u32*)j.values_out,
                                           (int*)j.count, Sum{}, int(j.len), j.stream);
}

int peer_encode(Job& j) {
    return peer::DeviceRunLengthEncode::Encode(j.temp, j.temp_bytes, j.in(), j.out(),
                                               (u32*)j.values_out, (int*)j.count, int(j.len),
                                               j.stream);
}

int peer_histogram(Job& j) {
    return peer::DeviceHistogram::HistogramEven(j.temp, j.temp_bytes, j.in(), j.out(), 257, 0u,
                                                256u, int(j.len), j.stream);
}

int peer_segmented(Job& j) {
    return peer::DeviceSegmentedSort::StableSortKeys(j.temp, j.temp_bytes, j.in(), j.out(),
                                                     int(j.len), int(j.segments), j.offsets,
                                                     j.offsets + 1, j.stream);
}

int peer_segmented_radix(Job& j) {
    return peer::DeviceSegmentedRadixSort::SortKeys(j.temp, j.temp_bytes, j.in(), j.out(),
                                                    int(j.len), int(j.segments), j.offsets,
                                                    j.offsets + 1, 0, 32, j.stream);
}

#ifdef __HIP__
// Older releases of hipCUB have neither.
int peer_transform(Job&) { return ABSENT; }
int peer_merge_halves(Job&) { return ABSENT; }
#else
int peer_transform(Job& j) {
    return j.temp ? cub::DeviceTransform::Transform(j.in(), j.out(), int(j.len), Affine{}, j.stream)
                  : 0;
}

int peer_merge_halves(Job& j) {
    const int half = int(j.len / 2);
    return cub::DeviceMerge::MergeKeys(j.temp, j.temp_bytes, j.in(), half, j.in() + half, half,
                                       j.out(), cuda::std::less<>{}, j.stream);
}
#endif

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
