//! The algorithms other than the plain sorts that are timed, all on u32.

use hipthrust::op::Plus;
use hipthrust::order::Less;
use hipthrust::{device_fn, prim};

use super::case::{Case, case};
use super::rows::{power_law, segment};
use crate::inputs::random::mix;
use crate::inputs::synthetic::{Keys, narrow};
use crate::peer::{Sort, peer};
use crate::work::{Arrange, Form, Ours, Rival, Work, keys_only};

fn on_keys(
    key: impl Fn(usize, usize) -> u32 + Sync + 'static,
    ours: Ours<u32, ()>,
    peer: Option<Sort>,
) -> Work<u32, ()> {
    keys_only(key, Form::OutOfPlace, ours, peer)
}

fn on_pairs(
    key: fn(usize, usize) -> u32,
    ours: Ours<u32, u32>,
    peer: Option<Sort>,
) -> Work<u32, u32> {
    Work {
        key: Box::new(key),
        value: |i| mix(!(i as u64)) as u32,
        arrange: |_, _| Ok(()),
        form: Form::OutOfPlace,
        ours,
        rival: Rival::Peer(peer),
    }
}

pub fn cases() -> Vec<Case> {
    let random = || narrow(Keys::Uniform);
    let sorted_halves: Arrange<u32, ()> = |p, input| {
        let (low, high) = input.keys.split_at_mut(input.keys.len() / 2);
        hipthrust::sort(p, low).and_then(|()| hipthrust::sort(p, high))
    };
    let merge: Ours<u32, ()> = |p, temp, i, o| {
        let half: usize = i.keys.len() / 2;
        prim::merge(p, temp, i.keys.slice(..half), i.keys.slice(half..), &mut o.keys, Less)
    };
    let transform: Ours<u32, ()> = |p, temp, i, o| {
        let p = if temp.is_some() { p } else { &p.dry_run() };
        hipthrust::transform(p, (&i.keys, &mut o.keys), device_fn!(|x: &u32| x * 3 + 1)).map(|()| 1)
    };
    let scan: Ours<u32, ()> =
        |p, temp, i, o| prim::inclusive_scan(p, temp, (&i.keys, &mut o.keys), Plus);
    let reduce: Ours<u32, ()> =
        |p, temp, i, o| prim::reduce(p, temp, &i.keys, 0, Plus, o.keys.slice_mut(..1));
    let copy_if: Ours<u32, ()> = |p, temp, i, o| {
        prim::copy_if(p, temp, &i.keys, &mut o.keys, device_fn!(|x: &u32| x % 2 == 0), &mut o.count)
    };
    let histogram: Ours<u32, ()> =
        |p, temp, i, o| prim::histogram(p, temp, &i.keys, o.keys.slice_mut(..256));
    let mut cases: Vec<Case> = vec![
        case("inclusive_scan", [28], on_keys(random(), scan, peer!(peer_scan))),
        case("reduce", [28], on_keys(random(), reduce, peer!(peer_reduce))),
        case("copy_if", [28], on_keys(random(), copy_if, peer!(peer_copy_if))),
        case("transform", [28], on_keys(random(), transform, peer!(peer_transform))),
        case(
            "merge",
            [28],
            Work { arrange: sorted_halves, ..on_keys(random(), merge, peer!(peer_merge_halves)) },
        ),
        case(
            "histogram",
            [28],
            on_keys(|i, _| mix(i as u64) as u32 % 256, histogram, peer!(peer_histogram_256)),
        ),
    ];

    let unique: Ours<u32, ()> =
        |p, temp, i, o| prim::unique(p, temp, (&i.keys, &mut o.keys), Less, &mut o.count);
    let reduce_by_key: Ours<u32, u32> = |p, temp, i, o| {
        let (keys, values) = ((&i.keys, &mut o.keys), (&i.values, &mut o.values));
        prim::reduce_by_key(p, temp, keys, values, Plus, Less, &mut o.count)
    };
    let encode: Ours<u32, u32> = |p, temp, i, o| {
        prim::run_length_encode(p, temp, (&i.keys, &mut o.keys), &mut o.values, Less, &mut o.count)
    };
    type Key = fn(usize, usize) -> u32;
    let runs: [(&str, Key); 2] =
        [("2", |i, _| mix(i as u64) as u32 % 2), ("100", |i, _| mix(i as u64 / 100) as u32)];
    for (length, key) in runs {
        let name = |work: &str| format!("{work} runs of {length}");
        cases.extend([
            case(&name("unique"), [28], on_keys(key, unique, peer!(peer_unique))),
            case(
                &name("reduce_by_key"),
                [28],
                on_pairs(key, reduce_by_key, peer!(peer_reduce_by_key)),
            ),
            case(&name("run_length_encode"), [28], on_pairs(key, encode, peer!(peer_encode))),
        ]);
    }

    let segmented: Ours<u32, ()> =
        |p, temp, i, o| prim::segmented_sort(p, temp, (&i.keys, &mut o.keys), &i.offsets, Less);
    let layouts: [(&str, Arrange<u32, ()>); 4] = [
        ("16", |p, input| segment(p, input, |_| 16)),
        ("1000", |p, input| segment(p, input, |_| 1000)),
        ("2^20", |p, input| segment(p, input, |_| 1 << 20)),
        ("power law", |p, input| segment(p, input, power_law)),
    ];
    for (lengths, arrange) in layouts {
        for (name, peer) in
            [("Sort", peer!(peer_segmented)), ("RadixSort", peer!(peer_segmented_radix))]
        {
            let name = format!("segments of {lengths} against DeviceSegmented{name}");
            cases.push(case(&name, [26], Work { arrange, ..on_keys(random(), segmented, peer) }));
        }
    }
    cases
}
