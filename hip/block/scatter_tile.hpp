// One tile of a stable pass: ranks its items by a digit, and writes those of each digit together.
#pragma once
#include "block/radix_rank.hpp"
#include "core/item.hpp"

namespace ht {

// Offsets that are known before the pass starts: thread `d` holds that of digit `d`.
template <class Offset> struct KnownOffsets {
    Offset own;

    HT_FN void prepare() const {}
    HT_FN void publish(u32) const {}
    HT_FN Offset of_own_digit(u32) const { return own; }
};

// It lives in shared memory.
template <class Config, class Offset> struct ScatterTile {
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;

    // The tile in sorted order.
    typename Keys::Item sorted_keys[TILE + TILE / 32];
    typename Values::Item sorted_values[Values::EXISTS ? TILE + TILE / 32 : 1];
    RadixRank<THREADS, ITEMS> ranking;
    // For each digit, what turns a rank in the tile into a position in the output.
    Offset shifts[DIGITS];

    // Keys that count upward give neighbouring lanes ranks a power of two apart. A gap after every
    // 32 spreads those over the banks of shared memory.
    static HT_FN constexpr u32 padded(u32 rank) { return rank + rank / 32; }

    // Moves the `count` items from position `first`. A tile that is not `FULL` counts its empty
    // slots under the last digit.
    //
    // `digits` is like `KeyDigit`. `offsets` says where the tile's items of each digit go. Every
    // thread calls its `prepare` once the keys are on their way, its `publish` with the tile's
    // count of the thread's own digit, and its `of_own_digit` with the same count as late as it
    // can.
    template <bool FULL, class Digits, class Offsets>
    HT_FN void scatter(const Buffer& from, const Buffer& to, u64 first, u32 count,
                       const Digits& digits, const Offsets& offsets) {
        const u64 own_first = first + striped_index(0, ITEMS);
        const auto each_item = [&](auto work) {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (FULL || striped_index(i, ITEMS) < count) work(i);
            }
        };

        typename Keys::Item keys[ITEMS];
        each_item([&](u32 i) { keys[i] = Keys::load(from.keys, own_first + i * WAVE); });
        offsets.prepare();
        const Ranks<ITEMS> in_wave = ranking.template count_in_waves < FULL &&
                                     Digits::HAS_RUNS > ([&](u32 i) {
                                         return FULL || striped_index(i, ITEMS) < count
                                                    ? digits.of_item(i, keys[i])
                                                    : LAST_DIGIT;
                                     });
        const u32 in_tile = ranking.count_in_tile();
        offsets.publish(in_tile);
        const u32 start = ranking.scan(in_tile);

        const Digits again = digits.afresh();
        Ranks<ITEMS> slots;
        each_item([&](u32 i) {
            const u32 digit = again.of_item(i, keys[i]), rank = ranking.rank(digit, in_wave[i]);
            sorted_keys[padded(rank)] = keys[i];
            again.note(rank, digit);
            if constexpr (Values::EXISTS) slots.set(i, padded(rank));
        });
        // The values are loaded now, to arrive during any look-back.
        typename Values::Item values[ITEMS];
        if constexpr (Values::EXISTS)
            each_item([&](u32 i) {
                values[i] = Values::load_or_position(from.values, own_first + i * WAVE);
            });

        const Offset before = offsets.of_own_digit(in_tile);
        if (thread_id() < DIGITS) shifts[thread_id()] = before - start;
        if constexpr (Values::EXISTS)
            each_item([&](u32 i) { sorted_values[slots[i]] = values[i]; });
        block_sync();

        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const u32 rank = i * THREADS + thread_id(),
                      slot = padded(i * THREADS) + padded(thread_id());
            if (!FULL && rank >= count) break;
            const typename Keys::Item key = sorted_keys[slot];
            const Offset at = shifts[digits.of_rank(rank, key)] + rank;
            if (!Values::EXISTS || to.keys) Keys::store(to.keys, at, key);
            if constexpr (Values::EXISTS) Values::store(to.values, at, sorted_values[slot]);
        }
    }
};

} // namespace ht
