// Folds each tile to one item. The host launches it again on those, until one is left.
#pragma once
#include "core/len.hpp"
#include "views/items.hpp"
#include "wave/fold.hpp"

namespace ht {

template <class Parts, class Config> struct Reduce {
    using Item = typename decltype(Parts::input)::Item;
    static constexpr u32 ITEMS = Config::ITEMS, WAVES = Config::THREADS / WAVE;
    static constexpr u32 STRETCH = WAVE * ITEMS, TILE = WAVES * STRETCH;
    struct Shared {
        Item of_waves[WAVES];
    };

    static HT_FN void run(const ReduceArgs& args, const Parts& parts, Shared& shared) {
        const u64 first = u64(block_id()) * TILE;
        u64 len = live(args.len);
        if (args.span > 1) len = len > args.span ? (len - 1) / args.span + 1 : 0;
        if (first >= len) return;
        const u32 count = u32(smaller<u64>(TILE, len - first)), own = wave_id() * STRETCH;
        Item total{};
        if (ITEMS > 8 && count == TILE)
            total = fold_stretch<ITEMS>(parts.input, first + own, STRETCH, parts.op);
        else if (own < count)
            total = fold_stretch<ITEMS>(parts.input, first + own, smaller(count - own, STRETCH),
                                        parts.op);
        if (lane_id() == 0) shared.of_waves[wave_id()] = total;
        block_sync();
        if (thread_id() > 0) return;
        HT_NO_UNROLL
        for (u32 wave = 1; wave * STRETCH < count; wave++)
            total = parts.op(total, shared.of_waves[wave]);
        if (len > TILE) return parts.totals.store(block_id(), total);
        if constexpr (IS_GIVEN<decltype(parts.init)>) total = parts.op(parts.init.load(0), total);
        parts.output.store(0, total);
    }
};

} // namespace ht
