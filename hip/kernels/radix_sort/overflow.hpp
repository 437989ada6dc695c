// Sorts the stretches that the finish could not: too long for the chip, or with too many keys
// alike. One block takes each, with a pass through global memory for each digit that varies within
// it.
#pragma once
#include "kernels/radix_sort/common.hpp"

namespace ht {

template <class Order, class Config> struct RadixOverflow {
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    struct Shared {
        RadixRank<THREADS, ITEMS> rank;
        // For each digit: first its count, then what turns a rank in a tile into a position.
        u32 places[DIGITS];
        BlockSum<u32, DIGITS> sum;
    };

    static HT_FN Buffer skip(Buffer buffer, u64 count) {
        return {static_cast<u8*>(buffer.keys) + count * Config::KEY_BYTES,
                static_cast<u8*>(buffer.values) + count * Config::VALUE_BYTES};
    }

    static HT_FN void run(const RadixArgs& args, const Order& order, Shared& shared) {
        HT_NO_UNROLL
        for (u32 job = block_id(); job < args.plan->overflows; job += block_count()) {
            // The plan keeps a bucket below a two-hundredth of the input, so 32 bits count it.
            const u64 first = args.overflows[job].begin;
            const u32 len = u32(args.overflows[job].end - first);
            bool at_home = after_all(args).keys == args.home.keys;
            const auto buffer = [&](bool home) {
                return skip({home ? args.home.keys : args.spare.keys,
                             home ? args.home.values : args.spare.values},
                            first);
            };
            HT_NO_UNROLL
            for (u32 shift = args.begin; shift < args.end; shift += DIGIT_BITS) {
                const auto digit = [&](const auto& key) {
                    return digit_of(word_of(order, key, args.part), shift);
                };
                at_home ^= pass(shared, buffer(at_home), buffer(!at_home), len, digit);
            }
            for (u32 i = thread_id(); i < len && !at_home; i += THREADS) {
                move(buffer(false), i, buffer(true), i, Keys::load(buffer(false).keys, i));
            }
        }
    }

    static HT_FN void move(Buffer from, u32 i, Buffer to, u32 j, const typename Keys::Item& key) {
        Keys::store(to.keys, j, key);
        if constexpr (Values::EXISTS) Values::store(to.values, j, Values::load(from.values, i));
    }

    // Returns false, having moved nothing, if all the keys have the same digit.
    template <class Digit> static HT_FN bool pass(Shared& shared, Buffer from, Buffer to, u32 len,
                                                  Digit digit) {
        const bool has_digit = thread_id() < DIGITS;
        if (has_digit) shared.places[thread_id()] = 0;
        block_sync();
        each_key<Keys, THREADS>(from.keys, len, 0, 1, [&](const auto& key, u64) {
            shared_add(&shared.places[digit(key)], 1);
        });
        block_sync();
        const bool varies = shared.places[digit(Keys::load(from.keys, 0))] < len;
        u32 next = shared.sum.exclusive(has_digit ? shared.places[thread_id()] : 0);

        HT_NO_UNROLL
        for (u32 first = 0; first < len && varies; first += TILE) {
            typename Keys::Item keys[ITEMS];
            u32 digits[ITEMS];
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                const u32 at = first + striped_index(i, ITEMS);
                keys[i] = Keys::load(from.keys, smaller(at, len - 1));
                digits[i] = at < len ? digit(keys[i]) : LAST_DIGIT;
            }
            const Ranks<ITEMS> ranks = shared.rank.count_in_waves([&](u32 i) { return digits[i]; });
            const u32 in_tile = shared.rank.count_in_tile(), start = shared.rank.scan(in_tile);
            if (has_digit) shared.places[thread_id()] = next - start;
            next += in_tile;
            block_sync();
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                const u32 at = first + striped_index(i, ITEMS);
                if (at < len)
                    move(from, at, to,
                         shared.places[digits[i]] + shared.rank.rank(digits[i], ranks[i]), keys[i]);
            }
            block_sync();
        }
        return varies;
    }
};

} // namespace ht
