// Merges two inputs. If they turn out not to be sorted, the output is one after the other instead.
#pragma once
#include "block/merge_tile.hpp"
#include "core/len.hpp"
#include "views/items.hpp"

namespace ht {

// The item at a position in the two inputs, taken end to end.
template <class Parts> HT_FN auto load_either(u64 a_len, const Parts& parts, u64 at) {
    return at < a_len ? parts.a.load(at) : parts.b.load(at - a_len);
}

template <class Parts, class Config> struct MergeCuts {
    using Shared = Nothing;

    static HT_FN void run(const MergeInputArgs& args, const Parts& parts, Shared&) {
        const u64 a_len = live(args.a_len), b_len = live(args.b_len);
        const u64 len = a_len + b_len;
        grid_stride<Config::THREADS>((len + Config::TILE - 1) / Config::TILE + 1, [&](u64 tile) {
            if (tile == 0) *args.broken = 0;
            args.cuts[tile] =
                merge_path(smaller<u64>(tile * Config::TILE, len), a_len, b_len, [&](u64 b, u64 a) {
                    return parts.less(parts.b.load(b), parts.a.load(a));
                });
        });
    }
};

// With `Config::INDIRECT`, the tile holds positions instead of items.
template <class Parts, class Config> struct MergeInputs {
    using Item = typename decltype(Parts::a)::Item;
    using Key = Choose<Config::INDIRECT, u64, Item>;
    using Shared = MergeTile<Key, Config, false, true>;

    static HT_FN void run(const MergeInputArgs& args, const Parts& parts, Shared& tile) {
        const u64 a_len = live(args.a_len), b_len = live(args.b_len);
        const u64 first = u64(block_id()) * Config::TILE;
        if (first >= a_len + b_len) return;
        const u64 cut = args.cuts[block_id()];
        const u32 count = u32(smaller<u64>(Config::TILE, a_len + b_len - first));
        const u64 from_a = args.cuts[block_id() + 1] - cut;
        if (from_a > count) return global_store(args.broken, 1u);

        const u32 a_count = u32(from_a);
        const u64 b_offset = first - cut - a_count;
        tile.load(count, [&](u32 slot) {
            if constexpr (Config::INDIRECT)
                return slot < a_count ? cut + slot : a_len + b_offset + slot;
            else
                return slot < a_count ? parts.a.load(cut + slot) : parts.b.load(b_offset + slot);
        });
        const auto item = [&](const Key& key) {
            if constexpr (Config::INDIRECT)
                return load_either(a_len, parts, key);
            else
                return key;
        };
        const auto less = [&](const Key& a, const Key& b) { return parts.less(item(a), item(b)); };
        if (!tile.template merge<true>({0, a_count, a_count, count}, less))
            global_store(args.broken, 1u);
        Shared::striped(
            count, [&](u32, u32 slot) { parts.output.store(first + slot, item(tile.keys[slot])); });
    }
};

template <class Parts, class Config> struct MergeRepair {
    using Shared = Nothing;

    static HT_FN void run(const MergeInputArgs& args, const Parts& parts, Shared&) {
        const u64 a_len = live(args.a_len), b_len = live(args.b_len);
        grid_stride<Config::THREADS>(*args.broken ? a_len + b_len : 0, [&](u64 i) {
            parts.output.store(i, load_either(a_len, parts, i));
        });
    }
};

} // namespace ht
