// Finds the first flag that is set. A grid that fills the device once takes tiles in order, by
// ticket, until a block has a hit. All the tiles before that one have been taken by then.
#pragma once
#include "block/merge_tile.hpp"
#include "core/len.hpp"
#include "views/items.hpp"
#include "wave/scan.hpp"

namespace ht {

constexpr u64 NO_HIT = ~u64(0);

// The earliest of the threads' hits. It lives in shared memory, and serves once.
template <u32 THREADS> struct Earliest {
    u64 of_waves[THREADS / WAVE];

    // Every thread calls this, and all get the same answer.
    HT_FN u64 operator()(u64 hit) {
        hit = wave_fold(hit, WAVE, [](u64 a, u64 b) { return smaller(a, b); });
        if (lane_id() == 0) of_waves[wave_id()] = hit;
        block_sync();
        HT_UNROLL
        for (u32 wave = 0; wave < THREADS / WAVE; wave++) hit = smaller(hit, of_waves[wave]);
        return hit;
    }
};

template <class Parts, class Config> struct FindInTiles {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    static_assert(ITEMS <= 32, "a word has a bit for each round");
    using Test = decltype(decltype(Parts::flags)::function);
    struct Shared {
        u64 ticket;
        BlockAny any;
        Earliest<THREADS> earliest;
    };

    // A bit for each round in which this thread's flag is set. `left` items remain from `first`.
    static HT_FN u32 test(const Parts& parts, u64 first, u64 left) {
        const u64 own = first + thread_id();
        u32 rounds = 0;
        if (left >= TILE) {
            // No load is moved ahead of a test that may fault, so they all come first.
            decltype(parts.flags.inner.load(0)) items[ITEMS];
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) items[i] = parts.flags.inner.load(own + i * THREADS);
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++)
                rounds |= u32(parts.flags.function(bit_cast<typename Test::Input>(items[i]))) << i;
        } else {
            for (u32 i = 0; i * THREADS + thread_id() < u32(left); i++)
                rounds |= u32(parts.flags.load(own + i * THREADS)) << i;
        }
        return rounds;
    }

    static HT_FN void run(const FindArgs& args, const Parts& parts, Shared& shared) {
        const u64 len = live(args.len), tiles = len / TILE + (len % TILE > 0);
        u64 hit = NO_HIT;
        shared.any.reset();
        // Without this barrier NVRTC 13.0 joins the first thread's two branches. That gives the
        // loop two ways in, and the thread then never rejoins its wave.
        block_sync();
        for (;;) {
            if (thread_id() == 0) shared.ticket = global_add(args.ticket, u64(1));
            block_sync();
            if (shared.ticket >= tiles) break;
            const u64 first = shared.ticket * TILE;
            const u32 rounds = test(parts, first, len - first);
            if (!shared.any(rounds != 0)) continue;
            // No ticket from now on is for a tile.
            if (thread_id() == 0) global_store(args.ticket, tiles);
            if (rounds) hit = first + count_ones(~rounds & (rounds - 1)) * THREADS + thread_id();
            hit = shared.earliest(hit);
            break;
        }
        if (thread_id() == 0) args.hits[block_id()] = hit;
    }
};

// Writes the earliest of the blocks' hits. If a function faulted somewhere, it also computes the
// flags up to that hit again, and this time a fault is reported.
template <class Parts, class Config> struct FindEarliest {
    using Shared = Earliest<Config::THREADS>;

    static HT_FN void run(const FindArgs& args, const Parts& parts, Shared& earliest) {
        const bool has_faulted = *args.fault != 0;
        if (block_id() > 0 && !has_faulted) return;
        u64 hit = NO_HIT;
        for (u32 i = thread_id(); i < args.blocks; i += Config::THREADS)
            hit = smaller(hit, args.hits[i]);
        hit = earliest(hit);
        const u64 len = live(args.len);
        if (block_id() == 0 && thread_id() == 0)
            parts.position.store(0, args.none_is_len ? smaller(hit, len) : hit);
        if (has_faulted)
            grid_stride<Config::THREADS>(hit < len ? hit + 1 : len,
                                         [&](u64 i) { parts.flags.load(i); });
    }
};

} // namespace ht
