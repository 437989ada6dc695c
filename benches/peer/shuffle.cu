// Thrust's shuffles, which only nvcc has.
#include "job.hpp"

#ifdef __HIP__
extern "C" {

int peer_shuffle(Job&) { return ABSENT; }
int peer_shuffle_in_place(Job&) { return ABSENT; }
}
#else
#include <thrust/execution_policy.h>
#include <thrust/random.h>
#include <thrust/shuffle.h>

namespace {

// Serves Thrust from the job's scratch, so that it is not timed allocating.
struct Arena {
    using value_type = char;
    char* next;

    char* allocate(std::ptrdiff_t bytes) {
        char* block = next;
        next += (bytes + 255) / 256 * 256;
        return block;
    }
    void deallocate(char*, size_t) {}
};

// It has room for a copy of the items, and as much again for the states of the scan.
template <class Work> int with_arena(Job& j, Work work) {
    j.temp_bytes = 2 * j.len * sizeof(u32) + (1 << 20);
    Arena arena{(char*)j.temp};
    if (j.temp)
        work(thrust::cuda::par_nosync(arena).on(j.stream), thrust::default_random_engine(7));
    return 0;
}

} // namespace

extern "C" {

int peer_shuffle(Job& j) {
    return with_arena(j, [&](auto policy, auto engine) {
        thrust::shuffle_copy(policy, j.in(), j.in() + j.len, j.out(), engine);
    });
}

// In place on the output.
int peer_shuffle_in_place(Job& j) {
    return with_arena(j, [&](auto policy, auto engine) {
        thrust::shuffle(policy, j.out(), j.out() + j.len, engine);
    });
}
}
#endif
