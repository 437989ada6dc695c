//! `for_each`, and the atomics that device functions capture.

use std::sync::atomic::Ordering::{self, Relaxed, SeqCst};
use std::sync::atomic::{AtomicI32, AtomicI64, AtomicU32, AtomicU64};

use hipthrust::ErrorKind::{DeviceFault, InvalidArgument, WrongDevice};
use hipthrust::op::Plus;
use hipthrust::order::Project;
use hipthrust::{Counting, DeviceVec, Map, Policy, Prefix, Rows, device, device_fn};

use crate::support::*;

fn zeros(p: &Policy, len: usize) -> DeviceVec<u32> {
    DeviceVec::filled(p, 0, len).unwrap()
}

fn sorted(mut items: Vec<u32>) -> Vec<u32> {
    items.sort();
    items
}

fn count_each(p: &Policy, items: impl hipthrust::args::Input<u32>, seen: &mut DeviceVec<u32>) {
    let count = device_fn!([seen: &[AtomicU32]] |i: &u32| {
        seen[*i as usize].fetch_add(1, Relaxed);
    });
    hipthrust::for_each(p, items, count).unwrap();
}

#[test]
fn for_each_makes_one_call_an_item() {
    let p = policy();
    for len in lens::<u32>() {
        let mut seen = zeros(&p, len);
        count_each(&p, Counting(0..len as u32), &mut seen);
        assert_same(&seen.to_vec().unwrap(), &vec![1; len]);
    }

    let q = p.nosync();
    let (len, mut seen) = (on(&q, &[2u32]), zeros(&q, 3));
    count_each(&q, Prefix(Counting(0..5000), &len), &mut seen);
    assert_eq!(seen.to_vec().unwrap(), [1, 1, 0]);

    let mut seen = seen.slice_mut(2..);
    let count = device_fn!([seen: &[AtomicU32]] |_: &()| _ = seen[0].fetch_add(1, Relaxed));
    hipthrust::for_each(&p, &[(); 3001], count).unwrap();
    assert_eq!(seen.to_vec().unwrap(), [3001]);
}

/// Runs the same body as plain Rust and as a device function, each item on an atomic of its own.
macro_rules! as_in_std {
    ($Atomic:ident, $int:ty) => {
        as_in_std!($Atomic, $int, cells, |(i, x)| {
            let (cell, x) = (&cells[*i], *x);
            let first = [
                cell.fetch_add(x, Relaxed),
                cell.fetch_min(x, Ordering::Relaxed),
                cell.fetch_xor(x >> 3, std::sync::atomic::Ordering::Relaxed),
                cell.fetch_max(!x, Relaxed),
                cell.fetch_sub(x, Relaxed),
                cell.fetch_nand(x, Relaxed),
                cell.fetch_and(x << 1, Relaxed),
                cell.fetch_or(9, Relaxed),
                cell.swap(x & 1, Relaxed),
            ];
            let result = cell.compare_exchange(0, x, Relaxed, Relaxed);
            let matched = match result {
                Ok(old) => old + 5,
                Err(1) => 7,
                Err(_) => 8,
            };
            let mut now = cell.load(Relaxed);
            while let Err(seen) = cell.compare_exchange_weak(now, now / 3, Relaxed, Relaxed) {
                now = seen;
            }
            cell.store(cell.load(Relaxed) ^ 2, Relaxed);
            let tests = [result.is_ok(), result.is_err(), result == Ok(0), result < Err(1)];
            let parts = [result.ok().unwrap_or(3), result.err().unwrap_or(4), result.unwrap_or(6)];
            (first, matched, tests, parts)
        })
    };
    ($Atomic:ident, $int:ty, $cells:ident, |$item:pat_param| $body:expr) => {{
        let (p, mut rng) = (policy(), rng());
        let [old, operands] = [(); 2].map(|()| generate::<$int>(Pattern::Random, 300, &mut rng));
        let items: Vec<(usize, $int)> = operands.into_iter().enumerate().collect();
        let $cells: Vec<$Atomic> = old.iter().map(|x| $Atomic::new(*x)).collect();
        let expected: Vec<_> = items.iter().map(|$item| $body).collect();
        let left: Vec<$int> = $cells.into_iter().map($Atomic::into_inner).collect();

        let (mut $cells, mut results) = (on(&p, &old), vec![Default::default(); 300]);
        let function = device_fn!([$cells: &[$Atomic]] |$item: &(usize, $int)| $body);
        hipthrust::transform(&p, (&items, &mut results), function).unwrap();
        assert_eq!((results, $cells.to_vec().unwrap()), (expected, left));
    }};
}

