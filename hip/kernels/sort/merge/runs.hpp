// Merges many sorted runs in one pass. See src/drivers/sort/merge/runs.rs.
#pragma once
#include "block/merge_tile.hpp"
#include "block/scan.hpp"
#include "views/key_less.hpp"

namespace ht {

template <class Functor, class Config> struct RunsDraw {
    using Keys = KeyColumn<Config>;
    using Shared = Nothing;

    static HT_FN void run(const RunsArgs& args, const Functor&, Shared&) {
        if (block_id() == 0 && thread_id() == 0) *args.is_broken = 0;
        grid_stride<Config::THREADS>((args.columns.len.most - 1) / args.spacing + 1, [&](u64 i) {
            Keys::store(args.sample, i, Keys::load(args.columns.from.keys, i * args.spacing));
        });
    }
};

// A thread finds where one tile begins in one run.
template <class Order, class Config> struct RunsCut {
    using Shared = Nothing;

    static HT_FN void run(const RunsArgs& args, const Order& order, Shared&) {
        const u32 i = block_id() * Config::THREADS + thread_id();
        const u32 tile = i / args.runs, run = i % args.runs;
        if (tile > args.tiles) return;
        const u32 begin = u32(args.starts[run]), end = u32(args.starts[run + 1]);
        u32 cut = tile == 0 ? begin : end;
        if (tile > 0 && tile < args.tiles) {
            const KeyLess<Order, Config> less{order, nullptr};
            const auto key = [&](u32 at) {
                return KeyColumn<Config>::load(args.columns.from.keys, at);
            };
            cut = place_in_run(begin, end, args.numbers[tile * args.per_tile] * args.spacing,
                               [&](u32 a, u32 b) { return less(key(a), key(b)); });
        }
        args.cuts[i] = cut;
    }
};

// A block loads its stretch of each run, and merges those two by two. A stretch starts at a
// multiple of `ITEMS` slots, so that no thread has a share in two merges.
template <class Order, class Config> struct RunsMerge {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS;

    // Of the stretches before one: the threads that they take, their items, and the items of their
    // runs that go to earlier tiles. One scan sums all three.
    struct Before {
        u32 earlier;
        u16 items, threads;
    };
    // What a thread's slots add to become positions, and the last position of their stretch.
    struct Source {
        u32 shift, last;
    };
    struct Shared {
        TileOf<Order, Config> tile;
        Before before[MAX_MERGED_RUNS + 1];
        Source sources[THREADS];
        BlockSum<u64, MAX_MERGED_RUNS> sum;
    };

    static HT_FN void count_stretches(const RunsArgs& args, const u32* cuts, Shared& shared) {
        Before own{};
        if (const u32 run = thread_id(); run < args.runs) {
            const u32 len = smaller(cuts[args.runs + run] - cuts[run], Config::TILE + 1);
            own = {cuts[run] - u32(args.starts[run]), u16(len), u16((len + ITEMS - 1) / ITEMS)};
        }
        const u64 before = shared.sum.exclusive(bit_cast<u64>(own));
        if (thread_id() < args.runs)
            shared.before[thread_id() + 1] = bit_cast<Before>(before + bit_cast<u64>(own));
        if (thread_id() == 0) shared.before[0] = {};
        block_sync();
    }

    static HT_FN void run(const RunsArgs& args, const Order& order, Shared& shared) {
        const u32* const cuts = args.cuts + block_id() * args.runs;
        count_stretches(args, cuts, shared);
        const auto before = [&](u32 run) { return shared.before[smaller(run, args.runs)]; };
        const Before all = before(args.runs);
        if (!Order::IS_VALID && all.threads > THREADS) return global_store(args.is_broken, 1u);

        u32 own = 0;
        HT_UNROLL
        for (u32 step = MAX_MERGED_RUNS / 2; step > 0; step /= 2)
            own += own + step < args.runs && before(own + step).threads <= thread_id() ? step : 0;
        shared.sources[thread_id()] = {cuts[own] - before(own).threads * ITEMS,
                                       cuts[args.runs + own] - 1};
        block_sync();
        const auto source = [&](u32 slot) {
            const Source its = shared.sources[slot / ITEMS];
            return smaller(slot + its.shift, its.last);
        };
        auto& tile = shared.tile;
        tile.load(all.threads * ITEMS, [&](u32 slot) {
            return KeyColumn<Config>::load(args.columns.from.keys, source(slot));
        });

        // The two groups of `width` stretches that this thread has a share in.
        const auto groups = [&](u32 width) -> Runs {
            const u32 first = own & ~(2 * width - 1);
            const Before a = before(first), b = before(first + width),
                         c = before(first + 2 * width);
            const u32 a_begin = a.threads * ITEMS, b_begin = b.threads * ITEMS;
            return {a_begin, a_begin + b.items - a.items, b_begin, b_begin + c.items - b.items};
        };
        const KeyLess<Order, Config> less{order, nullptr};
        bool fits = tile.template merge<true>(groups(1), less);
        HT_NO_UNROLL
        for (u32 width = 2; width < args.runs; width *= 2)
            fits &= tile.template merge<false>(groups(width), less);
        if (!fits) global_store(args.is_broken, 1u);
        tile.store(args.columns, all.earlier, all.items, [&](u32 slot) {
            return ValueColumn<Config>::load(args.columns.from.values, source(tile.origins[slot]));
        });
    }
};

} // namespace ht
