// What the merge sort's kernels share. See src/drivers/sort/merge/.
//
// A comparator that contradicts itself has no right answer. A pass that finds it out says so, the
// later passes do nothing, and that pass's input is the result: still a permutation.
#pragma once
#include "block/merge_tile.hpp"
#include "core/len.hpp"
#include "views/key_less.hpp"

namespace ht {

// The same for every thread of a pass, even if one of them breaks it meanwhile.
HT_FN bool has_stopped(const MergeArgs& args) {
    const u32 broken = *args.broken_pass;
    return (args.is_sorted && *args.is_sorted) | (broken != 0 && broken < args.pass);
}

// The host counts tiles and passes by the most items. With fewer, a tile may lie past the end, and
// a pass may find only one run. The first such pass counts as broken, so its input is the result.
template <u32 TILE> HT_FN bool is_needless(const MergeArgs& args, u64 tile) {
    const u64 len = live(args.columns.len);
    return tile * TILE >= len || (args.pass > 0 && args.run_tiles * TILE >= len);
}

template <u32 TILE> HT_FN u32 first_needless_pass(const MergeArgs& args) {
    const u32 doublings = 64 - leading_zeros((live(args.columns.len) - 1) / TILE);
    return (args.cuts ? (doublings + 1) / 2 : doublings) + 1;
}

HT_FN void break_pass(const MergeArgs& args) { global_store(args.broken_pass, u32(args.pass)); }

// Given the last pass's arguments: whether the passes stopped, and left the items where it reads.
HT_FN bool ended_in_spare(const MergeArgs& args) {
    const u32 stopped_at = args.is_sorted && *args.is_sorted ? 1 : *args.broken_pass;
    return stopped_at != 0 && (args.pass - stopped_at) % 2 == 0;
}

// The `WAYS` runs that a tile of the output is merged from. They lie end to end.
template <u32 TILE, u32 WAYS> struct RunGroup {
    u64 begin, run, len;
    // How many of their items go to earlier tiles, and how many to this one.
    u64 taken;
    u32 count;

    HT_FN RunGroup(const MergeArgs& args, u64 tile) {
        run = args.run_tiles * TILE;
        begin = (tile & ~(WAYS * args.run_tiles - 1)) * TILE;
        len = smaller(WAYS * run, live(args.columns.len) - begin);
        taken = tile * TILE - begin;
        count = u32(smaller<u64>(TILE, len - taken));
    }

    HT_FN u64 start_of(u32 way) const { return begin + way * run; }
    HT_FN u64 len_of(u32 way) const { return smaller(run, len - smaller(len, way * run)); }
    HT_FN bool is_last() const { return taken + count == len; }
};

} // namespace ht
