//! The algorithms that spread items out: by counts, at random, or into totals by a map.

use super::answer;
use crate::args::sealed::Index as _;
use crate::args::{Index, Input};
use crate::drivers::expand::{self, PairOutput, Pairs};
use crate::exec::Call;
use crate::{Policy, Result};

/// For each `i` in turn, writes the pairs `(i, 0)` to `(i, counts[i] - 1)`, and returns how many
/// there are. It waits for that total, even under `nosync`.
///
/// The output is a [`Zip`](crate::Zip) of two columns of integers, or a buffer of pairs. Either
/// column may be [`Discard`](crate::Discard), and so may the whole, which gives only the total. The
/// output needs room for the total, and the rest of it is left as it was.
///
/// A negative count is an error. So is an index or a rank that its type cannot hold, and a total
/// that there is no room for. Nothing is written then.
///
/// ```
/// use hipthrust::{Discard, Policy, Zip};
///
/// let (p, counts) = (Policy::auto()?, [2, 0, 3]);
/// let (mut indices, mut ranks) = ([9u32; 6], [9u8; 6]);
/// assert_eq!(hipthrust::expand(&p, &counts, Zip((&mut indices, &mut ranks)))?, 5);
/// assert_eq!((indices, ranks), ([0, 0, 2, 2, 2, 9], [0, 1, 0, 1, 2, 9]));
/// assert_eq!(hipthrust::expand(&p, &counts, Discard)?, 5);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn expand<C: Index, I: Index, R: Index>(
    policy: &Policy,
    counts: impl Input<C>,
    mut output: impl PairOutput<I, R>,
) -> Result<usize> {
    let (counts, pairs) = (C::widen(counts.source()), Pairs::new(&mut output));
    answer(0, |total| expand::expand(Call::pooled(policy), counts, pairs, usize::output(total)))
}
