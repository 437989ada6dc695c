// Finds where each tile of a set operation starts in the two inputs.
#pragma once
#include "core/len.hpp"
#include "kernels/set_ops/balanced_path.hpp"
#include "views/items.hpp"

namespace ht {

template <class Parts, class Config> struct SetCuts {
    using Shared = Nothing;

    static HT_FN void run(const SetCutsArgs& args, const Parts& parts, Shared&) {
        const Cut<u64> end{live(args.a_len), live(args.b_len)};
        const u64 len = end.a + end.b;
        grid_stride<Config::THREADS>((len + Config::TILE - 1) / Config::TILE + 1, [&](u64 tile) {
            if (len == 0) *args.count = *args.needed = 0;
            const Cut<u64> cut = balanced_path(
                smaller<u64>(tile * Config::TILE, len), end, [&](u64 i) { return parts.a.load(i); },
                [&](u64 i) { return parts.b.load(i); }, parts.less);
            parts.cuts.store(tile, bit_cast<Blob<sizeof(cut)>>(cut));
        });
    }
};

} // namespace ht
