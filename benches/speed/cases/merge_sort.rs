//! The sorts of custom types that are timed.

use hipthrust::__private::{Described, Outcome, Source, binary};
use hipthrust::order::{Project, Reverse};
use hipthrust::{DeviceType, Order, device_fn, prim};

use super::case::{Case, case};
use crate::inputs::random::mix;
use crate::inputs::synthetic::{Keys, narrow};
use crate::peer::{Sort, peer};
use crate::work::{Form, Ours, Rival, Work, keys_only};

#[derive(Clone, Copy, DeviceType)]
#[repr(C)]
pub struct Record<const REST: usize> {
    a: u32,
    b: u32,
    rest: [u32; REST],
}

fn records<const REST: usize>(keys: Keys) -> impl Fn(usize, usize) -> Record<REST> {
    move |i, len| {
        let word: u64 = keys.word(i, len, 64);
        Record { a: (word >> 32) as u32, b: !word as u32, rest: [i as u32; REST] }
    }
}

fn by_two_fields<const REST: usize>() -> impl Order<Record<REST>> {
    device_fn!(|x: &Record<REST>, y: &Record<REST>| x.a.cmp(&y.a).then(y.b.cmp(&x.b)))
}

/// A comparator whose C++ is written by hand, for the same kernels that `device_fn!` feeds.
macro_rules! in_cpp {
    ($T:ty, $rust:expr, $cpp:literal) => {
        binary((), |x: &$T, y: &$T| -> Outcome<bool> { Ok($rust(x, y)) }, |source: &mut Source| {
            let item: String = source.declare(<$T>::TYPE);
            let text = concat!(
                "struct @ { FaultSink sink; HT_FN bool call(Fault&, Ref<$0$> p, Ref<$0$> q) const {",
                "const $0$ &x = *p, &y = *q; return ", $cpp, "; } };\n"
            );
            source.function("by_hand", text, &[item])
        })
    };
}

pub fn on_two_fields<const REST: usize>(keys: Keys, peer: Option<Sort>) -> Work<Record<REST>, ()> {
    let ours: Ours<Record<REST>, ()> =
        |p, temp, _, o| prim::merge_sort_keys(p, temp, &mut o.keys, by_two_fields());
    keys_only(records(keys), Form::InPlace, ours, peer)
}

/// The first field has few values, so that the second decides most comparisons.
fn on_every_field<const WORDS: usize>(peer: Option<Sort>) -> Work<[u32; WORDS], ()> {
    let key = |i: usize, _| {
        std::array::from_fn(|word| {
            mix((i * WORDS + word) as u64) as u32 >> if word == 0 { 24 } else { 0 }
        })
    };
    let ours: Ours<[u32; WORDS], ()> = |p, temp, _, o| {
        let order = device_fn!(|a: &[u32; WORDS], b: &[u32; WORDS]| a < b);
        prim::merge_sort_keys(p, temp, &mut o.keys, order)
    };
    keys_only(key, Form::InPlace, ours, peer)
}

/// `all` adds every size and every kind of input to the headline cases.
pub fn cases(all: bool) -> Vec<Case> {
    use Keys::*;
    let by_value: Ours<u32, ()> = |p, temp, _, o| {
        prim::merge_sort_keys(p, temp, &mut o.keys, device_fn!(|a: &u32, b: &u32| a < b))
    };
    let projected: Ours<Record<2>, ()> = |p, temp, _, o| {
        let key = device_fn!(|x: &Record<2>| (x.a, Reverse(x.b)));
        prim::radix_sort_keys(p, temp, &mut o.keys, Project(key))
    };
    let by_hand: Ours<Record<2>, ()> = |p, temp, _, o| {
        let less = |x: &Record<2>, y: &Record<2>| (x.a, y.b) < (y.a, x.b);
        let order = in_cpp!(Record<2>, less, "x.m_a != y.m_a ? x.m_a < y.m_a : x.m_b > y.m_b");
        prim::merge_sort_keys(p, temp, &mut o.keys, order)
    };
    let big_values: Work<Record<0>, [u32; 16]> = Work {
        key: Box::new(records(Uniform)),
        value: |i| [i as u32; 16],
        arrange: |_, _| Ok(()),
        form: Form::InPlace,
        ours: |p, temp, _, o| {
            prim::merge_sort_pairs(p, temp, &mut o.keys, &mut o.values, by_two_fields())
        },
        rival: Rival::Peer(peer!(peer_merge_8_64)),
    };
    let of_16 = |keys: Keys| on_two_fields::<2>(keys, peer!(peer_merge_16));

    let mut cases: Vec<Case> = vec![
        case(
            "merge u32",
            [24, 28],
            keys_only(narrow(Uniform), Form::InPlace, by_value, peer!(peer_merge_u32)),
        ),
        case("merge 16-byte", if all { 10 } else { 26 }..=26, of_16(Uniform)),
        case("merge 64-byte", [24], on_two_fields::<14>(Uniform, peer!(peer_merge_64))),
        case("merge 256-byte", [22], on_two_fields::<62>(Uniform, peer!(peer_merge_256))),
        case("merge 12-byte on every field", [24], on_every_field::<3>(peer!(peer_merge_12_whole))),
        case("merge 20-byte on every field", [24], on_every_field::<5>(peer!(peer_merge_20_whole))),
        case("merge 8-byte/64-byte", [24], big_values),
        case("merge 16-byte as Project", [26], Work { ours: projected, ..of_16(Uniform) }),
        case("merge 16-byte Sorted", [26], of_16(Sorted)),
    ];
    if all {
        let kind = |keys: Keys| case(&format!("merge 16-byte {keys:?}"), [26], of_16(keys));
        cases.extend([Reversed, NearlySorted, Distinct16].map(kind));
        cases.extend([
            case(
                "merge 64-byte on every field",
                [24],
                on_every_field::<16>(peer!(peer_merge_64_whole)),
            ),
            case(
                "merge 128-byte on every field",
                [23],
                on_every_field::<32>(peer!(peer_merge_128_whole)),
            ),
            case(
                "merge 16-byte against C++ comparator",
                [26],
                Work { rival: Rival::Ourselves(by_hand), ..of_16(Uniform) },
            ),
        ]);
    }
    cases
}
