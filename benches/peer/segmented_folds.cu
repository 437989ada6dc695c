// The peer's sums and running sums of segments, all on u32.
#include "job.hpp"

#ifndef __HIP__
#include <cub/device/device_segmented_scan.cuh>
#endif

extern "C" {

int peer_segment_sums(Job& j) {
    return peer::DeviceSegmentedReduce::Sum(j.temp, j.temp_bytes, j.in(), j.out(), int(j.segments),
                                            j.offsets, j.offsets + 1, j.stream);
}

#ifdef __HIP__
// Older releases of hipCUB have neither.
int peer_row_sums(Job&) { return ABSENT; }
int peer_segment_scans(Job&) { return ABSENT; }
#else
// The segments are equally long, and cover the input.
int peer_row_sums(Job& j) {
    return cub::DeviceSegmentedReduce::Sum(j.temp, j.temp_bytes, j.in(), j.out(), int(j.segments),
                                           int(j.len / j.segments), j.stream);
}

int peer_segment_scans(Job& j) {
    return cub::DeviceSegmentedScan::InclusiveSegmentedSum(
        j.temp, j.temp_bytes, j.in(), j.out(), j.offsets, j.offsets + 1, int(j.segments), j.stream);
}
#endif
}
