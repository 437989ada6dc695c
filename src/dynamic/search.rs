//! Binary search, where the needles need not be of the sorted items' type.

use super::arguments::rows_in;
use super::sort::{gather, sort_step};
use super::views::Buffer;
use super::{Keys, Number, Numbers, NumbersMut, Segments, Values};
use crate::args::sealed::Read as _;
use crate::drivers::search as driver;
use crate::error::Result;
use crate::exec::Call;
use crate::items::Items;
use crate::order::relation::{Related, Test};
use crate::order::{Less, Order};
use crate::{Counting, DeviceType, Map, Policy, Zip, device_fn};

/// The options of a [`search`]. The default is a [`lower_bound`](crate::lower_bound).
///
/// ```
/// let upper_bound = hipthrust::dynamic::Search { after_ties: true, ..Default::default() };
/// assert!(upper_bound.rows.is_none());
/// ```
#[derive(Clone, Copy, Default)]
pub struct Search<'a> {
    /// Whether a needle goes after the items that equal it.
    pub after_ties: bool,
    /// If given, the items and the needles are each this many rows, and a needle is sought in its own.
    pub rows: Option<usize>,
    /// If given, the items are not sorted, and these are the positions in each row that sort it.
    pub sorter: Option<Numbers<'a>>,
}

/// For each needle, writes how many of the sorted items come before it. Integers of two types compare
/// exactly, and any other two types compare as `f64`.
///
/// ```
/// # use hipthrust::{DeviceVec, Policy, dynamic::*};
/// let p = Policy::auto()?;
/// let (sorted, needles) = (DeviceVec::from_slice(&p, &[1u8, 4])?, DeviceVec::filled(&p, 1.5, 1)?);
/// let mut at = DeviceVec::filled(&p, 0u32, 1)?;
/// search(&p, (&sorted).into(), (&needles).into(), Search::default(), (&mut at).into())?;
/// assert_eq!(at.get(0)?, 1);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn search(
    policy: &Policy,
    sorted: Numbers<'_>,
    needles: Numbers<'_>,
    Search { after_ties, rows, sorter }: Search<'_>,
    positions: NumbersMut<'_>,
) -> Result<()> {
    let NumbersMut(positions) = positions;
    let rows: usize = rows.unwrap_or(1);
    let (width, each) = (rows_in(sorted.len(), rows)?, rows_in(needles.len(), rows)?);
    positions.check_positions("positions", needles.len(), width)?;
    let taken = sorter.map(|sorter| in_order(policy, sorted, sorter, width)).transpose()?;
    let rows = (rows != 1).then_some([width, each]);
    let wanted = Wanted::Bound { after_ties, rows };
    Lookup { policy, wanted, output: positions }
        .of(taken.as_ref().map_or(sorted, Buffer::get), needles)
}

/// The items of each row, in the order that `sorter` gives.
fn in_order<'a>(
    policy: &'a Policy,
    items: Numbers<'_>,
    sorter: Numbers<'_>,
    width: usize,
) -> Result<Buffer<'a>> {
    let (len, taken) = (items.len(), Buffer::new(policy, items.number, items.len())?);
    sorter.check_len("sorter's positions", len)?.integers("sorter's positions")?;
    if width == len {
        return gather(policy, sorter, items, NumbersMut(taken.get())).map(|()| taken);
    }
    let (width, len) = (width as u64, len as u64);
    // A position outside its row must not reach another row.
    let place = device_fn!([width: u64, len: u64] |at: &(u64, u64)| {
        if at.1 < width { at.0 - at.0 % width + at.1 } else { at.1.max(len) }
    });
    let places = Map(Zip((Counting(0..len), sorter.as_words::<u64>())), place);
    let map: Items<'_> = places.source().widened(sorter.number.is_signed_integer());
    crate::drivers::map::gather(Call::pooled(policy), map, items.items(), taken.get().items())?;
    Ok(taken)
}

