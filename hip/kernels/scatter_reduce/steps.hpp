// The steps of a scattered fold that come before its sort, and after its runs have been folded.
#pragma once
#include "block/stream.hpp"
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

// Writes each index as a key to sort by. One that is out of range is refused, and becomes zero.
template <class Parts, class Config> struct CheckIndices {
    using Shared = Nothing;

    static HT_FN void run(const ScatterFoldArgs& args, const Parts& parts, Shared&) {
        const u64 limit = live(args.limit);
        stream<Config>(
            live(args.len), [&](u64 i) { return parts.map.load(i); },
            [&](u64 i, u64 index) {
                if (index >= limit && !global_load(args.failed)) {
                    parts.sink.refuse(BAD_INDEX, index, limit, decltype(parts.map)::IS_NEGATABLE);
                    global_store(args.failed, 1u);
                }
                parts.keys.store(i, index < limit ? index : 0);
            });
    }
};

// Folds each run's total into its output, unless an index was refused.
template <class Parts, class Config> struct ApplyTotals {
    using Shared = Nothing;
    struct Update {
        typename decltype(Parts::totals)::Item old, total;
        u64 index;
    };

    static HT_FN void run(const ScatterFoldArgs& args, const Parts& parts, Shared&) {
        if (*args.failed) return;
        stream<Config>(
            live(args.len),
            [&](u64 run) {
                const u64 index = parts.indices.load(run);
                return Update{parts.old.load(index), parts.totals.load(run), index};
            },
            [&](u64, const Update& update) {
                parts.output.store(update.index, parts.op(update.old, update.total));
            });
    }
};

} // namespace ht
