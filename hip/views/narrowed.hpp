// Sorts big records by only the fields that their order reads. See src/order/narrow.rs.
#pragma once
#include "core/item.hpp"

namespace ht {

// One number, by where it lies in the record and in the key.
template <u32 IN_RECORD, u32 IN_KEY, u32 BYTES> struct Piece {
    using Bits = Unsigned<BYTES>;

    template <class Key, class Record> static HT_FN void pack(Key& key, const Record& record) {
        const Bits bits = *reinterpret_cast<const Bits*>((const u8*)&record + IN_RECORD);
        copy_bytes((u8*)&key + IN_KEY, &bits, BYTES);
    }

    // The same from a record that is held as plain words.
    template <class Key, class Words> static HT_FN void pack_words(Key& key, const Words& record) {
        copy_bytes((u8*)&key + IN_KEY, (const u8*)&record + IN_RECORD, BYTES);
    }

    template <class Key, class Record> static HT_FN void unpack(Record& record, const Key& key) {
        copy_bytes((u8*)&record + IN_RECORD, (const u8*)&key + IN_KEY, BYTES);
    }
};

// An order on keys that hold the `Pieces` of a record. The rest of each record that it builds is
// never read, so the compiler keeps only the pieces.
template <class Order, u32 BYTES, class... Pieces> struct Narrowed {
    using Record = typename Order::Item;
    using Item = Held<BYTES>;
    static constexpr bool IS_VALID = Order::IS_VALID;
    Order order;

    static HT_FN Item key_of(const Record& record) {
        Item key{};
        (Pieces::pack(key, record), ...);
        return key;
    }

    HT_FN bool less(const Item& a, const Item& b) const {
        Record x, y;
        ((Pieces::unpack(x, a), Pieces::unpack(y, b)), ...);
        return order.less(x, y);
    }
};

} // namespace ht
