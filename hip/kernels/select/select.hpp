// Keeps the items whose flag is set, in order. With `Config::PARTITION`, the others follow them.
#pragma once
#include "block/chain.hpp"

namespace ht {

template <class Parts, class Config> struct Select {
    using Count = Unsigned<Config::COUNT_BYTES>;
    using Shared = Chain<Count, Config>;
    static constexpr u32 ITEMS = Config::ITEMS;

    // What is kept. Unless it is given, it is what the flags are computed from.
    static HT_FN auto load(const Parts& parts, u64 i) {
        if constexpr (IS_GIVEN<decltype(parts.input)>)
            return parts.input.load(i);
        else
            return keys_of(parts.flags).load(i);
    }

    static HT_FN void select_tile(const ChainArgs& args, const Parts& parts, Shared& chain,
                                  u64 tile, u32 in_tile, u32 count) {
        const u64 first = Shared::first_of_wave(tile) + lane_id();
        const auto is_live = [&](u32 round) { return round * WAVE + lane_id() < count; };
        using Item = decltype(load(parts, 0));
        // A bigger item is loaded only once its place is known.
        constexpr bool HOLDS = sizeof(Item) <= 16;
        Item held[HOLDS ? ITEMS : 1];
        u32 kept_rounds = 0;
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            if (!is_live(i)) continue;
            kept_rounds |= u32(parts.flags.load(first + i * WAVE)) << i;
            if constexpr (HOLDS) held[i] = load(parts, first + i * WAVE);
        }
        // Otherwise the compiler keeps each flag in a register of its own.
        kept_rounds = opaque(kept_rounds);
        const Count total = wave_fold(count_ones(kept_rounds), WAVE, Add{});
        Count before = chain.before_wave(args, tile, in_tile, total, Add{});
        if (Shared::only_totals(args)) return;
        if (first < WAVE) before = 0;

        const Count all_kept = Config::PARTITION ? *args.capacity.needed : 0,
                    room = live(args.capacity.len);
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const bool is_kept = kept_rounds >> i & 1;
            const LaneMask kept = ballot(is_kept);
            const Count rank = before + count_below(kept);
            const u64 from = first + i * WAVE;
            const Count to = is_kept || !Config::PARTITION ? rank : all_kept + from - rank;
            before += count_ones(kept);
            if ((Config::PARTITION ? is_live(i) : is_kept) && to < room) {
                if constexpr (HOLDS)
                    parts.output.store(to, held[i]);
                else
                    parts.output.store(to, load(parts, from));
            }
        }
        if (count > 0 && first + count == live(args.len) && lane_id() == 0)
            *args.capacity.count = before;
    }

    static HT_FN void run(ChainArgs args, const Parts& parts, Shared& chain) {
        if (is_too_short(args.capacity, parts.sink)) return;
        args.len = loaded(args.len);
        Shared::read_ahead(0, live(args.len), parts.flags, parts.input);
        chain.with_tile(args, Add{}, [&](u64 tile, u32 in_tile, u32 count) HT_INLINE {
            select_tile(args, parts, chain, tile, in_tile, count);
        });
    }
};

} // namespace ht
