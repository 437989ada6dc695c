// The methods of `Option` and `Result`, and `?`. See src/function/calls/options.rs.
//
// A closure takes the fault first. It may change what it holds, so it is passed by value.
#pragma once
#include "rust/integers.hpp"

// Declares `m_name` on an `Option<T>` that is called `x`, with a last argument `f` of any type.
#define HT_OPTION_METHOD(name)                                                                     \
    template <class T, class F> HT_FN auto m_##name(Fault& fault, const Option<T>& x, F f)

namespace ht {

// What the two have in common is written for an `Option`.
template <class T> HT_FN Option<T> m_ok(Fault&, const Option<T>& x) { return x; }
template <class T, class E> HT_FN Option<T> m_ok(Fault&, const Result<T, E>& x) {
    return some_if(!x.is_err, x.ok.m_0);
}
HT_METHOD(err) { return some_if(x.is_err, x.err.m_0); }
HT_METHOD(is_ok) { return !x.is_err; }
HT_METHOD(is_err) { return x.is_err; }
HT_METHOD(is_some) { return x.is_some; }
HT_METHOD(is_none) { return !x.is_some; }

template <class T> HT_FN T m_unwrap(Fault& fault, const Option<T>& x) {
    fault.require(x.is_some, NO_VALUE);
    return x.m_0;
}
template <class T, class E> HT_FN T m_unwrap(Fault& fault, const Result<T, E>& x) {
    fault.require(!x.is_err, PANIC);
    return x.ok.m_0;
}
HT_METHOD(expect) { return m_unwrap(fault, x); }

HT_BINARY_METHOD(unwrap_or) { return m_ok(fault, x).is_some ? m_ok(fault, x).m_0 : y; }
template <class X, class U, class F> HT_FN U m_map_or(Fault& fault, const X& x, U otherwise, F f) {
    return m_ok(fault, x).is_some ? f(fault, m_ok(fault, x).m_0) : otherwise;
}

HT_OPTION_METHOD(unwrap_or_else) { return x.is_some ? x.m_0 : f(fault); }
HT_OPTION_METHOD(or) { return x.is_some ? x : f; }
HT_OPTION_METHOD(or_else) { return x.is_some ? x : f(fault); }
HT_OPTION_METHOD(and) { return x.is_some ? f : F{}; }
HT_OPTION_METHOD(and_then) { return x.is_some ? f(fault, x.m_0) : decltype(f(fault, x.m_0)){}; }
HT_OPTION_METHOD(filter) { return x.is_some && f(fault, borrow(x.m_0)) ? x : Option<T>{}; }
HT_OPTION_METHOD(is_some_and) { return x.is_some && f(fault, x.m_0); }
HT_OPTION_METHOD(is_none_or) { return !x.is_some || f(fault, x.m_0); }
HT_OPTION_METHOD(ok_or) { return Result<T, F>{!x.is_some, {x.m_0}, {f}}; }
HT_OPTION_METHOD(map) {
    using Mapped = Option<decltype(f(fault, x.m_0))>;
    return x.is_some ? some(f(fault, x.m_0)) : Mapped{};
}
template <class T, class D, class F>
HT_FN auto m_map_or_else(Fault& fault, const Option<T>& x, D otherwise, F f) {
    return x.is_some ? f(fault, x.m_0) : otherwise(fault);
}
template <class R, class T, class U> HT_FN auto m_zip(Fault&, const Option<T>& x,
                                                      const Option<U>& y) -> decltype(R::m_0, R()) {
    return some_if(x.is_some && y.is_some, pair_of<decltype(R::m_0)>(x.m_0, y.m_0));
}

template <class T> HT_FN Option<T> m_copied(Fault&, const Option<Ref<T>>& x) {
    return x.is_some ? some(*x.m_0) : Option<T>{};
}
template <class T> HT_FN Option<T> m_flatten(Fault&, const Option<Option<T>>& x) {
    return x.is_some ? x.m_0 : Option<T>{};
}
template <class T> HT_FN Option<Ref<T>> m_as_ref(Fault&, const Option<T>& x) {
    return some_if(x.is_some, borrow(x.m_0));
}
template <class T> HT_FN Option<T> m_take(Fault&, const Option<T>& x) {
    const Option<T> old = x;
    mutate(x).is_some = false;
    return old;
}
template <class X> HT_FN auto m_cloned(Fault& fault, const X& x) { return m_copied(fault, x); }

template <class T, class E, class F> HT_FN T m_unwrap_or_else(Fault& fault, const Result<T, E>& x,
                                                              F f) {
    return x.is_err ? f(fault, x.err.m_0) : x.ok.m_0;
}
template <class T, class E, class F> HT_FN bool m_is_ok_and(Fault& fault, const Result<T, E>& x,
                                                            F f) {
    return !x.is_err && f(fault, x.ok.m_0);
}
template <class T, class E, class F> HT_FN auto m_map(Fault& fault, const Result<T, E>& x, F f) {
    const auto mapped = m_map(fault, m_ok(fault, x), f).m_0;
    return Result<decltype(f(fault, x.ok.m_0)), E>{x.is_err, {mapped}, x.err};
}

template <class T> HT_FN Option<T> m_then_some(Fault&, bool x, const T& value) {
    return some_if(x, value);
}
template <class F> HT_FN auto m_then(Fault& fault, const bool& x, F f) {
    return x ? some(f(fault)) : decltype(some(f(fault))){};
}

// What `?` returns, as a value of the type that the pointer has.
template <class T, class U> HT_FN Option<U> failure(const Option<T>&, Option<U>*) { return {}; }
template <class T, class U, class E> HT_FN Result<U, E> failure(const Result<T, E>& x,
                                                                Result<U, E>*) {
    return {true, {}, x.err};
}

template <class T> HT_FN Option<T> success(const T& x, Option<T>*) { return some(x); }
template <class T, class E> HT_FN Result<T, E> success(const T& x, Result<T, E>*) {
    return {false, {x}};
}

} // namespace ht
