// The peer's segmented sorts of pairs with u32 values. Each function is the faster of its two.
#include "job.hpp"

#include <chrono>

template <class K> static int one_sort(Job& j, bool by_radix, size_t& temp_bytes) {
    const auto keys = (const K*)j.keys_in;
    const auto values = (const u32*)j.values_in;
    const int len = int(j.len), segments = int(j.segments);
    return by_radix ? peer::DeviceSegmentedRadixSort::SortPairs(
                          j.temp, temp_bytes, keys, (K*)j.keys_out, values, (u32*)j.values_out, len,
                          segments, j.offsets, j.offsets + 1, 0, sizeof(K) * 8, j.stream)
                    : peer::DeviceSegmentedSort::StableSortPairs(
                          j.temp, temp_bytes, keys, (K*)j.keys_out, values, (u32*)j.values_out, len,
                          segments, j.offsets, j.offsets + 1, j.stream);
}

// The least of a few runs, in seconds. One that is far too slow to win is not repeated.
template <class K> static double best_time(Job& j, bool by_radix) {
    double best = 1e9;
    for (int run = 0; run < 5 && (run < 2 || best < 0.02); run++) {
        const auto start = std::chrono::steady_clock::now();
        if (one_sort<K>(j, by_radix, j.temp_bytes) || RUNTIME(StreamSynchronize)(j.stream)) break;
        const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
        best = std::min(best, time.count());
    }
    return best;
}

// The two are raced in the first run on each shape, which is a warm-up and is not reported.
template <class K> static int faster_sort(Job& j) {
    if (!j.temp) {
        size_t other = 0;
        const int code = one_sort<K>(j, false, j.temp_bytes) | one_sort<K>(j, true, other);
        j.temp_bytes = std::max(j.temp_bytes, other);
        return code;
    }
    static size_t len, segments;
    static bool by_radix;
    if (len != j.len || segments != j.segments) {
        len = j.len, segments = j.segments;
        by_radix = best_time<K>(j, true) < best_time<K>(j, false);
    }
    return one_sort<K>(j, by_radix, j.temp_bytes);
}

extern "C" {

int peer_rows_f32(Job& j) { return faster_sort<float>(j); }

#ifdef __HIP__
// These are left out to keep the build short.
int peer_rows_f16(Job&) { return ABSENT; }
int peer_rows_f64(Job&) { return ABSENT; }
#else
int peer_rows_f16(Job& j) { return faster_sort<__half>(j); }
int peer_rows_f64(Job& j) { return faster_sort<double>(j); }
#endif
}
