// What a selection compares: each item's key beside its position, so that no two tie.
#pragma once
#include "core/order.hpp"
#include "views/segments.hpp"

namespace ht {

// One segment, and the ranks that are wanted of it. Every kernel here learns its bounds this way.
struct Extent {
    u64 segment, begin, len;
    u32 count;
};

template <class Parts> HT_FN Extent extent_of(const TopKArgs& args, const Parts& parts,
                                              u64 segment) {
    const auto [begin, len] = span_of(parts.offsets, segment);
    return {segment, begin, len, u32(smaller(args.count, len - smaller(args.first, len)))};
}

// The host has checked that the output's type holds every position.
template <class Parts> HT_FN void put_position(const Parts& parts, u64 slot, u64 at) {
    parts.positions.store(slot, bit_cast<typename decltype(Parts::positions)::Item>(at));
}

// Writes the item at position `at` of a segment as its `slot`th result.
template <class Parts>
HT_FN void put_result(const TopKArgs& args, const Parts& parts, const Extent& extent, u32 slot,
                      u64 at) {
    parts.best.store(extent.segment * args.count + slot, parts.keys.load(extent.begin + at));
    put_position(parts, extent.segment * args.count + slot, at);
}

// A number that never falls along an order, and that may spare a dear comparison. Most have none.
template <class Order, class Item> HT_FN u64 lead_of(const Order&, const Item&) { return 0; }

// A segment's items as entries, and the order of those.
template <class Parts, class Config> struct Entries {
    using Order = decltype(Parts::order);
    using Item = typename decltype(Parts::keys)::Item;
    using Index = Unsigned<Config::INDEX_BYTES>;
    static constexpr bool IS_WORD = Config::HOLDS == HOLDS_WORD;
    static constexpr bool IS_VALID = IS_WORD || Order::IS_VALID;
    static constexpr bool IS_LISTED = false;
    // A wide item is loosely aligned, since AMD's compiler would take any padding through memory.
    using Whole = Choose<(sizeof(Item) > 8), Array<u32, (sizeof(Item) + 3) / 4>, Item>;
    using Key =
        Choose<IS_WORD, KeyWord<Order::KEY_BITS>, Choose<Config::HOLDS == HOLDS_ITEM, Whole, u32>>;
    using Fetched = Choose<Config::HOLDS == HOLDS_POSITION, u32, Item>;

    struct alignas(sizeof(Key) > 8 ? sizeof(Index) : 8) Entry {
        Index at;
        Key key;
    };
    static_assert(sizeof(Entry) <= Config::ENTRY_BYTES, "the host makes room for entries");

    const Parts& parts;
    // Those of the segment.
    u64 begin, len;

    // A load comes in two steps, so that many can be in flight before the first is used.
    HT_FN Fetched fetch(u64 i) const {
        if constexpr (Config::HOLDS == HOLDS_POSITION)
            return 0;
        else
            return parts.keys.load(begin + i);
    }
    HT_FN Entry entry(const Fetched& item, u64 i) const {
        if constexpr (IS_WORD)
            return {Index(i), parts.order.word(bit_cast<typename Order::Item>(item))};
        else
            return {Index(i), bit_cast<Key>(item)};
    }
    // One thread hints that the block will soon read up to `count` items from `first`.
    HT_FN void expect(u64 first, u64 count) const {
        if (thread_id() == 0 && first < len)
            ht::expect(parts.keys, begin + first, smaller(count, len - first));
    }

    // Calls `work(entry, i)` with this thread's share of a segment that a block has room for.
    template <u32 THREADS, class Work> HT_FN void each(Work work) const {
        constexpr u32 BATCH = smaller(Config::ITEMS, 8u);
        HT_NO_UNROLL
        for (u32 first = thread_id(); first < u32(len); first += BATCH * THREADS) {
            Fetched fetched[BATCH];
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++)
                fetched[i] = fetch(smaller(first + i * THREADS, u32(len) - 1));
            HT_UNROLL
            for (u32 i = 0, at = first; i < BATCH; i++, at += THREADS)
                if (at < u32(len)) work(entry(fetched[i], at), at);
        }
    }

    HT_FN auto item(const Entry& entry) const {
        if constexpr (Config::HOLDS == HOLDS_POSITION)
            return bit_cast<typename Order::Item>(parts.keys.load(begin + entry.at));
        else
            return bit_cast<typename Order::Item>(entry.key);
    }

    // Whether `a` comes before `b` in the stable sort.
    HT_FN bool operator()(const Entry& a, const Entry& b) const {
        if constexpr (IS_WORD && sizeof(Entry) == 8) {
            return (u64(a.key) << 32 | a.at) < (u64(b.key) << 32 | b.at);
        } else if constexpr (IS_WORD) {
            return (a.key < b.key) | ((a.key == b.key) & (a.at < b.at));
        } else {
            const bool in_order = a.at < b.at;
            const Entry earlier = pick(in_order, a, b), later = pick(in_order, b, a);
            return (parts.order.less(item(later), item(earlier)) != in_order) & (a.at != b.at);
        }
    }

