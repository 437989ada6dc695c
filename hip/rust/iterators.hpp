// The methods that make, adapt and consume iterators. See src/function/calls/iterators.rs.
#pragma once
#include "rust/each.hpp"

// Declares a method that gives an iterator `R`: one of `x` and the arguments, in that order.
#define HT_ADAPTER(name)                                                                           \
    template <class R, class I, class... Rest>                                                     \
    HT_FN R m_##name(Fault&, const iter::Chain<I>& x, const Rest&... rest) {                       \
        return {{x.steps, rest...}};                                                               \
    }

// Declares a method on an iterator `x`, without a closure `f` or with one.
#define HT_CONSUMER(name, ...)                                                                     \
    template <class I> HT_FN auto m_##name(Fault& fault, const iter::Chain<I>& x, ##__VA_ARGS__)
#define HT_CONSUMER_BY(name)                                                                       \
    template <class I, class F> HT_FN auto m_##name(Fault& fault, const iter::Chain<I>& x, F f)

// Runs a block on each `item` that is left in `x`, for as long as it returns true.
#define HT_EACH_ITEM(...)                                                                          \
    iter::each(mutate(x).steps, fault, [&](const auto& item) HT_INLINE->bool __VA_ARGS__)

namespace ht {

template <class X> HT_FN auto into_iter(const X& x) {
    return iter::Chain<decltype(iter::steps_of(x))>{iter::steps_of(x)};
}

template <class T> HT_FN iter::Chain<iter::Range<T>> range(T start, T end) {
    return {{start, end}};
}
template <class T> HT_FN iter::Chain<iter::RangeFrom<T>> range(T start) { return {{start}}; }
template <class T> HT_FN iter::Chain<iter::RangeInclusive<T>> range_inclusive(T start, T last) {
    return {{start, last, last < start}};
}

HT_SLICE_METHOD(get, iter::Chain<iter::Range<u64>> range) {
    const auto [start, end] = range.steps;
    const bool fits = start <= end && end <= length(x);
    return some_if(fits, borrow(sub_span(x, fits ? start : 0, end)));
}
HT_SLICE_METHOD(get, iter::Chain<iter::RangeFrom<u64>> from) {
    return m_get(fault, x, range(from.steps.start, length(x)));
}

HT_SLICE_METHOD(iter) { return into_iter(borrow(x)); }
HT_ALIAS(iter_mut, iter)

// Pieces of `width` items, `stride` apart, of which the last has at least `least`.
template <class X> HT_FN auto pieces(Fault& fault, const X& x, u64 width, u64 stride, u64 least) {
    const bool has_any = fault.require(width != 0, BAD_ARGUMENT) && length(x) >= least;
    const auto items = borrow(span_of(x));
    return iter::Chain<iter::Pieces<decltype(borrow(span_of(x)))>>{
        {{items, width, stride}, 0, has_any ? (length(x) - least) / stride + 1 : 0}};
}
HT_SLICE_METHOD(windows, u64 width) { return pieces(fault, x, width, 1, width); }
HT_SLICE_METHOD(chunks, u64 width) { return pieces(fault, x, width, width, 1); }
HT_SLICE_METHOD(chunks_exact, u64 width) { return pieces(fault, x, width, width, width); }
HT_ALIAS(chunks_mut, chunks)
template <class R, class X, class F> HT_FN R m_split(Fault&, const X& x, const F& f) {
    return {{borrow(span_of(x)), f}};
}

HT_ADAPTER(rev)
HT_ADAPTER(copied)
HT_ADAPTER(cloned)
HT_ADAPTER(enumerate)
HT_ADAPTER(skip)
HT_ADAPTER(take)
HT_ADAPTER(map)
HT_ADAPTER(filter)
HT_ADAPTER(filter_map)
HT_ADAPTER(skip_while)
HT_ADAPTER(take_while)
HT_ADAPTER(map_while)
HT_ADAPTER(scan)
HT_ADAPTER(peekable)
HT_ADAPTER(flatten)

template <class R, class I, class F> HT_FN R m_flat_map(Fault&, const iter::Chain<I>& x,
                                                        const F& f) {
    return {{{x.steps, f}}};
}
template <class R, class I> HT_FN R m_step_by(Fault& fault, const iter::Chain<I>& x, u64 stride) {
    fault.require(stride != 0, BAD_ARGUMENT);
    return {{x.steps, stride}};
}
template <class R, class I, class Y> HT_FN R m_chain(Fault&, const iter::Chain<I>& x, const Y& y) {
    return {{x.steps, iter::steps_of(y)}};
}
template <class R, class X, class Y> HT_FN auto m_zip(Fault&, const X& x, const Y& y)
    -> decltype(R::steps, R()) {
    return {{iter::steps_of(x), iter::steps_of(y)}};
}
template <class R, class I> HT_FN R m_cycle(Fault&, const iter::Chain<I>& x) {
    return {{x.steps, x.steps}};
}
template <class T> HT_FN auto m_once(Fault&, const T& item) { return into_iter(some(item)); }
template <class R, class T, class F> HT_FN R m_successors(Fault&, const Option<T>& first,
                                                          const F& f) {
    return {{first, f}};
}
HT_CONSUMER(by_ref) { return into_iter(borrow(x)); }

HT_CONSUMER(len) { return x.steps.len(); }
HT_CONSUMER(next) { return mutate(x).next(fault); }
HT_CONSUMER(next_back) { return mutate(x).steps.template step<true>(fault); }
HT_CONSUMER(nth, u64 n) {
    return mutate(x).steps.template pass<false>(fault, n) ? m_next(fault, x)
                                                          : Option<typename I::Item>{};
}
HT_CONSUMER(peek) {
    if (!x.steps.peeked.is_some) mutate(x).steps.peeked = some(m_next(fault, x));
    return m_as_ref(fault, x.steps.peeked.m_0);
}

template <class I, class T, class F> HT_FN T m_fold(Fault& fault, iter::Chain<I> x, T total, F f) {
    HT_EACH_ITEM({ return total = f(fault, total, item), true; });
    return total;
}
template <class I, class T, class F>
HT_FN auto m_try_fold(Fault& fault, const iter::Chain<I>& x, T total, F f) {
    using Tried = iter::Gives<F, T, typename I::Item>;
    Tried last = success(total, (Tried*)nullptr);
    HT_EACH_ITEM({
        last = f(fault, m_ok(fault, last).m_0, item);
        return m_ok(fault, last).is_some;
    });
    return last;
}
HT_CONSUMER_BY(try_for_each) {
    return m_try_fold(fault, x, Unit{},
                      [&](Fault&, Unit, const auto& item) HT_INLINE { return f(fault, item); });
}
HT_CONSUMER(is_sorted) {
    const auto rises = [](Fault& fault, const auto& last, const auto& item)
                           HT_INLINE { return some_if(m_le(fault, last, item), item); };
    auto rest = x;
    const auto first = rest.next(fault);
    return !first.is_some || m_try_fold(fault, rest, first.m_0, rises).is_some;
}
template <class I, class F> HT_FN auto m_reduce(Fault& fault, iter::Chain<I> x, F f) {
    const auto first = x.next(fault);
    return first.is_some ? some(m_fold(fault, x, first.m_0, f)) : first;
}
template <class I, class F> HT_FN Unit m_for_each(Fault& fault, iter::Chain<I> x, F f) {
    HT_EACH_ITEM({ return f(fault, item), true; });
    return {};
}
HT_CONSUMER(count) {
    return m_fold(fault, x, u64(0),
                  [](Fault&, u64 count, const auto&) HT_INLINE { return count + 1; });
}
HT_CONSUMER(last) {
    return m_reduce(fault, x, [](Fault&, const auto&, const auto& item) HT_INLINE { return item; });
}

// What a sum or a product starts from. Rust's float sums start from minus zero.
template <class T> HT_FN T neutral(T*, bool is_product) {
    if constexpr (IS_FLOAT<T>)
        return is_product ? T(1) : negated(T(0));
    else
        return is_product;
}

// Those of `f16` and `bf16` run in `f32`.
template <class T, bool IS_PRODUCT, class I> HT_FN T total_of(Fault& fault, iter::Chain<I> x) {
    using Wide = Choose<IS_HALF<T>, f32, T>;
    Wide total = neutral((Wide*)nullptr, IS_PRODUCT);
    HT_EACH_ITEM({
        const Wide term = cast<Wide>(fault, peel(item));
        total = IS_PRODUCT ? mul(fault, total, term) : add(fault, total, term);
        return true;
    });
    return cast<T>(fault, total);
}
template <class T, class I> HT_FN T m_sum(Fault& fault, const iter::Chain<I>& x) {
    return total_of<T, false>(fault, x);
}
template <class T, class I> HT_FN T m_product(Fault& fault, const iter::Chain<I>& x) {
    return total_of<T, true>(fault, x);
}

HT_CONSUMER_BY(find_map) {
    iter::Gives<F, typename I::Item> found{};
    HT_EACH_ITEM({ return !(found = f(fault, item)).is_some; });
    return found;
}
HT_CONSUMER_BY(find) {
    return m_find_map(fault, x, [&](Fault&, const auto& item) HT_INLINE {
        return some_if(f(fault, borrow(item)), item);
    });
}
HT_CONSUMER_BY(position) {
    u64 at = 0;
    return m_find_map(fault, x, [&](Fault&, const auto& item) HT_INLINE {
        const bool is_found = f(fault, item);
        return some_if(is_found, at++);
    });
}
HT_CONSUMER_BY(rposition) {
    const iter::Chain<iter::Rev<iter::ByRef<I>>> backward{{{&mutate(x).steps}}};
    const bool is_found = m_position(fault, backward, f).is_some;
    return some_if(is_found, x.steps.len());
}
HT_CONSUMER_BY(any) { return m_position(fault, x, f).is_some; }
HT_CONSUMER_BY(all) {
    return !m_any(fault, x, [&](Fault&, const auto& item) HT_INLINE { return !f(fault, item); });
}

// The first of the least items, or the last of the greatest.
template <bool GREATEST, class I, class F> HT_FN auto extreme(Fault& fault, const iter::Chain<I>& x,
                                                              F f) {
    return m_reduce(fault, x, [&](Fault&, const auto& best, const auto& item) HT_INLINE {
        return pick(f(fault, borrow(best), borrow(item)).greater == GREATEST, best, item);
    });
}
template <bool GREATEST, class I, class F> HT_FN auto extreme_key(Fault& fault, iter::Chain<I> x,
                                                                  F f) {
    auto best = x.next(fault);
    if (!best.is_some) return best;
    auto best_key = f(fault, borrow(best.m_0));
    HT_EACH_ITEM({
        const auto key = f(fault, borrow(item));
        if (!fault.cause && order_by<BY_CMP>(&fault, best_key, key).greater != GREATEST)
            best = some(item), best_key = key;
        return true;
    });
    return best;
}
struct ByCmp {
    template <class T> HT_FN Ordering operator()(Fault& fault, Ref<T> a, Ref<T> b) const {
        return order_by<BY_CMP>(&fault, a, b);
    }
};
HT_CONSUMER(min) { return extreme<false>(fault, x, ByCmp{}); }
HT_CONSUMER(max) { return extreme<true>(fault, x, ByCmp{}); }
HT_CONSUMER_BY(min_by) { return extreme<false>(fault, x, f); }
HT_CONSUMER_BY(max_by) { return extreme<true>(fault, x, f); }
HT_CONSUMER_BY(min_by_key) { return extreme_key<false>(fault, x, f); }
HT_CONSUMER_BY(max_by_key) { return extreme_key<true>(fault, x, f); }

// Item by item. If one runs out first, it is the lesser.
template <How HOW, class I, class Y> HT_FN Ordering in_turn(Fault& fault, iter::Chain<I> x,
                                                            const Y& y) {
    auto others = into_iter(y);
    Ordering order{};
    if constexpr (iter::Counted<I>::IS && iter::Counted<decltype(others.steps)>::IS) {
        const u64 common = smaller(x.steps.len(), others.steps.len());
        HT_UNROLL_IF_SHORT
        for (u64 taken = 0; taken < common; taken++) {
            const auto item = iter::take(x.steps, fault);
            const auto other = iter::take(others.steps, fault);
            if (!fault.cause) order = order_by<HOW>(&fault, item, other);
            if (fault.cause || !order.is_equal()) return order;
        }
        if (x.next(fault).is_some) order = {false, true};
        if (order.greater) others.next(fault);
    } else {
        HT_EACH_ITEM({
            const auto other = others.next(fault);
            order = other.is_some ? order_by<HOW>(&fault, item, other.m_0) : Ordering{false, true};
            return order.is_equal();
        });
    }
    if (!order.is_equal()) return order;
    return {!fault.cause && others.next(fault).is_some, false};
}

#define HT_COMPARES(name, HOW, result)                                                             \
    template <class I, class Y> HT_FN auto m_##name(Fault& fault, const iter::Chain<I>& x,         \
                                                    const Y& y) {                                  \
        const Ordering order = in_turn<HOW>(fault, x, y);                                          \
        return result;                                                                             \
    }
HT_COMPARES(cmp, BY_CMP, order)
HT_COMPARES(partial_cmp, BY_PARTIAL_CMP, some_if(!order.is_unordered(), order))
HT_COMPARES(eq, BY_EQ, order.is_equal())
HT_COMPARES(ne, BY_EQ, !order.is_equal())
HT_COMPARES(lt, BY_PARTIAL_CMP, order.is_less())
HT_COMPARES(le, BY_PARTIAL_CMP, !order.greater)
HT_COMPARES(gt, BY_PARTIAL_CMP, order.is_greater())
HT_COMPARES(ge, BY_PARTIAL_CMP, !order.less)

} // namespace ht
