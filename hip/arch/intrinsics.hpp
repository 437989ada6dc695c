// What kernels use in place of a vendor's builtins. amd.hpp and nvidia.hpp each define all of:
//
//   IS_SHARED_SCARCE              Whether shared memory, and not registers, limits the waves.
//   ballot, shuffle, wave_sync    Every lane of a wave must reach these together.
//   broadcast(value, lane)        A shuffle in which all the lanes name the same one.
//   from_lane_before(value)       A shuffle by one. What the first lane gets means nothing.
//   scan_partner(value, span)     A scan's step: the value of the lane that this one folds in next,
//   reaches_partner(reach, span)  and whether it has one within `reach`. The spans are 1, 2, 4...
//   lanes_agreeing(value, mask)   The lanes whose `value` agrees with this lane's in one bit.
//   count_below(lanes)            How many of the lanes are below this one.
//   shared_add, global_add        Relaxed atomics, which return the old value.
//   global_and, _or, _xor, _swap  The same, on unsigned words.
//   global_min, global_max        The same, on signed or unsigned ones.
//   global_compare_swap           The same: stores its last argument if it finds the one before.
//   shared_sum                    Adds to a total of 64 bits, which is read after a barrier.
//   shared_store                  A relaxed atomic store. Of several to one word, one wins.
//   global_fence                  Orders this thread's accesses, as every block sees them.
//   global_load, global_store     Relaxed atomics that every block of the device sees.
//   host_load, host_store         The same for memory that the host reads.
//   pause                         Lets other waves run while this one spins.
//   opaque(value)                 The same value, but the optimiser cannot tell.
//   unhoisted(value)              The same value. On AMD, no lane mask is kept from an earlier use.
//   reread(argument)              A kernel's own argument. On AMD, no register keeps it until then.
//   count_if_less(count, a, b)    Adds one if `a` is less, each being a 64-bit word above a tag.
//   canonical(x)                  The float with its zeros made one, and its NaNs one positive NaN.
//   let_next_start                A hint that the next kernel's blocks may come and wait.
//   prefetch(first, bytes)        One thread's hint that some block will soon read these.
#pragma once
#include "arch/amd.hpp"
#include "arch/nvidia.hpp"

// The entry point for the `Kernel`, `Args`, `Functor` and `Config` that the host has appended.
#define HT_ENTRY(name)                                                                             \
    HT_END_OF_INLINING                                                                             \
    HT_SHARED_SIZE(ht::Kernel::Shared)                                                             \
    extern "C" __global__ void HT_BOUNDS(ht::Config::THREADS, ht::Config::RESIDENT)                \
        name(const ht::Args args, const ht::Functor functor, const ht::Gate gate) {                \
        HT_SHARED(ht::Kernel::Shared, shared);                                                     \
        HT_FOLLOW();                                                                               \
        if (gate.flag && *gate.flag != gate.open) return;                                          \
        ht::Kernel::run(HT_ARGUMENT(args), HT_ARGUMENT(functor), shared);                          \
    }

namespace ht {

HT_FN u64 shuffle(u64 value, u32 lane) {
    const u32 low = shuffle(u32(value), lane);
    return u64(shuffle(u32(value >> 32), lane)) << 32 | low;
}

HT_FN u64 unhoisted(u64 value) {
    return u64(unhoisted(u32(value >> 32))) << 32 | unhoisted(u32(value));
}

} // namespace ht
