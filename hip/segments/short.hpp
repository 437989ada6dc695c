// Sorts on chip the short segments that start in each window, and copies every other item.
//
// No item leaves its segment, so a position always tells which segment an item is in.
#pragma once
#include "segments/common.hpp"

namespace ht {

template <class Order, class Config> struct SegmentsShort {
    using Args = SegmentArgs;
    using Keys = KeyColumn<Config>;
    using Values = ValueColumn<Config>;
    using Key = typename Keys::Item;
    using Less = KeyLess<Order, Config>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = Config::TILE;
    static constexpr u32 WINDOW = Config::WINDOW, WORDS = TILE / 32 + 2, NONE = WORDS * 32;
    static constexpr bool CHECKED = !Order::IS_VALID, TRACKED = Values::EXISTS || CHECKED;
    using Tile = MergeTile<Key, Config, TRACKED, false>;
    static_assert(WINDOW % 32 == 0 && TILE % 32 == 0 && 2 * WINDOW >= TILE, "whole words of heads");

    struct Shared {
        Tile tile;
        // The plan's, from the start of the window.
        u32 heads[WORDS];
        // For each thread's first slot, the segment that it is in.
        u16 begins[THREADS], ends[THREADS];
        u16 owners[CHECKED ? TILE : 1];
        BlockAny any_long, any_misfit;

        // The first head at or after a place, or `NONE`.
        HT_FN u32 next_head(u32 at) const {
            u32 word = at / 32, bits = heads[word] & ~0u << at % 32;
            while (!bits && ++word < WORDS) bits = heads[word];
            return bits ? word * 32 + count_ones(~bits & (bits - 1)) : NONE;
        }

        // The last at or before it. There must be one.
        HT_FN u32 last_head(u32 at) const {
            u32 word = at / 32, bits = heads[word] & ~0u >> (31 - at % 32);
            while (!bits) bits = heads[--word];
            return word * 32 + 63 - leading_zeros(bits);
        }
    };

    // Where no segment has 64 items, each item counts those of its segment that go before it.
    static HT_FN void sort_by_counting(Shared& shared, u32 begin, u32 count, const Less& less) {
        Tile& tile = shared.tile;
        Key own[ITEMS];
        u32 ranks[ITEMS];
        Tile::striped(count, [&](u32 i, u32 slot) HT_INLINE {
            const u32 end = shared.next_head(begin + slot + 1) - begin;
            own[i] = tile.keys[slot];
            ranks[i] = shared.last_head(begin + slot) - begin;
            for (u32 other = ranks[i]; other < end; other++) {
                const Key key = tile.keys[other];
                ranks[i] += other < slot ? !less(own[i], key) : other > slot && less(key, own[i]);
            }
        });
        block_sync();
        Tile::striped(count, [&](u32 i, u32 slot) {
            tile.keys[ranks[i]] = own[i];
            if constexpr (TRACKED) tile.origins[ranks[i]] = u16(slot);
        });
        block_sync();
    }

    // A merge sort in which each merge takes only the segment that lies across the two runs.
    static HT_FN void sort_by_merging(Shared& shared, u32 begin, u32 count, const Less& less) {
        Tile& tile = shared.tile;
        const u32 own = thread_id() * ITEMS;
        u32 joined = 0;
        if (own < count) {
            shared.begins[thread_id()] = u16(shared.last_head(begin + own) - begin);
            shared.ends[thread_id()] = u16(shared.next_head(begin + own + 1) - begin);
            const u32 next = begin + own + 1, word = smaller(next / 32 + 1, WORDS - 1);
            joined = ~u32((u64(shared.heads[word]) << 32 | shared.heads[next / 32]) >> next % 32);
            joined &= ((1u << smaller(count - own, ITEMS)) - 1) >> 1;
        }
        tile.sort_own(joined, less);

        HT_NO_UNROLL
        for (u32 threads = 1; threads * ITEMS < count; threads *= 2) {
            const u32 second = (thread_id() & ~(2 * threads - 1)) + threads;
            const u32 middle = second * ITEMS, run = threads * ITEMS;
            Runs runs{};
            if (middle < count && shared.begins[second] < middle) {
                runs = {larger<u32>(shared.begins[second], middle - run), middle, middle,
                        smaller<u32>(shared.ends[second], middle + run)};
            }
            const u32 first = larger(own, runs.a_begin), end = smaller(own + ITEMS, runs.b_end);
            Key keys[ITEMS];
            u32 from[ITEMS];
            if (first < end) {
                merge_share(tile.keys, runs, first - runs.a_begin, less, keys, from);
                HT_UNROLL
                for (u32 i = 0; TRACKED && i < ITEMS; i++) from[i] = tile.origins[from[i]];
            }
            block_sync();
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (first + i >= end) break;
                tile.keys[first + i] = keys[i];
                if constexpr (TRACKED) tile.origins[first + i] = u16(from[i]);
            }
            block_sync();
        }
    }

