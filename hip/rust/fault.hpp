// How a device function stops where Rust would panic. See src/function/fault.rs.
//
// It returns at once, all the way out, and the value that it returns means nothing.
#pragma once
#include "intrinsics.hpp"

// Returns if the last operation faulted.
#define HT_CHECK(number)                                                                           \
    if (fault.cause) {                                                                             \
        if (!fault.site) fault.site = number;                                                      \
        return {};                                                                                 \
    }

#define HT_REQUIRE(holds, cause, number)                                                           \
    fault.require(holds, cause);                                                                   \
    HT_CHECK(number)

namespace ht {

enum Cause : u32 {
    NO_FAULT,
    OUT_OF_BOUNDS,
    DIVISION_BY_ZERO,
    DIVISION_OVERFLOW,
    NO_VALUE,
    BAD_ARGUMENT,
    PANIC
};

// The state of one call from a kernel into a user's code.
struct Fault {
    // Whether every computed NaN must have the same bits. Otherwise two inlined copies of a
    // function may differ in them, and a radix sort would then count an item under one digit and
    // place it under another.
    bool same_nans = false;
    u32 cause = NO_FAULT;
    // Counted from 1.
    u32 site = 0;

    HT_FN bool require(bool holds, Cause otherwise) {
        if (!holds) cause = otherwise;
        return holds;
    }
};

struct FaultSink {
    u32* slot;
    u64 first_site;

    HT_FN void report(const Fault& fault) const {
        if (fault.cause) host_store(slot, u32(first_site + fault.site) << 4 | fault.cause);
    }
};

} // namespace ht
