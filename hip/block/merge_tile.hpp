// A tile of keys in shared memory, which a block sorts or merges.
#pragma once
#include "block/merge_path.hpp"
#include "block/row_sort.hpp"
#include "core/item.hpp"

namespace ht {

// One question that a block puts to all its threads. It lives in shared memory.
struct BlockAny {
    u32 votes;

    // A barrier must pass between this and the question.
    HT_FN void reset() {
        if (thread_id() == 0) votes = 0;
    }

    // Every thread calls this, and all get the same answer. It is also a barrier.
    HT_FN bool operator()(bool vote) {
        if (ballot(vote) && lane_id() == 0) shared_add(&votes, 1);
        block_sync();
        return votes > 0;
    }
};

struct InOrder {
    HT_FN u32 operator()(u32 slot) const { return slot; }
};

// With `TRACKED`, each key has an origin: the place that it was loaded into. With `CHECKED`, the
// order may contradict itself. `Config::TILE` is the usual count, and is in the last round of
// slots.
template <class Key, class Config, bool TRACKED, bool CHECKED> struct MergeTile {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = Config::TILE;
    static constexpr u32 ROOM = (THREADS + 1) * ITEMS + 1;
    static_assert(ROOM < 1 << 16, "an origin has 16 bits");

    Key keys[ROOM];
    u16 origins[TRACKED ? ROOM : 1];
    u16 a_begins[CHECKED ? THREADS : 1];

    // Calls `work` with each round and slot of this thread, among the first `count` slots.
    template <class Work> static HT_FN void striped(u32 count, Work work) {
        const auto each = [&](u32 end) {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if ((i + 1) * THREADS <= end || i * THREADS + thread_id() < end)
                    work(i, i * THREADS + thread_id());
            }
        };
        if (count == TILE)
            each(TILE);
        else
            each(count);
    }

    // `key(slot)` loads the key of a slot, and `place(slot)` says where it goes.
    template <class Load, class Place = InOrder> HT_FN void load(u32 count, Load key,
                                                                 Place place = {}) {
        Key loaded[ITEMS] = {};
        striped(count, [&](u32 i, u32 slot) { loaded[i] = key(slot); });
        striped(count, [&](u32 i, u32 slot) { keys[place(slot)] = loaded[i]; });
        block_sync();
    }

    // Puts this thread's run of the tile in place.
    HT_FN void put(const Key (&own)[ITEMS], const u32 (&from)[ITEMS]) {
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            keys[thread_id() * ITEMS + i] = own[i];
            if constexpr (TRACKED) origins[thread_id() * ITEMS + i] = u16(from[i]);
        }
        block_sync();
    }

    // Every thread merges its share of its own runs, which start at a multiple of `ITEMS`. Returns
    // whether the share ended where the next began. If one did not, some keys are lost and others
    // are there twice. `IS_FIRST` says that no key has moved yet.
    template <bool IS_FIRST, class Less> HT_FN bool merge(Runs runs, const Less& less) {
        const u32 taken = thread_id() * ITEMS - runs.a_begin;
        Key own[ITEMS];
        u32 from[ITEMS];
        const Share share = merge_share(keys, runs, taken, less, own, from);
        if constexpr (TRACKED && !IS_FIRST) {
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) from[i] = origins[from[i]];
        }
        if constexpr (CHECKED) a_begins[thread_id()] = u16(share.a_begin);
        block_sync();
        const bool fits =
            !CHECKED || taken + ITEMS >= runs.len() || share.a_end == a_begins[thread_id() + 1];
        put(own, from);
        return fits;
    }

    // Sorts each thread's run of the first `count` keys, which fill the first run. A run's empty
    // slots hold the tile's first two keys in turn, so any two neighbours are real and different
    // items.
    template <class Less> HT_FN void sort_runs(u32 count, const Less& less) {
        const u32 first = thread_id() * ITEMS, own = smaller(count - smaller(first, count), ITEMS);
        Row<Key, ITEMS> row;
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++)
            row.from[i] = first + i, row.keys[i] = keys[i < own ? first + i : i % 2];
        if (own > 1) row.template sort_stably<true>((1u << (own - 1)) - 1, ITEMS, less);
        block_sync();
        put(row.keys, row.from);
    }

    // One thread sorts fewer keys than fill a run.
    template <class Less> HT_FN void sort_by_insertion(u32 count, const Less& less) {
        HT_NO_UNROLL
        for (u32 next = 0; next < count && thread_id() == 0; next++) {
            const Key key = keys[next];
            u32 at = next;
            HT_NO_UNROLL
            for (; at > 0 && less(key, keys[at - 1]); at--) {
                keys[at] = keys[at - 1];
                if constexpr (TRACKED) origins[at] = origins[at - 1];
            }
            keys[at] = key;
            if constexpr (TRACKED) origins[at] = u16(next);
        }
        block_sync();
    }

    // Sorts the first `count` keys, and returns as `merge` does.
    template <class Less> HT_FN bool sort(u32 count, const Less& less) {
        static_assert((THREADS & (THREADS - 1)) == 0, "runs pair up all the way");
        if constexpr (ITEMS == 1) {
            if constexpr (TRACKED) origins[thread_id()] = u16(thread_id());
            block_sync();
        } else if (count < ITEMS) {
            sort_by_insertion(count, less);
        } else {
            sort_runs(count, less);
        }
        bool fits = true;
        HT_NO_UNROLL
        for (u32 threads = 1; threads * ITEMS < count; threads *= 2) {
            const u32 begin = (thread_id() & ~(2 * threads - 1)) * ITEMS, run = threads * ITEMS;
            const u32 middle = smaller(begin + run, count);
            fits &= merge<false>(
                {smaller(begin, count), middle, middle, smaller(begin + 2 * run, count)}, less);
        }
        return fits;
    }

    // Writes the tile from position `first`. `value(slot)` loads the value that goes with a slot.
    template <class Columns, class Load, class Place = InOrder>
    HT_FN void store(const Columns& columns, u64 first, u32 count, Load value,
                     Place place = {}) const {
        using Values = ValueColumn<Config>;
        if (columns.to.keys) {
            striped(count, [&](u32, u32 slot) {
                KeyColumn<Config>::store(columns.to.keys, first + slot, keys[place(slot)]);
            });
        }
        if constexpr (Values::EXISTS) {
            typename Values::Item loaded[ITEMS];
            striped(count, [&](u32 i, u32 slot) { loaded[i] = value(slot); });
            // The values may be sorted in place.
            if (columns.from.values == columns.to.values) block_sync();
            striped(count, [&](u32 i, u32 slot) {
                Values::store(columns.to.values, first + slot, loaded[i]);
            });
        }
    }
};

template <class Order, class Config> using TileOf =
    MergeTile<typename KeyColumn<Config>::Item, Config, ValueColumn<Config>::EXISTS,
              !Order::IS_VALID>;

} // namespace ht
