// Every scan, and the folds of runs. See src/prim/scan.rs.
//
// A run starts at the first item, and at each whose head flag is set. With `init` the scan is
// exclusive. With `keys`, it writes only each run's first key and its total.
#pragma once
#include "block/chain.hpp"
#include "lazy.hpp"

namespace ht {

// What crosses from one wave to the next: how many runs have started, and the last one so far.
template <class Item, class Count> struct Carry {
    Item value;
    Count heads;
};
template <class Item> struct Carry<Item, Nothing> {
    Item value;
    static constexpr u32 heads = 0;
};

template <class Parts, class Config> struct Scan {
    using Item = typename decltype(Parts::input)::Item;
    static constexpr u32 ITEMS = Config::ITEMS;
    static constexpr bool KEYED = IS_GIVEN<decltype(Parts::heads)>;
    static constexpr bool EXCLUSIVE = IS_GIVEN<decltype(Parts::init)>;
    static constexpr bool RUNS = IS_GIVEN<decltype(Parts::keys)>;
    using Count = Unsigned<Config::COUNT_BYTES>;
    using Sum = Carry<Item, Choose<KEYED, Count, Nothing>>;
    using Shared = Chain<Sum, Config>;
    struct Args {
        ChainArgs chain;
        Room room;
        // Unless it is null, the scan stops after this many items.
        const u64* stop;
    };

    // The lanes up to and including this one.
    static HT_FN LaneMask so_far(LaneMask lanes) { return lanes << (WAVE - 1 - lane_id()); }

    template <class Join> static HT_FN void scan_tile(const Args& args, const Parts& parts,
                                                      Shared& chain, const Join& join, u64 tile,
                                                      u32 in_tile, u32 count) {
        const u64 first = Shared::first_of_wave(tile) + lane_id();
        const auto is_live = [&](u32 round) { return round * WAVE + lane_id() < count; };
        Item items[ITEMS] = {};
        u32 head_rounds = 0;
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            if (!is_live(i)) continue;
            items[i] = parts.input.load(first + i * WAVE);
            if constexpr (KEYED) head_rounds |= u32(parts.heads.load(first + i * WAVE)) << i;
        }
        const auto is_head = [&](u32 i) { return KEYED ? head_rounds >> i & 1 : i + first == 0; };
        const auto heads_in = [&](u32 i) { return KEYED ? ballot(is_head(i)) : LaneMask(0); };

        Sum total{};
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            if (i * WAVE >= count) continue;
            if constexpr (EXCLUSIVE) {
                if (is_head(i)) items[i] = parts.op(parts.init.load(0), items[i]);
            }
            const LaneMask heads = heads_in(i), behind = so_far(heads);
            const u32 reach = behind ? leading_zeros(behind) - (64 - WAVE) : lane_id();
            items[i] = wave_scan(items[i], is_live(i) ? reach : 0, parts.op);
            if (i > 0 && is_live(i) && !behind) items[i] = parts.op(total.value, items[i]);
            total.value = shuffle_item(items[i], smaller(count - i * WAVE, WAVE) - 1);
            if constexpr (KEYED) total.heads += count_ones(heads);
        }

        const Sum before = chain.before_wave(args.chain, tile, in_tile, total, join);
        if (Shared::only_totals(args.chain)) return;
        Item last = before.value;
        bool is_open = first >= WAVE;
        Count runs = is_open ? before.heads : 0;
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            if (i * WAVE >= count) continue;
            const u64 at = first + i * WAVE;
            const LaneMask heads = heads_in(i), behind = so_far(heads);
            if (is_open && is_live(i) && !behind) items[i] = parts.op(before.value, items[i]);
            is_open &= !heads;
            Item previous = last;
            if constexpr (EXCLUSIVE || RUNS) {
                // The first lane's turn round the wave brings it what it needs in the next round.
                last = shuffle_item(items[i], lane_id() - 1);
                if (lane_id() > 0) previous = last;
            }
            if constexpr (RUNS) {
                const Count run = runs + count_ones(behind) - 1;
                runs += count_ones(heads);
                if (is_head(i) && run < args.room.len) {
                    parts.keys_out.store(run, parts.keys.load(at));
                    if (run > 0) parts.output.store(run - 1, previous);
                }
                if (at + 1 == args.chain.len && run < args.room.len) {
                    parts.output.store(run, items[i]);
                    *args.room.count = u64(run) + 1;
                }
            } else if constexpr (EXCLUSIVE) {
                if (is_live(i)) parts.output.store(at, is_head(i) ? parts.init.load(0) : previous);
            } else {
                if (is_live(i)) parts.output.store(at, items[i]);
            }
        }
    }

    static HT_FN void run(Args args, const Parts& parts, Shared& chain) {
        if (RUNS && args.room.is_too_short(parts.sink)) return;
        if (args.stop) args.chain.len = *args.stop;
        if (args.stop && args.chain.len == 0) return;
        const auto join = [&](const Sum& a, const Sum& b) {
            Sum sum{b.heads > 0 ? b.value : parts.op(a.value, b.value)};
            if constexpr (KEYED) sum.heads = a.heads + b.heads;
            return sum;
        };
        chain.with_tile(args.chain, join, [&](u64 tile, u32 in_tile, u32 count) HT_INLINE {
            scan_tile(args, parts, chain, join, tile, in_tile, count);
        });
    }
};

} // namespace ht
