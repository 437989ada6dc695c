// One stable pass on one digit: rank a tile, find where its items go, and write them there.
#pragma once
#include "block/look_back.hpp"
#include "kernels/radix_sort/common.hpp"

namespace ht {

// How a tile learns how many items with each digit the earlier tiles have. `Offsets` in Rust.
enum Offsets : u32 {
    // From those tiles, as they run. This is Onesweep (Adinets and Merrill, 2022).
    LOOK_BACK,
    // From a table that earlier kernels have filled, so that no block waits for another.
    FROM_TABLE,
    // By counting the whole of a short input itself, which costs less than any other launch.
    RECOUNT,
};

template <class Order, class Config> struct RadixScatter {
    using Args = RadixArgs;
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    static constexpr u32 OFFSETS = Config::OFFSETS;

    // Keys that count upward give neighbouring lanes ranks a power of two apart. A gap after every
    // 32 spreads those over the banks of shared memory.
    static HT_FN constexpr u32 padded(u32 rank) { return rank + rank / 32; }

    struct Shared {
        // The tile in sorted order, so that items with one digit are written together.
        typename Keys::Item keys[TILE + TILE / 32];
        typename Values::Item values[Values::EXISTS ? TILE + TILE / 32 : 1];
        RadixRank<THREADS, ITEMS> rank;
        // For each digit, what turns a rank in the tile into a position in the output.
        Offset shifts[DIGITS];
        // For each digit, its count in the earlier tiles above that in the whole input.
        u32 recounted[OFFSETS == RECOUNT ? DIGITS : 1];
        BlockSum<Offset, DIGITS> sum;
        u32 tile;
    };

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        // The first passes nearly always run, so their ticket need not wait for the plan.
        u32 tile = block_id();
        if (OFFSETS == LOOK_BACK && thread_id() == 0 &&
            (args.pass < 2 || args.pass < args.pass_count())) {
            tile = global_add(args.tickets + args.pass, 1u);
        }
        const u32 passes = args.pass_count(), digit = args.digit();
        if (args.pass >= passes) return;
        const Buffer from = args.after(args.pass, passes);
        Buffer to = args.after(args.pass + 1, passes);
        if (!args.columns.keys_out && args.pass + 1 == passes && !args.finishes())
            to.keys = nullptr;

        if constexpr (OFFSETS == LOOK_BACK) {
            if (thread_id() == 0) shared.tile = tile;
            block_sync();
            tile = shared.tile;
        }
        const u64 left = args.columns.len - u64(tile) * TILE;
        if (left >= TILE)
            scatter<true>(args, order, shared, from, to, digit, tile, TILE);
        else
            scatter<false>(args, order, shared, from, to, digit, tile, u32(left));
    }

    template <bool FULL>
    static HT_FN void scatter(const Args& args, const Order& order, Shared& shared, Buffer from,
                              Buffer to, u32 which_digit, u32 tile, u32 count) {
        const u64 own_first = u64(tile) * TILE + striped_index(0, ITEMS);
        const auto each_item = [&](auto work) {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (FULL || striped_index(i, ITEMS) < count) work(i);
            }
        };
        const auto digit_at = [&](u32 shift) {
            return [&, shift](const typename Keys::Item& key) {
                return digit_of(word_of(order, key, args.part), shift);
            };
        };
        const u32 shift = args.begin + which_digit * DIGIT_BITS;
        const auto digit = digit_at(shift);
        // Thread `d` looks after digit `d`.
        const bool has_digit = thread_id() < DIGITS;

        typename Keys::Item keys[ITEMS];
        each_item([&](u32 i) { keys[i] = Keys::load(from.keys, own_first + i * WAVE); });
        if constexpr (OFFSETS == RECOUNT) {
            if (has_digit) shared.recounted[thread_id()] = 0;
            block_sync();
            each_key<Keys, THREADS>(
                from.keys, args.columns.len, 0, 1, [&](const auto& key, u64 at) {
                    shared_add(&shared.recounted[digit(key)], u32(u32(at) < tile * TILE) << 16 | 1);
                });
        }
        const Ranks<ITEMS> in_wave = shared.rank.count_in_waves([&](u32 i) {
            return FULL || striped_index(i, ITEMS) < count ? digit(keys[i]) : LAST_DIGIT;
        });

        // A tile that is not full counts its empty slots too, but it is the last and publishes
        // nothing.
        Offset* table = static_cast<Offset*>(args.table);
        const LookBack<Offset, DIGITS> chain(table + thread_id(), tile, args.pass);
        const u32 in_tile = shared.rank.count_in_tile();
        if (OFFSETS == LOOK_BACK && FULL && has_digit && tile > 0) chain.publish_own(in_tile);
        const u32 start = shared.rank.scan(in_tile);

        // Computing each digit again costs less than the registers that would keep it.
        const auto digit_again = digit_at(opaque(shift));
        Ranks<ITEMS> slots;
        each_item([&](u32 i) {
            const u32 slot = padded(shared.rank.rank(digit_again(keys[i]), in_wave[i]));
            shared.keys[slot] = keys[i];
            if constexpr (Values::EXISTS) slots.set(i, slot);
        });
        // The values are loaded now, to arrive during the look-back.
        typename Values::Item values[ITEMS];
        if constexpr (Values::EXISTS)
            each_item([&](u32 i) {
                values[i] = Values::load_or_position(from.values, own_first + i * WAVE);
            });

        Offset before = 0;
        if (OFFSETS != LOOK_BACK || tile == 0) {
            const Offset* totals = static_cast<const Offset*>(args.totals) + which_digit * DIGITS;
            before = shared.sum.exclusive(!has_digit           ? 0
                                          : OFFSETS == RECOUNT ? u16(shared.recounted[thread_id()])
                                                               : totals[thread_id()]);
        }
        if (has_digit) {
            if constexpr (OFFSETS == LOOK_BACK) {
                if (tile > 0) before = chain.sum_before();
                if (FULL) chain.publish_whole(before + in_tile);
            } else if constexpr (OFFSETS == FROM_TABLE) {
                before += table[thread_id() * args.tiles + tile];
            } else {
                before += shared.recounted[thread_id()] >> 16;
            }
            shared.shifts[thread_id()] = before - start;
        }
        if constexpr (Values::EXISTS)
            each_item([&](u32 i) { shared.values[slots[i]] = values[i]; });
        block_sync();

        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const u32 rank = i * THREADS + thread_id(),
                      slot = padded(i * THREADS) + padded(thread_id());
            if (!FULL && rank >= count) break;
            const typename Keys::Item key = shared.keys[slot];
            const Offset at = shared.shifts[digit(key)] + rank;
            if (!Values::EXISTS || to.keys) Keys::store(to.keys, at, key);
            if constexpr (Values::EXISTS) Values::store(to.values, at, shared.values[slot]);
        }
    }
};

} // namespace ht