    HT_FN u64 lead(const Entry& entry) const {
        if constexpr (Config::HOLDS == HOLDS_ITEM) return lead_of(parts.order, item(entry));
        return 0;
    }

    // How far an entry that holds a word lies past `from`, which it is not before. It never falls
    // from one entry to the next. Positions are stretched to fill the gap between two words.
    HT_FN f32 distance(const Entry& from, const Entry& to) const {
        const u32 spare = leading_zeros(len) - (64 - BITS<Index>);
        const auto place = [&](Index at) { return u32(Index(at << spare) >> (BITS<Index> - 32)); };
        const Key words = to.key - from.key;
        if (words != u32(words)) return f32(words) * 0x1p32f;
        return f32((u64(words) << 32 | place(to.at)) - place(from.at));
    }
};

// Copied whole, a wide entry would go through memory on AMD.
template <class Entry> HT_FN void copy_entry(Entry& to, const Entry& from) {
    if constexpr (sizeof(from.key) > 8) {
        to.at = from.at;
        HT_UNROLL
        for (u32 i = 0; i < sizeof(from.key) / 4; i++) to.key[i] = from.key[i];
    } else if constexpr (sizeof(Entry) > 8) {
        to.at = from.at, to.key = from.key;
    } else {
        to = from;
    }
}

// The entries from `low` to `high`, both included. Either end may be open.
template <class Entry> struct Bracket {
    Entry low, high;
    // As words they leave no odd padding, which AMD's compiler would copy through memory.
    u32 has_low, has_high;
};

// One thread's entries of a tile. They lie `THREADS` apart, and the first `own` exist.
template <class Ranking, u32 THREADS, u32 ITEMS> struct Stripe {
    using Entry = typename Ranking::Entry;
    Entry entries[ITEMS];
    u32 own;

    // The tile from `start`, which is inside the segment.
    HT_FN Stripe(const Ranking& ranking, u64 start) {
        const u32 rest = u32(smaller<u64>(ranking.len - start, THREADS * ITEMS));
        own = (rest + THREADS - 1 - thread_id()) / THREADS;
        if (rest == THREADS * ITEMS)
            load(ranking, start + thread_id(), ITEMS);
        else
            load(ranking, start + thread_id(), own);
    }

    // An entry that does not exist has a word that no other is above.
    HT_FN void load(const Ranking& ranking, u64 first, u32 count) {
        typename Ranking::Fetched fetched[ITEMS] = {};
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++)
            if (i < count) fetched[i] = ranking.fetch(first + i * THREADS);
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            entries[i] = {typename Ranking::Index(first + i * THREADS), {}};
            if constexpr (Ranking::IS_WORD) entries[i].key = ~entries[i].key;
            if (i < count) entries[i] = ranking.entry(fetched[i], first + i * THREADS);
        }
    }

    // The first in order of `best` and these, all of which lie further on in the segment than it.
    template <u32 FROM> HT_FN Entry best_with(Entry best, const Ranking& ranking) const {
        HT_UNROLL
        for (u32 i = FROM; i < ITEMS; i++) {
            if constexpr (Ranking::IS_WORD) {
                // Positions rise along a stripe, so the keys alone decide.
                if (entries[i].key < best.key) best = entries[i];
            } else if (i < own && ranking(entries[i], best)) {
                best = entries[i];
            }
        }
        return best;
    }

    // A bit for each entry that exists.
    HT_FN u32 all() const { return (1u << own) - 1; }

    // A bit for each that passes. An order's own code never sees one that does not exist.
    template <class Test> HT_FN u32 where(Test test) const {
        u32 mask = 0;
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++)
            if ((Ranking::IS_WORD || i < own) && test(entries[i])) mask |= 1u << i;
        return mask & all();
    }

    // A bit for each inside the bracket. Those before it are added to `before`.
    template <class Count>
    HT_FN u32 inside(const Bracket<Entry>& bracket, const Ranking& ranking, Count& before) const {
        const auto beyond = [&](const Entry& end, bool is_low) HT_INLINE {
            return where([&, bar = ranking.lead(end)](const Entry& entry) HT_INLINE {
                if (const u64 own = ranking.lead(entry); own != bar) return (own < bar) == is_low;
                return is_low ? ranking(entry, end) : ranking(end, entry);
            });
        };
        const u32 early = bracket.has_low ? beyond(bracket.low, true) : 0;
        const u32 late = bracket.has_high ? beyond(bracket.high, false) : 0;
        before += count_ones(early);
        return all() & ~(early | late);
    }

    // Writes the entries of `mask` one after another, from `slot`.
    HT_FN void put(u32 mask, Entry* to, u32 slot) const {
        HT_UNROLL
        for (u32 i = 0; i < ITEMS; i++) {
            if (mask >> i & 1) copy_entry(to[slot], entries[i]);
            slot += mask >> i & 1;
        }
    }
};

} // namespace ht
