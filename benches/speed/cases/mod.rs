//! What is timed.

mod algorithms;
mod case;
mod merge_sort;
mod radix_sort;

pub use case::Case;

/// `all` adds every size and skewed input, and the other algorithms, to the headline cases.
pub fn cases(all: bool) -> Vec<Case> {
    let mut cases: Vec<Case> = radix_sort::cases(all);
    cases.extend(merge_sort::cases(all));
    if all {
        cases.extend(algorithms::cases());
        cases.extend(radix_sort::further_cases());
    }
    cases
}
