// A set operation in one pass. Each thread walks its share of a tile, and keeps some of the items.
//
// If the inputs are not sorted, shares may overlap or leave gaps. What is written is then still
// items of the inputs, end to end, and the count stops at the room that there is.
#pragma once
#include "block/chain.hpp"
#include "kernels/set_ops/balanced_path.hpp"

namespace ht {

// With `Config::INDIRECT`, a key is not an item but its slot in the tile.
template <class Parts, class Config> struct SetCombine {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    static_assert(ITEMS <= 32, "a word has a bit for each step");
    // How many tiles ahead a block asks for items to be brought into the cache.
    static constexpr u32 AHEAD = (1 << 19) / TILE;
    using Count = Unsigned<Config::COUNT_BYTES>;
    using Key = Choose<Config::INDIRECT, u32, typename decltype(Parts::a)::Item>;
    struct Shared {
        // A walk reads up to `ITEMS` keys past the end, so that its loads need no branch.
        Key tile[TILE + 1 + ITEMS];
        Chain<Count, Config> chain;
    };

    // The items of a tile: those of A in its first slots, and then those of B. A pair at either
    // end can make them one more or one fewer than `TILE`.
    struct Span {
        Cut<u64> first;
        u32 of_a, count;

        HT_FN auto load(const Parts& parts, u32 slot) const {
            const u64 b_offset = first.b - of_a;
            return slot < of_a ? parts.a.load(first.a + slot) : parts.b.load(b_offset + slot);
        }

        HT_FN auto item(const Parts& parts, const Key& key) const {
            if constexpr (Config::INDIRECT)
                return load(parts, key);
            else
                return key;
        }
    };

    static HT_FN Span span_of(const Parts& parts, u64 tile) {
        const auto first = bit_cast<Cut<u64>>(parts.cuts.load(tile));
        const auto end = bit_cast<Cut<u64>>(parts.cuts.load(tile + 1));
        if (end.a < first.a || end.b < first.b) return {first, 0, 0};
        return {first, u32(end.a - first.a), u32(end.a - first.a + end.b - first.b)};
    }

    // As `Chain::read_ahead`, for tiles that start at their cuts.
    static HT_FN void read_ahead(const Parts& parts, u64 len) {
        const u64 tile = u64(block_id()) + AHEAD;
        if (thread_id() != WAVE || tile * TILE >= len) return;
        const Span span = span_of(parts, tile);
        expect(parts.a, span.first.a, span.of_a);
        expect(parts.b, span.first.b, span.count - span.of_a);
    }

    // Each round's index is a constant away from the first's, so a load needs no arithmetic. The
    // round after the last is for the one item that a tile may have too many.
    static HT_FN void load(const Parts& parts, const Span& span, Key* tile) {
        const u64 in_a = span.first.a + thread_id(), in_b = span.first.b - span.of_a + thread_id();
        const i32 a_left = i32(span.of_a - thread_id()), left = i32(span.count - thread_id());
        Key loaded[ITEMS + 1] = {};
        HT_UNROLL
        for (u32 i = 0; i <= ITEMS; i++) {
            const i32 on = i * THREADS;
            if (on < a_left) loaded[i] = parts.a.load(in_a + on);
            if (on >= a_left && on < left) loaded[i] = parts.b.load(in_b + on);
        }
        HT_UNROLL
        for (u32 i = 0; i <= ITEMS; i++) {
            if (i < ITEMS || thread_id() == 0) tile[i * THREADS + thread_id()] = loaded[i];
        }
        block_sync();
    }

    // Takes one item or one pair at each step, and returns a bit for each step whose key is kept.
    // Keys past the end are junk, and are neither compared nor kept.
    static HT_FN u32 walk(const Parts& parts, const Span& span, const Key* tile,
                          Key (&keys)[ITEMS]) {
        const auto key = [&](u32 slot) {
            if constexpr (Config::INDIRECT)
                return slot;
            else
                return tile[slot];
        };
        const auto less = [&](const Key& x, const Key& y) {
            return parts.less(span.item(parts, x), span.item(parts, y));
        };
        const u32 taken = smaller(thread_id() * ITEMS, span.count);
        const Cut<u32> cut = balanced_path(
            taken, {span.of_a, span.count - span.of_a}, key,
            [&](u32 i) { return key(span.of_a + i); }, less);
        const u32 stop = span.of_a + smaller(taken + ITEMS, span.count);
        u32 a = cut.a, b = span.of_a + cut.b, kept = 0;
        Key a_key = key(a), b_key = key(b);
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            const bool only_b = a >= span.of_a || (b < span.count && less(b_key, a_key));
            const bool only_a = !only_b && (b >= span.count || less(a_key, b_key));
            const bool keeps = (only_a && Config::KEEPS_A) || (only_b && Config::KEEPS_B) ||
                               (!only_a && !only_b && Config::KEEPS_PAIRS);
            if (keeps && a + b < stop) kept |= 1u << i;
            // A `?:` would choose between addresses, and keep wide keys out of registers.
            keys[i] = a_key;
            if (only_b && Config::KEEPS_B) keys[i] = b_key;
            if (i + 1 < ITEMS && !only_b) a_key = key(++a);
            if (i + 1 < ITEMS && !only_a) b_key = key(++b);
        }
        return opaque(kept);
    }

    static HT_FN void combine(const ChainArgs& args, const Parts& parts, Shared& shared, u64 tile) {
        const Span span = span_of(parts, tile);
        if constexpr (!Config::INDIRECT) load(parts, span, shared.tile);
        Key keys[ITEMS];
        const u32 kept = walk(parts, span, shared.tile, keys);
        const u32 so_far = wave_scan(count_ones(kept), lane_id(), Add{});
        const u32 of_wave = broadcast(so_far, WAVE - 1);
        Count before = shared.chain.before_wave(args, tile, TILE, of_wave, Add{});
        if (shared.chain.only_totals(args)) return;
        if (tile == 0 && wave_id() == 0) before = 0;

        const u64 room = live(args.capacity.len), end = smaller<u64>(u64(before) + of_wave, room);
        if ((tile + 1) * TILE >= live(args.len) && thread_id() == THREADS - 1)
            *args.capacity.count = end;
        if constexpr (IS_GIVEN<decltype(parts.output)>) {
            // Every thread is done with the tile, so each wave packs its keys in its own stretch.
            Key* packed = shared.tile + wave_id() * WAVE * ITEMS;
            Key* next = packed + (so_far - count_ones(kept));
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (kept >> i & 1) *next++ = keys[i];
            }
            wave_sync();
            const u32 count = u32(end - smaller<u64>(before, end));
            for (u32 at = lane_id(); at < count; at += WAVE)
                parts.output.store(u64(before) + at, span.item(parts, packed[at]));
        }
    }

    static HT_FN void run(ChainArgs args, const Parts& parts, Shared& shared) {
        if (is_too_short(args.capacity, parts.sink)) return;
        args.len = loaded(args.len);
        read_ahead(parts, live(args.len));
        // Whole tiles have no path of their own here, so the work is compiled only once.
        constexpr u64 NONE = ~u64(0);
        u64 own = NONE;
        shared.chain.with_tile(args, Add{}, [&](u64 tile, u32, u32) { own = tile; });
        if (own != NONE) combine(args, parts, shared, own);
    }
};

} // namespace ht
