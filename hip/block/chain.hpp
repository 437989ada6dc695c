// Gives each wave the fold of all the items before its own, under any associative operation.
//
// A wave holds one stretch of a tile, and takes it in rounds of one item a lane. There is no
// identity, and the operation never sees a slot past the end. Tiles are always bracketed the same
// way, so float sums come out the same however the blocks are scheduled.
#pragma once
#include "core/len.hpp"
#include "views/items.hpp"
#include "wave/scan.hpp"

namespace ht {

// Whether the outputs are too short, which is then refused. Every thread gets the same answer.
HT_FN bool is_too_short(const Capacity& capacity, const FaultSink& sink) {
    if (!capacity.needed || *capacity.needed <= live(capacity.len)) return false;
    if (block_id() == 0 && thread_id() == 0) {
        sink.refuse(TOO_SHORT, *capacity.count = *capacity.needed, live(capacity.len));
        if (capacity.failed) *capacity.failed = 1;
    }
    return true;
}

// A tile's or a group's entry for look-back. Each word has half a word of the value, and the state.
// So a reader that finds one state in all of them has the whole value, and relaxed atomics are
// enough.
template <class T> struct Published {
    static constexpr u32 WORDS = (sizeof(T) + 3) / 4;
    enum State : u32 { NOT_YET, OWN, WHOLE };
    u64 words[WORDS];

    HT_FN void store(State state, const T& value) {
        const auto halves = bit_cast<Array<u32, WORDS>>(value);
        HT_UNROLL
        for (u32 i = 0; i < WORDS; i++) global_store(words + i, u64(state) << 32 | halves[i]);
    }

    HT_FN u32 load(T& value) const {
        Array<u32, WORDS> halves;
        u32 state = OWN | WHOLE;
        HT_UNROLL
        for (u32 i = 0; i < WORDS; i++) {
            const u64 word = global_load(words + i);
            halves[i] = u32(word);
            state &= u32(word >> 32);
        }
        value = bit_cast<T>(halves);
        return state;
    }
};

// One block's link in the chain. It lives in shared memory.
template <class T, class Config> struct Chain {
    static constexpr u32 WAVES = Config::THREADS / WAVE, STRETCH = WAVE * Config::ITEMS;
    static constexpr u32 TILE = WAVES * STRETCH;
    T of_waves[WAVES];
    u32 ticket;

    // Calls `work` with the block's tile, and the items in it and in this wave's stretch. A block
    // may wait only for one that has started, so look-back takes its tile by a ticket.
    template <class Op, class Work> HT_FN void with_tile(const ChainArgs& args, const Op& op,
                                                         Work work) {
        const u64 len = live(args.len);
        u64 tile = block_id();
        if constexpr (Config::LOOK_BACK) {
            if (thread_id() == 0) ticket = global_add(args.ticket, 1u);
            block_sync();
            tile = ticket;
        } else if (args.pass == JOIN_TOTALS) {
            if (wave_id() == 0) join(static_cast<T*>(args.table), (len + TILE - 1) / TILE, op);
            return;
        }
        if (tile * TILE >= len) return;
        const u32 count = u32(smaller<u64>(TILE, len - tile * TILE));
        if (Config::ITEMS > 8 && count == TILE)
            work(tile, TILE, STRETCH);
        else
            work(tile, count, smaller(count - smaller(count, wave_id() * STRETCH), STRETCH));
    }

    // A tile waits for the slowest load of all those before it. So each block has a later one's
    // items brought into the cache, where loads are quick and all alike.
    template <class... Parts> static HT_FN void read_ahead(u64 origin, u64 len,
                                                           const Parts&... parts) {
        const u64 first = (u64(block_id()) + (1 << 19) / TILE) * TILE;
        if (thread_id() == WAVE && first < len)
            (expect(parts, origin + first, smaller<u64>(TILE, len - first)), ...);
    }

    static HT_FN u64 first_of_wave(u64 tile) { return tile * TILE + wave_id() * STRETCH; }
    static HT_FN bool only_totals(const ChainArgs& args) {
        return !Config::LOOK_BACK && args.pass == TILE_TOTALS;
    }

    // Every thread calls this, with its wave's total. The result means nothing in the first wave of
    // the first tile, nor in a wave with no items.
    template <class Op>
    HT_FN T before_wave(const ChainArgs& args, u64 tile, u32 count, const T& total, const Op& op) {
        if (lane_id() == 0) of_waves[wave_id()] = total;
        block_sync();
        if (wave_id() == 0) {
            const u32 waves = (count + STRETCH - 1) / STRETCH, lane = lane_id();
            T own =
                wave_scan<WAVES>(of_waves[smaller(lane, waves - 1)], lane < waves ? lane : 0, op);
            const T before = before_tile(args, tile, broadcast_item(own, waves - 1), op);
            if (tile > 0 && lane + 1 < waves && !only_totals(args)) own = op(before, own);
            wave_sync();
            if (lane == 0) of_waves[0] = before;
            if (lane + 1 < waves) of_waves[lane + 1] = own;
        }
        block_sync();
        return of_waves[wave_id()];
    }

    template <class Op>
    static HT_FN T before_tile(const ChainArgs& args, u64 tile, const T& total, const Op& op) {
        if constexpr (Config::LOOK_BACK) {
            return look_back(static_cast<Published<T>*>(args.table), u32(tile), total, op);
        } else {
            T* table = static_cast<T*>(args.table);
            if (only_totals(args) && lane_id() == 0) table[tile] = total;
            T before = total;
            if (tile > 0 && !only_totals(args)) before = table[tile - 1];
            return before;
        }
    }

    // One lane's view of an entry, if it has one.
    struct Watch {
        const Published<T>* entry;
        T value;
        u32 state = Published<T>::OWN;

        HT_FN void look() {
            if (entry) state = entry->load(value);
        }

        HT_FN void wait() {
            while (ballot(state == Published<T>::NOT_YET)) {
                pause();
                if (state == Published<T>::NOT_YET) look();
            }
        }
    };

    // Decoupled look-back (Merrill and Garland, 2016), on groups of a wave's width of tiles. A tile
    // scans those before it in its group, and the last one speaks for the group.
    template <class Op>
    static HT_FN T look_back(Published<T>* tiles, u32 tile, const T& total, const Op& op) {
        using Entry = Published<T>;
        Entry* groups = tiles + block_count();
        const u32 group = tile / WAVE, place = tile % WAVE, lane = lane_id();
        const bool speaks = place == WAVE - 1 && lane == place;
        if (lane == 0) tiles[tile].store(Entry::OWN, total);
        const auto window = [&](i32 end) {
            return end + i32(lane) >= i32(WAVE) ? groups + (end + lane - WAVE) : nullptr;
        };
        Watch near{lane < place ? tiles + (tile - place + lane) : nullptr, total},
            far{window(group), total};
        near.look();
        far.look();
        near.wait();
        const T so_far = wave_scan(near.value, lane <= place ? lane : 0, op);
        if (speaks) groups[group].store(group > 0 ? Entry::OWN : Entry::WHOLE, so_far);
        const T in_group = broadcast_item(so_far, place - 1);
        if (group == 0) return in_group;

        // Back to a group that knows its whole prefix, and then forward one by one.
        T sum{};
        bool has_sum = false;
        for (i32 end = group;;) {
            far.wait();
            u32 next = 0;
            if (const LaneMask whole = ballot(far.state == Entry::WHOLE)) {
                next = 64 - leading_zeros(whole);
                sum = broadcast_item(far.value, next - 1);
                has_sum = true;
            }
            HT_NO_UNROLL
            for (; has_sum && next < WAVE; next++) sum = op(sum, broadcast_item(far.value, next));
            end += has_sum ? i32(WAVE) : -i32(WAVE);
            if (end > i32(group)) break;
            far = {window(end), total};
            far.look();
        }
        if (speaks) groups[group].store(Entry::WHOLE, op(sum, so_far));
        return place > 0 ? op(sum, in_group) : sum;
    }

    // One wave turns the tiles' totals into their prefixes.
    template <class Op> static HT_FN void join(T* totals, u64 tiles, const Op& op) {
        T carry{};
        for (u64 first = 0; first < tiles; first += WAVE) {
            const bool is_live = first + lane_id() < tiles;
            T own = totals[smaller(first + lane_id(), tiles - 1)];
            own = wave_scan(own, is_live ? lane_id() : 0, op);
            if (is_live) totals[first + lane_id()] = own = first > 0 ? op(carry, own) : own;
            carry = broadcast_item(own, WAVE - 1);
        }
    }
};

} // namespace ht
