// Writes an expansion's items, at much the same cost for each whatever the counts are.
//
// A block's unit of work is a window of the output whose items all come from one tile of counts.
// The output is cut into pieces. Each tile has a window that runs to the end of the second piece
// that it touches, and one more for each later piece, which finds its tile by a search.
#pragma once
#include "block/scan.hpp"
#include "core/len.hpp"
#include "views/items.hpp"
#include "wave/search.hpp"

namespace ht {

template <class Parts, class Config> struct ExpandItems {
    // It holds any count, since their total fits the output.
    using Count = Unsigned<Config::COUNT_BYTES>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    static constexpr u32 PIECE = Config::PIECE, GROUPS = (2 * PIECE / 32 + THREADS - 1) / THREADS;
    static constexpr u32 BATCH = 4;
    static_assert(2 * PIECE < 1 << 16 && TILE <= 1 << 16, "an owner has 16 bits for each");

    // A bit for each of 32 slots, set if it has a count's last item, and how many are set before.
    struct alignas(8) Group {
        u32 lasts, before;
    };

    struct Shared {
        union {
            Count counts[TILE];
            // For each count with items in the window, its place in the tile above its first slot.
            // The spare ones keep a lazy input in bounds even if it has changed since it was
            // summed.
            u32 owners[TILE + ITEMS + 1];
        };
        Group groups[GROUPS * THREADS];
        BlockSum<Count, THREADS> starts;
        BlockSum<u32, THREADS> marks;
        // The items of the first owner that come before the window.
        Count skipped;
    };

    struct Item {
        u32 in_tile;
        Count rank;
    };

    // Slots count from a multiple of a wave's width, so that a wave's stores are aligned.
    struct Window {
        u64 first_index, origin;
        // The slots to write, and how many of the tile's items come before those.
        u32 begin, end;
        Count skipped;

        // The slot of one of the tile's items, or the nearer bound.
        HT_FN u32 slot_of(Count item) const {
            return begin + u32(smaller<Count>(item - smaller(item, skipped), end - begin));
        }

        HT_FN u32 first_own_slot() const {
            return thread_id() + (thread_id() < begin ? THREADS : 0);
        }

        HT_FN void store(const Parts& parts, u64 at, const Item& item) const {
            const u64 index = first_index + item.in_tile, rank = item.rank;
            typename decltype(parts.output)::Item pair{};
            copy_bytes((u8*)&pair + Config::INDEX_AT, &index, Config::INDEX_BYTES);
            copy_bytes((u8*)&pair + Config::RANK_AT, &rank, Config::RANK_BYTES);
            parts.output.store(at, pair);
        }

        // Stores what `next` gives for each of the thread's slots in turn. The stores of a batch
        // share the work of finding their address.
        template <class Next> HT_FN void fill(const Parts& parts, Next next) const {
            u32 slot = first_own_slot();
            for (; slot + (BATCH - 1) * THREADS < end; slot += BATCH * THREADS) {
                Item items[BATCH];
                HT_UNROLL
                for (u32 i = 0; i < BATCH; i++) items[i] = next(slot + i * THREADS);
                HT_UNROLL
                for (u32 i = 0; i < BATCH; i++) store(parts, origin + slot + i * THREADS, items[i]);
            }
            HT_NO_UNROLL
            for (; slot < end; slot += THREADS) store(parts, origin + slot, next(slot));
        }
    };

    // If all of a tile's counts are the same, they need not be read again.
    static HT_FN void write_even(const Parts& parts, const Window& window, Count count) {
        const Count first = window.skipped + (window.first_own_slot() - window.begin);
        const Item step{u32(THREADS / count), THREADS % count};
        Item next{u32(first / count), first % count};
        window.fill(parts, [&](u32) {
            const Item item = next;
            const bool carries = item.rank >= count - step.rank;
            next.in_tile += step.in_tile + carries;
            next.rank += carries ? step.rank - count : step.rank;
            return item;
        });
    }

    // How many counts have their last item before this slot.
    static HT_FN u32 owner_of(const Shared& shared, u32 slot) {
        const Group group = shared.groups[slot / 32];
        return group.before + count_ones(group.lasts & ((1u << slot % 32) - 1));
    }

    // No two counts end at the same slot, so adding a bit sets it.
    static HT_FN void mark_lasts(Shared& shared, const Window& window, Count start,
                                 const Count (&counts)[ITEMS]) {
        u32 from = window.slot_of(start), group = 0, lasts = 0;
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const u32 to = window.slot_of(start += counts[i]);
            if (to <= from) continue;
            if (lasts && (to - 1) / 32 != group) {
                shared_add(&shared.groups[group].lasts, lasts);
                lasts = 0;
            }
            group = (to - 1) / 32, lasts |= 1u << (to - 1) % 32, from = to;
        }
        if (lasts) shared_add(&shared.groups[group].lasts, lasts);
    }

