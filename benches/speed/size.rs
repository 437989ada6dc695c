//! The lengths of inputs.

use hipthrust::Policy;

/// The largest length to try, as a power of two. `HIPTHRUST_BENCH_MAX` lowers it for a small GPU.
pub fn max_size(policy: &Policy) -> u32 {
    let usual: u32 = if hipthrust::__private::raw_stream(policy).is_some() { 28 } else { 24 };
    std::env::var("HIPTHRUST_BENCH_MAX").ok().and_then(|size| size.parse().ok()).unwrap_or(usual)
}
