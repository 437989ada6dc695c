// What the radix sort's kernels share. See src/prim/radix_sort.rs.
//
// No key is ever changed: each digit is computed from the item as it is needed.
#pragma once
#include "block/radix_rank.hpp"
#include "core/item.hpp"
#include "core/order.hpp"

namespace ht {

constexpr u32 MAX_PASSES = 64 / DIGIT_BITS;

// Ranking within one of the finish's bins costs the square of its size. Past this, passes are
// cheaper.
constexpr u32 MAX_BIN = 48;

// What the device decides for a long input, once it has seen the histogram. It starts as zeros.
struct RadixPlan {
    u32 is_unsorted;
    // How many passes run, and which of the part's digits each one sorts by.
    u32 passes;
    u32 digits[MAX_PASSES];
    // Whether the passes sort only by the bits from `prefix_shift` up, leaving buckets to finish.
    u32 finishes, prefix_shift;
    // How many stretches the finish has left to `RadixFinishHard`.
    u32 hard_count;
};

// A stretch of the items.
struct Stretch {
    u64 begin, end;
};

struct Buffer {
    void *keys, *values;
};

struct RadixArgs {
    // Where the whole sort reads and writes.
    Columns columns;
    // The two buffers that the passes take turns on. `home` is the output, if that is wanted.
    Buffer home, spare;
    // For each of the part's digits, the count of each of its values.
    void* totals;
    // A word for each tile and each value of a digit.
    void* table;
    // One for each pass.
    u32* tickets;
    // Null if every digit gets its pass.
    RadixPlan* plan;
    // For each block of the finish, the bucket that its first position lies in.
    Stretch* buckets;
    Stretch* hard;
    u64 tiles;
    // The part of the key, and its bits that matter.
    u32 part, begin, end;
    u32 pass;
    // Whether an input is its own output, so that the first pass must not write there.
    u32 in_place;

    HT_FN u32 digit_count() const { return (end - begin + DIGIT_BITS - 1) / DIGIT_BITS; }
    HT_FN u32 pass_count() const { return plan ? plan->passes : digit_count(); }
    HT_FN u32 digit() const { return plan ? plan->digits[pass] : pass; }
    HT_FN bool finishes() const { return plan && plan->finishes; }

    // Where the items are once `done` of the `count` passes have run. They end at home, unless they
    // started there and the count is odd.
    HT_FN Buffer after(u32 done, u32 count) const {
        if (done == 0)
            return {const_cast<void*>(columns.keys_in), const_cast<void*>(columns.values_in)};
        const bool in_spare = (in_place ? done : count - done) % 2;
        return {in_spare ? spare.keys : home.keys, in_spare ? spare.values : home.values};
    }

    HT_FN Buffer after_all() const { return after(pass_count(), pass_count()); }
};

template <class Order, class Key> HT_FN auto word_of(const Order& order, const Key& key, u32 part) {
    return order.word(bit_cast<typename Order::Item>(key), part);
}

template <class Word> HT_FN u32 digit_of(Word word, u32 shift) {
    return u32(word >> shift) % DIGITS;
}

// Calls `work` with each batch of `len` keys: an array that is loaded at once, and the position of
// its first key. Each further key lies `THREADS` on. Block `block` of `blocks` takes its share.
template <class Keys, u32 THREADS, class Work>
HT_FN void each_batch(const void* keys, u64 len, u32 block, u32 blocks, Work work) {
    constexpr u32 BATCH = sizeof(typename Keys::Item) <= 8 ? 8 : 4;
    u64 at = u64(block) * THREADS * BATCH + thread_id();
    for (; at + (BATCH - 1) * THREADS < len; at += u64(blocks) * THREADS * BATCH) {
        Array<typename Keys::Item, BATCH> batch;
        HT_UNROLL
        for (u32 i = 0; i < BATCH; i++) batch[i] = Keys::load(keys, at + i * THREADS);
        work(batch, at);
    }
    HT_NO_UNROLL
    for (; at < len; at += THREADS) work(Array<typename Keys::Item, 1>{{Keys::load(keys, at)}}, at);
}

template <u32 THREADS, class Key, u64 BATCH, class Work>
HT_FN void each_in_batch(const Array<Key, BATCH>& batch, u64 at, Work work) {
    HT_UNROLL
    for (u32 i = 0; i < BATCH; i++) work(batch[i], at + i * THREADS);
}

// The same, with each key and its position.
template <class Keys, u32 THREADS, class Work>
HT_FN void each_key(const void* keys, u64 len, u32 block, u32 blocks, Work work) {
    each_batch<Keys, THREADS>(keys, len, block, blocks, [&](const auto& batch, u64 at) {
        each_in_batch<THREADS>(batch, at, work);
    });
}

} // namespace ht
