// One stable pass on one digit, over a whole input.
#pragma once
#include "block/joined.hpp"
#include "block/look_back.hpp"
#include "block/scatter_tile.hpp"
#include "kernels/sort/radix/common.hpp"

namespace ht {

template <class Order, class Config> struct RadixScatter {
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    static constexpr u32 TILE = Config::THREADS * Config::ITEMS, TALLY = Config::TALLY;
    // Bare keys are fetched into the cache so many bytes before their turn. Pairs gain nothing.
    static constexpr u32 KEY = Config::KEY_BYTES, AHEAD = 4 << 20;

    struct Shared {
        ScatterTile<Config, Offset, Config::JOINS> items;
        BlockSum<Offset, DIGITS> sum;
        // For each digit, its count in the earlier tiles above that in the whole input.
        u32 recounted[TALLY == RECOUNT ? DIGITS : 1];
        u32 tile;
    };

    // Finds where a tile's items go, in the way that `Config::TALLY` names. Thread `d` looks
    // after digit `d`. A tile that is not `FULL` is the last, and publishes nothing.
    template <bool FULL> struct TileOffsets {
        const RadixArgs& args;
        Shared& shared;
        const KeyDigit<Order>& digit;
        u32 tile;

        static HT_FN bool has_digit() { return thread_id() < DIGITS; }
        HT_FN Offset* table() const { return static_cast<Offset*>(args.table); }
        HT_FN LookBack<Offset, DIGITS> chain() const {
            return {table() + thread_id(), tile, args.pass};
        }

        HT_FN void publish(u32 in_tile) const {
            if (TALLY == LOOK_BACK && FULL && has_digit() && tile > 0) chain().publish_own(in_tile);
        }

        HT_FN Offset of_own_digit(u32 in_tile) const {
            if constexpr (TALLY == RECOUNT) {
                const u32 both = has_digit() ? shared.recounted[thread_id()] : 0;
                return shared.sum.exclusive(u16(both)) + (both >> 16);
            }
            Offset before = 0;
            if (TALLY != LOOK_BACK || tile == 0) {
                const Offset* totals = static_cast<const Offset*>(args.totals) +
                                       (digit.shift - args.begin) / DIGIT_BITS * DIGITS;
                before = shared.sum.exclusive(has_digit() ? totals[thread_id()] : 0);
            }
            if (!has_digit()) return 0;
            if constexpr (TALLY == LOOK_BACK) {
                if (tile > 0) before = chain().sum_before();
                if (FULL) chain().publish_whole(before + in_tile);
            } else {
                before += table()[thread_id() * args.tiles + tile];
            }
            return before;
        }
    };

    static HT_FN void recount(const RadixArgs& args, const KeyDigit<Order>& digit, Shared& shared,
                              u64 first, u64 len) {
        if (thread_id() < DIGITS) shared.recounted[thread_id()] = 0;
        block_sync();
        each_key<KeyColumn<Config>, Config::THREADS>(
            args.columns.from.keys, len, 0, 1, [&](const auto& key, u64 at) {
                shared_add(shared.recounted + digit(key), u32(u32(at) < u32(first)) << 16 | 1);
            });
    }

    static HT_FN void run(const RadixArgs& args, const Order& order, Shared& shared) {
        // As many blocks take a ticket as there are tiles, or go on until there is none left.
        const u64 len = live(args.columns.len);
        if (u64(block_id()) * TILE >= len) return;
        while (scatter_next(args, order, shared, len) && Config::LOOPS) block_sync();
    }

    // Returns whether there was a tile to scatter.
    static HT_FN bool scatter_next(const RadixArgs& args, const Order& order, Shared& shared,
                                   u64 len) {
        // The first passes nearly always run, so their ticket need not wait for the plan.
        u32 tile = block_id();
        if (TALLY == LOOK_BACK && thread_id() == 0 &&
            (args.pass < 2 || args.pass < pass_count(args))) {
            tile = global_add(args.tickets + args.pass, 1u);
        }
        const u32 passes = pass_count(args),
                  which = args.plan ? args.plan->digits[args.pass] : args.pass;
        if (args.pass >= passes) return false;
        const auto place = [&](u32 done) {
            Buffer buffer = after(args, done, passes);
            if (done == passes && !args.columns.to.keys && !finishes(args)) buffer.keys = nullptr;
            if constexpr (Config::JOINS) {
                void* spill = done % 2 ? args.spills[1] : args.spills[0];
                return Joinable<Config, Offset>{buffer, done > 0 && done < passes, spill, len};
            } else {
                return buffer;
            }
        };
        const auto from = place(args.pass), to = place(args.pass + 1);

        if constexpr (TALLY == LOOK_BACK) {
            if (thread_id() == 0) shared.tile = tile;
            block_sync();
            tile = shared.tile;
        }
        const KeyDigit<Order> digit{order, args.begin + which * DIGIT_BITS};
        const u64 first = u64(tile) * TILE, left = len - first;
        if (Config::LOOPS && first >= len) return false;
        if constexpr (TALLY == RECOUNT) recount(args, digit, shared, first, len);
        if (Config::VALUE_BYTES == 0 && thread_id() == 0 && left * KEY >= AHEAD + TILE * KEY) {
            const void* keys = after(args, args.pass, passes).keys;
            prefetch(static_cast<const u8*>(keys) + first * KEY + AHEAD, TILE * KEY);
        }
        if (left >= TILE) {
            shared.items.template scatter<true>(from, to, first, TILE, digit,
                                                TileOffsets<true>{args, shared, digit, tile});
        } else {
            shared.items.template scatter<false>(from, to, first, u32(left), digit,
                                                 TileOffsets<false>{args, shared, digit, tile});
        }
        return true;
    }
};

} // namespace ht
