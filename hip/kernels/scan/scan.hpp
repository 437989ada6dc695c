// Every scan, and the folds of runs. See src/drivers/scan/.
//
// A run starts at the first item, and at each whose head flag is set. With `init` the scan is
// exclusive. With `keys_out`, it writes only each run's first key and its total.
//
// In a scan of segments, `starts` gives the heads. With `origin` too, the items before that one are
// left out, and the heads and the length count from there.
//
// A wave loads and stores its stretch in rounds of one item a lane. In between, each lane takes a
// row of neighbours from shared memory, so that the wave scans only one total a lane.
#pragma once
#include "block/chain.hpp"
#include "views/heads.hpp"

namespace ht {

// What crosses from one wave to the next: how many runs have started, and the last one so far. For
// segments, it matters only whether any has.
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
    static constexpr u32 ITEMS = Config::ITEMS, WAVES = Config::THREADS / WAVE;
    static constexpr bool SEGMENTED = IS_GIVEN<decltype(Parts::starts)>;
    static constexpr bool FLAGGED = IS_GIVEN<decltype(Parts::heads)>, KEYED = FLAGGED || SEGMENTED;
    static constexpr bool EXCLUSIVE = IS_GIVEN<decltype(Parts::init)>;
    static constexpr bool RUNS = IS_GIVEN<decltype(Parts::keys_out)>;
    using Count = Unsigned<Config::COUNT_BYTES>;
    using Sum = Carry<Item, Choose<KEYED, Count, Nothing>>;
    using Tiles = Chain<Sum, Config>;
    // A lane with only one item keeps it to itself, since it may be big.
    static constexpr bool STAGES = ITEMS > 1;

    static HT_FN auto key(const Parts& parts, u64 at) {
        if constexpr (RUNS)
            return keys_of(parts.heads).load(at);
        else
            return Nothing{};
    }
    using Key = decltype(key(*(const Parts*)nullptr, 0));

    struct Shared {
        Tiles chain;
        Choose<STAGES, Item, u8> items[WAVES][ITEMS * WAVE];
        // The first key of each run that starts in a wave.
        Choose<STAGES, Key, u8> keys[WAVES][RUNS ? ITEMS * WAVE : 1];
        // The head flags of each wave's items, and one word to spare.
        u32 heads[WAVES][ITEMS * WAVE / 32 + 1];
    };

    static HT_FN u64 origin(const Parts& parts) {
        if constexpr (IS_GIVEN<decltype(parts.origin)>)
            return parts.origin.load(0);
        else
            return 0;
    }

    // The lanes up to and including this one.
    static HT_FN LaneMask so_far(LaneMask lanes) { return lanes << (WAVE - 1 - lane_id()); }

    // A run's total after one more item.
    static HT_FN Item extend(const Parts& parts, const Item& total, const Item& item,
                             bool is_head) {
        if constexpr (EXCLUSIVE)
            return parts.op(is_head ? parts.init.load(0) : total, item);
        else
            return is_head ? item : parts.op(total, item);
    }

