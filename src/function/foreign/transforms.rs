//! The matrices and the quaternion of `glam`. See hip/rust/transforms.hpp.

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

use super::support::*;
use super::vectors::AsOnHost;

foreign!([] Mat3 { x_axis, y_axis, z_axis: Vec3 }, "rust/transforms.hpp", "Matrix"[<[Vec3; 3]>::TYPE]);
foreign!([] Mat4 { x_axis, y_axis, z_axis, w_axis: Vec4 }, "rust/transforms.hpp", "Matrix"[<[Vec4; 4]>::TYPE]);
foreign!([] Quat { x, y, z, w: f32 }, "rust/transforms.hpp", "Quaternion"[&Type::new::<Quat>(Shape::Opaque)]);

/// Each on two values, which rustc tells from a number's operators without a search.
macro_rules! operators {
    ($($A:ident $name:ident $op:tt $B:ident -> $Output:ident;)*) => {$(
        operator!([] $name for $A, |a: $A, b: $B, site| -> $Output { a $op b });
    )*};
}

operators! {
    Mat3 mul * Vec3 -> Vec3;
    Mat3 mul * Mat3 -> Mat3;
    Mat3 mul * f32 -> Mat3;
    Mat3 add + Mat3 -> Mat3;
    Mat3 sub - Mat3 -> Mat3;
    Mat4 mul * Vec4 -> Vec4;
    Mat4 mul * Mat4 -> Mat4;
    Mat4 mul * f32 -> Mat4;
    Mat4 add + Mat4 -> Mat4;
    Mat4 sub - Mat4 -> Mat4;
    Quat mul * Vec3 -> Vec3;
}

associated!([] Mat3 { from_cols(x: Vec3, y: Vec3, z: Vec3); });
associated!([] Mat4 { from_cols(x: Vec4, y: Vec4, z: Vec4, w: Vec4); });
associated!([] Quat { from_xyzw(x: f32, y: f32, z: f32, w: f32); });

plain_methods!([] Mat3, |x| {
    mul_vec3(y: Vec3) -> Vec3;
    transpose() -> Mat3;
    determinant() -> f32;
});
plain_methods!([] Mat4, |x| {
    mul_vec4(y: Vec4) -> Vec4;
    transpose() -> Mat4;
    transform_point3(y: Vec3) -> Vec3;
    transform_vector3(y: Vec3) -> Vec3;
    project_point3(y: Vec3) -> Vec3;
});
plain_methods!([] Quat, |x| {
    mul_vec3(y: Vec3) -> Vec3;
    conjugate() -> Quat;
    inverse() -> Quat;
    dot(y: Quat) -> f32 as AsOnHost<Vec4>;
    length() -> f32 as AsOnHost<Vec4>;
    normalize() -> Quat as AsOnHost<Vec4>;
});
