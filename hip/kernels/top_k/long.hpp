// Selects from each long segment with one block, or from what a split has left of it.
#pragma once
#include "kernels/top_k/split.hpp"

namespace ht {

template <class Parts, class Config> struct TopKLong {
    using Ranking = Entries<Parts, Config>;
    using Entry = typename Ranking::Entry;

    struct Shared {
        Selector<Ranking, Config> selector;
        LongSegments<Config::THREADS> segments;
    };

    static HT_FN void run(const TopKArgs& args, const Parts& parts, Shared& shared) {
        auto& selector = shared.selector;
        shared.segments.each(args, parts, args.shortest, [&](const Extent& extent) {
            const Ranking ranking{reread(parts), extent.begin};
            Wanted wanted{extent.len, reread(args).first, extent.count};
            u32 depth = 0, first = 0;
            if constexpr (Config::SPLITS) {
                if (extent.len >= args.split)
                    depth = Split<Entry>::of(args, extent).settle(extent, wanted);
                if (depth > 0) {
                    const Listed<Entry> list{Split<Entry>::list(args, extent, depth)};
                    first = selector.select(list, wanted, ranking);
                }
            }
            if (depth == 0) first = selector.select(ranking, wanted, ranking);
            for (u32 slot = thread_id(); slot < extent.count; slot += Config::THREADS) {
                const u64 at =
                    first == selector.BROKEN ? args.first + slot : selector.kept[first + slot].at;
                put_result(reread(args), reread(parts), extent, slot, at);
            }
        });
    }
};

} // namespace ht