    static HT_FN void count_marks(Shared& shared) {
        Group* own = shared.groups + thread_id() * GROUPS;
        u32 marks = 0;
        HT_UNROLL
        for (u32 i = 0; i < GROUPS; i++) marks += count_ones(own[i].lasts);
        u32 before = shared.marks.exclusive(marks);
        HT_UNROLL
        for (u32 i = 0; i < GROUPS; i++) own[i].before = before, before += count_ones(own[i].lasts);
    }

    static HT_FN void list_owners(Shared& shared, const Window& window, Count start,
                                  const Count (&counts)[ITEMS]) {
        u32 from = window.slot_of(start), owner = owner_of(shared, from);
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const u32 to = window.slot_of(start + counts[i]);
            if (to > from) {
                if (owner == 0) shared.skipped = window.skipped - start;
                shared.owners[owner++] = (thread_id() * ITEMS + i) << 16 | from;
            }
            from = to, start += counts[i];
        }
    }

    // A thread takes a row of neighbouring counts, and marks where the items of each end.
    static HT_FN void write_uneven(const Parts& parts, Shared& shared, const Window& window,
                                   u32 len) {
        Count counts[ITEMS], total = 0;
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const u32 at = i * THREADS + thread_id();
            counts[i] = at < len ? Count(parts.counts.load(window.first_index + at)) : 0;
        }
        // The block may still be writing its last window.
        block_sync();
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) shared.counts[i * THREADS + thread_id()] = counts[i];
        HT_UNROLL
        for (u32 i = 0; i < GROUPS; i++) shared.groups[i * THREADS + thread_id()].lasts = 0;
        block_sync();
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) total += counts[i] = shared.counts[thread_id() * ITEMS + i];
        const Count start = shared.starts.exclusive(total);
        const bool has_items = window.slot_of(start) < window.slot_of(start + total);
        if (has_items) mark_lasts(shared, window, start, counts);
        block_sync();
        count_marks(shared);
        block_sync();
        if (has_items) list_owners(shared, window, start, counts);
        block_sync();

        const Count skipped = shared.skipped;
        window.fill(parts, [&](u32 slot) {
            const u32 number = owner_of(shared, slot), owner = shared.owners[number];
            return Item{owner >> 16, slot - (owner & 0xffff) + (number == 0 ? skipped : 0)};
        });
    }

    static HT_FN void run(const ExpandArgs& args, const Parts& parts, Shared& shared) {
        const u64 total = *args.total, len = live(args.len), tiles = (len + TILE - 1) / TILE;
        if (total == 0) return;
        for (u64 unit = block_id(); unit < tiles + (total - 1) / PIECE; unit += block_count()) {
            const bool is_piece = unit >= tiles;
            const u64 piece = (unit - tiles + 1) * PIECE;
            const auto is_before = [&](u64 tile) { return args.ends[tile] <= piece; };
            const u64 tile = is_piece ? wave_partition_point(0, tiles, is_before) : unit;
            const u64 start = tile > 0 ? args.ends[tile - 1] : 0,
                      reach = (start / PIECE + 2) * PIECE;
            const u64 begin = is_piece ? piece : start, origin = begin / WAVE * WAVE;
            const u64 end = smaller(args.ends[tile], is_piece ? piece + PIECE : reach);
            const Count common = Count(args.common[tile]);
            if (begin == end || (is_piece && piece < reach)) continue;
            const Window window{tile * TILE, origin, u32(begin - origin), u32(end - origin),
                                Count(begin - start)};
            if (common > 0)
                write_even(parts, window, common);
            else
                write_uneven(parts, shared, window, u32(smaller<u64>(TILE, len - tile * TILE)));
        }
    }
};

} // namespace ht
