// One radix pass over the long segments: count each tile's digits, and after a scan of all the
// counts, move its items.
#pragma once
#include "kernels/radix_sort/common.hpp"
#include "kernels/segmented_sort/common.hpp"

namespace ht {

template <class Order, class Config> struct SegmentPass {
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    static constexpr u32 TILE = Config::THREADS * Config::ITEMS;
    static_assert(ENTRIES == DIGITS, "an entry for each digit");
    Columns columns;
    u64 first;
    u32 count;
    // The segment's first entry, and that of this tile and this thread's digit.
    Offset *entries, *entry;

    HT_FN SegmentPass(const SegmentArgs& args, const SegmentTile& tile, u64 number) {
        columns = args.segment<Config>(tile, args.pass % 2 == 0, args.pass % 2 == 1);
        first = tile.index * TILE;
        count = u32(smaller<u64>(TILE, tile.len - first));
        entries = static_cast<Offset*>(args.table) + (number - tile.index) * DIGITS;
        entry = entries + thread_id() * ((tile.len + TILE - 1) / TILE) + tile.index;
    }

    template <class Key>
    static HT_FN u32 digit(const SegmentArgs& args, const Order& order, const Key& key) {
        return digit_of(word_of(order, key, u32(args.part)), u32(args.shift));
    }
};

template <class Order, class Config> struct SegmentsCount {
    using Args = SegmentArgs;
    using Pass = SegmentPass<Order, Config>;
    struct Shared {
        u32 counts[DIGITS];
    };

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        args.each_tile([&](const SegmentTile& tile, u64 number) {
            const Pass pass(args, tile, number);
            if (thread_id() < DIGITS) shared.counts[thread_id()] = 0;
            block_sync();
            each_key<KeyColumn<Config>, Config::THREADS>(
                (const u8*)pass.columns.keys_in + pass.first * Config::KEY_BYTES, pass.count, 0, 1,
                [&](const auto& key, u64) {
                    shared_add(shared.counts + Pass::digit(args, order, key), 1);
                });
            block_sync();
            if (thread_id() < DIGITS) *pass.entry = shared.counts[thread_id()];
        });
    }
};

template <class Order, class Config> struct SegmentsScatter {
    using Args = SegmentArgs;
    using Pass = SegmentPass<Order, Config>;
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS;
    struct Shared {
        RadixRank<THREADS, ITEMS> rank;
        // What a rank in the tile adds to become a position in the segment.
        typename Pass::Offset offsets[DIGITS];
        typename Keys::Item keys[Pass::TILE];
        typename Values::Item values[Values::EXISTS ? Pass::TILE : 1];
    };

    // Slots past the end hold the last key, but rank last and are not written.
    static HT_FN void scatter(const Args& args, const Order& order, const Pass& pass,
                              Shared& shared) {
        const Columns& columns = pass.columns;
        const auto at = [&](u32 i) {
            return pass.first + smaller(striped_index(i, ITEMS), pass.count - 1);
        };
        typename Keys::Item keys[ITEMS];
        u32 digits[ITEMS];
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) keys[i] = Keys::load(columns.keys_in, at(i));
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const u32 past_the_end = (pass.count - 1 - striped_index(i, ITEMS)) >> 24;
            digits[i] = Pass::digit(args, order, keys[i]) | past_the_end;
        }
        const Ranks<ITEMS> ranks = shared.rank.count_in_waves([&](u32 i) { return digits[i]; });
        const u32 start = shared.rank.scan(shared.rank.count_in_tile());
        if (thread_id() < DIGITS) shared.offsets[thread_id()] = *pass.entry - *pass.entries - start;
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const u32 rank = shared.rank.rank(digits[i], ranks[i]);
            shared.keys[rank] = keys[i];
            if constexpr (Values::EXISTS)
                shared.values[rank] = Values::load(columns.values_in, at(i));
        }
        block_sync();
        for (u32 rank = thread_id(); rank < pass.count; rank += THREADS) {
            const auto key = shared.keys[rank];
            const typename Pass::Offset to = shared.offsets[Pass::digit(args, order, key)] + rank;
            Keys::store(columns.keys_out, to, key);
            if constexpr (Values::EXISTS)
                Values::store(columns.values_out, to, shared.values[rank]);
        }
    }

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        args.each_tile([&](const SegmentTile& tile, u64 number)
                           HT_INLINE { scatter(args, order, Pass(args, tile, number), shared); });
    }
};

} // namespace ht
