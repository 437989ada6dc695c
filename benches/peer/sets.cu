// The set operations and `binary_search` of Thrust, which only nvcc has. The keys are both inputs,
// end to end, and the first input is one of `segments` equal parts of them.
#include "job.hpp"

#ifdef __HIP__
extern "C" {

int peer_set_union(Job&) { return ABSENT; }
int peer_set_intersection(Job&) { return ABSENT; }
int peer_set_difference(Job&) { return ABSENT; }
int peer_set_symmetric_difference(Job&) { return ABSENT; }
int peer_binary_search(Job&) { return ABSENT; }
}
#else
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/set_operations.h>

// Lends Thrust the job's scratch, so that no allocation is timed.
struct Lender {
    using value_type = char;
    char *next, *end;

    char* allocate(size_t bytes) {
        char* const first = next;
        next += (bytes + 255) / 256 * 256;
        if (next > end) throw std::bad_alloc();
        return first;
    }
    void deallocate(char*, size_t) {}
};

// Calls `algorithm` with a policy, the two inputs and the output.
template <class Output, class Algorithm>
static int on_two_inputs(Job& j, Output* output, Algorithm algorithm) {
    j.temp_bytes = j.len / 8 + (1 << 20);
    if (!j.temp) return 0;
    Lender lender{(char*)j.temp, (char*)j.temp + j.temp_bytes};
    const u32* split = j.in() + j.len / j.segments;
    algorithm(thrust::cuda::par_nosync(lender).on(j.stream), j.in(), split, split, j.in() + j.len,
              output);
    return 0;
}

extern "C" {

int peer_set_union(Job& j) {
    return on_two_inputs(j, j.out(), [](auto... all) { thrust::set_union(all...); });
}

int peer_set_intersection(Job& j) {
    return on_two_inputs(j, j.out(), [](auto... all) { thrust::set_intersection(all...); });
}

int peer_set_difference(Job& j) {
    return on_two_inputs(j, j.out(), [](auto... all) { thrust::set_difference(all...); });
}

int peer_set_symmetric_difference(Job& j) {
    return on_two_inputs(j, j.out(), [](auto... all) { thrust::set_symmetric_difference(all...); });
}

int peer_binary_search(Job& j) {
    return on_two_inputs(j, (bool*)j.values_out,
                         [](auto... all) { thrust::binary_search(all...); });
}
}
#endif