/// For each needle, writes a `u8` of 1 if it equals one of the items, and otherwise 0. The items need
/// not be sorted. Two types compare as in a [`search`], but NaN equals nothing.
///
/// ```
/// # use hipthrust::{DeviceVec, Policy, dynamic::*};
/// let p = Policy::auto()?;
/// let (items, needles) = (DeviceVec::from_slice(&p, &[9, 4])?, DeviceVec::from_slice(&p, &[4u8, 5])?);
/// let mut found = DeviceVec::filled(&p, 0u8, 2)?;
/// contains(&p, (&items).into(), (&needles).into(), (&mut found).into())?;
/// assert_eq!(found.to_vec()?, [1, 0]);
/// # Ok::<(), hipthrust::Error>(())
/// ```
pub fn contains(
    policy: &Policy,
    items: Numbers<'_>,
    needles: Numbers<'_>,
    found: NumbersMut<'_>,
) -> Result<()> {
    let NumbersMut(found) = found;
    found.check("outputs", Number::U8, needles.len())?;
    let sorted = Buffer::new(policy, items.number, items.len())?;
    sort_step(policy, Keys::Apart(items, NumbersMut(sorted.get())), Values::None, Segments::Whole)?;
    Lookup { policy, wanted: Wanted::Presence, output: found }.of(sorted.get(), needles)?;
    if !(items.number.is_float() && needles.number.is_float()) {
        return Ok(());
    }
    let unless_nan = device_fn!(|found: &(u8, f64)| if found.1.is_nan() { 0u8 } else { found.0 });
    crate::copy(policy, Map(Zip((found.view::<u8>(), needles.as_f64())), unless_nan), found.view())
}

#[derive(Clone, Copy)]
enum Wanted {
    Presence,
    Bound { after_ties: bool, rows: Option<driver::Rows> },
}

#[derive(Clone, Copy)]
struct Lookup<'a> {
    policy: &'a Policy,
    wanted: Wanted,
    output: Numbers<'a>,
}

impl Lookup<'_> {
    /// The items are converted as they are read, so that a few needles cost a few reads.
    fn of(self, sorted: Numbers<'_>, needles: Numbers<'_>) -> Result<()> {
        let (a, b) = (sorted.number, needles.number);
        if a == b {
            with_order!(a, T, order => self.by::<T>(sorted.items(), needles.items(), order))
        } else if a.is_float() || b.is_float() {
            self.by::<f64>(sorted.as_f64().0, needles.as_f64().0, Less)
        } else if a != Number::U64 && b != Number::U64 {
            self.by::<i64>(sorted.as_words::<i64>().0, needles.as_words::<i64>().0, Less)
        } else {
            let exact = |is_signed: bool| device_fn!([is_signed: bool] |x: &u64| if is_signed { *x as i64 as i128 } else { *x as i128 });
            let [sorted, needles] = [sorted, needles]
                .map(|items| Map(items.as_words::<u64>(), exact(items.number.is_signed_integer())));
            self.by::<i128>(sorted.source(), needles.source(), Less)
        }
    }

    fn by<T: DeviceType>(
        self,
        sorted: Items<'_>,
        needles: Items<'_>,
        less: impl Order<T>,
    ) -> Result<()> {
        let (policy, output) = (self.policy, self.output);
        match self.wanted {
            Wanted::Presence => {
                let less = Related::new((&less, Test::IsLess))?;
                driver::contains(Call::pooled(policy), sorted, needles, output.items(), &less)
                    .map(drop)
            }
            Wanted::Bound { after_ties, rows } => {
                let test: Test = if after_ties { Test::IsNotGreater } else { Test::IsLess };
                let (is_before, output) =
                    (Related::new((&less, test))?, output.integers("positions")?);
                driver::search_rows(Call::pooled(policy), sorted, needles, rows, output, &is_before)
                    .map(drop)
            }
        }
    }
}
