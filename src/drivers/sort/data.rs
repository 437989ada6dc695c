//! A sort's arguments: their checks, and the way from lazy ones to plain columns and back.

use super::{Passes, SortOrder, run};
use crate::Result;
use crate::args::{Integers, Io, Limit, SortValues, check_positions};
use crate::drivers::map;
use crate::drivers::pairs::{Column, Pairs};
use crate::exec::{Arg, Executor};
use crate::items::Items;

/// A sort's inputs and outputs.
pub(crate) struct Data<'a> {
    keys: Items<'a>,
    /// `None` for an argsort.
    keys_out: Option<Items<'a>>,
    /// `None` if there are no values, or they are positions.
    values: Option<Items<'a>>,
    values_out: Option<Items<'a>>,
    position_limit: Option<Limit>,
}

impl<'a> Data<'a> {
    pub fn keys(keys: Io<'a>) -> Self {
        Self {
            keys: keys.src,
            keys_out: Some(keys.dst),
            values: None,
            values_out: None,
            position_limit: None,
        }
    }

    pub fn pairs(keys: Io<'a>, values: SortValues<'a>) -> Self {
        match values {
            SortValues::Items(Io { src, dst, .. }) => {
                Self { values: Some(src), values_out: Some(dst), ..Self::keys(keys) }
            }
            SortValues::Positions(positions) | SortValues::LocalPositions(positions) => {
                Self { keys_out: Some(keys.dst), ..Self::positions(keys.src, positions) }
            }
        }
    }

    pub fn positions(keys: Items<'a>, Integers { items, limit }: Integers<'a>) -> Self {
        Self {
            keys,
            keys_out: None,
            values: None,
            values_out: Some(items),
            position_limit: Some(limit),
        }
    }

    pub(in crate::drivers) fn len(&self) -> usize {
        self.keys.len
    }

    /// The arguments for a call, once their lengths have been checked.
    pub(in crate::drivers) fn args(&mut self, _longest: usize) -> Result<Vec<Arg<'_, 'a>>> {
        let (len, limit) = (self.len(), self.position_limit);
        let args = vec![
            Arg::reads("keys", &mut self.keys),
            Arg::fills("output keys", self.keys_out.as_mut()),
            Arg::reads("values", self.values.as_mut()),
            Arg::fills(
                if limit.is_some() { "positions" } else { "output values" },
                self.values_out.as_mut(),
            ),
        ];
        args[1..].iter().try_for_each(|other| args[0].same_len(other))?;
        limit.map_or(Ok(()), |limit| check_positions(limit, len, len.saturating_sub(1)))?;
        Ok(args)
    }

    pub(in crate::drivers) unsafe fn sort(
        &self,
        executor: Executor<'_>,
        order: &dyn SortOrder,
        passes: &dyn Passes,
    ) -> Result<()> {
        let len: usize = self.len();
        // SAFETY: the caller vouches for the items, and a column in scratch is filled before the sort.
        unsafe {
            let keys: Column = in_memory(executor, Some(&self.keys), self.keys_out.as_ref())?;
            let values_out: Option<&Items<'_>> = self.values_out.as_ref();
            let values = values_out
                .map(|out| in_memory(executor, self.values.as_ref(), Some(out)))
                .transpose()?;
            let pairs = Pairs { len, keys, values: values.filter(|values| values.item.size() > 0) };
            run(executor, order, pairs, passes)?;

            // A `Zip` was sorted in scratch.
            for (column, output) in
                [Some(keys), values].into_iter().zip([self.keys_out.as_ref(), values_out])
            {
                if let (Some(Column { dst: Some(sorted), item, .. }), Some(output)) =
                    (column, output.filter(|out| is_lazy(out)))
                {
                    map::run_copy(executor, &Items::buffer(sorted, item, len), output)?;
                }
            }
        }
        Ok(())
    }
}

fn is_lazy(items: &Items<'_>) -> bool {
    items.as_plain().is_none()
}

/// A sort's passes need items that lie end to end. So a lazy input is first written out, to the
/// output if there is one in memory, and otherwise to scratch. At least one of the two is given.
unsafe fn in_memory(
    executor: Executor<'_>,
    src: Option<&Items<'_>>,
    dst: Option<&Items<'_>>,
) -> Result<Column> {
    let Items { item, len, .. } = *src.or(dst).expect("a column has an input or an output");
    let spare = || executor.scratch().take_like(item, len);
    let dst = dst.map(|dst| dst.as_plain().unwrap_or_else(spare));
    match src {
        Some(src) if is_lazy(src) => {
            let home = dst.unwrap_or_else(spare);
            // SAFETY: the caller vouches for the items.
            unsafe { map::run_copy(executor, src, &Items::buffer(home, item, len)) }?;
            Ok(Column::in_place(home, item))
        }
        _ => Ok(Column { src: src.and_then(Items::as_plain), dst, item }),
    }
}
