// The methods of all ordered types, and of `Ordering`, `Option` and slices.
// See src/function/calls/compound.rs. Including this gives a device function all that it needs.
#pragma once
#include "rust/atomics.hpp"
#include "rust/floats.hpp"
#include "rust/loops.hpp"

// Declares `m_name`, a method of any receiver `x` with one argument `y` of any type.
#define HT_BINARY_METHOD(name)                                                                     \
    template <class X, class Y> HT_FN auto m_##name(Fault& fault, const X& x, const Y& y)

namespace ht {

HT_BINARY_METHOD(cmp) { return partial_order(x, y); }
HT_BINARY_METHOD(partial_cmp) {
    const Ordering order = partial_order(x, y);
    return some_if(!order.is_unordered(), order);
}
HT_BINARY_METHOD(eq) { return is_equal(x, y); }
HT_BINARY_METHOD(ne) { return is_unequal(x, y); }
HT_BINARY_METHOD(lt) { return is_less(x, y); }
HT_BINARY_METHOD(le) { return is_at_most(x, y); }
HT_BINARY_METHOD(gt) { return is_greater(x, y); }
HT_BINARY_METHOD(ge) { return is_at_least(x, y); }
HT_METHOD(clone) { return x; }

// The result of `into`, which takes the type of the variable that it initialises.
template <class T> struct IntoResult {
    Fault& fault;
    T value;
    template <class To> HT_FN operator To() const { return cast<To>(fault, value); }
};
HT_METHOD(into) { return IntoResult<T>{fault, x}; }

// The receiver comes without its references. If the argument is one, the result is one too.
template <class Y, class X> HT_FN Y like(const X& x) {
    Y y;
    bind(y, x);
    return y;
}

HT_BINARY_METHOD(min) {
    return is_less(y, x) || (IS_FLOAT<X> && is_unequal(x, x)) ? y : like<Y>(x);
}
HT_BINARY_METHOD(max) {
    return is_less(y, x) || (IS_FLOAT<X> && is_unequal(y, y)) ? like<Y>(x) : y;
}

template <class X, class Y> HT_FN Y m_clamp(Fault& fault, const X& x, const Y& low, const Y& high) {
    fault.require(is_at_most(low, high), BAD_ARGUMENT);
    return is_less(x, low) ? low : is_less(high, x) ? high : like<Y>(x);
}

HT_BINARY_METHOD(then) { return x.then(y); }
HT_BINARY_METHOD(then_with) { return x.is_equal() ? y() : x; }
HT_METHOD(reverse) { return x.reversed(); }
HT_METHOD(is_eq) { return x.is_equal(); }
HT_METHOD(is_ne) { return !x.is_equal(); }
HT_METHOD(is_lt) { return x.less; }
HT_METHOD(is_le) { return !x.greater; }
HT_METHOD(is_gt) { return x.greater; }
HT_METHOD(is_ge) { return !x.less; }

HT_METHOD(is_some) { return x.is_some; }
HT_METHOD(is_none) { return !x.is_some; }
HT_METHOD(unwrap) {
    fault.require(x.is_some, NO_VALUE);
    return x.m_0;
}
HT_METHOD(expect) { return m_unwrap(fault, x); }
HT_BINARY_METHOD(unwrap_or) { return x.is_some ? x.m_0 : y; }
HT_BINARY_METHOD(unwrap_or_else) { return x.is_some ? x.m_0 : y(); }
HT_BINARY_METHOD(or) { return x.is_some ? x : y; }

template <class T> HT_FN Option<T> m_copied(Fault&, Option<Ref<T>> x) {
    return x.is_some ? some(*x.m_0) : Option<T>{};
}

template <class X> HT_FN auto sub_span(const X& items, u64 begin, u64 end) {
    auto span = span_of(items);
    return decltype(span){span.items + begin, end - begin};
}

template <class X> HT_FN u64 m_len(Fault&, const X& x) { return length(x); }
template <class X> HT_FN bool m_is_empty(Fault&, const X& x) { return length(x) == 0; }
template <class X> HT_FN auto m_as_slice(Fault&, const X& x) { return borrow(span_of(x)); }

template <class X> HT_FN auto m_get(Fault&, const X& x, u64 i) {
    return i < length(x) ? some(borrow(x[i])) : decltype(some(borrow(x[i]))){};
}
template <class X> HT_FN auto m_first(Fault& fault, const X& x) { return m_get(fault, x, 0); }
template <class X> HT_FN auto m_last(Fault& fault, const X& x) {
    return m_get(fault, x, length(x) - 1);
}

HT_BINARY_METHOD(contains) {
    for (u64 i = 0; i != length(x); i++) {
        if (is_equal(x[i], y)) return true;
    }
    return false;
}
HT_BINARY_METHOD(starts_with) {
    const u64 len = length(peel(y));
    return len <= length(x) && is_equal(sub_span(x, 0, len), y);
}
HT_BINARY_METHOD(ends_with) {
    const u64 len = length(peel(y));
    return len <= length(x) && is_equal(sub_span(x, length(x) - len, length(x)), y);
}

} // namespace ht
