// What the kernels of one level share. See src/drivers/sample_sort/.
//
// A level splits each group, which is a bucket of the level before, into `fan` buckets. A group is
// cut into chunks, and a chunk into tiles. Their numbers leave a gap of at most one for each group,
// so they follow from the group's bounds with no scan.
#pragma once
#include "core/item.hpp"
#include "core/len.hpp"

namespace ht {

constexpr u32 MAX_FAN = 256;

// Where a group begins. One past the last, that is the end.
HT_FN u64 group_begin(const LevelArgs& args, u64 group) {
    return group == 0 ? 0 : group == args.groups ? args.len.most : args.group_bounds[group];
}

template <class Config> HT_FN u64 chunk_len(const LevelArgs& args) {
    return u64(Config::TILE) << args.chunk_bits;
}

template <class Config> HT_FN u64 first_chunk(const LevelArgs& args, u64 group) {
    return (group_begin(args, group) / Config::TILE >> args.chunk_bits) + group;
}

// For each bucket, how many of its items lie in the chunk before the tile at `first`.
template <class Config> HT_FN u16* tile_counts(const LevelArgs& args, const Chunk& chunk,
                                               u64 first) {
    return args.tile_counts + (first / Config::TILE + chunk.group) * args.fan;
}

} // namespace ht
