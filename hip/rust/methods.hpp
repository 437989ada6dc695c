// The methods of all ordered types and of `Ordering`. See src/function/calls/ordered.rs.
// Including this gives a device function all that it needs, but for what its types bring along.
#pragma once
#include "rust/atomics.hpp"
#include "rust/floats.hpp"
#include "rust/options.hpp"
#include "rust/slices.hpp"

namespace ht {

HT_BINARY_METHOD(cmp) { return order_by<BY_CMP>(&fault, x, y); }
HT_BINARY_METHOD(partial_cmp) {
    const Ordering order = order_by<BY_PARTIAL_CMP>(&fault, x, y);
    return some_if(!order.is_unordered(), order);
}
HT_BINARY_METHOD(eq) { return order_by<BY_EQ>(&fault, x, y).is_equal(); }
HT_BINARY_METHOD(ne) { return !m_eq(fault, x, y); }
HT_BINARY_METHOD(lt) { return order_by<BY_PARTIAL_CMP>(&fault, x, y).is_less(); }
HT_BINARY_METHOD(le) { return !order_by<BY_PARTIAL_CMP>(&fault, x, y).greater; }
HT_BINARY_METHOD(gt) { return order_by<BY_PARTIAL_CMP>(&fault, x, y).is_greater(); }
HT_BINARY_METHOD(ge) { return !order_by<BY_PARTIAL_CMP>(&fault, x, y).less; }
HT_METHOD(clone) { return x; }

// The receiver comes without its references. If the argument is one, the result is one too.
template <class Y, class X> HT_FN Y like(const X& x) {
    Y y;
    bind(y, x);
    return y;
}

template <class X, class Y> HT_FN bool precedes(Fault& fault, const X& x, const Y& y) {
    return order_by<BY_CMP>(&fault, x, y).is_less();
}

HT_BINARY_METHOD(min) {
    return precedes(fault, y, x) || (IS_FLOAT<X> && !is_equal(x, x)) ? y : like<Y>(x);
}
HT_BINARY_METHOD(max) {
    return precedes(fault, y, x) || (IS_FLOAT<X> && !is_equal(y, y)) ? like<Y>(x) : y;
}

template <class X, class Y> HT_FN Y m_clamp(Fault& fault, const X& x, const Y& low, const Y& high) {
    const bool is_valid = !order_by<BY_CMP>(&fault, low, high).greater;
    if (fault.cause || !fault.require(is_valid, BAD_ARGUMENT) || precedes(fault, x, low))
        return low;
    return !fault.cause && precedes(fault, high, x) ? high : like<Y>(x);
}

template <class Y> HT_FN Ordering m_then(Fault&, const Ordering& x, const Y& y) {
    return x.then(y);
}
template <class F> HT_FN Ordering m_then_with(Fault& fault, Ordering x, F next) {
    return x.is_equal() ? next(fault) : x;
}
HT_FN Ordering m_reverse(Fault&, const Ordering& x) { return x.reversed(); }
HT_METHOD(is_eq) { return x.is_equal(); }
HT_METHOD(is_ne) { return !x.is_equal(); }
HT_METHOD(is_lt) { return x.less; }
HT_METHOD(is_le) { return !x.greater; }
HT_METHOD(is_gt) { return x.greater; }
HT_METHOD(is_ge) { return !x.less; }

// `new` of another crate's type, which takes its fields in order.
template <class T, class... Fields> HT_FN T c_new(Fault&, const Fields&... fields) {
    return {fields...};
}

// The functions of `std::mem`.
template <class T> HT_FN T m_replace(Fault&, Ref<T> place, const T& value) {
    const T old = *place;
    mutate(*place) = value;
    return old;
}
template <class T> HT_FN Unit m_swap(Fault& fault, Ref<T> a, Ref<T> b) {
    mutate(*a) = m_replace(fault, b, *a);
    return {};
}

// A function that needs a type's default value, which the host has computed.
template <class T> struct WithDefault {
    T value;

    HT_FN T m_take(Fault& fault, Ref<T> place) const { return m_replace(fault, place, value); }
    template <class X> HT_FN T m_unwrap_or_default(Fault& fault, const X& x) const {
        return m_unwrap_or(fault, x, value);
    }
};

} // namespace ht
