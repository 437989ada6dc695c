//! What `device_fn!` and `#[device]` expand into, on the host.
//!
//! A macro rewrites the user's code twice: as C++ over `hip/rust/`, and as Rust over this module.
//! In the Rust copy each operator, index and method is a call to something here, which wraps or
//! reports a fault as the C++ does. A user's own operator or method therefore fails to compile,
//! instead of running on the CPU alone.

pub(crate) mod calls;
pub(crate) mod captures;
pub(crate) mod closure;
pub(crate) mod coercions;
pub(crate) mod fault;
pub(crate) mod ops;
pub(crate) mod places;
pub(crate) mod probe;
pub(crate) mod rivals;
