// Moves items by a map of indices, each of which is checked. A mask may leave some out.
//
// With `Config::PIECES` over 1, each item of the input and the output is that many smaller ones.
#pragma once
#include "block/stream.hpp"
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

// An item on its way, with the index that the map gave for it.
template <class Parts> struct Indexed {
    typename decltype(Parts::input)::Item item;
    u64 index;
    bool is_chosen;

    // Reads a position of the map, unless the mask leaves it out.
    static HT_FN Indexed at(u64 position, const Parts& parts) {
        if constexpr (IS_GIVEN<decltype(parts.mask)>) {
            if (!parts.mask.load(position)) return {{}, ~u64(0), false};
        }
        return {{}, parts.map.load(position), true};
    }

    // Whether the item is to be written. An index that is out of range is reported.
    HT_FN bool check(u64 limit, const Parts& parts) const {
        if (is_chosen && index >= limit)
            parts.sink.refuse(BAD_INDEX, index, limit, decltype(parts.map)::IS_NEGATABLE);
        return index < limit;
    }
};

template <class Parts, class Config> struct GatherByMap {
    using Shared = Nothing;
    static constexpr u64 PIECES = Config::PIECES;

    static HT_FN void run(const IndexArgs& args, const Parts& parts, Shared&) {
        const u64 limit = live(args.limit);
        stream<Config>(
            live(args.len) * PIECES,
            [&](u64 i) {
                auto taken = Indexed<Parts>::at(i / PIECES, parts);
                if (taken.index < limit)
                    taken.item = parts.input.load(taken.index * PIECES + i % PIECES);
                return taken;
            },
            [&](u64 i, const Indexed<Parts>& taken) {
                if (taken.check(limit, parts)) parts.output.store(i, taken.item);
            });
    }
};

// An item that takes several stores is written only if it is its index's winner.
template <class Parts, class Config> struct ScatterByMap {
    using Shared = Nothing;
    static constexpr u64 PIECES = Config::PIECES;

    static HT_FN void run(const IndexArgs& args, const Parts& parts, Shared&) {
        const u64 limit = live(args.limit);
        stream<Config>(
            live(args.len) * PIECES,
            [&](u64 i) {
                auto given = Indexed<Parts>::at(i / PIECES, parts);
                if (given.is_chosen) given.item = parts.input.load(i);
                return given;
            },
            [&](u64 i, const Indexed<Parts>& given) {
                if (given.check(limit, parts) &&
                    (!args.winners || args.winners[given.index] == i / PIECES))
                    parts.output.store(given.index * PIECES + i % PIECES, given.item);
            });
    }
};

} // namespace ht
