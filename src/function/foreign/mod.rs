//! The types of the optional crates, as device types with operators and methods.
//!
//! On floats the Rust copy calls the crate itself, and the twin repeats its arithmetic step by step.

#[cfg(any(feature = "glam", feature = "num-complex"))]
#[macro_use]
mod support;

#[cfg(feature = "num-complex")]
mod complex;
#[cfg(feature = "glam")]
mod transforms;
#[cfg(feature = "glam")]
pub mod vectors;

/// Without the feature, these names stand for nothing that a user can call.
#[cfg(not(feature = "glam"))]
pub mod vectors {
    pub use self::{vec2 as vec3, vec2 as vec4};
    pub use self::{vec2 as dvec2, vec2 as dvec3, vec2 as dvec4};
    pub use self::{vec2 as ivec2, vec2 as ivec3, vec2 as ivec4};
    pub use self::{vec2 as uvec2, vec2 as uvec3, vec2 as uvec4};

    pub fn vec2() {}
}
