// The peer's algorithms other than the plain sorts, all on u32.
#include "job.hpp"

struct IsEven {
    __host__ __device__ bool operator()(u32 x) const { return x % 2 == 0; }
};

struct Affine {
    __host__ __device__ u32 operator()(u32 x) const { return x * 3 + 1; }
};

// Each key is the number of its bin.
static int histogram(Job& j, u32 bins) {
    return peer::DeviceHistogram::HistogramEven(j.temp, j.temp_bytes, j.in(), j.out(),
                                                int(bins + 1), 0u, bins, int(j.len), j.stream);
}

extern "C" {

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

int peer_histogram_256(Job& j) { return histogram(j, 256); }
int peer_histogram_50000(Job& j) { return histogram(j, 50000); }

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
}
