// The matrices and the quaternion of `glam`. See src/function/foreign/transforms.rs.
#pragma once
#include "rust/vectors.hpp"

// Declares a function on matrices of `N` columns, each a `V`.
#define HT_ON_MATRICES template <class V, u64 N> HT_FN auto
#define HT_MATRIX Matrix<Array<V, N>>

namespace ht {

template <class Columns> struct Matrix {
    Columns lanes;

    HT_LANE(x_axis, 0)
    HT_LANE(y_axis, 1)
    HT_LANE(z_axis, 2)
    HT_LANE(w_axis, 3)
    template <class V> HT_FN void each_field(const Matrix& other, V& visit) const {
        visit(lanes, other.lanes);
    }
};

template <class V, u64 N, class F> HT_FN auto each_column(HT_MATRIX m, F f) {
    HT_UNROLL
    for (u64 i = 0; i != N; i++) m.lanes[i] = f(i);
    return m;
}

// The sum of the first columns, each times its lane of `weights`.
template <class V, u64 N, class W> HT_FN V weighted(const Fault& fault, const HT_MATRIX& m,
                                                    const W& weights) {
    V total = mul(fault, m.lanes[0], weights[0]);
    HT_UNROLL
    for (u64 i = 1; i != length(weights); i++)
        total = add(fault, total, mul(fault, m.lanes[i], weights[i]));
    return total;
}

HT_ON_MATRICES mul(const Fault& fault, HT_MATRIX m, V x) { return weighted(fault, m, x); }
HT_ON_MATRICES mul(const Fault& fault, HT_MATRIX a, HT_MATRIX b) {
    return each_column(a, [&](u64 i) HT_INLINE { return weighted(fault, a, b.lanes[i]); });
}
HT_ON_MATRICES mul(const Fault& fault, HT_MATRIX m, f32 by) {
    return each_column(m, [&](u64 i) HT_INLINE { return mul(fault, m.lanes[i], by); });
}
HT_ON_MATRICES add(const Fault& fault, HT_MATRIX a, HT_MATRIX b) {
    return each_column(a, [&](u64 i) HT_INLINE { return add(fault, a.lanes[i], b.lanes[i]); });
}
HT_ON_MATRICES sub(const Fault& fault, HT_MATRIX a, HT_MATRIX b) {
    return each_column(a, [&](u64 i) HT_INLINE { return sub(fault, a.lanes[i], b.lanes[i]); });
}

HT_BINARY_METHOD(mul_vec3) { return mul(fault, x, y); }
HT_BINARY_METHOD(mul_vec4) { return mul(fault, x, y); }
HT_BINARY_METHOD(transform_vector3) { return rebuilt(weighted(fault, x, y), (Y*)nullptr); }
HT_BINARY_METHOD(transform_point3) {
    return rebuilt(add(fault, x.lanes[3], weighted(fault, x, y)), (Y*)nullptr);
}
HT_BINARY_METHOD(project_point3) {
    const auto moved = add(fault, x.lanes[3], weighted(fault, x, y));
    return rebuilt(div(fault, moved, moved[3]), (Y*)nullptr);
}
HT_METHOD(determinant) { return m_dot(fault, x.lanes[0], m_cross(fault, x.lanes[1], x.lanes[2])); }
HT_ON_MATRICES m_transpose(Fault&, HT_MATRIX m) {
    return each_column(m, [&](u64 row) HT_INLINE {
        V turned{};
        HT_UNROLL
        for (u64 i = 0; i != N; i++) turned.lanes[i] = m.lanes[i][row];
        return turned;
    });
}
HT_OF_PARTS(c_from_cols)

// It is a vector of four lanes, with the same `dot`, `length` and `normalize`.
template <class Bytes> using Quaternion = Vector<Array<f32, 4>, Bytes>;

HT_OF_PARTS(c_from_xyzw)
HT_METHOD(conjugate) {
    return c_from_xyzw<T>(fault, negated(x[0]), negated(x[1]), negated(x[2]), x[3]);
}
HT_METHOD(inverse) { return m_conjugate(fault, x); }

template <class Q, class Bytes>
HT_FN auto mul(const Fault& caller, Quaternion<Q> turn, Vector<Array<f32, 3>, Bytes> x) {
    Fault fault = caller;
    const auto axis = rebuilt(turn.lanes, &x);
    const f32 w = turn[3], scale = sub(fault, mul(fault, w, w), m_dot(fault, axis, axis));
    const auto along = mul(fault, axis, mul(fault, m_dot(fault, x, axis), 2.0f));
    const auto around = mul(fault, m_cross(fault, axis, x), mul(fault, w, 2.0f));
    return add(fault, add(fault, mul(fault, x, scale), along), around);
}

} // namespace ht
