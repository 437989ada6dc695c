// Applies a permutation, given as indices. Null indices count up from zero.
#pragma once
#include "core/item.hpp"

namespace ht {

template <class Config> struct GatherArgs {
    const void* src;
    void* dst;
    const Unsigned<Config::INDEX_BYTES>* indices;
    u64 len;

    HT_FN u64 index(u64 i) const { return indices ? indices[i] : i; }
};

// A thread moves one word rather than one item, so that neighbours share a big item's cache lines.
template <class Functor, class Config> struct Gather {
    using Args = GatherArgs<Config>;
    using Shared = Nothing;
    using Words = Column<Config::ITEM_ALIGN, Config::ITEM_ALIGN>;
    static constexpr u64 WORDS = Config::ITEM_BYTES / Config::ITEM_ALIGN;

    static HT_FN void run(const Args& args, const Functor&, Shared&) {
        grid_stride<Config::THREADS>(args.len * WORDS, [&](u64 i) {
            Words::store(args.dst, i,
                         Words::load(args.src, args.index(i / WORDS) * WORDS + i % WORDS));
        });
    }
};

// Writes the indices themselves, at another width.
template <class Functor, class Config> struct WritePositions {
    using Args = GatherArgs<Config>;
    using Shared = Nothing;
    using Positions = Column<Config::ITEM_BYTES, Config::ITEM_ALIGN>;

    static HT_FN void run(const Args& args, const Functor&, Shared&) {
        grid_stride<Config::THREADS>(args.len, [&](u64 i) {
            Positions::store(args.dst, i, bit_cast<typename Positions::Item>(args.index(i)));
        });
    }
};

} // namespace ht
