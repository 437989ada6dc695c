// Counts every digit of one part of the key in a single read, and zeroes the look-back table.
#pragma once
#include "radix_sort/common.hpp"

namespace ht {

template <class Order, class Config> struct RadixHistogram {
    using Args = RadixArgs;
    using Keys = KeyColumn<Config>;
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    static constexpr u32 THREADS = Config::THREADS;
    static constexpr u32 PASSES = (smaller(Order::KEY_BITS, 64u) + DIGIT_BITS - 1) / DIGIT_BITS;
    // Loads in flight in each thread.
    static constexpr u32 BATCH = Config::KEY_BYTES <= 8 ? 8 : 4;
    struct Shared {
        u32 counts[PASSES * DIGITS];
    };

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        for (u32 i = thread_id(); i < PASSES * DIGITS; i += THREADS) shared.counts[i] = 0;
        grid_stride<THREADS>(args.tiles * DIGITS,
                             [&](u64 i) { static_cast<Offset*>(args.table)[i] = 0; });
        block_sync();

        const u32 passes = (args.end - args.begin + DIGIT_BITS - 1) / DIGIT_BITS;
        const auto count = [&](const typename Keys::Item& key) {
            const auto word = word_of(order, key, args.part) >> args.begin;
            HT_UNROLL
            for (u32 pass = 0; pass < PASSES; pass++) {
                if (pass < passes)
                    shared_add(&shared.counts[pass * DIGITS + digit_of(word, pass * DIGIT_BITS)],
                               1);
            }
        };
        const u64 len = args.columns.len, stride = u64(block_count()) * THREADS * BATCH;
        u64 at = u64(block_id()) * THREADS * BATCH + thread_id();
        for (; at + (BATCH - 1) * THREADS < len; at += stride) {
            typename Keys::Item keys[BATCH];
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++)
                keys[i] = Keys::load(args.columns.keys_in, at + i * THREADS);
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++) count(keys[i]);
        }
        for (; at < len; at += THREADS) count(Keys::load(args.columns.keys_in, at));
        block_sync();

        for (u32 i = thread_id(); i < passes * DIGITS; i += THREADS) {
            if (shared.counts[i])
                global_add(static_cast<Offset*>(args.totals) + i, Offset(shared.counts[i]));
        }
    }
};

} // namespace ht
