// Copies the items to the output if the passes stopped early and left them in the spare buffer.
#pragma once
#include "merge_sort/common.hpp"

namespace ht {

// Its arguments are the last pass's, which reads the spare buffer.
template <class Functor, class Config> struct MergeSettle {
    using Args = MergeArgs;
    using Shared = Nothing;

    static HT_FN void run(const Args& args, const Functor&, Shared&) {
        const u32 stopped_at = args.status->is_sorted ? 1 : args.status->broken_pass;
        if (stopped_at == 0 || (args.pass - stopped_at) % 2 == 1) return;
        using Keys = KeyColumn<Config>;
        using Values = ValueColumn<Config>;
        const Columns& columns = args.columns;
        grid_stride<Config::THREADS>(columns.len, [&](u64 i) {
            if (columns.keys_out) Keys::store(columns.keys_out, i, Keys::load(columns.keys_in, i));
            if constexpr (Values::EXISTS)
                Values::store(columns.values_out, i, Values::load(columns.values_in, i));
        });
    }
};

} // namespace ht
