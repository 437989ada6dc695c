// Chooses a long input's passes from its histogram. The host cannot, since it may not wait.
//
// Sorted keys get no pass, and neither does a digit that never varies. If the top few digits would
// leave buckets that fit on chip, only those get a pass, and one more read finishes the rest.
#pragma once
#include "kernels/radix_sort/common.hpp"

namespace ht {

// One block. `BUCKET` is the largest bucket to aim for, and `MIN_SAVED` the fewest passes that a
// finish must replace to be worth its own cost.
template <class Functor, class Config> struct RadixChoosePasses {
    using Offset = Unsigned<Config::OFFSET_BYTES>;
    struct Shared {
        Offset largest[MAX_PASSES];
    };

    static HT_FN void run(const RadixArgs& args, const Functor&, Shared& shared) {
        for (u32 digit = wave_id(); digit < digit_count(args); digit += Config::THREADS / WAVE) {
            const Offset* totals = static_cast<const Offset*>(args.totals) + digit * DIGITS;
            Offset largest = 0;
            HT_UNROLL
            for (u32 first = 0; first < DIGITS; first += WAVE)
                largest = larger(largest, totals[first + lane_id()]);
            HT_UNROLL
            for (u32 bit = 1; bit < WAVE; bit *= 2)
                largest = larger(largest, shuffle(largest, lane_id() ^ bit));
            if (lane_id() == 0) shared.largest[digit] = largest;
        }
        block_sync();
        if (thread_id() == 0 && args.plan->is_unsorted) choose(args, shared, *args.plan);
    }

    static HT_FN void choose(const RadixArgs& args, const Shared& shared, RadixPlan& plan) {
        const u32 lowest = lowest_prefix_digit(args, shared);
        plan.finishes = lowest > 0;
        plan.prefix_shift = args.begin + lowest * DIGIT_BITS;
        for (u32 digit = lowest; digit < digit_count(args); digit++) {
            if (shared.largest[digit] < args.columns.len) plan.digits[plan.passes++] = digit;
        }
    }

    // The digit from which the passes must sort for a finish to do well, or 0 if none would.
    static HT_FN u32 lowest_prefix_digit(const RadixArgs& args, const Shared& shared) {
        const u64 len = args.columns.len;
        const auto share = [&](u32 digit) { return f32(shared.largest[digit]) / f32(len); };
        const auto varies = [&](u32 digit) { return shared.largest[digit] < len; };

        // Keys that each come many times crowd the finish's bins. They also make every digit's
        // counts spread more than chance would, which for distinct keys is 3 deviations at the
        // most.
        u32 varying = 0;
        bool are_distinct = false;
        for (u32 digit = 0; digit < digit_count(args); digit++) {
            const f32 mean = f32(len) / DIGITS, excess = f32(shared.largest[digit]) - mean;
            are_distinct |= excess * excess < 10 * 10 * mean;
            varying += varies(digit);
        }

        // The largest bucket if the digits are independent. They may not be, so one of them must
        // also be near to even: that bounds every bucket, and so the work that falls to a single
        // block.
        f32 bucket = f32(len);
        bool is_bounded = false, has_started = false;
        for (u32 digit = digit_count(args); are_distinct && varying > Config::MIN_SAVED;) {
            // The finish spreads keys over its bins by value, so it needs them without gaps.
            if (!varies(--digit) && has_started) break;
            if (!varies(digit)) continue;
            has_started = true;
            varying--;
            bucket *= share(digit);
            is_bounded |= shared.largest[digit] < len / 200 + 64;
            if (is_bounded && bucket <= Config::BUCKET && bucket * share(digit - 1) <= MAX_BIN / 2)
                return digit;
        }
        return 0;
    }
};

// Copies the items to the output if the passes left them elsewhere, and no finish does it.
template <class Functor, class Config> struct RadixCopyBack {
    using Shared = Nothing;

    template <class Items> static HT_FN void copy(const void* from, void* to, u64 len) {
        if (!Items::EXISTS || !to || from == to) return;
        if (!from) {
            return grid_stride<Config::THREADS>(
                len, [&](u64 i) { Items::store(to, i, Items::load_or_position(from, i)); });
        }
        each_key<Items, Config::THREADS>(
            from, len, block_id(), block_count(),
            [&](const auto& item, u64 i) { Items::store(to, i, item); });
    }

    static HT_FN void run(const RadixArgs& args, const Functor&, Shared&) {
        if (finishes(args)) return;
        const Buffer from = after_all(args);
        copy<KeyColumn<Config>>(from.keys, args.columns.to.keys, args.columns.len);
        copy<ValueColumn<Config>>(from.values, args.columns.to.values, args.columns.len);
    }
};

} // namespace ht