    // Whether each slot holds an item of its own.
    static HT_FN bool is_permutation(Shared& shared, u32 count) {
        const u16* origins = shared.tile.origins;
        for (u32 slot = thread_id(); slot < count; slot += THREADS) {
            if (origins[slot] < count) shared.owners[origins[slot]] = u16(slot);
        }
        block_sync();
        bool fits = true;
        for (u32 slot = thread_id(); slot < count; slot += THREADS)
            fits &= origins[slot] < count && shared.owners[origins[slot]] == slot;
        return !shared.any_misfit(!fits);
    }

    static HT_FN void copy(const Columns& columns, u64 from, u64 to) {
        for (u64 i = from + thread_id(); i < smaller(to, columns.len); i += THREADS) {
            if (columns.keys_in != columns.keys_out)
                Keys::store(columns.keys_out, i, Keys::load_or_position(columns.keys_in, i));
            if (Values::EXISTS && columns.values_in != columns.values_out)
                Values::store(columns.values_out, i,
                              Values::load_or_position(columns.values_in, i));
        }
    }

    static HT_FN void run(const Args& args, const Order& order, Shared& shared) {
        const Columns& columns = args.columns;
        const u64 base = u64(block_id()) * WINDOW;
        for (u32 word = thread_id(); word < WORDS; word += THREADS)
            shared.heads[word] = args.plan.heads[base / 32 + word];
        shared.any_long.reset();
        shared.any_misfit.reset();
        block_sync();

        // The block's part of the input runs from a head to a head, where there is one near enough.
        const u32 head = shared.next_head(0), next = shared.next_head(WINDOW);
        const u32 low = block_id() > 0 && head <= TILE - WINDOW ? head : 0;
        const u32 high = next <= TILE ? next : WINDOW;
        const u32 begin = smaller(head, high);
        const u32 end = next <= TILE || head >= WINDOW ? high : shared.last_head(WINDOW - 1);
        copy(columns, base + low, base + begin);
        copy(columns, base + end, base + high);
        if (begin == end) return;

        const u32 count = end - begin;
        const u64 first = base + begin;
        const Less less{order, args.records};
        Tile& tile = shared.tile;
        bool is_long = false;
        for (u32 word = begin / 32 + thread_id(); word < end / 32; word += THREADS)
            is_long |= shared.heads[word] == 0;
        // Two items may be counted to one slot, which then leaves another as it starts here.
        for (u32 slot = thread_id(); CHECKED && slot < count; slot += THREADS)
            tile.origins[slot] = TILE;
        tile.load(count, [&](u32 slot) {
            return Config::INDIRECT ? bit_cast<Key>(first + slot)
                                    : Keys::load(columns.keys_in, first + slot);
        });
        if (shared.any_long(is_long))
            sort_by_merging(shared, begin, count, less);
        else
            sort_by_counting(shared, begin, count, less);
        if (CHECKED && !is_permutation(shared, count)) return copy(columns, first, first + count);
        tile.store(columns, first, count, [&](u32 slot) {
            return Values::load_or_position(columns.values_in, first + tile.origins[slot]);
        });
    }
};

} // namespace ht
