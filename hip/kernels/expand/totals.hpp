// Checks an expansion's counts, and finds where the items of each tile of them end.
#pragma once
#include "core/len.hpp"
#include "views/items.hpp"
#include "wave/scan.hpp"

namespace ht {

// Sums stop at this. It is over every limit, so it also stands for a count that was refused.
constexpr u64 OVERFLOWED = ~u64(0);

struct SaturatingAdd {
    HT_FN u64 operator()(u64 a, u64 b) const { return a + b < a ? OVERFLOWED : a + b; }
};

template <class Parts, class Config> struct ExpandTotals {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS;
    static constexpr u32 WAVES = THREADS / WAVE, TILE = THREADS * ITEMS;
    struct Shared {
        u64 totals[WAVES];
        bool differs[WAVES];
    };

    // Whether a thread's largest count, and the index of its last that has items, are allowed.
    static HT_FN bool check(const ExpandLimits& limits, const Parts& parts, u64 largest, u64 last) {
        if (decltype(parts.counts)::IS_NEGATABLE && i64(largest) < 0)
            parts.sink.refuse(NEGATIVE_COUNT, largest, 0, true);
        else if (largest > limits.rank + 1)
            parts.sink.refuse(RANK_TOO_LARGE, largest, limits.rank);
        else if (largest > 0 && last > limits.index)
            parts.sink.refuse(INDEX_TOO_LARGE, last, limits.index);
        else
            return true;
        return false;
    }

    static HT_FN void run(const ExpandArgs& args, const Parts& parts, Shared& shared) {
        const u64 first = u64(block_id()) * TILE, len = live(args.len);
        if (first >= len) return;
        const u64 own = first + thread_id(), head = parts.counts.load(first);
        u64 total = 0, largest = 0, differences = 0;
        u32 last = 0;
        const auto add = [&](u32 at, u64 count) {
            total = SaturatingAdd{}(total, count);
            largest = larger(largest, count);
            differences |= count ^ head;
            if (count > 0) last = at;
        };
        if (first + TILE <= len) {
            u64 counts[ITEMS];
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) counts[i] = parts.counts.load(own + i * THREADS);
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) add(i * THREADS, counts[i]);
        } else {
            HT_NO_UNROLL
            for (u32 at = 0; own + at < len; at += THREADS) add(at, parts.counts.load(own + at));
        }
        if (!check(args.limits, parts, largest, own + last)) total = OVERFLOWED;
        total = wave_fold(total, WAVE, SaturatingAdd{});
        bool differs = ballot(differences != 0) != 0;
        if (lane_id() == 0) shared.totals[wave_id()] = total, shared.differs[wave_id()] = differs;
        block_sync();
        if (thread_id() > 0) return;
        HT_UNROLL
        for (u32 wave = 1; wave < WAVES; wave++) {
            total = SaturatingAdd{}(total, shared.totals[wave]);
            differs |= shared.differs[wave];
        }
        args.ends[block_id()] = total;
        args.common[block_id()] = differs ? 0 : head;
    }
};

// One block, of which each wave takes a stretch of the tiles. If the total is refused, it is zero.
template <class Parts, class Config> struct ExpandJoin {
    static constexpr u32 WAVES = Config::THREADS / WAVE, ITEMS = Config::ITEMS;
    struct Shared {
        u64 totals[WAVES];
    };

    // Calls `work` with each lane's tile in a wave's stretch, and its total or else zero.
    template <class Work> static HT_FN void each_tile(const u64* totals, u64 begin, u64 end,
                                                      Work work) {
        for (; begin < end; begin += ITEMS * WAVE) {
            const u64 own = begin + lane_id();
            u64 held[ITEMS];
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++)
                held[i] = own + i * WAVE < end ? totals[own + i * WAVE] : 0;
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) work(own + i * WAVE, held[i]);
        }
    }

    static HT_FN void run(const ExpandArgs& args, const Parts& parts, Shared& shared) {
        const u64 tiles = (live(args.len) + Config::TILE - 1) / Config::TILE;
        const u64 share = (tiles + Config::THREADS - 1) / Config::THREADS * WAVE;
        const u64 begin = wave_id() * share, end = smaller(begin + share, tiles);
        u64 sum = 0;
        each_tile(args.ends, begin, end, [&](u64, u64 own) { sum = SaturatingAdd{}(sum, own); });
        sum = wave_fold(sum, WAVE, SaturatingAdd{});
        if (lane_id() == 0) shared.totals[wave_id()] = sum;
        block_sync();

        const u64 of_wave = lane_id() < WAVES ? shared.totals[lane_id()] : 0;
        const u64 so_far = wave_scan(of_wave, lane_id(), SaturatingAdd{});
        const u64 total = broadcast_item(so_far, WAVE - 1), room = live(args.limits.room);
        if (thread_id() == 0) {
            if (total > args.limits.total)
                parts.sink.refuse(TOTAL_TOO_LARGE, total, args.limits.total);
            else if (total > room)
                parts.sink.refuse(TOO_SHORT, total, room);
            *args.total = total <= smaller(args.limits.total, room) ? total : 0;
            parts.total.store(0, *args.total);
        }
        u64 before = broadcast_item(so_far, wave_id()) - sum;
        each_tile(args.ends, begin, end, [&](u64 tile, u64 own) {
            own = before + wave_scan(own, lane_id(), Add{});
            if (tile < end) args.ends[tile] = own;
            before = broadcast_item(own, WAVE - 1);
        });
    }
};

} // namespace ht
