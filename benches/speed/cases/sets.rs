//! The set operations, `binary_search` and `find_if`, all on u32.

use hipthrust::order::Less;
use hipthrust::{DeviceSlice, DeviceVec, Discard, Policy, Result, device_fn, prim};

use super::case::{Case, case, case_at};
use crate::inputs::random::mix;
use crate::item::Item;
use crate::peer::{Sort, peer};
use crate::size::MILLION;
use crate::work::{Arrange, Columns, Form, Ours, Rival, Work, keys_only, pooled};

/// That of both inputs together.
const LEN: usize = 100 * MILLION;

type Key = fn(usize, usize) -> u32;

/// The keys are two inputs, end to end. The first is one of as many equal parts as there are
/// segments.
fn inputs<V>(input: &Columns<u32, V>) -> (DeviceSlice<'_, u32>, DeviceSlice<'_, u32>) {
    let split: usize = input.keys.len() / input.offsets.len().saturating_sub(1).max(2);
    (input.keys.slice(..split), input.keys.slice(split..))
}

/// Makes one of `PARTS` parts the first input, and sorts it.
fn sort_first<const PARTS: usize, V: Item>(p: &Policy, input: &mut Columns<u32, V>) -> Result<()> {
    input.offsets = DeviceVec::filled(p, 0, PARTS + 1)?;
    hipthrust::sort(p, input.keys.slice_mut(..input.keys.len() / PARTS))
}

fn sort_both<const PARTS: usize, V: Item>(p: &Policy, input: &mut Columns<u32, V>) -> Result<()> {
    sort_first::<PARTS, V>(p, input)?;
    hipthrust::sort(p, input.keys.slice_mut(input.keys.len() / PARTS..))
}

/// Random keys, of which the two halves share half.
fn half_shared(i: usize, len: usize) -> u32 {
    mix((if i < len / 2 { i } else { i - len / 4 }) as u64) as u32
}

/// Thrust hands its count to the host, so only the items are compared.
macro_rules! operation {
    ($name:ident, $peer:ident) => {{
        let ours: Ours<u32, ()> = |p, temp, i, o| {
            prim::$name(p, temp, inputs(i).0, inputs(i).1, &mut o.keys, Less, Discard)
        };
        (stringify!($name), ours, peer!($peer))
    }};
}

fn set_cases() -> Vec<Case> {
    // An output that is one short of the longest result has the items counted first.
    let counted: Ours<u32, ()> = |p, temp, i, o| {
        let output = o.keys.slice_mut(..i.keys.len() - 1);
        prim::set_union(p, temp, inputs(i).0, inputs(i).1, output, Less, Discard)
    };
    let operations: [(&str, Ours<u32, ()>, Option<Sort>); 4] = [
        operation!(set_union, peer_set_union),
        operation!(set_intersection, peer_set_intersection),
        operation!(set_difference, peer_set_difference),
        operation!(set_symmetric_difference, peer_set_symmetric_difference),
    ];
    let halves: Arrange<u32, ()> = sort_both::<2, ()>;
    let patterns: [(&str, Key, Arrange<u32, ()>); 7] = [
        ("half shared", half_shared, halves),
        ("runs of 10", |i, len| (mix(i as u64) % (len as u64 / 20)) as u32, halves),
        ("runs of 1000", |i, len| (mix(i as u64) % (len as u64 / 2000)) as u32, halves),
        ("runs of a million", |i, _| (mix(i as u64) % 50) as u32, halves),
        ("all equal", |_, _| 7, halves),
        ("disjoint", |i, _| i as u32, halves),
        ("one to a thousand", |i, len| (mix(i as u64) % len as u64) as u32, sort_both::<1000, ()>),
    ];
    let on = |(operation, ours, peer), (pattern, key, arrange): (&str, Key, _)| {
        let work = Work { arrange, ..keys_only(key, Form::OutOfPlace, ours, peer) };
        case_at(&format!("{operation} {pattern}"), [LEN], work)
    };
    let all = patterns.into_iter().flat_map(|pattern| operations.map(|each| on(each, pattern)));
    all.chain([on(("set_union counted first,", counted, operations[0].2), patterns[0])]).collect()
}

/// The first input is searched for the items of the second.
fn binary_search(arrange: Arrange<u32, bool>) -> Work<u32, bool> {
    Work {
        key: Box::new(half_shared),
        value: |_| false,
        arrange,
        form: Form::OutOfPlace,
        ours: |p, temp, i, o| {
            let (sorted, needles) = inputs(i);
            let found = o.values.slice_mut(..needles.len());
            pooled(temp, || hipthrust::binary_search(p, sorted, needles, found))
        },
        rival: Rival::Peer(peer!(peer_binary_search)),
    }
}

/// The keys are zeros up to the one hit, so counting the zeros gives its position too.
fn find_cases() -> Vec<Case> {
    let on_device: [Ours<u32, ()>; 2] = [
        |p, temp, i, o| {
            prim::find_if(p, temp, &i.keys, device_fn!(|x: &u32| *x == 1), &mut o.count)
        },
        |p, temp, i, o| {
            prim::count_if(p, temp, &i.keys, device_fn!(|x: &u32| *x == 0), &mut o.count)
        },
    ];
    let as_called: [Ours<u32, ()>; 2] = [
        |p, temp, i, _| {
            pooled(temp, || hipthrust::find_if(p, &i.keys, device_fn!(|x: &u32| *x == 1)).map(drop))
        },
        |p, temp, i, _| {
            pooled(temp, || {
                hipthrust::count_if(p, &i.keys, device_fn!(|x: &u32| *x == 0)).map(drop)
            })
        },
    ];
    let forms = [("", Form::OutOfPlace, on_device), (" as called", Form::AsCalled, as_called)];
    let mut cases: Vec<Case> = Vec::new();
    for (place, part) in [("early", 1001), ("middle", 2), ("none", 1)] {
        let key = move |i: usize, len: usize| (i.cmp(&(len / part)) as i32 + 1) as u32;
        for (how, form, [find, count]) in forms {
            let work = Work { rival: Rival::Ourselves(count), ..keys_only(key, form, find, None) };
            cases.push(case(&format!("find_if {place}{how}"), [28], work));
        }
    }
    cases
}

pub fn cases() -> Vec<Case> {
    let searches = [
        case_at("binary_search sorted", [LEN], binary_search(sort_both::<2, bool>)),
        case_at("binary_search random", [LEN], binary_search(sort_first::<2, bool>)),
    ];
    set_cases().into_iter().chain(searches).chain(find_cases()).collect()
}
