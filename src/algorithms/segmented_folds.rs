//! Many folds or scans in one call.

use crate::args::{InOut, Index, Input, Offsets, Output};
use crate::drivers::scan::scan_segments;
use crate::drivers::segmented_reduce::reduce;
use crate::exec::Call;
use crate::items::Items;
use crate::op::{Folding, Op};
use crate::{DeviceType, Policy, Result};

/// Writes the fold of `init` and each segment's items, by an associative [operation](crate::op).
/// The output has one item for each segment, and an empty one gives `init`.
///
/// The segments are [`Rows`](crate::Rows) or offsets, and may be of any mix of lengths. Offsets
/// that decrease or pass the end are an error, and nothing is written.
///
/// ```
/// use hipthrust::{Policy, Rows, op::{Max, Plus}};
///
/// let p = Policy::auto()?;
/// let (items, mut totals) = ([3, 1, 2, 9, 4, 0], [0; 3]);
/// hipthrust::segmented_reduce(&p, &items, &[0, 3, 3, 5], 0, Plus, &mut totals)?;
/// assert_eq!(totals, [6, 0, 13]);
/// hipthrust::segmented_reduce(&p, &items, Rows(2), 0, Max, &mut totals)?;
/// assert_eq!(totals, [3, 9, 4]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn segmented_reduce<T: DeviceType, I: Index>(
    policy: &Policy,
    items: impl Input<T>,
    segments: impl Offsets<I>,
    init: T,
    op: impl Op<T>,
    mut output: impl Output<T>,
) -> Result<()> {
    let (call, init, op) = (Call::pooled(policy), Items::constant(&init, 1), Folding::new(&op));
    reduce(call, items.source(), segments.bounds(), init, &op, output.target()).map(drop)
}

/// An [`inclusive_scan`](crate::inclusive_scan) of each segment on its own. Items outside every
/// segment are carried over unchanged.
///
/// Offsets that decrease or pass the end are an error, and nothing is written.
///
/// ```
/// use hipthrust::{Policy, Rows, op::Plus};
///
/// let p = Policy::auto()?;
/// let mut items = [1, 2, 3, 4, 5, 6];
/// hipthrust::segmented_inclusive_scan(&p, &mut items, Rows(3), Plus)?;
/// assert_eq!(items, [1, 3, 6, 4, 9, 15]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn segmented_inclusive_scan<T: DeviceType, I: Index>(
    policy: &Policy,
    mut items: impl InOut<T>,
    segments: impl Offsets<I>,
    op: impl Op<T>,
) -> Result<()> {
    let (call, op) = (Call::pooled(policy), Folding::new(&op));
    scan_segments(call, items.io(), segments.bounds(), None, &op).map(drop)
}

/// An [`exclusive_scan`](crate::exclusive_scan) of each segment on its own, from `init`. Items
/// outside every segment are carried over unchanged.
///
/// Offsets that decrease or pass the end are an error, and nothing is written.
///
/// ```
/// use hipthrust::{Policy, op::Plus};
///
/// let p = Policy::auto()?;
/// let mut items = [1, 2, 3, 4, 5, 6];
/// hipthrust::segmented_exclusive_scan(&p, &mut items, &[0, 3, 5], 0, Plus)?;
/// assert_eq!(items, [0, 1, 3, 0, 4, 6]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn segmented_exclusive_scan<T: DeviceType, I: Index>(
    policy: &Policy,
    mut items: impl InOut<T>,
    segments: impl Offsets<I>,
    init: T,
    op: impl Op<T>,
) -> Result<()> {
    let (call, init, op) = (Call::pooled(policy), Items::constant(&init, 1), Folding::new(&op));
    scan_segments(call, items.io(), segments.bounds(), Some(init), &op).map(drop)
}
