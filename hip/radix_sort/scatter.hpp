// One stable pass on one digit: rank a tile, find where its items go, and write them there.
//
// With `LOOK_BACK` it is a pass of Onesweep (Adinets and Merrill, 2022). Without, the table already
// holds the offsets, and no block waits for another.
#pragma once
#include "block/look_back.hpp"
#include "radix_sort/common.hpp"

namespace ht {

template <class Order, class Config> struct RadixScatter {
    using Args = RadixArgs;
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;

    struct Shared {
        // The tile in sorted order, so that items with one digit are written together.
        typename Keys::Item keys[TILE];
        typename Values::Item values[Values::EXISTS ? TILE : 1];
        RadixRank<THREADS, ITEMS, Config::K0> rank;
        // For each digit, what turns a rank in the tile into a position in the output.
        Offset shifts[DIGITS];
        BlockSum<Offset, DIGITS> sum;
        u32 tile;
    };

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        u32 tile = block_id();
        if constexpr (Config::LOOK_BACK) {
            if (thread_id() == 0) shared.tile = global_add(args.ticket, 1u);
            block_sync();
            tile = shared.tile;
        }
        const u64 left = args.columns.len - u64(tile) * TILE;
        if (left >= TILE)
            scatter<true>(args, order, shared, tile, TILE);
        else
            scatter<false>(args, order, shared, tile, u32(left));
    }

    template <bool FULL>
    static HT_FN void scatter(const Args& args, const Order& order, Shared& shared, u32 tile,
                              u32 count) {
        const Columns& columns = args.columns;
        const u64 own_first = u64(tile) * TILE + striped_index(0, ITEMS);
        const auto each_item = [&](auto work) {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (FULL || striped_index(i, ITEMS) < count) work(i);
            }
        };
        const auto digit = [&](const typename Keys::Item& key) {
            return digit_of(word_of(order, key, args.part), args.begin);
        };

        typename Keys::Item keys[ITEMS];
        u32 slots[ITEMS];
        each_item([&](u32 i) { keys[i] = Keys::load(columns.keys_in, own_first + i * WAVE); });
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) slots[i] = LAST_DIGIT;
        each_item([&](u32 i) { slots[i] = digit(keys[i]); });
        shared.rank.count_in_waves(slots);

        // Thread `d` looks after digit `d`. A tile that is not full counts its empty slots too, but
        // it is the last, so no other reads that.
        const bool has_digit = thread_id() < DIGITS;
        Offset* table = static_cast<Offset*>(args.table);
        const LookBack<Offset, DIGITS, Config::K1 ? Config::K1 : 4> chain(table + thread_id(), tile,
                                                                          args.epoch);
        const u32 in_tile = shared.rank.count_in_tile();
        if (Config::LOOK_BACK && FULL && has_digit && tile > 0) chain.publish_own(in_tile);
        const u32 start = shared.rank.scan(in_tile);

        each_item([&](u32 i) {
            slots[i] = shared.rank.rank(slots[i]);
            shared.keys[slots[i]] = keys[i];
        });
        // The values are loaded now, to arrive during the look-back.
        typename Values::Item values[ITEMS];
        if constexpr (Values::EXISTS) {
            each_item([&](u32 i) {
                values[i] = Values::load_or_position(columns.values_in, own_first + i * WAVE);
            });
        }

        Offset before = 0;
        if (!Config::LOOK_BACK || tile == 0) {
            before = shared.sum.exclusive(
                has_digit ? static_cast<const Offset*>(args.totals)[thread_id()] : 0);
        }
        if (has_digit) {
            if constexpr (Config::LOOK_BACK) {
                if (tile > 0) before = chain.sum_before();
                if (FULL) chain.publish_whole(before + in_tile);
            } else {
                before += table[thread_id() * args.tiles + tile];
            }
            shared.shifts[thread_id()] = before - start;
        }
        if constexpr (Values::EXISTS)
            each_item([&](u32 i) { shared.values[slots[i]] = values[i]; });
        block_sync();

        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const u32 rank = i * THREADS + thread_id();
            if (!FULL && rank >= count) break;
            const typename Keys::Item key = shared.keys[rank];
            const Offset to = shared.shifts[digit(key)] + rank;
            if (!Values::EXISTS || columns.keys_out) Keys::store(columns.keys_out, to, key);
            if constexpr (Values::EXISTS)
                Values::store(columns.values_out, to, shared.values[rank]);
        }
    }
};

} // namespace ht
