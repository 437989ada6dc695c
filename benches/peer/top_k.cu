// The peer's top-k of f32 with u32 positions. It takes its fastest form, which gives the best keys
// in any order, and breaks ties in any way.
#define CUB_DISABLE_TOPK_UNSUPPORTED_ARCH_ASSERT
#include "job.hpp"

#if !defined(__HIP__) && CUB_VERSION >= 300600
#include <cub/device/device_batched_topk.cuh>
#include <cub/device/device_topk.cuh>
#include <cuda/argument>
#include <cuda/iterator>

namespace ex = cuda::execution;

static int whole(Job& j, int k) {
    const auto any_order =
        ex::require(ex::determinism::not_guaranteed, ex::output_ordering::unsorted);
    return cub::DeviceTopK::MaxPairs(
        j.temp, j.temp_bytes, (float*)j.keys_in, (float*)j.keys_out,
        cuda::make_counting_iterator(0u), (u32*)j.values_out, int(j.len), k,
        cuda::std::execution::env{any_order, cuda::stream_ref{j.stream}});
}

template <class T> static auto rows_of(void* items, long width) {
    return cuda::make_strided_iterator(cuda::make_counting_iterator((T*)items), width);
}

template <int WIDTH, int K> static int rows(Job& j) {
    const auto any_order = ex::require(ex::determinism::not_guaranteed, ex::tie_break::unspecified,
                                       ex::output_ordering::unsorted);
    return cub::DeviceBatchedTopK::MaxPairs(
        j.temp, j.temp_bytes, rows_of<float>(j.keys_in, WIDTH), rows_of<float>(j.keys_out, K),
        cuda::make_constant_iterator(cuda::make_counting_iterator(0u)),
        rows_of<u32>(j.values_out, K), cuda::args::constant<WIDTH>{}, cuda::args::constant<K>{},
        int(j.len / WIDTH), cuda::std::execution::env{any_order, cuda::stream_ref{j.stream}});
}
#else
static int whole(Job&, int) { return ABSENT; }
template <int WIDTH, int K> static int rows(Job&) { return ABSENT; }
#endif

extern "C" {

int peer_top_50(Job& j) { return whole(j, 50); }
int peer_top_2048(Job& j) { return whole(j, 2048); }
int peer_top_100000(Job& j) { return whole(j, 100000); }
int peer_top_8_of_256(Job& j) { return rows<256, 8>(j); }
int peer_top_50_of_4096(Job& j) { return rows<4096, 50>(j); }
int peer_top_50_of_128256(Job& j) { return rows<128256, 50>(j); }
int peer_top_2048_of_128256(Job& j) { return rows<128256, 2048>(j); }
}
