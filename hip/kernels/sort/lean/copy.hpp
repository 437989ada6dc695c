// Copies the listed rows of one column, in units of `Config::UNIT` bytes. Rows from `args.len` on
// are in scratch.
#pragma once
#include "core/item.hpp"

namespace ht {

template <class Functor, class Config> struct LeanCopy {
    static constexpr u32 THREADS = Config::THREADS, ITEMS = Config::ITEMS;
    using Units = Column<Config::UNIT, Config::UNIT>;
    using Shared = Nothing;

    static HT_FN void run(const LeanCopyArgs& args, const Functor&, Shared&) {
        const u32 shares = u32(args.shares);
        const RowSpan span = args.spans[block_id() / shares];
        const auto address = [&](u64 row) {
            return row < args.len ? args.home + row * args.bytes
                                  : args.away + (row - args.len) * args.bytes;
        };
        u8 *from = address(span.from), *to = address(span.to);
        const u64 units = span.len * args.bytes / Config::UNIT;
        HT_NO_UNROLL
        for (u64 at = u64(block_id() % shares) * THREADS * ITEMS + thread_id(); at < units;
             at += u64(shares) * THREADS * ITEMS) {
            typename Units::Item own[ITEMS];
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++)
                own[i] = Units::load(from, smaller(at + i * THREADS, units - 1));
            HT_UNROLL
            for (u32 i = 0; i < ITEMS; i++) {
                if (at + i * THREADS < units) Units::store(to, at + i * THREADS, own[i]);
            }
        }
    }
};

} // namespace ht
