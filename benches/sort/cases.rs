//! What is timed.

use hipthrust::order::{Bits, Greater, Less};
use hipthrust::{DeviceOrd, Positions, prim};

use crate::inputs::{Keys, mix, normal};
use crate::peer::{Sort, peer};
use crate::work::{Form, Ours, Prepare, Rival, Work};

pub struct Case {
    pub name: String,
    /// Each length, as a power of two.
    pub sizes: Vec<u32>,
    pub work: Box<dyn Prepare>,
}

pub fn case(
    name: &str,
    sizes: impl IntoIterator<Item = u32>,
    work: impl Prepare + 'static,
) -> Case {
    Case { name: name.into(), sizes: sizes.into_iter().collect(), work: Box::new(work) }
}

pub fn keys_only<K>(
    key: impl Fn(usize, usize) -> K + Sync + 'static,
    form: Form,
    ours: Ours<K, ()>,
    peer: Option<Sort>,
) -> Work<K, ()> {
    Work {
        key: Box::new(key),
        value: |_| (),
        arrange: |_| Vec::new(),
        form,
        ours,
        rival: Rival::Peer(peer),
    }
}

fn radix_keys<K: DeviceOrd>(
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

fn radix_pairs<K: DeviceOrd>(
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
        arrange: |_| Vec::new(),
        form: Form::OutOfPlace,
        ours,
        rival: Rival::Peer(peer),
    }
}

pub fn narrow(keys: Keys) -> impl Fn(usize, usize) -> u32 {
    move |i, len| keys.word(i, len, 32) as u32
}

fn wide(keys: Keys) -> impl Fn(usize, usize) -> u64 {
    move |i, len| keys.word(i, len, 64)
}

/// `all` adds every size and skewed input, and the other algorithms, to the headline cases.
pub fn cases(all: bool) -> Vec<Case> {
    use Keys::*;
    let every = |from: u32, to: u32| -> Vec<u32> {
        if all { (from..=to).collect() } else { vec![14, 20, 24, to] }
    };
    let mut cases: Vec<Case> = vec![
        case("radix u32", every(10, 28), radix_keys(narrow(Uniform), peer!(peer_radix_u32))),
        case("radix u64", [24, 28], radix_keys(wide(Uniform), peer!(peer_radix_u64))),
        case(
            "radix u32/u32",
            every(10, 28),
            radix_pairs(narrow(Uniform), peer!(peer_radix_u32_u32)),
        ),
        case("radix u64/u32", [24, 28], radix_pairs(wide(Uniform), peer!(peer_radix_u64_u32))),
        case("radix f32 normal", [28], radix_keys(|i, _| normal(i), peer!(peer_radix_f32))),
        case(
            "radix f32 normal descending",
            [28],
            keys_only(
                |i, _| normal(i),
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
                arrange: |_| Vec::new(),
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
    ];
    cases.extend(crate::merge_cases::cases(all));

    if all {
        cases.extend(crate::other_cases::cases());
        if cfg!(feature = "cuda") {
            let sort: Ours<u32, ()> = |p, temp, _, o| {
                temp.map_or(Ok(()), |_| hipthrust::sort(p, &mut o.keys)).map(|()| 1)
            };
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
    }
    cases
}