#[test]
fn each_method_does_what_it_does_in_std() {
    as_in_std!(AtomicU32, u32);
    as_in_std!(AtomicI32, i32);
    as_in_std!(AtomicU64, u64);
    as_in_std!(AtomicI64, i64);
}

#[device]
fn add_float(total: &AtomicU64, amount: f64, order: Ordering) {
    loop {
        let old = total.load(order);
        let new = (f64::from_bits(old) + amount).to_bits();
        if total.compare_exchange(old, new, order, order).is_ok() {
            break;
        }
    }
}

#[test]
fn threads_that_fight_over_one_atomic_lose_nothing() {
    let (p, len) = (policy(), if is_emulated() { 300 } else { MANY as u32 });
    let mut totals = on(&p, &[0u64; 2]);
    let add = device_fn!([totals: &[AtomicU64]] |x: &u32| for total in totals {
        add_float(total, *x as f64, Relaxed);
    });
    hipthrust::for_each(&p, Counting(0..len), add).unwrap();
    assert_eq!(totals.to_vec().unwrap(), [f64::from((0..len).sum::<u32>()).to_bits(); 2]);
}

#[test]
fn a_bad_index_and_a_hidden_ordering_are_faults() {
    const ORDERS: [Ordering; 2] = [Relaxed, SeqCst];
    let p = policy();
    let mut seen = zeros(&p, 2);
    let mark =
        device_fn!([seen: &[AtomicU32]] |&(i, j): &(usize, usize)| seen[i].store(1, ORDERS[j]));
    for (item, cause) in [((2, 0), "index out of bounds"), ((1, 1), "argument out of range")] {
        let error = hipthrust::for_each(&p, &[(0, 0), item], mark).unwrap_err();
        let start = format!("{cause} in a device function, at tests/suite/atomics.rs:");
        assert!(error.kind() == DeviceFault && error.to_string().starts_with(&start), "{error}");
    }
    if is_gpu(&p) {
        let error = hipthrust::for_each(&Policy::cpu(), &[(0, 0)], mark).unwrap_err();
        assert_eq!(error.kind(), WrongDevice);
    }
    assert_eq!(seen.to_vec().unwrap(), [1, 0]);
}

#[test]
fn one_function_runs_on_many_threads_and_streams() {
    let p = policy();
    let mut seen = zeros(&p, 7);
    let count =
        device_fn!([seen: &[AtomicU32]] |i: &u32| _ = seen[*i as usize % 7].fetch_add(1, Relaxed));
    let others: [Policy; 3] = [(); 3].map(|()| policy().nosync());
    std::thread::scope(|scope| {
        for q in &others {
            scope.spawn(move || hipthrust::for_each(q, Counting(0..7000), count).unwrap());
        }
    });
    // Nothing but the capture makes this stream wait for those.
    assert_eq!(seen.to_vec().unwrap(), [3000; 7]);
}

