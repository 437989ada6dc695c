//! The algorithms that keep some items, in order, and return how many.
//!
//! Each waits for that count, even under `nosync`. An output needs room for the count alone. If it
//! has less, nothing is written. Items past the count are left as they were. A `Resized` output
//! takes the count as its length.

use super::answer;
use crate::args::{InOut, Index, Input, Io, Output};
use crate::drivers::select::{Selection, select};
use crate::exec::Call;
use crate::op::{Folding, Op, UnaryOp};
use crate::order::relation::Related;
use crate::order::{Grouping, Less};
use crate::{DeviceOrd, DeviceType, Policy, Result};

/// Copies the items that pass a test, in order, and returns how many. The output needs room for
/// only those.
///
/// ```
/// use hipthrust::{Policy, device_fn};
///
/// let p = Policy::auto()?;
/// let mut even = [0; 2];
/// let count = hipthrust::copy_if(&p, &[1u8, 2, 3, 4], &mut even, device_fn!(|x: &u8| x % 2 == 0))?;
/// assert_eq!((count, even), (2, [2, 4]));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn copy_if<T>(
    policy: &Policy,
    input: impl Input<T>,
    mut output: impl Output<T>,
    test: impl UnaryOp<T, bool>,
) -> Result<usize> {
    let (kept, io) =
        (Selection::Passing(test.erased()), Io::apart(input.source(), output.target()));
    answer(0, |count| select(Call::pooled(policy), kept, io, count))
}

/// Moves the items that fail a test to the front, in order, and returns how many. Out of place,
/// the output needs room for only those.
///
/// ```
/// use hipthrust::{DeviceVec, Policy, device_fn};
///
/// let p = Policy::auto()?;
/// let mut items = DeviceVec::from_slice(&p, &[1u8, 2, 3, 4])?;
/// let count = hipthrust::remove_if(&p, &mut items, device_fn!(|x: &u8| x % 2 == 0))?;
/// items.truncate(count);
/// assert_eq!(items.to_vec()?, [1, 3]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn remove_if<T>(
    policy: &Policy,
    mut items: impl InOut<T>,
    test: impl UnaryOp<T, bool>,
) -> Result<usize> {
    let kept = Selection::Failing(test.erased());
    answer(0, |count| select(Call::pooled(policy), kept, items.io(), count))
}

/// Puts the items that pass a test before those that fail, each in order, and returns how many
/// pass. Out of place, the output is as long as the input.
///
/// ```
/// use hipthrust::{Policy, device_fn};
///
/// let p = Policy::auto()?;
/// let mut items = [1u8, 2, 3, 4];
/// let count = hipthrust::stable_partition(&p, &mut items, device_fn!(|x: &u8| x % 2 == 0))?;
/// assert_eq!((count, items), (2, [2, 4, 1, 3]));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn stable_partition<T>(
    policy: &Policy,
    mut items: impl InOut<T>,
    test: impl UnaryOp<T, bool>,
) -> Result<usize> {
    let kept = Selection::Partition(test.erased());
    answer(0, |count| select(Call::pooled(policy), kept, items.io(), count))
}

/// Keeps the first of each run of equal neighbours, and returns how many. Items are equal if they
/// tie under [`Less`], as the two zeros do, and all NaNs.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let mut items = [1, 1, 2, 1];
/// let count = hipthrust::unique(&p, &mut items)?;
/// assert_eq!(items[..count], [1, 2, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn unique<T: DeviceOrd>(policy: &Policy, items: impl InOut<T>) -> Result<usize> {
    unique_with(policy, items, Less)
}

/// As [`unique`], with runs by any [`Grouping`].
///
/// ```
/// use hipthrust::{Policy, device_fn, order::Project};
///
/// let p = Policy::auto()?;
/// let mut items = [1i32, -1, 2];
/// let count = hipthrust::unique_with(&p, &mut items, Project(device_fn!(|x: &i32| x.abs())))?;
/// assert_eq!(items[..count], [1, 2]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn unique_with<T: DeviceType>(
    policy: &Policy,
    mut items: impl InOut<T>,
    grouping: impl Grouping<T>,
) -> Result<usize> {
    let starts = Related::new(grouping.boundary())?;
    let kept = Selection::Firsts(&starts, None);
    answer(0, |count| select(Call::pooled(policy), kept, items.io(), count))
}

/// Keeps the first key of each run of equal keys, with its value, and returns how many.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let (mut keys, mut values) = ([1, 1, 2], ['a', 'b', 'c']);
/// let count = hipthrust::unique_by_key(&p, &mut keys, &mut values)?;
/// assert_eq!(values[..count], ['a', 'c']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn unique_by_key<K: DeviceOrd, V>(
    policy: &Policy,
    keys: impl InOut<K>,
    values: impl InOut<V>,
) -> Result<usize> {
    unique_by_key_with(policy, keys, values, Less)
}

