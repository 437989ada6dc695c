// One block finds the entries of some ranks among any number (after Floyd and Rivest, 1975).
//
// A random sample gives a bracket that should hold those ranks and few others. One read then counts
// the entries before the bracket, and keeps those inside. The counts show whether the sample
// misled, and if so the block tries again. No two entries tie, so the odds of that are the same for
// all keys.
#pragma once
#include "core/hash.hpp"
#include "kernels/top_k/candidates.hpp"
#include "wave/scan.hpp"

namespace ht {

// A quarter of the work of `hash`, for one block that draws thousands of samples.
HT_FN u32 scramble(u32 x) {
    x *= 0x9e3779b1;
    x = (x ^ x >> 16) * 0x85ebca6b;
    return (x ^ x >> 13) * 0xc2b2ae35;
}

// `count` ranks from `first`, among `len` entries.
struct Wanted {
    u64 len, first;
    u32 count;
};

// The places in a sorted sample between which the wanted ranks should lie. One that is outside the
// sample leaves that end open.
struct Margins {
    i32 low, high;

    // `sigmas` is how many standard deviations to allow. A few more places cover the long tail of a
    // count that should be near zero.
    HT_FN Margins(const Wanted& wanted, u32 samples, u32 sigmas) {
        if (samples == wanted.len) {
            low = i32(wanted.first), high = low + i32(wanted.count) - 1;
        } else {
            const f32 len = f32(wanted.len);
            const auto place = [&](u64 rank, f32 side) {
                const f32 share = f32(rank) / len, mean = share * samples;
                return i32(mean + side * (sigmas * sqrtf(mean * (1 - share)) + sigmas - 2));
            };
            low = place(wanted.first, -1) - 1, high = place(wanted.first + wanted.count, 1);
        }
        if (wanted.first == 0) low = -1;
    }
};

template <class Ranking, class Config> struct Selector {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS, TILE = THREADS * ITEMS;
    using Entry = typename Ranking::Entry;
    using Kept = Candidates<Ranking, THREADS, Config::SLOTS>;
    static constexpr u32 ROOM = Kept::ROOM, MAX_SAMPLES = 32 * THREADS;
    // A round leaves about a tenth of the entries, so only a broken order takes this many.
    static constexpr u32 MAX_ROUNDS = 64;
    static constexpr u32 BROKEN = ~0u;

    Kept kept;
    u32 found;
    u64 wave_counts[THREADS / WAVE][2];
    // The last bracket that was seen to hold the ranks, and what is wanted of its entries.
    Bracket<Entry> known;
    Wanted of_known;

    // Calls `work` with this thread's share of `samples` entries, one from each equal stretch.
    template <class Source, class Work>
    static HT_FN void each_sample(const Source& source, u64 len, u32 samples, u32 seed, Work work) {
        constexpr u32 BATCH = smaller(ITEMS, 8u);
        // It has 16 bits of fraction.
        const u64 step = (len << 16) / samples;
        for (u32 first = thread_id(); first < samples; first += BATCH * THREADS) {
            decltype(source.fetch(0)) fetched[BATCH] = {};
            u64 at[BATCH] = {};
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++) {
                const u32 j = first + i * THREADS;
                if (j >= samples) break;
                const u64 from = j * step;
                const u32 width = u32((u16(from) + step) >> 16);
                at[i] = (from >> 16) + (u64(scramble(seed + j)) * width >> 32);
                fetched[i] = source.fetch(at[i]);
            }
            HT_UNROLL
            for (u32 i = 0; i < BATCH; i++) {
                if (first + i * THREADS < samples)
                    work(source.entry(fetched[i], at[i]), first + i * THREADS);
            }
        }
    }

    // Sorts the `count` that are kept, and narrows `bracket` to the margins. It ends in a barrier.
    HT_FN bool narrow(Bracket<Entry>& bracket, u32 count, Margins margins, const Ranking& ranking) {
        if (!kept.sort(count, ranking)) return false;
        if (margins.low >= 0) bracket.low = kept[margins.low], bracket.has_low = true;
        if (margins.high < i32(count)) bracket.high = kept[margins.high], bracket.has_high = true;
        block_sync();
        return true;
    }

    // A first bracket, from about one entry in `stride`. There are more entries than threads.
    template <class Source>
    HT_FN Bracket<Entry> guess(const Source& source, const Wanted& wanted, u32 stride, u32 sigmas,
                               const Ranking& ranking) {
        const bool takes_all = wanted.len <= TILE && wanted.count <= THREADS / 3;
        u32 samples = u32(smaller<u64>((wanted.len / stride / THREADS + 1) * THREADS, MAX_SAMPLES));
        if (takes_all) samples = u32(wanted.len);
        Margins margins(wanted, samples, sigmas);
        // Near the start, the bests of groups of samples bound a rank almost as well as they all
        // do.
        const bool by_bests = margins.low < 0 && margins.high < i32(THREADS / 3);
        if (!by_bests) {
            samples = u32(smaller<u64>(wanted.len / 4, ROOM));
            margins = Margins(wanted, samples, sigmas);
        }
        Entry best{};
        const u32 seed = scramble(u32(ranking.begin + wanted.len));
        each_sample(source, wanted.len, samples, seed, [&](const Entry& entry, u32 j) {
            if (!by_bests)
                kept[j] = entry;
            else if (j < THREADS || ranking(entry, best))
                best = entry;
        });
        if (by_bests) {
            samples = margins.high < 16 ? 64 : margins.high < 64 ? 128 : THREADS;
            kept.keep_bests(best, THREADS, samples, ranking);
        } else {
            block_sync();
        }
        Bracket<Entry> bracket{};
        narrow(bracket, samples, margins, ranking);
        return bracket;
    }

