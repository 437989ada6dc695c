//! Sorts of device data under a memory limit.

use hipthrust::order::{Greater, Less};
use hipthrust::{
    DeviceVec, ErrorKind, Policy, Positions, Prefix, Zip, device_fn, prim, sort_by_key,
    sort_by_key_with, sort_with,
};

use crate::support::{Pattern::*, *};

const LEN: usize = 30_001;

/// Runs a sort, which must be a lean one.
fn leanly<R>(p: &Policy, limit: usize, sort: impl FnOnce(&Policy) -> R) -> R {
    let mut result: Option<R> = None;
    assert_eq!(choices(&p.memory_limit(limit), "lean sort", |p| result = Some(sort(p))).len(), 1);
    result.unwrap()
}

#[test]
fn pairs_come_out_as_from_a_whole_sort() {
    let Some(p) = gpu() else { return };
    let len: usize = if is_emulated() { LEN } else { 20_000_001 };
    let inputs = vec![(len, Random), (len - 1, FewValues)];
    check::<f32, u32>(&p, inputs, nans_last, |k, v| {
        leanly(&p, len * 8 / 3, |p| sort_by_key(p, k, v))
    });
}

/// In order, one run fills whole parts. In reverse, every block must move.
#[test]
fn few_runs_and_many_are_merged_in_one_pass() {
    let Some(p) = gpu() else { return };
    let len: usize = if is_emulated() { 4 * LEN } else { 9_000_001 };
    for (share, pattern) in [(3, Ascending), (3, Descending), (8, Random), (8, FewValues)] {
        check::<u64, u32>(&p, vec![(len, pattern)], u64::cmp, |k, v| {
            let lean: Policy = p.memory_limit(len * 12 / share);
            let merges = choices(&lean, "merge of runs", |p| sort_by_key(p, k, v).unwrap());
            assert!(merges.len() > share && merges.iter().all(|merge| merge.contains("MergeRuns")));
            Ok(())
        });
    }
}

#[test]
fn keys_may_be_a_zip() {
    let Some(p) = gpu() else { return };
    let (high, low): (Vec<u32>, Vec<u16>) =
        (generate(FewValues, LEN, &mut rng()), generate(Random, LEN, &mut rng()));
    let (mut first, mut second) = (on(&p, &high), on(&p, &low));
    leanly(&p, 1 << 17, |p| sort_with(p, Zip((&mut first, &mut second)), Less)).unwrap();
    let mut rows = Vec::from_iter(high.into_iter().zip(low));
    rows.sort();
    assert!(first.to_vec().unwrap().into_iter().zip(second.to_vec().unwrap()).eq(rows));
}

#[test]
fn a_prefix_leaves_the_rest_as_it_was() {
    let Some(p) = gpu() else { return };
    let keys: Vec<u32> = generate(Random, LEN, &mut rng());
    let numbers = Vec::from_iter(0..LEN as u32);
    for live in [0, 777, LEN / 2, LEN - 1, LEN] {
        let (mut own, mut values, len) = (on(&p, &keys), on(&p, &numbers), on(&p, &[live]));
        // A call of `prim` leaves the length on the device.
        let mut temp = DeviceVec::filled(&p, 0xa5, 100_000).unwrap();
        let (temp, prefix) = (Some(temp.slice_mut(..)), Prefix(&mut own, &len));
        leanly(&p, 100_000, |p| prim::sort_pairs(p, temp, prefix, &mut values, Less)).unwrap();
        let mut order: Vec<usize> = expected_order(&keys[..live], Ord::cmp);
        order.extend(live..LEN);
        assert_permuted(&own.to_vec().unwrap(), &keys, &order, "keys");
        assert_permuted(&values.to_vec().unwrap(), &numbers, &order, "values");
    }
}

