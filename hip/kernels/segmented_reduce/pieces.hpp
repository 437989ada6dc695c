// Folds each segment's piece of each tile into scratch. Tiles count from the first offset.
//
// The first blocks check the offsets, beside the others, so that the items need not wait for that.
// The others therefore stay in bounds whatever the offsets are.
#pragma once
#include "core/len.hpp"
#include "kernels/segmented_reduce/tile.hpp"
#include "wave/search.hpp"

namespace ht {

template <class Parts, class Config> struct ReducePieces {
    using Tile = SegmentedTile<typename decltype(Parts::input)::Item, Config>;
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = Tile::TILE;

    struct Shared {
        typename Tile::Shared tile;
        // A word for each thread's row.
        u32 heads[THREADS];
        // How many segments end by the tile's start, and by its end.
        u64 ended[2];
        u32 is_bad;
    };

    // Calls `work` with each segment of a range and its two offsets, with many loads in flight.
    template <u32 BATCH, class Work>
    static HT_FN void each_segment(const Parts& parts, u64 low, u64 high, Work work) {
        for (u64 at = low + thread_id(); at < high; at += BATCH * THREADS) {
            u64 begins[BATCH], ends[BATCH];
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++) {
                const u64 segment = smaller(at + i * THREADS, high - 1);
                begins[i] = parts.offsets.load(segment);
                ends[i] = parts.offsets.load(segment + 1);
            }
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++) {
                if (at + i * THREADS < high) work(at + i * THREADS, begins[i], ends[i]);
            }
        }
    }

    static HT_FN void check(const PieceArgs& args, const Parts& parts, Shared& shared) {
        if (thread_id() == 0) shared.is_bad = 0;
        block_sync();
        const u64 low = block_id() * args.per_checker;
        const u64 high = smaller(low + args.per_checker, args.segments);
        u64 bad = high;
        each_segment<8>(parts, low, high, [&](u64 segment, u64 begin, u64 end) {
            if (begin > end || end > args.len) bad = smaller(bad, segment);
        });
        if (bad < high) {
            const u64 past = larger(parts.offsets.load(bad), parts.offsets.load(bad + 1));
            if (past > args.len)
                parts.sink.refuse(BAD_OFFSET, past, args.len,
                                  decltype(parts.offsets)::IS_NEGATABLE);
            else
                parts.sink.refuse(FALLING_OFFSET, bad + 1, args.segments + 1);
            shared_store(&shared.is_bad, 1);
        }
        block_sync();
        if (thread_id() == 0) args.verdicts[block_id()] = shared.is_bad;
    }

    // How many segments end by `at`. A wave looks first where that would be if all were alike.
    static HT_FN u64 ended_by(const Parts& parts, u64 segments, u64 at, f32 fraction) {
        const auto ends_by = [&](u64 segment) { return parts.offsets.load(segment + 1) <= at; };
        const u64 guess = smaller(u64(fraction * f32(segments)), segments);
        const u64 from = guess - smaller<u64>(guess, WAVE / 2), to = smaller(from + WAVE, segments);
        const u64 near =
            from + count_ones(ballot(from + lane_id() < to && ends_by(from + lane_id())));
        return wave_partition_point(near > from ? near : 0, near < to ? near : segments, ends_by);
    }

    // Calls `work` with each segment that has its last item in the tile, and that item's slot.
    template <class Work> static HT_FN void each_end(const Parts& parts, const Shared& shared,
                                                     u64 first, u32 count, Work work) {
        u64 low = shared.ended[0];
        const u64 high = shared.ended[1];
        if (Tile::STAGES && high <= low + TILE) {
            return each_segment<4>(parts, low, high, [&](u64 segment, u64 begin, u64 end) {
                if (begin < end && end - 1 - first < count) work(segment, u32(end - 1 - first));
            });
        }
        // Any number may be empty, so a thread searches for those that end in its own row.
        const u32 row_end = smaller((thread_id() + 1) * ITEMS, count);
        for (u32 slot = thread_id() * ITEMS; slot < row_end; slot++, low++) {
            for (u64 limit = high; low < limit;) {
                const u64 middle = (low + limit) / 2;
                if (parts.offsets.load(middle + 1) <= first + slot)
                    low = middle + 1;
                else
                    limit = middle;
            }
            if (low >= high || parts.offsets.load(low + 1) - 1 - first >= row_end) return;
            work(low, slot = u32(parts.offsets.load(low + 1) - 1 - first));
        }
    }

    static HT_FN void run(PieceArgs args, const Parts& parts, Shared& shared) {
        args.len = live(args.lens[0]), args.segments = live(args.lens[1]);
        if (args.segments == 0) return;
        if (block_id() < args.checkers) return check(args, parts, shared);
        const u32 number = block_id() - args.checkers;
        const u64 limit = smaller(parts.offsets.load(args.segments), args.len);
        const u64 origin = smaller(parts.offsets.load(0), limit);
        const u64 first = origin + u64(number) * TILE;
        if (first >= limit) {
            if (thread_id() == 0) args.spans[number] = {0, number, number};
            return;
        }
        Tile tile{shared.tile, u32(smaller<u64>(TILE, limit - first))};
        tile.load(parts.input, first);
        shared.heads[thread_id()] = 0;
        for (u32 side = wave_id(); side < 2; side += Tile::WAVES) {
            const u64 at = first + side * tile.count;
            const u64 ended =
                ended_by(parts, args.segments, at, f32(at - origin) / f32(limit - origin));
            if (lane_id() == 0) shared.ended[side] = ended;
        }
        tile.stage();
        block_sync();

        // No two threads set the same bit, so adding it will do.
        each_end(parts, shared, first, tile.count, [&](u64, u32 last) {
            if (++last < tile.count) shared_add(shared.heads + last / ITEMS, 1u << last % ITEMS);
        });
        if (thread_id() == THREADS - 1) {
            const u64 segment = smaller(shared.ended[0], args.segments - 1);
            args.spans[number] = {segment, u32((parts.offsets.load(segment) - origin) / TILE),
                                  u32((parts.offsets.load(segment + 1) - 1 - origin) / TILE)};
        }
        block_sync();
        tile.fold(shared.heads[thread_id()], parts.op);
        each_end(parts, shared, first, tile.count,
                 [&](u64 segment, u32 last) { parts.totals.store(segment, *tile.slot(last)); });
        if (thread_id() == (tile.count - 1) / ITEMS)
            parts.carries.store(number, *tile.slot(tile.count - 1));
    }
};

} // namespace ht