    struct Tally {
        u64 before, inside;
    };

    // Reads every entry, and keeps those inside the bracket, if they fit. Unless `odds` is 0, it
    // keeps only so many in 2^64 of them.
    template <class Source>
    HT_FN Tally sift(const Source& source, u64 len, const Bracket<Entry>& bracket, u64 odds,
                     u64 seed, const Ranking& ranking) {
        // A listed entry's position takes a register, where an item's is a constant.
        constexpr u32 ITEMS = Source::IS_LISTED ? Config::ITEMS / 2 : Config::ITEMS;
        constexpr u32 TILE = THREADS * ITEMS;
        if (thread_id() == 0) found = 0;
        block_sync();
        typename Ranking::Index before = 0, inside = 0;
        for (u64 start = 0; start < len; start += TILE) {
            if (thread_id() == 0 && start + TILE < len)
                source.expect(start + TILE, smaller<u64>(TILE, len - start - TILE));
            const Stripe<Ranking, THREADS, ITEMS> own(source, start, len);
            u32 mask = own.inside(bracket, ranking, before);
            if (mask == 0) continue;
            HT_NO_UNROLL
            for (u32 i = 0; odds != 0 && i < ITEMS; i++)
                if (hash(seed + start + i * THREADS + thread_id()) >= odds) mask &= ~(1u << i);
            const u32 count = count_ones(mask);
            // A thread that could fill the room alone stops asking, so that `found` cannot wrap.
            if (inside <= ROOM) {
                const u32 slot = shared_add(&found, count);
                if (slot + count <= ROOM) own.put(mask, &kept[slot]);
            }
            inside += count;
        }
        before = wave_fold(before, WAVE, Add{}), inside = wave_fold(inside, WAVE, Add{});
        if (lane_id() == 0) wave_counts[wave_id()][0] = before, wave_counts[wave_id()][1] = inside;
        block_sync();
        Tally counts{};
        for (const auto& wave : wave_counts) counts.before += wave[0], counts.inside += wave[1];
        return counts;
    }

    // Returns where in `kept` the wanted entries start, in order, or `BROKEN`.
    template <class Source>
    HT_FN u32 select(const Source& source, const Wanted& wanted, const Ranking& ranking) {
        Bracket<Entry> trial{};
        if (wanted.len > larger(THREADS, 2 * wanted.count)) {
            // Many results leave little room for a sample's error. A list is cheap to sample.
            const u32 stride = wanted.count > ROOM / 8 ? ROOM / 192 : Source::IS_LISTED ? 16 : 64;
            trial = guess(source, wanted, stride, 4, ranking);
        }
        if (thread_id() == 0) known = {}, of_known = wanted;
        u64 odds = 0, seed = 0;
        // Steps take turns: one tries a bracket, and the next draws a sample from inside `known`.
        HT_NO_UNROLL
        for (u32 step = 0; step < 2 * MAX_ROUNDS; step++) {
            const Tally tally = sift(source, wanted.len, trial, odds, seed, ranking);
            const bool holds = odds == 0 && tally.before <= wanted.first &&
                               wanted.first + wanted.count <= tally.before + tally.inside;
            Wanted left{tally.inside, wanted.first - tally.before, wanted.count};
            if (!holds)
                trial = known, left = of_known;
            else if (thread_id() == 0)
                known = trial, of_known = left;
            if ((holds || odds != 0) && tally.inside - 1 < ROOM) {
                const u32 count = u32(tally.inside);
                if (!narrow(trial, count, Margins(left, count, 4), ranking)) break;
                if (holds) return u32(left.first);
            }
            odds = odds != 0 ? 0 : ~u64(0) / larger<u64>(left.len, ROOM) * (ROOM / 4 * 3);
            seed = hash(seed + tally.inside);
        }
        return BROKEN;
    }
};

// Calls `work` with the segments of at least `shortest` items that are this block's. Each thread
// looks at one, so many short ones cost little.
template <u32 THREADS> struct LongSegments {
    u32 count;
    u16 threads[THREADS];

    template <class Parts, class Work>
    HT_FN void each(const TopKArgs& args, const Parts& parts, u64 shortest, Work work) {
        const u64 blocks = block_count();
        for (u64 first = block_id();; first += blocks * THREADS) {
            const u64 segments = segment_count(reread(args).segments);
            if (first >= segments) return;
            if (thread_id() == 0) count = 0;
            block_sync();
            const u64 own = first + thread_id() * blocks;
            if (own < segments && extent_of(reread(args), reread(parts), own).len >= shortest)
                threads[shared_add(&count, 1)] = u16(thread_id());
            block_sync();
            const u32 listed = count;
            for (u32 i = 0; i < listed; i++) {
                work(extent_of(reread(args), reread(parts), first + threads[i] * blocks));
                block_sync();
            }
            block_sync();
        }
    }
};

} // namespace ht
