//! A piece of work with its name and sizes.

use crate::work::Prepare;

pub struct Case {
    pub name: String,
    /// Each length, as a power of two.
    pub sizes: Vec<u32>,
    pub work: Box<dyn Prepare>,
}

pub fn case(
    name: &str,
    sizes: impl IntoIterator<Item = u32>,
    work: impl Prepare + 'static,
) -> Case {
    Case { name: name.into(), sizes: sizes.into_iter().collect(), work: Box::new(work) }
}
