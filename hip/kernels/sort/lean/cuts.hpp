// Finds how many items of each sorted run come before each part of the output.
#pragma once
#include "block/merge_path.hpp"
#include "block/scan.hpp"
#include "core/len.hpp"
#include "core/order.hpp"
#include "views/items.hpp"

namespace ht {

// The first row of a run or a part, or the end of the live rows.
HT_FN u64 start_of(const LeanArgs& args, u64 number) {
    return smaller(number * args.chunk, live(args.len));
}

template <class Functor, class Config> struct LeanLengths {
    using Shared = Nothing;

    static HT_FN void run(const LeanArgs& args, const Functor&, Shared&) {
        if (const u64 run = thread_id(); run < args.runs)
            args.lens[run] = start_of(args, run + 1) - start_of(args, run);
    }
};

// A wave takes one run and one part.
template <class Parts, class Config> struct LeanCuts {
    using Key = typename decltype(Parts::order)::Item;
    using Shared = Nothing;

    static HT_FN void run(const LeanArgs& args, const Parts& parts, Shared&) {
        const u64 task = u64(block_id()) * (Config::THREADS / WAVE) + wave_id();
        const u64 own = task % args.runs, rank = (task / args.runs + 1) * args.chunk;
        const u64 len = live(args.len);
        if (rank >= len) return;
        const auto key = [&](u64 at) { return bit_cast<Key>(parts.keys.load(at)); };
        const auto less = [&](u64 a, u64 b) { return parts.order.less(key(a), key(b)); };
        u64 low = start_of(args, own), high = start_of(args, own + 1);
        HT_NO_UNROLL
        while (low < high) {
            const u64 middle = (low + high) / 2;
            u64 before = 0;
            HT_NO_UNROLL
            for (u64 begin = lane_id() * args.chunk; begin < len; begin += WAVE * args.chunk) {
                const u64 end = smaller(begin + args.chunk, len);
                before += place_in_run(begin, end, middle, less) - begin;
            }
            const bool is_before = wave_fold(before, WAVE, Add{}) < rank;
            low = is_before ? middle + 1 : low, high = is_before ? high : middle;
        }
        if (lane_id() == 0) args.cuts[args.runs + task] = low;
    }
};

// Makes each part exactly as long as it should be, even if the order has contradicted itself. One
// block has a thread for each run.
template <class Functor, class Config> struct LeanSettle {
    struct Shared {
        BlockSum<u64, Config::THREADS> wanted, spare, taken;
    };

    // A thread's share of `len`, if those before it take up to `before`, and it up to `most`.
    static HT_FN u64 share(u64 len, u64 before, u64 most) {
        return smaller(most, len - smaller(len, before));
    }

    static HT_FN void run(const LeanArgs& args, const Functor&, Shared& shared) {
        const u64 run = thread_id(), end = start_of(args, run + 1);
        u64 begin = start_of(args, run);
        if (run < args.runs) args.cuts[run] = begin;
        HT_NO_UNROLL
        for (u64 part = 0; part < args.runs; part++) {
            u64* const cut = args.cuts + (part + 1) * args.runs + run;
            const u64 len = args.lens[part];
            const bool is_found = run < args.runs && start_of(args, part + 1) < live(args.len);
            const u64 wanted = is_found ? larger(*cut, begin) - begin : 0;
            u64 own = share(len, shared.wanted.exclusive(wanted), wanted);
            const u64 missing = len - smaller(len, shared.wanted.total()),
                      spare = end - begin - own;
            own += share(missing, shared.spare.exclusive(spare), spare);
            const u64 place = shared.taken.exclusive(own);
            if (run >= args.runs) continue;
            u64* const places = args.places + part * (args.runs + 1);
            *cut = begin += own, places[run] = place;
            if (run == 0) places[args.runs] = len;
        }
    }
};

} // namespace ht
