// The order of rows by a list of columns that is known only at run time. See src/columns/.
#pragma once
#include "rust/fault.hpp"
#include "views/key_words.hpp"

namespace ht {

// What a row holds, as three numbers. The first puts values, NaNs and nulls in their order. The
// others are the halves of a number's rank, or where a string begins and its length.
struct Cell {
    Array<u64, 3> numbers;
    bool has_value;
};

HT_FN u64 bits_at(const IntegersView& view, u64 i) {
    const u8* at = view.items + i * view.width;
    return view.width >= 8   ? *reinterpret_cast<const u64*>(at)
           : view.width == 4 ? *reinterpret_cast<const u32*>(at)
           : view.width == 2 ? *reinterpret_cast<const u16*>(at)
                             : *at;
}

// A negative one is past any length.
HT_FN u64 integer_at(const IntegersView& view, u64 i) {
    const u64 bits = bits_at(view, i);
    const u32 spare = 64 - 8 * view.width;
    return view.is_signed ? u64(i64(bits << spare) >> spare) : bits;
}

HT_FN bool is_null(const BitmapView& valid, u64 i) {
    return valid.bytes &&
           !(valid.bytes[(valid.first_bit + i) / 8] >> (valid.first_bit + i) % 8 & 1);
}

// A row with a bad code or bad offsets counts as null, and `refuse` hears of it.
template <class Refuse> HT_FN Cell cell_of(const ColumnView& column, u64 row, Refuse refuse) {
    const u64 last = column.floats == NANS_BESIDE_NULLS ? 2 : 1;
    const u64 standing = column.has_nulls_first ? last : 0;
    const Cell null{{{last - standing, 0, 0}}, false};
    if (column.codes.width) {
        if (is_null(column.valid_codes, row)) return null;
        row = integer_at(column.codes, row);
        if (row >= column.entries)
            return refuse(BAD_CODE, row, column.entries, column.codes.is_signed), null;
    }
    const bool is_missing = is_null(column.valid_values, row);
    if (column.offsets.width) {
        const u64 begin = integer_at(column.offsets, row),
                  end = integer_at(column.offsets, row + 1);
        if (is_missing) return null;
        if (larger(begin, end) > column.len)
            return refuse(BAD_OFFSET, larger(begin, end), column.len, column.offsets.is_signed),
                   null;
        if (begin > end) return refuse(FALLING_OFFSET, row + 1, 0, false), null;
        return {{{standing, begin, end - begin}}, true};
    }

    const IntegersView& values = column.values;
    const bool is_wide = values.width == 16;
    const u64 low = bits_at(values, row);
    const u64 top = is_wide ? reinterpret_cast<const u64*>(values.items)[2 * row + 1] : low;
    if (is_missing) return null;
    const u64 sign = u64(1) << (8 * smaller(values.width, 8u) - 1), all = sign | (sign - 1);
    const u64 magnitude = top & (sign - 1), flips = column.is_descending ? all : 0;
    u64 rank = values.is_signed ? top ^ sign : top;
    if (column.infinity) {
        const bool is_nan = magnitude > column.infinity;
        if (is_nan && column.floats == NANS_BESIDE_NULLS) return {{{1, 0, 0}}, false};
        rank = column.floats == TOTALLY_ORDERED ? top ^ (top >= sign ? all : sign)
               : is_nan                         ? all
               : top >= sign                    ? sign - magnitude
                                                : sign + magnitude;
    }
    return {{{standing, rank ^ flips, is_wide ? low ^ flips : 0}}, true};
}

// The call has already reported any bad row.
HT_FN Cell cell_of(const ColumnView& column, u64 row) {
    return cell_of(column, row, [](Refusal, u64, u64, bool) {});
}

HT_FN Ordering compare_texts(const u8* a, u64 a_len, const u8* b, u64 b_len) {
    if (a_len > 0 && b_len > 0 && *a != *b) return order_of(*a, *b);
    HT_NO_UNROLL
    for (u64 at = 0, len = smaller(a_len, b_len); at < len; at += 7) {
        const u32 count = u32(smaller<u64>(len - at, 7));
        const u64 x = load_bytes(a + at, count), y = load_bytes(b + at, count);
        if (x == y) continue;
        const u32 shift = (63 - leading_zeros((x ^ y) & -(x ^ y))) / 8 * 8;
        return order_of(u8(x >> shift), u8(y >> shift));
    }
    return order_of(a_len, b_len);
}

HT_END_OF_INLINING
// A merge compares in dozens of places, which would each take a copy of this.
HT_CALLED bool is_row_less(const DescribedColumn* columns, u64 count, u64 a, u64 b) {
    HT_NO_UNROLL
    for (u64 i = 0; i < count; i++) {
        const ColumnView& column = columns[i].view;
        const Cell x = cell_of(column, a), y = cell_of(column, b);
        Ordering order = compare<BY_RANK>(x.numbers, y.numbers);
        if (column.offsets.width && x.has_value && y.has_value) {
            const u8* text = column.values.items;
            order =
                compare_texts(text + x.numbers[1], x.numbers[2], text + y.numbers[1], y.numbers[2]);
            if (column.is_descending) order = order.reversed();
        }
        if (!order.is_equal()) return order.less;
    }
    return false;
}
HT_START_OF_INLINING

// A key's numbers come already packed, so they go straight to the reader of its words.
template <class Visit> HT_FN void put_bits(Visit&, u64, u32) {}
template <class Packing> HT_FN void put_bits(WordReader<Packing>& reader, u64 bits, u32 width) {
    reader.put(bits, width);
}
template <class Visit> HT_FN void put_bits(MirroredFields<Visit>& mirrored, u64 bits, u32 width) {
    put_bits(mirrored.visit, bits ^ ~u64(0) >> (64 - width), width);
}

// Whether a visitor has no use for later fields.
template <class Visit> HT_FN bool is_full(const Visit&) { return true; }
template <class Packing> HT_FN bool is_full(const WordReader<Packing>& reader) {
    return reader.top < reader.bottom;
}
template <class Visit> HT_FN bool is_full(const MirroredFields<Visit>& mirrored) {
    return is_full(mirrored.visit);
}

template <class Row> struct ByColumns {
    using Item = Row;
    static constexpr u32 KEY_BITS = 0;
    static constexpr bool IS_VALID = true;
    FaultSink sink;
    const DescribedColumn* columns;
    u64 count;

    // A bad row is refused, and counts as the first, so that the order stays valid.
    HT_FN u64 checked(Row row, u64 rows) const {
        if (Row(u64(row)) == row && u64(row) < rows) return u64(row);
        return sink.refuse(BAD_ROW, u64(row), rows, IS_SIGNED<Row>), 0;
    }

    HT_FN bool less(Row a, Row b) const {
        if (count == 0) return false;
        const u64 rows = columns->view.rows;
        return is_row_less(columns, rows ? count : 0, checked(a, rows), checked(b, rows));
    }

    template <class Visit> HT_FN bool each_field(Row item, Visit& visit) const {
        if (count == 0) return true;
        const u64 rows = columns->view.rows, row = checked(item, rows);
        HT_NO_UNROLL
        for (u64 i = 0; i < count && rows > 0 && !is_full(visit); i++) {
            const DescribedColumn& column = columns[i];
            const Cell cell = cell_of(column.view, row);
            const bool is_text = column.view.offsets.width;
            HT_UNROLL
            for (u32 j = 0; j < 3; j++) {
                const u64 low = ~column.inverted_lows[j], span = column.highs[j] - low;
                if (span && (j == 0 || (cell.has_value && !is_text)))
                    put_bits(visit, cell.numbers[j] - low, 64 - leading_zeros(span));
            }
            if (is_text && cell.has_value)
                visit.slice(column.view.values.items + cell.numbers[1], cell.numbers[2],
                            column.view.is_descending);
        }
        return true;
    }
};

// The start of the first column's cell, which never falls along the order. A top-k goes by it
// first.
template <class Row> HT_FN u64 lead_of(const ByColumns<Row>& order, Row item) {
    if (order.count == 0 || order.columns->view.rows == 0) return 0;
    const ColumnView& column = order.columns->view;
    const Cell cell = cell_of(column, order.checked(item, column.rows));
    u64 start = cell.numbers[1] >> (column.values.width >= 8 ? 2 : 0);
    if (column.offsets.width && cell.has_value) {
        const u32 count = u32(smaller<u64>(cell.numbers[2], 6));
        start = symbols_of(column.values.items + cell.numbers[1], count) << 9 * (6 - count);
        if (column.is_descending) start ^= ~u64(0) >> 2;
    }
    return cell.numbers[0] << 62 | start;
}

} // namespace ht