/// As [`unique_by_key`], with runs by any [`Grouping`].
///
/// ```
/// use hipthrust::{Policy, device_fn, order::Same};
///
/// let p = Policy::auto()?;
/// let same_ten = Same(device_fn!(|a: &u8, b: &u8| a / 10 == b / 10));
/// let (mut keys, mut values) = ([11u8, 12, 21], ['a', 'b', 'c']);
/// let count = hipthrust::unique_by_key_with(&p, &mut keys, &mut values, same_ten)?;
/// assert_eq!(values[..count], ['a', 'c']);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn unique_by_key_with<K: DeviceType, V>(
    policy: &Policy,
    mut keys: impl InOut<K>,
    mut values: impl InOut<V>,
    grouping: impl Grouping<K>,
) -> Result<usize> {
    let starts = Related::new(grouping.boundary())?;
    let kept = Selection::Firsts(&starts, Some(values.io()));
    answer(0, |count| select(Call::pooled(policy), kept, keys.io(), count))
}

/// For each run of equal keys, keeps the first key and the fold of its values. Returns the number
/// of runs.
///
/// ```
/// use hipthrust::{Policy, op::Plus};
///
/// let p = Policy::auto()?;
/// let (mut keys, mut values) = (['a', 'a', 'b'], [1, 2, 4]);
/// let count = hipthrust::reduce_by_key(&p, &mut keys, &mut values, Plus)?;
/// assert_eq!((&keys[..count], &values[..count]), (&['a', 'b'][..], &[3, 4][..]));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn reduce_by_key<K: DeviceOrd, V: DeviceType>(
    policy: &Policy,
    keys: impl InOut<K>,
    values: impl InOut<V>,
    op: impl Op<V>,
) -> Result<usize> {
    reduce_by_key_with(policy, keys, values, op, Less)
}

/// As [`reduce_by_key`], with runs by any [`Grouping`].
///
/// ```
/// use hipthrust::{Policy, device_fn, op::Max, order::Same};
///
/// let p = Policy::auto()?;
/// let same_ten = Same(device_fn!(|a: &u8, b: &u8| a / 10 == b / 10));
/// let (mut keys, mut values) = ([11u8, 12, 21], [1, 2, 4]);
/// let count = hipthrust::reduce_by_key_with(&p, &mut keys, &mut values, Max, same_ten)?;
/// assert_eq!(values[..count], [2, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn reduce_by_key_with<K: DeviceType, V: DeviceType>(
    policy: &Policy,
    mut keys: impl InOut<K>,
    mut values: impl InOut<V>,
    op: impl Op<V>,
    grouping: impl Grouping<K>,
) -> Result<usize> {
    let (starts, op) = (Related::new(grouping.boundary())?, Folding::new(&op));
    let kept = Selection::Totals(&starts, values.io(), &op);
    answer(0, |count| select(Call::pooled(policy), kept, keys.io(), count))
}

/// For each run of equal items, keeps the first and writes the length. Returns the number of runs.
///
/// A length that does not fit the type of the counts is an error. Items in place are then left as
/// they were.
///
/// ```
/// use hipthrust::Policy;
///
/// let p = Policy::auto()?;
/// let (mut items, mut counts) = (['a', 'a', 'a', 'b'], [0u32; 2]);
/// let runs = hipthrust::run_length_encode(&p, &mut items, &mut counts)?;
/// assert_eq!((&items[..runs], counts), (&['a', 'b'][..], [3, 1]));
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn run_length_encode<T: DeviceOrd, C: Index>(
    policy: &Policy,
    items: impl InOut<T>,
    counts: impl Output<C>,
) -> Result<usize> {
    run_length_encode_with(policy, items, counts, Less)
}

/// As [`run_length_encode`], with runs by any [`Grouping`].
///
/// ```
/// use hipthrust::{Policy, device_fn, order::Same};
///
/// let p = Policy::auto()?;
/// let same_ten = Same(device_fn!(|a: &u8, b: &u8| a / 10 == b / 10));
/// let mut counts = [0u32; 2];
/// hipthrust::run_length_encode_with(&p, &mut [11u8, 12, 21], &mut counts, same_ten)?;
/// assert_eq!(counts, [2, 1]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn run_length_encode_with<T: DeviceType, C: Index>(
    policy: &Policy,
    mut items: impl InOut<T>,
    mut counts: impl Output<C>,
    grouping: impl Grouping<T>,
) -> Result<usize> {
    let starts = Related::new(grouping.boundary())?;
    let kept = Selection::Lengths(&starts, C::output(counts.target()));
    answer(0, |count| select(Call::pooled(policy), kept, items.io(), count))
}