    template <class Join> static HT_FN void scan_tile(const ChainArgs& args, const Parts& parts,
                                                      Shared& shared, const Join& join, u64 tile,
                                                      u32 in_tile, u32 count) {
        const u32 lane = lane_id(), row = lane * ITEMS;
        const u64 first = Tiles::first_of_wave(tile), place = origin(parts) + first + lane;
        const auto is_live = [&](u32 slot) { return count == ITEMS * WAVE || slot < count; };
        Item only{};
        const auto item = [&](u32 slot) -> Item& {
            if constexpr (STAGES)
                return shared.items[wave_id()][slot];
            else
                return only;
        };
        u32* heads = shared.heads[wave_id()];
        u32 own_heads = first + row == 0;
        if constexpr (SEGMENTED) {
            if (is_live(row))
                own_heads = heads_from(parts.starts, Count(first + row)) & ((1u << ITEMS) - 1);
        }

        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            if (is_live(i * WAVE + lane))
                item(i * WAVE + lane) = parts.input.load(place + i * WAVE);
        }
        u32 runs = 0;
        if constexpr (SEGMENTED) runs = ballot(own_heads != 0) != 0;
        if constexpr (FLAGGED) {
            Key keys[ITEMS];
            bool is_head[ITEMS] = {};
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (!is_live(i * WAVE + lane)) continue;
                if (STAGES) keys[i] = key(parts, first + lane + i * WAVE);
                is_head[i] = parts.heads.load(first + lane + i * WAVE);
            }
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                const LaneMask flags = ballot(is_head[i]);
                if (lane == 0) copy_bytes(heads + i * WAVE / 32, &flags, sizeof(flags));
                if constexpr (RUNS && STAGES) {
                    if (is_head[i]) shared.keys[wave_id()][runs + count_below(flags)] = keys[i];
                }
                runs += count_ones(flags);
            }
        }
        wave_sync();

        if constexpr (FLAGGED)
            own_heads = (u64(heads[row / 32 + 1]) << 32 | heads[row / 32]) >> row % 32 &
                        ((1u << ITEMS) - 1);
        Item total{};
        if (is_live(row)) total = own_heads & 1 ? extend(parts, total, item(row), true) : item(row);
        HT_UNROLL
        for (u32 i = 1; i < ITEMS; i++) {
            if (is_live(row + i)) total = extend(parts, total, item(row + i), own_heads >> i & 1);
        }
        const LaneMask behind = KEYED ? so_far(ballot(own_heads != 0)) : 0;
        const u32 reach = behind ? leading_zeros(behind) - (64 - WAVE) : lane;
        total = wave_scan(total, is_live(row) ? reach : 0, parts.op);
        const u32 last_lane = (count - 1) / ITEMS % WAVE;
        Sum sum{broadcast_item(total, last_lane)};
        if constexpr (KEYED) sum.heads = runs;

        const Sum before = shared.chain.before_wave(args, tile, in_tile, sum, join);
        if (Tiles::only_totals(args)) return;
        total = item_of_lane_before(total);
        if (lane == 0)
            total = before.value;
        else if (first > 0 && LaneMask(behind << 1) == 0 && is_live(row))
            total = parts.op(before.value, total);
        // Where a run starts, the total of the one before it is at hand. Those are packed together.
        Item own[ITEMS];
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) own[i] = item(row + i);
        const u32 heads_here = count_ones(own_heads = opaque(own_heads));
        u32 rank = RUNS ? wave_scan(heads_here, lane, Add{}) - heads_here : 0;
        const u32 first_rank = rank;
        if (RUNS) wave_sync();
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            if (!is_live(row + i)) continue;
            const bool is_head = own_heads >> i & 1;
            if (RUNS && is_head) item(rank++) = total;
            if constexpr (EXCLUSIVE) item(row + i) = is_head ? parts.init.load(0) : total;
            total = extend(parts, total, own[i], is_head);
            if (!RUNS && !EXCLUSIVE) item(row + i) = total;
        }
        wave_sync();

        if constexpr (RUNS) {
            const Count runs_before = first > 0 ? before.heads : 0,
                        room = Count(live(args.capacity.len));
            const auto write = [&](u32 rank, const Key& key) {
                const Count run = runs_before + rank;
                if (run >= room) return;
                parts.keys_out.store(run, key);
                if (run > 0) parts.output.store(Count(run - 1), item(rank));
            };
            if constexpr (STAGES) {
                for (u32 rank = lane; rank < runs; rank += WAVE)
                    write(rank, shared.keys[wave_id()][rank]);
            } else if (own_heads) {
                write(first_rank, key(parts, first + lane));
            }
            if (count > 0 && first + count == live(args.len) && lane == last_lane) {
                if (runs_before + runs <= room) parts.output.store(runs_before + runs - 1, total);
                *args.capacity.count = runs_before + runs;
            }
        } else {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (is_live(i * WAVE + lane))
                    parts.output.store(place + i * WAVE, item(i * WAVE + lane));
            }
        }
    }

    static HT_FN void run(ChainArgs args, const Parts& parts, Shared& shared) {
        if (RUNS && is_too_short(args.capacity, parts.sink)) return;
        args.len = loaded(args.len);
        if (live(args.len) == 0) return;
        const auto join = [&](const Sum& a, const Sum& b) {
            Sum sum{b.heads > 0 ? b.value : parts.op(a.value, b.value)};
            if constexpr (KEYED) sum.heads = a.heads + b.heads;
            return sum;
        };
        Tiles::read_ahead(origin(parts), live(args.len), parts.heads, parts.input);
        shared.chain.with_tile(args, join, [&](u64 tile, u32 in_tile, u32 count) HT_INLINE {
            scan_tile(args, parts, shared, join, tile, in_tile, count);
        });
    }
};

} // namespace ht
