// Shares the reading of a very long segment among many blocks. In each level, one block guesses a
// bracket, and then they all list the entries inside it. If a guess misleads, the levels stop.
#pragma once
#include "kernels/top_k/selector.hpp"

namespace ht {

// How far one segment has got. It lies in scratch.
template <class Entry> struct Split {
    // What is wanted of the entries that are left after `depth` levels.
    Wanted wanted;
    u32 depth;
    // Whether the next level is being tried, with this bracket.
    bool is_tried;
    Bracket<Entry> bracket;
    // That level's counts. Every block adds to them, so they have a cache line of their own.
    alignas(128) u64 before;
    u64 inside;

    // A segment that is split holds a multiple of `args.split`, and the first names it.
    static HT_FN Split& of(const TopKArgs& args, const Extent& extent) {
        static_assert(sizeof(Split) == sizeof(SplitRoom), "the host makes room for it");
        return reinterpret_cast<Split*>(args.splits)[(extent.begin + args.split - 1) / args.split];
    }

    // Levels take turns with two lists, which have room for a quarter and a sixteenth of the items.
    static HT_FN u32 shift(u32 depth) { return depth % 2 == 1 ? 2 : 4; }
    static HT_FN Entry* list(const TopKArgs& args, const Extent& extent, u32 depth) {
        void* const all = depth % 2 == 1 ? args.lists[0] : args.lists[1];
        return static_cast<Entry*>(all) + (extent.begin >> shift(depth));
    }

    // What is left once the level that was tried has been judged. Returns its depth.
    HT_FN u32 settle(const Extent& extent, Wanted& left) const {
        left = wanted;
        const bool holds = is_tried && inside <= extent.len >> shift(depth + 1) &&
                           before <= left.first && left.first + left.count <= before + inside;
        if (holds) left = {inside, left.first - before, left.count};
        return depth + holds;
    }
};

template <class Parts, class Config> struct TopKGuess {
    using Ranking = Entries<Parts, Config>;
    using Entry = typename Ranking::Entry;

    struct Shared {
        Selector<Ranking, Config> selector;
        LongSegments<Config::THREADS> segments;
    };

    static HT_FN void run(const TopKArgs& args, const Parts& parts, Shared& shared) {
        // A miss leaves all the reading to one block, so its odds are about one in a million.
        constexpr u32 STRIDE = 256, SIGMAS = 5;
        shared.segments.each(args, parts, args.split, [&](const Extent& extent) {
            Split<Entry>& split = Split<Entry>::of(args, extent);
            const Ranking ranking{parts, extent.begin};
            Wanted wanted{extent.len, args.first, extent.count};
            const u32 depth = Config::IS_FIRST ? 0 : split.settle(extent, wanted);
            const bool is_tried = depth == args.level && wanted.len >= args.min_split;
            Bracket<Entry> bracket{};
            if constexpr (Config::IS_FIRST) {
                bracket = shared.selector.guess(ranking, wanted, STRIDE, SIGMAS, ranking);
            } else if (is_tried) {
                const Listed<Entry> list{Split<Entry>::list(args, extent, depth)};
                bracket = shared.selector.guess(list, wanted, STRIDE, SIGMAS, ranking);
            }
            block_sync();
            if (thread_id() != 0) return;
            split.wanted = wanted, split.depth = depth;
            split.is_tried = is_tried, split.bracket = bracket;
            split.before = split.inside = 0;
        });
    }
};

// Each multiple of `args.split` has `args.pieces` blocks, which help the segment that holds it.
template <class Parts, class Config> struct TopKSift {
    static constexpr u32 THREADS = Config::THREADS, TILE = THREADS * Config::ITEMS;
    using Ranking = Entries<Parts, Config>;
    using Entry = typename Ranking::Entry;

    struct Shared {
        u32 found;
        u64 first_slot, befores[THREADS / WAVE];
    };

    static HT_FN void run(const TopKArgs& args, const Parts& parts, Shared& shared) {
        const u64 segments = segment_count(args.segments);
        const u64 at = block_id() / args.pieces * args.split;
        const u64 segment = wave_partition_point(
            0, segments, [&](u64 i) { return parts.offsets.load(i + 1) <= at; });
        if (segment == segments) return;
        const Extent extent = extent_of(args, parts, segment);
        if (extent.begin > at || extent.len < args.split) return;
        Split<Entry>& split = Split<Entry>::of(args, extent);
        if (!split.is_tried) return;

        const Ranking ranking{parts, extent.begin};
        if constexpr (Config::IS_FIRST)
            sift(args, extent, ranking, split, ranking, shared);
        else
            sift(args, extent, Listed<Entry>{split.list(args, extent, args.level)}, split, ranking,
                 shared);
    }

    template <class Source>
    static HT_FN void sift(const TopKArgs& args, const Extent& extent, const Source& source,
                           Split<Entry>& split, const Ranking& ranking, Shared& shared) {
        const u64 first = (extent.begin + args.split - 1) / args.split * args.pieces;
        const u64 blocks = ((extent.begin + extent.len - 1) / args.split + 1) * args.pieces - first;
        const u64 len = split.wanted.len, room = extent.len >> split.shift(args.level + 1);
        const Bracket<Entry> bracket = split.bracket;
        Entry* const list = split.list(args, extent, args.level + 1);

        if (thread_id() == 0) shared.found = 0;
        block_sync();
        typename Ranking::Index before = 0;
        for (u64 start = (block_id() - first) * TILE; start < len; start += blocks * TILE) {
            const Stripe<Ranking, THREADS, Config::ITEMS> own(source, start, len);
            if (const u64 next = start + blocks * TILE; thread_id() == 0 && next < len)
                source.expect(next, smaller<u64>(TILE, len - next));
            const u32 mask = own.inside(bracket, ranking, before), count = count_ones(mask);
            const u32 slot = mask ? shared_add(&shared.found, count) : 0;
            block_sync();
            if (thread_id() == 0 && shared.found > 0) {
                shared.first_slot = global_add(&split.inside, u64(shared.found));
                shared.found = 0;
            }
            block_sync();
            if (mask && shared.first_slot + slot + count <= room)
                own.put(mask, list + shared.first_slot + slot);
        }
        if (!bracket.has_low) return;
        before = wave_fold(before, WAVE, Add{});
        if (lane_id() == 0) shared.befores[wave_id()] = before;
        block_sync();
        u64 sum = 0;
        for (const u64 count : shared.befores) sum += count;
        if (thread_id() == 0 && sum > 0) global_add(&split.before, sum);
    }
};

} // namespace ht
