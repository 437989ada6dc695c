// The vectors of `glam`, with each sum and product in the order that it has there.
// See src/function/foreign/vectors.rs.
#pragma once
#include "rust/methods.hpp"

#define HT_LANE(name, index)                                                                       \
    HT_FN const auto& f_##name() const { return lanes[index]; }

// Declares a function on vectors `V`, whose lanes are `T`.
#define HT_ON_VECTORS template <class T, u64 N, class Bytes> HT_FN auto
#define HT_VECTOR Vector<Array<T, N>, Bytes>

// The same for one that rounds as the host's does.
#define HT_AS_ON_HOST                                                                              \
    template <LaneOrder ORDER = LANES_IN_TURN, bool DIVIDES = false, class T, u64 N, class Bytes>  \
    HT_FN auto

// Lifts a function of numbers to one that works lane by lane.
#define HT_EACH_LANE(name)                                                                         \
    template <class T, u64 N, class Bytes, class... Others>                                        \
    HT_FN auto name(Fault& fault, HT_VECTOR x, Others... others) {                                 \
        HT_UNROLL                                                                                  \
        for (u64 i = 0; i != N; i++) x.lanes[i] = name(fault, x[i], others[i]...);                 \
        return x;                                                                                  \
    }

#define HT_VECTOR_OPERATOR(name)                                                                   \
    HT_ON_VECTORS name(const Fault& fault, HT_VECTOR a, HT_VECTOR b) {                             \
        return each_lane(a, b, [&](T x, T y) HT_INLINE { return name(fault, x, y); });             \
    }                                                                                              \
    HT_WITH_A_NUMBER(name, const Fault)
#define HT_WITH_A_NUMBER(name, Fault)                                                              \
    HT_ON_VECTORS name(Fault& fault, HT_VECTOR a, T b) { return name(fault, a, a.all(b)); }        \
    HT_ON_VECTORS name(Fault& fault, T a, HT_VECTOR b) { return name(fault, b.all(a), b); }

