//! Merges the sorted runs that a rank has received.

use std::ops::Range;

use hipthrust::{DeviceType, DeviceVec, Order, Policy, Result};

/// Each doubling of the runs costs a pass. Past this many, one stable sort of them all costs less.
const MAX_RUNS: usize = 8;

pub(crate) fn pays(runs: &[Range<usize>]) -> bool {
    runs.iter().filter(|run| !run.is_empty()).count() <= MAX_RUNS
}

/// Merges neighbours, two at a time. Of two keys that tie, that of the earlier run goes first.
pub(crate) fn runs<T: DeviceType>(
    p: &Policy,
    keys: &mut DeviceVec<T>,
    runs: &[Range<usize>],
    order: &impl Order<T>,
) -> Result<()> {
    let mut runs: Vec<Range<usize>> = runs.iter().filter(|run| !run.is_empty()).cloned().collect();
    if runs.len() < 2 {
        return Ok(());
    }
    let mut spare: DeviceVec<T> = DeviceVec::from_input(p, &*keys)?;
    while runs.len() > 1 {
        let merge = |pair: &[Range<usize>]| {
            let (start, middle, end) = (pair[0].start, pair[0].end, pair[pair.len() - 1].end);
            let (a, b) = (keys.slice(start..middle), keys.slice(middle..end));
            hipthrust::merge_with(p, a, b, spare.slice_mut(start..end), order).map(|()| start..end)
        };
        runs = runs.chunks(2).map(merge).collect::<Result<_>>()?;
        std::mem::swap(keys, &mut spare);
    }
    Ok(())
}
