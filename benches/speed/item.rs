//! The bounds on anything that a buffer holds.

pub trait Item: Copy + Send + Sync + 'static {}
impl<T: Copy + Send + Sync + 'static> Item for T {}
