// Counts each bin number, first in shared memory, which has room for `Config::ON_CHIP` bins.
#pragma once
#include "block/stream.hpp"
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

template <class Parts, class Config> struct HistogramOfFew {
    struct Shared {
        u32 counts[Config::ON_CHIP];
    };

    static HT_FN void run(const HistogramArgs& args, const Parts& parts, Shared& shared) {
        const u64 total = live(args.len), bin_count = live(args.bins);
        const u32 on_chip = u32(bin_count);
        for (u32 bin = thread_id(); bin < on_chip; bin += Config::THREADS) shared.counts[bin] = 0;
        block_sync();
        u64 stray = 0;
        bool has_stray = false;
        stream<Config>(
            total, [&](u64 i) { return parts.bins.load(i); },
            [&](u64, u64 bin) {
                if (bin >= bin_count)
                    stray = bin, has_stray = true;
                else
                    shared_add(shared.counts + u32(bin), 1);
            });
        if (has_stray)
            parts.sink.refuse(BAD_BIN, stray, bin_count, decltype(parts.bins)::IS_NEGATABLE);
        block_sync();
        for (u32 bin = thread_id(); bin < on_chip; bin += Config::THREADS) {
            if (shared.counts[bin]) global_add(args.counts + bin, u64(shared.counts[bin]));
        }
    }
};

} // namespace ht
