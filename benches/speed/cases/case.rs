//! A piece of work with its name and sizes.

use crate::work::Prepare;

pub struct Case {
    pub name: String,
    pub lens: Vec<usize>,
    /// The cases of one group also have their speed-ups averaged.
    pub group: Option<&'static str>,
    pub work: Box<dyn Prepare>,
}

/// A case at these lengths.
pub fn case_at(
    name: &str,
    lens: impl IntoIterator<Item = usize>,
    work: impl Prepare + 'static,
) -> Case {
    Case { name: name.into(), lens: lens.into_iter().collect(), group: None, work: Box::new(work) }
}

/// A case at these powers of two.
pub fn case(
    name: &str,
    powers: impl IntoIterator<Item = u32>,
    work: impl Prepare + 'static,
) -> Case {
    case_at(name, powers.into_iter().map(|power| 1 << power), work)
}