namespace ht {

// `Bytes` has the alignment of the Rust type.
template <class Lanes, class Bytes> struct alignas(Bytes) Vector {
    Lanes lanes;

    HT_LANE(x, 0)
    HT_LANE(y, 1)
    HT_LANE(z, 2)
    HT_LANE(w, 3)
    HT_FN const auto& operator[](u64 i) const { return lanes[i]; }

    template <class T> static HT_FN Vector all(T lane) {
        Vector vector{};
        fill(vector.lanes, lane);
        return vector;
    }
    template <class V> HT_FN void each_field(const Vector& other, V& visit) const {
        visit(lanes, other.lanes);
    }
};

HT_ON_VECTORS span_of(const HT_VECTOR& x) { return span_of(x.lanes); }

template <class T, u64 N, class Bytes, class F> HT_FN auto each_lane(HT_VECTOR a, HT_VECTOR b,
                                                                     F f) {
    HT_UNROLL
    for (u64 i = 0; i != N; i++) a.lanes[i] = f(a[i], b[i]);
    return a;
}

// `f` of the lanes from the left, or of four, of each half first.
template <bool HALVES, class T, u64 N, class Bytes, class F> HT_FN T across(HT_VECTOR x, F f) {
    if constexpr (N == 2)
        return f(x[0], x[1]);
    else if constexpr (N == 3)
        return f(f(x[0], x[1]), x[2]);
    else
        return HALVES ? f(f(x[0], x[1]), f(x[2], x[3])) : f(f(f(x[0], x[1]), x[2]), x[3]);
}

HT_VECTOR_OPERATOR(add)
HT_VECTOR_OPERATOR(sub)
HT_VECTOR_OPERATOR(mul)
HT_ON_VECTORS div(Fault& fault, HT_VECTOR a, HT_VECTOR b) {
    return each_lane(a, b, [&](T x, T y) HT_INLINE { return fault.cause ? x : div(fault, x, y); });
}
HT_WITH_A_NUMBER(div, Fault)
HT_ON_VECTORS negated(HT_VECTOR a) {
    return each_lane(a, a, [](T x, T) HT_INLINE { return negated(x); });
}
HT_ON_VECTORS neutral(HT_VECTOR*, bool is_product) { return HT_VECTOR::all(T(is_product)); }

HT_EACH_LANE(m_abs)
HT_EACH_LANE(m_signum)
HT_EACH_LANE(m_recip)
HT_EACH_LANE(m_floor)
HT_EACH_LANE(m_ceil)
HT_EACH_LANE(m_round)
HT_EACH_LANE(m_trunc)
HT_EACH_LANE(m_fract)
HT_EACH_LANE(m_mul_add)

// Unlike a float's own `min` and `max`, these give the second if either is NaN.
struct LesserLane {
    template <class T> HT_FN T operator()(T a, T b) const { return a < b ? a : b; }
};
struct GreaterLane {
    template <class T> HT_FN T operator()(T a, T b) const { return a > b ? a : b; }
};
HT_ON_VECTORS m_min(Fault&, const HT_VECTOR& a, const HT_VECTOR& b) {
    return each_lane(a, b, LesserLane{});
}
HT_ON_VECTORS m_max(Fault&, const HT_VECTOR& a, const HT_VECTOR& b) {
    return each_lane(a, b, GreaterLane{});
}
HT_ON_VECTORS m_clamp(Fault& fault, const HT_VECTOR& x, const HT_VECTOR& low,
                      const HT_VECTOR& high) {
    return m_min(fault, m_max(fault, x, low), high);
}
HT_ON_VECTORS m_min_element(Fault&, HT_VECTOR x) { return across<true>(x, LesserLane{}); }
HT_ON_VECTORS m_max_element(Fault&, HT_VECTOR x) { return across<true>(x, GreaterLane{}); }
HT_ON_VECTORS m_element_product(Fault& fault, HT_VECTOR x) {
    return across<false>(x, [&](T a, T b) HT_INLINE { return mul(fault, a, b); });
}
HT_ON_VECTORS m_is_nan(Fault&, HT_VECTOR x) { return !is_equal(x, x); }
HT_ON_VECTORS m_is_finite(Fault& fault, HT_VECTOR x) { return !m_is_nan(fault, sub(fault, x, x)); }

// How the host adds up four lanes.
enum LaneOrder { LANES_IN_TURN, NEIGHBOURING_LANES, ALTERNATE_LANES };

HT_AS_ON_HOST m_element_sum(Fault& fault, HT_VECTOR x) {
    if constexpr (N == 4 && ORDER == ALTERNATE_LANES) x = {{{x[0], x[2], x[1], x[3]}}};
    return across<ORDER != LANES_IN_TURN>(x, [&](T a, T b) HT_INLINE { return add(fault, a, b); });
}
HT_AS_ON_HOST m_dot(Fault& fault, HT_VECTOR a, HT_VECTOR b) {
    return m_element_sum<ORDER>(fault, mul(fault, a, b));
}
HT_AS_ON_HOST m_length_squared(Fault& fault, HT_VECTOR x) { return m_dot<ORDER>(fault, x, x); }
HT_AS_ON_HOST m_length(Fault& fault, HT_VECTOR x) {
    return m_sqrt(fault, m_dot<ORDER>(fault, x, x));
}
HT_AS_ON_HOST m_length_recip(Fault& fault, HT_VECTOR x) {
    return m_recip(fault, m_length<ORDER>(fault, x));
}
HT_AS_ON_HOST m_distance(Fault& fault, HT_VECTOR a, HT_VECTOR b) {
    return m_length<ORDER>(fault, sub(fault, a, b));
}
HT_AS_ON_HOST m_distance_squared(Fault& fault, HT_VECTOR a, HT_VECTOR b) {
    return m_length_squared<ORDER>(fault, sub(fault, a, b));
}
HT_AS_ON_HOST m_normalize(Fault& fault, HT_VECTOR x) {
    return DIVIDES ? div(fault, x, m_length<ORDER>(fault, x))
                   : mul(fault, x, m_length_recip<ORDER>(fault, x));
}
HT_AS_ON_HOST m_try_normalize(Fault& fault, HT_VECTOR x) {
    const T scale = m_length_recip<ORDER>(fault, x);
    return some_if(m_is_finite(fault, scale) && scale > 0, mul(fault, x, scale));
}
HT_AS_ON_HOST m_reflect(Fault& fault, HT_VECTOR x, HT_VECTOR normal) {
    return sub(fault, x, mul(fault, mul(fault, T(2), m_dot<ORDER>(fault, x, normal)), normal));
}
HT_AS_ON_HOST m_project_onto(Fault& fault, HT_VECTOR x, HT_VECTOR y) {
    return mul(fault, y, div(fault, m_dot<ORDER>(fault, x, y), m_dot<ORDER>(fault, y, y)));
}
HT_AS_ON_HOST m_normalize_or_zero(Fault& fault, HT_VECTOR x) {
    return m_unwrap_or(fault, m_try_normalize<ORDER>(fault, x), x.all(T(0)));
}

HT_ON_VECTORS m_lerp(Fault& fault, HT_VECTOR a, HT_VECTOR b, T share) {
    return add(fault, mul(fault, a, sub(fault, T(1), share)), mul(fault, b, share));
}
HT_ON_VECTORS m_midpoint(Fault& fault, HT_VECTOR a, HT_VECTOR b) {
    return mul(fault, add(fault, a, b), T(0.5));
}
HT_ON_VECTORS m_cross(Fault& fault, HT_VECTOR a, HT_VECTOR b) {
    const auto turned = [](HT_VECTOR x) HT_INLINE { return HT_VECTOR{{{x[1], x[2], x[0]}}}; };
    return turned(sub(fault, mul(fault, a, turned(b)), mul(fault, b, turned(a))));
}
HT_ON_VECTORS m_perp(Fault&, HT_VECTOR x) { return HT_VECTOR{{{negated(x[1]), x[0]}}}; }
HT_ON_VECTORS m_perp_dot(Fault& fault, HT_VECTOR a, HT_VECTOR b) {
    return sub(fault, mul(fault, a[0], b[1]), mul(fault, a[1], b[0]));
}
HT_ON_VECTORS m_to_array(Fault&, HT_VECTOR x) { return x.lanes; }

// The first lanes of `x`, each as Rust's `as` would convert it.
template <class X, class T, u64 N, class Bytes> HT_FN auto rebuilt(const X& x, HT_VECTOR*,
                                                                   const Fault& fault = {}) {
    HT_VECTOR vector{};
    HT_UNROLL
    for (u64 i = 0; i != smaller(N, length(x)); i++) vector.lanes[i] = cast<T>(fault, x[i]);
    return vector;
}
HT_ON_VECTORS rebuilt(const HT_VECTOR& x, Array<T, N>*) { return x.lanes; }

template <class V, class X, class T> HT_FN V m_extend(Fault&, const X& x, T last) {
    V vector = rebuilt(x, (V*)nullptr);
    vector.lanes[length(x)] = last;
    return vector;
}
template <class V, class X> HT_FN V m_xz(Fault&, const X& x) { return {{{x[0], x[2]}}}; }
template <class V, class T> HT_FN V c_splat(Fault&, T lane) { return V::all(lane); }

// Functions that make a `V` of another vector or of an array, and those that make it of its parts.
#define HT_REBUILDS(name)                                                                          \
    template <class V, class X> HT_FN V name(Fault& fault, const X& x) {                           \
        return rebuilt(x, (V*)nullptr, fault);                                                     \
    }
#define HT_OF_PARTS(name)                                                                          \
    template <class V, class... Parts> HT_FN V name(Fault& fault, const Parts&... parts) {         \
        return c_new<V>(fault, parts...);                                                          \
    }
#define HT_OF_EACH_LENGTH(stem)                                                                    \
    HT_REBUILDS(m_as_##stem##2)                                                                    \
    HT_REBUILDS(m_as_##stem##3)                                                                    \
    HT_REBUILDS(m_as_##stem##4)                                                                    \
    HT_OF_PARTS(m_##stem##2) HT_OF_PARTS(m_##stem##3) HT_OF_PARTS(m_##stem##4)
HT_REBUILDS(m_truncate)
HT_REBUILDS(m_xy)
HT_REBUILDS(m_xyz)
HT_REBUILDS(c_from_array)
HT_OF_EACH_LENGTH(vec)
HT_OF_EACH_LENGTH(dvec)
HT_OF_EACH_LENGTH(ivec)
HT_OF_EACH_LENGTH(uvec)

} // namespace ht
