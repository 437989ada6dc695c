// The algorithms in which each item goes its own way. See src/prim/map.rs.
//
// With `Config::PIECES` over 1, each item of the input and the output is that many smaller ones, so
// that neighbouring threads share a big item's cache lines.
#pragma once
#include "views/items.hpp"

namespace ht {

template <class Parts, class Config> struct Transform {
    using Shared = Nothing;
    struct Args {
        u64 len;
        // Unless it is null, only so many items are moved, and none if they are over `len`.
        const u64* count;
        // Unless it is null, nothing is moved if it is set.
        const u32* failed;
    };

    static HT_FN void run(const Args& args, const Parts& parts, Shared&) {
        const u64 len = args.count ? *args.count : args.len;
        if (len > args.len || (args.failed && *args.failed)) return;
        stream<Config>(
            len * Config::PIECES, [&](u64 i) { return parts.input.load(i); },
            [&](u64 i, const auto& item) { parts.output.store(i, item); });
    }
};

// A thread swaps two items, so that it works in place too.
template <class Parts, class Config> struct Reverse {
    using Shared = Nothing;
    using Args = u64;
    using Pair = Array<typename decltype(Parts::input)::Item, 2>;
    static constexpr u64 PIECES = Config::PIECES;

    static HT_FN void run(u64 len, const Parts& parts, Shared&) {
        const auto mirror = [&](u64 i) { return (len - 1 - i / PIECES) * PIECES + i % PIECES; };
        stream<Config>(
            (len + 1) / 2 * PIECES,
            [&](u64 i) { return Pair{{parts.input.load(i), parts.input.load(mirror(i))}}; },
            [&](u64 i, const Pair& pair) {
                parts.output.store(i, pair[1]);
                parts.output.store(mirror(i), pair[0]);
            });
    }
};

struct IndexArgs {
    // The length of the map, and of what it points into.
    u64 len, limit;
    // For each item of the output, the position in the map of one that goes there.
    u64* winners;
};

template <class Parts> struct Indexed {
    typename decltype(Parts::input)::Item item;
    u64 index;

    // Whether the index is in range. If not, it is reported.
    HT_FN bool check(const IndexArgs& args, const Parts& parts) const {
        if (index >= args.limit)
            parts.sink.refuse(BAD_INDEX, index, args.limit, decltype(parts.map)::IS_NEGATABLE);
        return index < args.limit;
    }
};

template <class Parts, class Config> struct GatherByMap {
    using Shared = Nothing;
    using Args = IndexArgs;
    static constexpr u64 PIECES = Config::PIECES;

    static HT_FN void run(const Args& args, const Parts& parts, Shared&) {
        stream<Config>(
            args.len * PIECES,
            [&](u64 i) {
                Indexed<Parts> taken{{}, parts.map.load(i / PIECES)};
                if (taken.index < args.limit)
                    taken.item = parts.input.load(taken.index * PIECES + i % PIECES);
                return taken;
            },
            [&](u64 i, const Indexed<Parts>& taken) {
                if (taken.check(args, parts)) parts.output.store(i, taken.item);
            });
    }
};

// An item that takes several stores is written only if it is its index's winner.
template <class Parts, class Config> struct ScatterByMap {
    using Shared = Nothing;
    using Args = IndexArgs;
    static constexpr u64 PIECES = Config::PIECES;

    static HT_FN void run(const Args& args, const Parts& parts, Shared&) {
        stream<Config>(
            args.len * PIECES,
            [&](u64 i) { return Indexed<Parts>{parts.input.load(i), parts.map.load(i / PIECES)}; },
            [&](u64 i, const Indexed<Parts>& given) {
                if (given.check(args, parts) &&
                    (!args.winners || args.winners[given.index] == i / PIECES))
                    parts.output.store(given.index * PIECES + i % PIECES, given.item);
            });
    }
};

} // namespace ht