#[test]
fn a_test_that_reads_atomics_decides_once_for_each_item() {
    let (p, mut rng) = (policy(), rng());
    let items: Vec<u32> = (0..MANY).map(|_| rng.u32(..3000)).collect();
    let mut distinct: Vec<u32> = sorted(items.clone());
    distinct.dedup();
    for partitions in [false, true] {
        let (mut seen, mut out) = (zeros(&p, 3000), vec![0; if partitions { MANY } else { 3000 }]);
        let is_new =
            device_fn!([seen: &[AtomicU32]] |x: &u32| seen[*x as usize].swap(1, Relaxed) == 0);
        let count = match partitions {
            true => hipthrust::stable_partition(&p, (&items, &mut out), is_new),
            false => hipthrust::copy_if(&p, &items, &mut out, is_new),
        };
        assert_eq!(sorted(out[..count.unwrap()].to_vec()), distinct);
        assert!(!partitions || sorted(out) == sorted(items.clone()));
    }
}

#[test]
fn indices_that_come_from_an_atomic_move_whole_items() {
    let p = policy();
    let (items, mut next) = ((0..2000).map(|i| [i; 5]).collect::<Vec<[u32; 5]>>(), zeros(&p, 1));
    let ticket = device_fn!([next: &[AtomicU32]] |_: &u32| next[0].fetch_add(1, Relaxed) % 2000);
    let (map, mut out) = (Map(Counting(0..2000), ticket), vec![[9999; 5]; 2000]);
    hipthrust::gather(&p, &map, &items, &mut out).unwrap();
    out.sort();
    assert_eq!(out, items);

    let mask: Vec<bool> = (0..2000).map(|i| i % 2 == 0).collect();
    hipthrust::scatter_if(&p, &items, &map, &mask, &mut out).unwrap();
    out[..1000].sort();
    assert!(out[..1000].iter().eq(items.iter().step_by(2)) && out[1000..] == items[1000..]);
    assert_eq!(next.to_vec().unwrap(), [3000]);
}

#[test]
fn a_comparator_that_changes_its_mind_leaves_a_permutation() {
    let p = policy();
    let (mut calls, all) = (zeros(&p, 1), (0..6000).collect::<Vec<u32>>());
    let coin = device_fn!([calls: &[AtomicU32]] |_: &u32, _: &u32| {
        calls[0].fetch_add(1, Relaxed).wrapping_mul(0x9e37_79b9) >> 31 == 1
    });
    let (mut whole, mut rows, mut best) = (all.clone(), all.clone(), [0; 50]);
    hipthrust::sort_with(&p, &mut whole, coin).unwrap();
    hipthrust::segmented_sort_with(&p, &mut rows, &[0, 100, 6000], coin).unwrap();
    assert!(sorted(whole) == all && sorted(rows) == all);

    let mut positions = [0u32; 50];
    hipthrust::top_k_with(&p, &all, 50, &mut best, &mut positions, coin).unwrap();
    assert_eq!(best, positions);
}

#[test]
fn what_must_repeat_may_write_atomics_but_not_read_them() {
    let p = policy();
    let (mut calls, mut keys) = (zeros(&p, 1), [3u32, 1, 2]);
    let counted = device_fn!([calls: &[AtomicU32]] |x: &u32| {
        calls[0].fetch_add(1, Relaxed);
        *x
    });
    hipthrust::sort_with(&p, &mut keys, Project(counted)).unwrap();
    assert!(keys == [1, 2, 3] && calls.get(0).unwrap() >= 3);

    let ticket = device_fn!([calls: &[AtomicU32]] |_: &u32| calls[0].fetch_add(1, Relaxed));
    let message = "keys may change: the function of a `Project` uses the value of an atomic; \
                   write the keys out with `transform` first";
    refused(hipthrust::sort_with(&p, &mut keys, Project(ticket)), InvalidArgument, message);
    let message = "items may change: the offsets are read more than once, through a function that \
                   uses the value of an atomic; write its results out with `transform` first";
    let offsets = Map(&[0, 0], ticket);
    refused(hipthrust::segmented_sort(&p, &mut keys, offsets), InvalidArgument, message);
    let (items, mut sums) = (Map(&keys, ticket), [0]);
    let error = hipthrust::segmented_reduce(&p, items, Rows(3), 0, Plus, &mut sums).unwrap_err();
    assert_eq!(error.kind(), InvalidArgument);
}
