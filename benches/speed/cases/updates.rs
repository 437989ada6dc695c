//! Updates in place, under a mask and through atomics, and the sums of tuples.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hipthrust::op::Plus;
use hipthrust::{DeviceSliceMut, Policy, Result, device_fn, prim};

use super::case::{Case, case};
use crate::inputs::random::mix;
use crate::item::Item;
use crate::peer::{Sort, peer};
use crate::work::{Form, Ours, Rival, Work, keys_only};

type Key = fn(usize, usize) -> u32;
type Flag = fn(usize) -> bool;

fn random(i: usize) -> u32 {
    mix(i as u64) as u32
}

/// Fits a call that takes no scratch to the two-call protocol. The first call only compiles.
fn without_scratch(
    p: &Policy,
    temp: Option<DeviceSliceMut<'_, u8>>,
    call: impl FnOnce(&Policy) -> Result<()>,
) -> Result<usize> {
    if temp.is_some() { call(p) } else { call(&p.dry_run()) }.map(|()| 1)
}

/// Each run starts from a copy of the input.
fn in_place<V: Item>(
    key: Key,
    value: fn(usize) -> V,
    ours: Ours<u32, V>,
    peer: Option<Sort>,
) -> Work<u32, V> {
    let (key, rival) = (Box::new(key), Rival::Peer(peer));
    Work { key, value, arrange: |_, _| Ok(()), form: Form::InPlace, ours, rival }
}

/// The keys are both the map and the items, and the values are the mask.
fn masked() -> Vec<Case> {
    let gather: Ours<u32, bool> = |p, temp, i, o| {
        without_scratch(p, temp, |p| {
            hipthrust::gather_if(p, &i.keys, &i.values, &i.keys, &mut o.keys)
        })
    };
    let scatter: Ours<u32, bool> =
        |p, temp, i, o| prim::scatter_if(p, temp, &i.keys, &i.keys, &i.values, &mut o.keys);
    let maps: [(&str, Key); 2] =
        [("reversed", |i, len| (len - 1 - i) as u32), ("random", |i, len| random(i) % len as u32)];
    let masks: [(&str, Flag); 3] =
        [("all", |_| true), ("half", |i| random(!i) & 1 == 0), ("none", |_| false)];
    let mut cases: Vec<Case> = Vec::new();
    for (work, ours, peer) in [
        ("gather_if", gather, peer!(peer_gather_if)),
        ("scatter_if", scatter, peer!(peer_scatter_if)),
    ] {
        for ((order, map), (share, mask)) in
            maps.into_iter().flat_map(|map| masks.map(|mask| (map, mask)))
        {
            let name = format!("{work} {order}, {share} chosen");
            cases.push(case(&name, [26], in_place(map, mask, ours, peer)));
        }
    }
    cases
}

pub fn cases() -> Vec<Case> {
    let update: Ours<u32, u32> = |p, temp, i, o| {
        let step = device_fn!(|x: &u32, y: &u32| x * 3 + y);
        without_scratch(p, temp, |p| hipthrust::update(p, &mut o.keys, &i.values, step))
    };
    let count: Ours<u32, ()> = |p, temp, i, o| {
        let bins = &mut o.keys;
        let count = device_fn!([bins: &[AtomicU32]] |bin: &u32| {
            bins[*bin as usize].fetch_add(1, Relaxed);
        });
        without_scratch(p, temp, |p| hipthrust::for_each(p, &i.keys, count))
    };
    let reduce: Ours<(u32, u32), ()> =
        |p, temp, i, o| prim::reduce(p, temp, &i.keys, (0, 0), Plus, o.keys.slice_mut(..1));
    let pair = |i: usize, _| (random(i), random(!i));

    let mut cases: Vec<Case> = vec![
        case(
            "update",
            [28],
            in_place(|i, _| random(i), |i| random(!i), update, peer!(peer_update)),
        ),
        case(
            "reduce of tuples",
            [27],
            keys_only(pair, Form::OutOfPlace, reduce, peer!(peer_reduce_pairs)),
        ),
    ];
    let bins: [(&str, Key); 3] = [
        ("in order", |i, _| i as u32),
        ("spread", |i, len| random(i) % len as u32),
        ("all one", |_, _| 0),
    ];
    for (name, bin) in bins {
        let work = in_place(bin, |_| (), count, peer!(peer_for_each));
        cases.push(case(&format!("for_each atomics {name}"), [26], work));
    }
    cases.extend(masked());
    cases
}
