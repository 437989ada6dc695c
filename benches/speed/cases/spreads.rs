//! Expansions against a fill, shuffles against Thrust, and scattered folds against a sort, on u32.

use hipthrust::op::Plus;
use hipthrust::order::Less;
use hipthrust::{DeviceSliceMut, DeviceVec, Discard, Policy, Result, Zip, prim};

use super::case::{Case, case_at};
use crate::inputs::random::{below, mix, zipf};
use crate::peer::peer;
use crate::work::{Columns, Form, Ours, Rival, Work, keys_only, pooled};

const LEN: usize = 100_000_000;

type Key = fn(usize, usize) -> u32;

/// Two columns as long as the keys. They lie in the output's offsets, which are not compared, since
/// the two sides write different things.
fn columns<'a>(p: &Policy, o: &'a mut Columns<u32, ()>) -> Result<[DeviceSliceMut<'a, u32>; 2]> {
    let len: usize = o.keys.len();
    if o.offsets.len() != 2 * len {
        o.offsets = DeviceVec::filled(p, 0, 2 * len)?;
    }
    Ok(o.offsets.split_at_mut(len).into())
}

fn against(rival: Ours<u32, ()>, key: Key, ours: Ours<u32, ()>) -> Work<u32, ()> {
    Work { rival: Rival::Ourselves(rival), ..keys_only(key, Form::OutOfPlace, ours, None) }
}

/// There is a count for each `SHARE` keys, and room for as many items as keys.
fn expansion<const SHARE: usize>(count: Key) -> Work<u32, ()> {
    let fill: Ours<u32, ()> = |p, temp, _, o| {
        let [indices, ranks] = columns(p, o)?;
        pooled(temp, || hipthrust::fill(p, Zip((indices, ranks)), (1, 2)))
    };
    against(fill, count, |p, temp, i, o| {
        let ([indices, ranks], counts) = (columns(p, o)?, i.keys.slice(..i.keys.len() / SHARE));
        prim::expand(p, temp, counts, Zip((indices, ranks)), Discard)
    })
}

/// Neighbours differ at random, and each two add up to twice the mean.
fn around(mean: u32, i: usize) -> u32 {
    let count = below(mix(i as u64 / 2), 2 * u64::from(mean) + 1) as u32;
    if i.is_multiple_of(2) { count } else { 2 * mean - count }
}

fn expansions() -> Vec<Case> {
    let huge: Key = |i, len| if i == 77 { len as u32 } else { 0 };
    let total: Ours<u32, ()> = |p, temp, i, _| prim::expand(p, temp, &i.keys, Discard, Discard);
    let sum: Ours<u32, ()> =
        |p, temp, i, o| prim::reduce(p, temp, &i.keys, 0, Plus, columns(p, o)?[0].slice_mut(..1));
    let cases = [
        ("of 1 each", expansion::<1>(|_, _| 1)),
        ("of 4 each", expansion::<4>(|_, _| 4)),
        ("of 100 each", expansion::<100>(|_, _| 100)),
        ("of 0 to 2", expansion::<1>(|i, _| around(1, i))),
        ("of 0 to 8", expansion::<4>(|i, _| around(4, i))),
        ("of 0 to 200", expansion::<100>(|i, _| around(100, i))),
        ("of one huge count among few zeros", expansion::<100>(huge)),
        ("of one huge count among many zeros", expansion::<1>(huge)),
        ("of 1000 in every 1000th", expansion::<1>(|i, _| u32::from(i % 1000 == 999) * 1000)),
        ("of 1 in every 1000th", expansion::<1>(|i, _| u32::from(i % 1000 == 999))),
        ("into 100 times the room", expansion::<400>(|i, _| around(4, i))),
        ("to its total, against reduce", against(sum, |i, _| around(4, i), total)),
    ];
    cases.map(|(name, work)| case_at(&format!("expand {name}"), [LEN], work)).into()
}

/// The two sides' permutations differ, so the items are all the same.
fn shuffles() -> Vec<Case> {
    let apart: Ours<u32, ()> = |p, temp, i, o| prim::shuffle(p, temp, (&i.keys, &mut o.keys), 7);
    let in_place: Ours<u32, ()> = |p, temp, _, o| prim::shuffle(p, temp, &mut o.keys, 7);
    let cases = [
        ("shuffle", Form::OutOfPlace, apart, peer!(peer_shuffle)),
        ("shuffle in place", Form::InPlace, in_place, peer!(peer_shuffle_in_place)),
    ];
    let lens = [256, 1 << 20, LEN];
    cases
        .map(|(name, form, ours, peer)| case_at(name, lens, keys_only(|_, _| 7, form, ours, peer)))
        .into()
}

/// The keys are both the items and the map. The rival only sorts them, with themselves as values.
fn scattered<const SLOTS: usize>(index: Key) -> Work<u32, ()> {
    let sort: Ours<u32, ()> = |p, temp, i, o| {
        let [keys, values] = columns(p, o)?;
        prim::radix_sort_pairs(p, temp, (&i.keys, keys), (&i.keys, values), Less)
    };
    against(sort, index, |p, temp, i, o| {
        let [mut sums, _] = columns(p, o)?;
        let sums = sums.slice_mut(..SLOTS.min(i.keys.len()));
        prim::scatter_reduce(p, temp, &i.keys, &i.keys, sums, Plus)
    })
}

fn scattered_folds() -> Vec<Case> {
    let cases = [
        ("into 256", scattered::<256>(|i, len| mix(i as u64) as u32 % len.min(256) as u32)),
        (
            "into 2^20",
            scattered::<{ 1 << 20 }>(|i, len| mix(i as u64) as u32 % len.min(1 << 20) as u32),
        ),
        ("at random", scattered::<LEN>(|i, len| below(mix(i as u64), len as u64) as u32)),
        ("of equal indices", scattered::<LEN>(|_, len| len as u32 / 2)),
        ("of distinct indices", scattered::<LEN>(|i, len| (i * 48_271_003 % len) as u32)),
        ("of Zipf indices", scattered::<LEN>(|i, len| zipf(mix(i as u64), len as u64) as u32 - 1)),
    ];
    cases.map(|(name, work)| case_at(&format!("scatter_reduce {name}"), [LEN], work)).into()
}

pub fn cases() -> Vec<Case> {
    [expansions(), shuffles(), scattered_folds()].into_iter().flatten().collect()
}
