// The path that never spins: each tile's counts go into the table, and a scan of it follows. The
// table has a row for each value of the digit.
#pragma once
#include "kernels/radix_sort/common.hpp"

namespace ht {

template <class Order, class Config> struct RadixCount {
    using Args = RadixArgs;
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    static constexpr u32 THREADS = Config::THREADS, TILE = THREADS * Config::ITEMS;
    struct Shared {
        u32 counts[DIGITS];
    };

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        if (thread_id() < DIGITS) shared.counts[thread_id()] = 0;
        block_sync();
        const void* keys = args.after(args.pass, args.pass_count()).keys;
        const u32 shift = args.begin + args.pass * DIGIT_BITS;
        const u64 first = u64(block_id()) * TILE;
        const u32 count = u32(smaller<u64>(TILE, args.columns.len - first));
        for (u32 i = thread_id(); i < count; i += THREADS) {
            const auto key = KeyColumn<Config>::load(keys, first + i);
            shared_add(&shared.counts[digit_of(word_of(order, key, args.part), shift)], 1);
        }
        block_sync();
        if (thread_id() < DIGITS) {
            static_cast<Offset*>(args.table)[thread_id() * args.tiles + block_id()] =
                shared.counts[thread_id()];
        }
    }
};

// A block turns one row into its exclusive sums, and writes its total.
template <class Functor, class Config> struct RadixScan {
    using Args = RadixArgs;
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    using Shared = BlockSum<Offset, Config::THREADS>;

    static HT_FN void run(const Args& args, const Functor&, Shared& sum) {
        Offset* row = static_cast<Offset*>(args.table) + block_id() * args.tiles;
        Offset total = 0;
        for (u64 first = 0; first < args.tiles; first += Config::THREADS) {
            const u64 tile = first + thread_id();
            const Offset before = sum.exclusive(tile < args.tiles ? row[tile] : 0);
            if (tile < args.tiles) row[tile] = total + before;
            total += sum.total();
            block_sync();
        }
        if (thread_id() == 0)
            static_cast<Offset*>(args.totals)[args.pass * DIGITS + block_id()] = total;
    }
};

} // namespace ht
