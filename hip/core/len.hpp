// Reads a `Len`: a length that an earlier kernel may have decided. See src/exec/len.rs.
#pragma once
#include "core/types.hpp"

namespace ht {

HT_FN u64 live(const Len& len) {
    if (!len.live) return len.most;
    return *len.live <= len.most ? *len.live : 0;
}

// The same length, for a kernel that needs it many times and should load it only once.
HT_FN Len loaded(const Len& len) { return {live(len), nullptr}; }

} // namespace ht
