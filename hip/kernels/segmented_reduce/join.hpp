// Joins `init` and each segment's pieces, and writes the outputs unless the offsets were refused.
//
// A segment's last piece is in `totals`. Any before it are the `carries` of the tiles that it
// crosses. A block joins those that end in its group of tiles, of which only one starts before it.
#pragma once
#include "core/len.hpp"
#include "views/items.hpp"
#include "wave/fold.hpp"

namespace ht {

template <class Parts, class Config> struct JoinPieces {
    using Item = typename decltype(Parts::totals)::Item;
    static constexpr u32 THREADS = Config::THREADS, WAVES = THREADS / WAVE, GROUP = Config::GROUP;
    static constexpr u32 STRETCH = WAVE * Config::ITEMS, BATCH = smaller(Config::ITEMS, 4u);

    struct Shared {
        Item of_waves[WAVES];
    };

    static HT_FN void finish(const Parts& parts, u64 segment, const Item& carry) {
        const Item total = parts.op(carry, parts.totals.load(segment));
        parts.output.store(segment, parts.op(parts.init.load(0), total));
    }

    // The whole block takes a segment that may cross any number of tiles.
    static HT_FN void join_long(const Parts& parts, Shared& shared, const TileSpan& span) {
        const u32 len = span.last_tile - span.first_tile;
        const u32 share = larger((len + WAVES - 1) / WAVES, STRETCH);
        const u32 begin = wave_id() * share, end = smaller(begin + share, len);
        Item total{};
        for (u32 at = begin; at < end; at += STRETCH) {
            const Item next = fold_stretch<Config::ITEMS>(parts.carries, span.first_tile + at,
                                                          smaller(end - at, STRETCH), parts.op);
            total = at > begin ? parts.op(total, next) : next;
        }
        if (lane_id() == 0) shared.of_waves[wave_id()] = total;
        block_sync();
        if (thread_id() > 0) return;
        HT_NO_UNROLL
        for (u32 wave = 1; wave * share < len; wave++)
            total = parts.op(total, shared.of_waves[wave]);
        finish(parts, span.segment, total);
    }

    // One wave takes those that lie inside the group, with a lane for each tile.
    static HT_FN void join_inside(const Parts& parts, u32 first, const TileSpan& span) {
        const u32 tile = first + lane_id();
        const bool continues = span.first_tile >= first && span.first_tile < tile;
        Item carry{};
        if (continues) carry = parts.carries.load(tile - 1);
        carry = wave_scan<GROUP>(carry, continues ? tile - 1 - span.first_tile : 0, parts.op);
        if (continues && span.last_tile == tile) finish(parts, span.segment, carry);
    }

    // Those that are empty or lie in one tile. They go first to the blocks that have no group.
    static HT_FN void finish_short(const PieceArgs& args, const Parts& parts, u64 origin) {
        const u64 stride = u64(block_count()) * THREADS;
        u64 at = u64(block_count() - 1 - block_id()) * THREADS + thread_id();
        for (; at < args.segments; at += BATCH * stride) {
            bool is_empty[BATCH], is_short[BATCH];
            Item totals[BATCH] = {};
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++) {
                const u64 segment = smaller(at + i * stride, args.segments - 1);
                const u64 begin = parts.offsets.load(segment) - origin;
                const u64 end = parts.offsets.load(segment + 1) - origin;
                is_empty[i] = begin == end;
                is_short[i] = !is_empty[i] && begin / Config::PIECE == (end - 1) / Config::PIECE;
                if (is_short[i]) totals[i] = parts.totals.load(segment);
            }
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++) {
                if (at + i * stride >= args.segments || !(is_empty[i] || is_short[i])) continue;
                const Item init = parts.init.load(0);
                parts.output.store(at + i * stride, is_empty[i] ? init : parts.op(init, totals[i]));
            }
        }
    }

    static HT_FN void run(PieceArgs args, const Parts& parts, Shared& shared) {
        args.len = live(args.lens[0]), args.segments = live(args.lens[1]);
        if (args.segments == 0) return;
        const u32 first = block_id() * GROUP, tile = first + lane_id();
        const u64 origin = parts.offsets.load(0);
        TileSpan own{0, tile, tile};
        if (lane_id() < GROUP && tile < args.tiles) own = args.spans[tile];
        u32 is_bad = 0;
        for (u32 i = lane_id(); i < args.checkers; i += WAVE) is_bad |= args.verdicts[i];
        if (ballot(is_bad)) return;

        const TileSpan open = broadcast_item(own, 0);
        if (open.first_tile < first && open.last_tile < first + GROUP)
            join_long(parts, shared, open);
        if (wave_id() == WAVES - 1) join_inside(parts, first, own);
        finish_short(args, parts, origin);
    }
};

} // namespace ht
