//! The algorithms that spread items out: by counts, at random, or into totals by a map.

use super::answer;
use crate::args::sealed::Index as _;
use crate::args::{InOut, Index, Input, Output};
use crate::drivers::expand::{self, PairOutput, Pairs};
use crate::drivers::{scatter_reduce, shuffle};
use crate::exec::Call;
use crate::op::{Folding, Op};
use crate::{DeviceType, Discard, Policy, Result};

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
    let total = |pairs: Pairs<'_>| {
        let (call, counts) = (Call::pooled(policy), C::widen(counts.source()));
        answer(0, |total| expand::expand(call, counts, pairs, usize::output(total)))
    };
    let mut pairs = Pairs::new(&mut output);
    // Nothing bounds the total, so an output that takes its length has to learn it first.
    if pairs.items.is_resized() {
        pairs.items.fit(total(Pairs::new(&mut Discard))?);
    }
    total(pairs)
}

/// Puts the items in a random order, with every order as likely as any other over the seeds.
///
/// The permutation depends only on the length and the seed. It is the same on every device and in
/// every release, so columns that are shuffled with one seed stay side by side. It is not secret:
/// do not use it where somebody gains by predicting it.
///
/// ```
/// let p = hipthrust::Policy::auto()?;
/// let (mut numbers, mut letters) = ([0, 1, 2, 3], ['-'; 4]);
/// hipthrust::shuffle(&p, &mut numbers, 7)?;
/// hipthrust::shuffle(&p, (&['a', 'b', 'c', 'd'], &mut letters), 7)?;
/// assert_eq!(letters, numbers.map(|i: usize| ['a', 'b', 'c', 'd'][i]));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn shuffle<T>(policy: &Policy, mut items: impl InOut<T>, seed: u64) -> Result<()> {
    shuffle::shuffle(Call::pooled(policy), items.io(), seed).map(drop)
}

/// Folds each `input[i]` into `output[map[i]]`, starting from what the output holds. Items that
/// share an index keep their order, so `op` need only be associative, and float sums repeat from
/// run to run.
///
/// An index out of range is an error, and nothing is written. The output is also read, so a
/// [`Zip`](crate::Zip) of outputs cannot discard just one column.
///
/// ```
/// use hipthrust::{Policy, op::Plus};
///
/// let mut totals = [100, 200, 300];
/// hipthrust::scatter_reduce(&Policy::auto()?, &[1, 2, 4], &[2, 0, 2], &mut totals, Plus)?;
/// assert_eq!(totals, [102, 200, 305]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn scatter_reduce<I: Index, T: DeviceType>(
    policy: &Policy,
    input: impl Input<T>,
    map: impl Input<I>,
    mut output: impl Output<T>,
    op: impl Op<T>,
) -> Result<()> {
    let (call, map, op) = (Call::pooled(policy), I::widen(map.source()), Folding::new(&op));
    scatter_reduce::scatter_reduce(call, input.source(), map, output.target(), &op).map(drop)
}
