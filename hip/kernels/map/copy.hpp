// Copies items, in order or in reverse. With a lazy input that is also a transform or a fill.
//
// With `Config::PIECES` over 1, each item of the input and the output is that many smaller ones.
#pragma once
#include "block/stream.hpp"
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

template <class Parts, class Config> struct Transform {
    using Shared = Nothing;

    static HT_FN void run(const CopyArgs& args, const Parts& parts, Shared&) {
        if (args.failed && *args.failed) return;
        stream<Config>(
            live(args.len) * Config::PIECES, [&](u64 i) { return parts.input.load(i); },
            [&](u64 i, const auto& item) { parts.output.store(i, item); });
    }
};

// A thread swaps two items, so that it works in place too.
template <class Parts, class Config> struct Reverse {
    using Shared = Nothing;
    using Pair = Array<typename decltype(Parts::input)::Item, 2>;
    static constexpr u64 PIECES = Config::PIECES;

    static HT_FN void run(const Len& items, const Parts& parts, Shared&) {
        const u64 len = live(items);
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

} // namespace ht