#[test]
fn positions_zips_and_outputs_apart() {
    let Some(p) = gpu() else { return };
    // On a real GPU, a shorter sort into other buffers takes no scratch.
    let scale: usize = if is_emulated() { 1 } else { 2 };
    let keys: Vec<u32> = generate(FewValues, scale * LEN, &mut rng());
    let (input, order) = (on(&p, &keys), expected_order(&keys, |a, b| b.cmp(a)));
    let (mut sorted, mut from) = (on(&p, &keys), on(&p, &vec![0u32; scale * LEN]));
    leanly(&p, scale << 16, |p| {
        sort_by_key_with(p, (&input, &mut sorted), Positions(&mut from), Greater)
    })
    .unwrap();
    assert!(from.to_vec().unwrap().into_iter().map(|i| i as usize).eq(order.iter().copied()));

    let tags: Vec<[u8; 3]> = generate(Random, scale * LEN, &mut rng());
    let (mut own, mut moved, mut copy) = (on(&p, &keys), on(&p, &tags), on(&p, &keys));
    leanly(&p, scale << 17, |p| {
        sort_by_key_with(p, &mut own, Zip((&mut moved, &mut copy)), Greater)
    })
    .unwrap();
    assert_permuted(&moved.to_vec().unwrap(), &tags, &order, "tags");
    assert_permuted(&copy.to_vec().unwrap(), &keys, &order, "the keys' copy");
}

#[test]
fn a_broken_or_faulting_comparator_loses_nothing() {
    let Some(p) = gpu() else { return };
    let random =
        device_fn!(|a: &u32, b: &u32| (a ^ (b << 1)).wrapping_mul(0x9e37_79b9) >> 31 == 1
            && 1 / (a ^ 777) < 2);
    for first in [0, 1000] {
        let numbers = Vec::from_iter(first..first + LEN as u32);
        let (mut keys, mut values) = (on(&p, &numbers), on(&p, &numbers));
        let result = sort_by_key_with(&p.memory_limit(1 << 16), &mut keys, &mut values, random);
        assert_eq!(
            result.err().map(|error| error.kind()),
            (first == 0).then_some(ErrorKind::DeviceFault)
        );
        let mut left: Vec<u32> = keys.to_vec().unwrap();
        assert!(left == values.to_vec().unwrap());
        left.sort();
        assert!(left == numbers);
    }
}

#[test]
fn the_two_calls_keep_to_a_sixteenth_and_never_wait() {
    // The emulator counts the waits of every test in its process.
    if is_emulated() && !in_own_process(&[]) {
        return;
    }
    let Some(p) = gpu() else { return };
    for len in [1 << 20, 10 << 20, 1 << 30, 1 << 33] {
        let (limit, keys) = (len * 8 / 16, || imaginary::<u64>(&p, len));
        let size = prim::sort_keys(&p.memory_limit(limit), None, keys(), Less).unwrap();
        assert!(
            size <= limit
                && size
                    >= prim::sort_keys(
                        &p.memory_limit(limit),
                        None,
                        imaginary::<u64>(&p, len / 17),
                        Less
                    )
                    .unwrap()
        );
    }
    let (mut keys, lean): (Vec<u32>, _) =
        (generate(Random, LEN, &mut rng()), p.memory_limit(40_000).nosync());
    let mut data = on(&p, &keys);
    let mut temp =
        DeviceVec::filled(&p, 0xa5, prim::sort_keys(&lean, None, &mut data, Less).unwrap())
            .unwrap();
    let mut sort = || {
        assert!(
            prim::sort_keys(&lean, Some(temp.slice_mut(..)), &mut data, Less).unwrap() <= 40_000
        )
    };
    if is_emulated() {
        assert_eq!(waits_and_allocations(sort), (0, 0))
    } else {
        sort()
    }
    keys.sort();
    assert!(data.to_vec().unwrap() == keys);
}

#[test]
fn a_limit_that_is_too_small_is_refused_with_one_that_does() {
    let Some(p) = gpu() else { return };
    let keys = Vec::from_iter((0..LEN as u32).rev());
    let mut data = on(&p, &keys);
    let error = sort_with(&p.memory_limit(100), &mut data, Less).unwrap_err();
    assert!(error.kind() == ErrorKind::OutOfMemory && data.to_vec().unwrap() == keys);
    let least: usize = error.to_string().rsplit(' ').next().unwrap().parse().unwrap();
    leanly(&p, least, |p| sort_with(p, &mut data, Less)).unwrap();
    assert!(data.to_vec().unwrap().into_iter().eq(0..LEN as u32));
    assert!(least <= 1 << 16, "{least}");
}
