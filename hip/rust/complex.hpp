// `num_complex::Complex`, with each sum and product in the order that it has there.
// See src/function/foreign/complex.rs.
#pragma once
#include "rust/methods.hpp"

// Declares a function of the fault and these parameters.
#define HT_COMPLEX(name, ...)                                                                      \
    template <class T> HT_FN Complex<T> name(const Fault& fault, __VA_ARGS__)

namespace ht {

template <class T> struct Complex {
    T m_re, m_im;
    HT_FIELD(re)
    HT_FIELD(im)

    template <class V> HT_FN void each_field(const Complex& other, V& visit) const {
        visit(m_re, other.m_re);
        visit(m_im, other.m_im);
    }
};

template <class T> HT_FN Complex<T> complex(const Fault& fault, T re, T im) {
    return {computed(fault, re), computed(fault, im)};
}

template <class T> HT_FN T m_norm_sqr(const Fault& fault, Complex<T> x) {
    return computed(fault, x.m_re * x.m_re + x.m_im * x.m_im);
}

HT_COMPLEX(add, Complex<T> a, Complex<T> b) {
    return complex(fault, a.m_re + b.m_re, a.m_im + b.m_im);
}
HT_COMPLEX(sub, Complex<T> a, Complex<T> b) {
    return complex(fault, a.m_re - b.m_re, a.m_im - b.m_im);
}
HT_COMPLEX(mul, Complex<T> a, Complex<T> b) {
    return complex(fault, a.m_re * b.m_re - a.m_im * b.m_im, a.m_re * b.m_im + a.m_im * b.m_re);
}

HT_COMPLEX(add, Complex<T> a, T b) { return complex(fault, a.m_re + b, a.m_im); }
HT_COMPLEX(sub, Complex<T> a, T b) { return complex(fault, a.m_re - b, a.m_im); }
HT_COMPLEX(mul, Complex<T> a, T b) { return complex(fault, a.m_re * b, a.m_im * b); }
HT_COMPLEX(add, T a, Complex<T> b) { return add(fault, b, a); }
HT_COMPLEX(sub, T a, Complex<T> b) { return complex(fault, a - b.m_re, 0 - b.m_im); }
HT_COMPLEX(mul, T a, Complex<T> b) { return mul(fault, b, a); }
HT_COMPLEX(m_scale, Complex<T> x, T by) { return mul(fault, x, by); }
HT_COMPLEX(m_unscale, Complex<T> x, T by) { return complex(fault, x.m_re / by, x.m_im / by); }
HT_COMPLEX(m_conj, Complex<T> x) { return {x.m_re, negated(x.m_im)}; }
HT_COMPLEX(m_inv, Complex<T> x) { return m_unscale(fault, m_conj(fault, x), m_norm_sqr(fault, x)); }

template <class T> HT_FN Complex<T> div(Fault& fault, Complex<T> a, T b) {
    return m_unscale(fault, a, b);
}
template <class T> HT_FN Complex<T> div(Fault& fault, Complex<T> a, Complex<T> b) {
    const Complex<T> product{a.m_re * b.m_re + a.m_im * b.m_im, a.m_im * b.m_re - a.m_re * b.m_im};
    return m_unscale(fault, product, m_norm_sqr(fault, b));
}
template <class T> HT_FN Complex<T> div(Fault& fault, T a, Complex<T> b) {
    const Complex<T> scaled = m_unscale(fault, mul(fault, a, b), m_norm_sqr(fault, b));
    return complex(fault, scaled.m_re, 0 - scaled.m_im);
}

template <class T> HT_FN Complex<T> negated(Complex<T> x) {
    return {negated(x.m_re), negated(x.m_im)};
}
template <class T> HT_FN Complex<T> neutral(Complex<T>*, bool is_product) {
    return {T(is_product), 0};
}

template <class T> HT_FN T m_norm(Fault& fault, Complex<T> x) {
    return m_hypot(fault, x.m_re, x.m_im);
}
template <class T> HT_FN T m_arg(Fault& fault, Complex<T> x) {
    return m_atan2(fault, x.m_im, x.m_re);
}
template <class T> HT_FN bool m_is_nan(Fault&, Complex<T> x) {
    return is_nan(x.m_re) || is_nan(x.m_im);
}
template <class T> HT_FN bool m_is_finite(Fault& fault, Complex<T> x) {
    return m_is_finite(fault, x.m_re) && m_is_finite(fault, x.m_im);
}

template <class C> HT_FN C c_i(Fault&) { return {0, 1}; }
template <class C, class T> HT_FN C c_cis(Fault& fault, T phase) {
    return {m_cos(fault, phase), m_sin(fault, phase)};
}
template <class C, class T> HT_FN C c_from_polar(Fault& fault, T radius, T angle) {
    return mul(fault, radius, c_cis<C>(fault, angle));
}

} // namespace ht
