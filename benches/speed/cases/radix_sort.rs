//! The radix sorts that are timed.

use hipthrust::order::{Bits, Greater, Less};
use hipthrust::{DeviceOrd, Positions, prim};

use super::case::{Case, case};
use crate::inputs::random::{self, mix};
use crate::inputs::synthetic::{Keys, narrow, wide};
use crate::peer::{Sort, peer};
use crate::work::{Form, Ours, Rival, Work, keys_only, pooled};

pub fn radix_keys<K: DeviceOrd>(
    key: impl Fn(usize, usize) -> K + Sync + 'static,
    peer: Option<Sort>,
) -> Work<K, ()>
where
    Less: hipthrust::order::RadixOrder<K>,
{
    let ours: Ours<K, ()> =
        |p, temp, i, o| prim::radix_sort_keys(p, temp, (&i.keys, &mut o.keys), Less);
    keys_only(key, Form::OutOfPlace, ours, peer)
}

pub fn radix_pairs<K: DeviceOrd>(
    key: impl Fn(usize, usize) -> K + Sync + 'static,
    peer: Option<Sort>,
) -> Work<K, u32>
where
    Less: hipthrust::order::RadixOrder<K>,
{
    let ours: Ours<K, u32> = |p, temp, i, o| {
        prim::radix_sort_pairs(p, temp, (&i.keys, &mut o.keys), (&i.values, &mut o.values), Less)
    };
    Work {
        key: Box::new(key),
        value: |i| mix(!(i as u64)) as u32,
        arrange: |_, _| Ok(()),
        form: Form::OutOfPlace,
        ours,
        rival: Rival::Peer(peer),
    }
}

fn normal(i: usize, _len: usize) -> f32 {
    random::normal(i as u64) as f32
}

/// The headline cases. `all` adds every size.
pub fn cases(all: bool) -> Vec<Case> {
    use Keys::*;
    let every = |from: u32, to: u32| -> Vec<u32> {
        if all { (from..=to).collect() } else { vec![14, 20, 24, to] }
    };
    vec![
        case("radix u32", every(10, 28), radix_keys(narrow(Uniform), peer!(peer_radix_u32))),
        case("radix u64", [24, 28], radix_keys(wide(Uniform), peer!(peer_radix_u64))),
        case(
            "radix u32/u32",
            every(10, 28),
            radix_pairs(narrow(Uniform), peer!(peer_radix_u32_u32)),
        ),
        case("radix u64/u32", [24, 28], radix_pairs(wide(Uniform), peer!(peer_radix_u64_u32))),
        case("radix f32 normal", [28], radix_keys(normal, peer!(peer_radix_f32))),
        case(
            "radix f32 normal descending",
            [28],
            keys_only(
                normal,
                Form::OutOfPlace,
                |p, temp, i, o| prim::radix_sort_keys(p, temp, (&i.keys, &mut o.keys), Greater),
                peer!(peer_radix_f32_descending),
            ),
        ),
        case("radix u64 below 2^24", [28], radix_keys(wide(Below2To24), peer!(peer_radix_u64))),
        case("radix u32 Sorted", [28], radix_keys(narrow(Sorted), peer!(peer_radix_u32))),
        case(
            "routing i32 on 6 bits",
            [14],
            Work {
                key: Box::new(|i, _| (mix(i as u64) % 64) as i32),
                value: |_| 0u32,
                arrange: |_, _| Ok(()),
                form: Form::OutOfPlace,
                ours: |p, temp, i, o| {
                    prim::radix_sort_pairs(
                        p,
                        temp,
                        (&i.keys, &mut o.keys),
                        Positions(&mut o.values),
                        Bits(0..6),
                    )
                },
                rival: Rival::Peer(peer!(peer_routing)),
            },
        ),
    ]
}

/// `sort` as a user calls it, and the radix sorts on each kind of skewed keys.
pub fn further_cases() -> Vec<Case> {
    use Keys::*;
    let mut cases: Vec<Case> = Vec::new();
    if cfg!(feature = "cuda") {
        let sort: Ours<u32, ()> = |p, temp, _, o| pooled(temp, || hipthrust::sort(p, &mut o.keys));
        cases.push(case(
            "sort u32 against Thrust",
            10..=20,
            keys_only(narrow(Uniform), Form::AsCalled, sort, peer!(peer_thrust_u32)),
        ));
    }
    for keys in [
        Zipf,
        Distinct16,
        AllEqual,
        Reversed,
        NearlySorted,
        AndOfFour,
        OneHugeBucket,
        Repeated,
        Edges,
    ] {
        cases.extend([
            case(
                &format!("radix u32 {keys:?}"),
                [24, 28],
                radix_keys(narrow(keys), peer!(peer_radix_u32)),
            ),
            case(
                &format!("radix u64 {keys:?}"),
                [24, 28],
                radix_keys(wide(keys), peer!(peer_radix_u64)),
            ),
            case(
                &format!("radix u64/u32 {keys:?}"),
                [24, 28],
                radix_pairs(wide(keys), peer!(peer_radix_u64_u32)),
            ),
        ]);
    }
    cases
}
