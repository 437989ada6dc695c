// What a kernel reads items from and writes them to. See src/items/.
//
// Each has an `Item`, which is plain words, and `load(i)` or `store(i, item)` or both. A kernel's
// functor has one for each of its arguments. `Zip` is written by the host, from the helpers here.
#pragma once
#include "core/item.hpp"
#include "rust/fault.hpp"

namespace ht {

template <u32 BYTES> using Blob = Held<(BYTES > 0 ? BYTES : 1)>;

// Whether an argument that may be left out is there.
template <class Part> constexpr bool IS_GIVEN = !IS_SAME<Part, Nothing>;

template <u32 BYTES, u32 ALIGN> struct Plain {
    using Item = Blob<BYTES>;
    void* items;

    HT_FN Item load(u64 i) const {
        if constexpr (BYTES > 0)
            return Column<BYTES, ALIGN>::load(items, i);
        else
            return {};
    }
    HT_FN void store(u64 i, const Item& item) const {
        if constexpr (BYTES > 0) Column<BYTES, ALIGN>::store(items, i, item);
    }
};

template <u32 BYTES> struct Constant {
    using Item = Blob<BYTES>;
    Item value;

    HT_FN Item load(u64) const { return value; }
};

// The first `PERIOD` items, again and again.
template <class Inner, u64 PERIOD> struct Repeated {
    using Item = typename Inner::Item;
    Inner inner;

    HT_FN Item load(u64 i) const { return inner.load(i % PERIOD); }
};

template <u32 BYTES> struct Counting {
    using Item = Blob<BYTES>;
    u64 low, high;

    HT_FN Item load(u64 i) const { return with_bits<Item>(low + i, high + (low + i < low)); }
};

// The offsets of rows of one width.
struct Multiples {
    using Item = u64;
    static constexpr bool IS_NEGATABLE = false;
    u64 width;

    HT_FN Item load(u64 i) const { return i * width; }
};

template <u32 BYTES> struct Discarded {
    using Item = Blob<BYTES>;

    HT_FN void store(u64, const Item&) const {}
};

template <class Inner, class Function> struct Mapped {
    using Item = Blob<sizeof(typename Function::Output)>;
    alignas(16) Inner inner;
    alignas(16) Function function;

    HT_FN Item load(u64 i) const {
        return bit_cast<Item>(function(bit_cast<typename Function::Input>(inner.load(i))));
    }
};

// An output that stores the function of each item.
template <class Inner, class Function> struct Converted {
    using Item = Blob<sizeof(typename Function::Input)>;
    alignas(16) Inner inner;
    alignas(16) Function function;

    HT_FN void store(u64 i, const Item& item) const {
        const auto result = function(bit_cast<typename Function::Input>(item));
        inner.store(i, bit_cast<typename Inner::Item>(result));
    }
};

// Whether each item is related to the one before it. The first counts as related.
template <class Inner, class Relation> struct Neighbours {
    using Item = u8;
    alignas(16) Inner inner;
    alignas(16) Relation relation;

    HT_FN Item load(u64 i) const {
        const auto before = inner.load(i - (i > 0)), own = inner.load(i);
        return i == 0 || relation(before, own);
    }
};

struct Not {
    using Input = bool;
    using Output = bool;

    HT_FN bool operator()(bool flag) const { return !flag; }
};

// The items that some flags are computed from. Loading them this way lets the compiler share the
// load with the flag's.
template <class Flags> HT_FN const auto& keys_of(const Flags& flags) { return flags.inner; }
template <class Flags> HT_FN const auto& keys_of(const Mapped<Flags, Not>& flags) {
    return flags.inner.inner;
}

// Integers as 64 bits. A negative one keeps its sign, and so is past any length.
template <class Inner, bool SIGNED> struct Widened {
    using Item = u64;
    static constexpr bool IS_NEGATABLE = SIGNED;
    Inner inner;

    HT_FN Item load(u64 i) const {
        const auto bits = inner.load(i);
        if constexpr (sizeof(bits) == 16) {
            const u128 wide = bit_cast<u128>(bits);
            if (!SIGNED) return u64(smaller<u128>(wide, ~u64(0)));
            return u64(larger(smaller<i128>(wide, ~u64(0) >> 1), -i128(SIGN_BIT<u64>)));
        } else {
            constexpr u32 SPARE = 64 - BITS<decltype(bits)>;
            return SIGNED ? u64(i64(u64(bits) << SPARE) >> SPARE) : bits;
        }
    }
};

// Stores counts in an integer type that may be too narrow for them.
template <class Inner> struct Counts {
    using Item = u64;
    alignas(16) Inner inner;
    alignas(16) FaultSink sink;
    u64 largest;
    // Set if one does not fit, unless it is null.
    u32* failed;

    HT_FN void store(u64 i, u64 count) const {
        if (count <= largest) return inner.store(i, bit_cast<typename Inner::Item>(count));
        sink.refuse(COUNT_TOO_LARGE, count, largest);
        if (failed) global_store(failed, 1u);
    }
};

// A hint that `count` items from `first` will be loaded soon.
template <class Part> HT_FN void expect(const Part&, u64, u64) {}
template <u32 BYTES, u32 ALIGN> HT_FN void expect(const Plain<BYTES, ALIGN>& part, u64 first,
                                                  u64 count) {
    prefetch((const u8*)part.items + first * BYTES, count * BYTES);
}
template <template <class, class> class View, class Inner, class Function>
HT_FN auto expect(const View<Inner, Function>& view, u64 first, u64 count)
    -> decltype(void(view.inner)) {
    expect(view.inner, first, count);
}

template <u32 AT, u32 BYTES, class Item, class Part>
HT_FN void zip_load(Item& item, const Part& part, u64 i) {
    const auto loaded = part.load(i);
    if constexpr (BYTES > 16 && BYTES <= 128 && BYTES % 4 == 0) {
        // Copied whole, a wide column would wait in memory on AMD.
        const auto words = bit_cast<Array<u32, BYTES / 4>>(loaded);
        HT_UNROLL
        for (u32 k = 0; k < BYTES / 4; k++) {
            const u32 word = words[k];
            copy_bytes((u8*)&item + AT + 4 * k, &word, 4);
        }
    } else {
        copy_bytes((u8*)&item + AT, &loaded, BYTES);
    }
}

template <u32 AT, u32 BYTES, class Item, class Part>
HT_FN void zip_store(const Item& item, const Part& part, u64 i) {
    typename Part::Item own{};
    copy_bytes(&own, (const u8*)&item + AT, BYTES);
    part.store(i, own);
}

} // namespace ht
