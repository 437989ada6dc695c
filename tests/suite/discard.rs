//! `Discard` as each output of the algorithms other than the sorts, alone and as a column.

use hipthrust::op::Plus;
use hipthrust::order::Less;
use hipthrust::{
    Counting, DeviceSliceMut, DeviceVec, Discard, ErrorKind, Map, Policy, Result, Rows, Zip,
    device_fn, prim,
};

use crate::support::*;

/// Keys in runs of three.
fn keys() -> Vec<u32> {
    (0..MANY as u32).map(|i| i / 3).collect()
}

fn values() -> Vec<u32> {
    (0..MANY as u32).collect()
}

type Temp<'a> = Option<DeviceSliceMut<'a, u8>>;

/// Makes both calls, and gives the size.
fn twice(p: &Policy, mut call: impl FnMut(Temp<'_>) -> Result<usize>) -> usize {
    let mut temp = DeviceVec::filled(p, 0u8, call(None).unwrap()).unwrap();
    call(Some(temp.slice_mut(..))).unwrap()
}

#[test]
fn a_call_with_no_other_output_takes_no_scratch_and_runs_no_kernel() {
    let (p, even) = (policy(), device_fn!(|x: &u32| x % 2 == 0));
    let (x, big) = (&on(&p, &keys()), &on(&p, &[[0u8; 20_000]]));
    let mut byte = DeviceVec::filled(&p, 0u8, 1).unwrap();
    let ran = kernels_run(&p, |p| {
        let io = || (x, Discard);
        type Call<'a> = &'a dyn Fn(Temp<'_>) -> Result<usize>;
        let calls: [Call<'_>; 22] = [
            &|t| prim::reduce(p, t, x, 0, Plus, Discard),
            &|t| prim::count_if(p, t, x, even, Discard),
            &|t| prim::min_element(p, t, x, Less, Discard),
            &|t| prim::max_element(p, t, x, Less, Discard),
            &|t| prim::is_sorted(p, t, x, Less, Discard),
            &|t| prim::inclusive_scan(p, t, io(), Plus),
            &|t| prim::exclusive_scan(p, t, io(), 0, Plus),
            &|t| prim::inclusive_scan_by_key(p, t, x, io(), Plus, Less),
            &|t| prim::exclusive_scan_by_key(p, t, x, io(), 0, Plus, Less),
            &|t| prim::copy_if(p, t, x, Discard, even, Discard),
            &|t| prim::remove_if(p, t, io(), even, Discard),
            &|t| prim::stable_partition(p, t, io(), even, Discard),
            &|t| prim::unique(p, t, io(), Less, Discard),
            &|t| prim::unique_by_key(p, t, io(), io(), Less, Discard),
            &|t| prim::reduce_by_key(p, t, io(), io(), Plus, Less, Discard),
            &|t| prim::run_length_encode::<_, u8>(p, t, io(), Discard, Less, Discard),
            &|t| prim::scatter(p, t, x, x, Discard),
            &|t| prim::merge(p, t, x, x, Discard, Less),
            &|t| prim::histogram::<_, u8>(p, t, x, Discard),
            &|t| prim::segmented_reduce(p, t, x, Rows(MANY), 0, Plus, Discard),
            &|t| prim::segmented_inclusive_scan(p, t, io(), Rows(1), Plus),
            &|t| prim::merge(p, t, Zip((x, x)), Zip((x, x)), Zip((Discard, Discard)), Less),
        ];
        for (i, call) in calls.into_iter().enumerate() {
            assert_eq!([call(None), call(Some(byte.slice_mut(..)))], [Ok(1), Ok(1)], "call {i}");
        }
        hipthrust::fill(p, Discard, [7u32; 40]).unwrap();
        hipthrust::sequence::<u8>(p, Discard).unwrap();
        hipthrust::tabulate(p, Discard, even).unwrap();
        hipthrust::copy(p, big, Discard).unwrap();
        hipthrust::reverse(p, io()).unwrap();
        hipthrust::transform(p, io(), even).unwrap();
        // No position is stored, so none is too large for its type.
        hipthrust::lower_bound::<_, u8>(p, x, x, Discard).unwrap();
        hipthrust::upper_bound::<_, u8>(p, x, x, Discard).unwrap();
    });
    assert_eq!(ran, [""; 0]);
}

#[test]
fn a_gather_still_checks_its_indices() {
    let (p, big) = (policy(), [[0u8; 20_000]; 2]);
    assert_eq!(hipthrust::gather(&p, &[1, 0, 1], &big, Discard), Ok(()));
    let error = hipthrust::gather(&p, &[1, 2], &big, Discard).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfRange);
}

#[test]
fn a_selection_still_counts() {
    let (p, keys, even) = (policy(), keys(), device_fn!(|x: &u32| x % 2 == 0));
    let (io, runs) = (|| (&keys, Discard), keys.chunk_by(u32::eq).count());
    let evens: usize = keys.iter().filter(|x| *x % 2 == 0).count();
    assert_eq!(hipthrust::copy_if(&p, &keys, Discard, even), Ok(evens));
    assert_eq!(hipthrust::remove_if(&p, io(), even), Ok(MANY - evens));
    assert_eq!(hipthrust::stable_partition(&p, io(), even), Ok(evens));
    assert_eq!(hipthrust::unique(&p, io()), Ok(runs));
    assert_eq!(hipthrust::unique_by_key(&p, io(), io()), Ok(runs));
    assert_eq!(hipthrust::reduce_by_key(&p, io(), io(), Plus), Ok(runs));
    assert_eq!(hipthrust::run_length_encode::<_, u8>(&p, io(), Discard), Ok(runs));
}

#[test]
fn keys_or_values_alone_are_kept() {
    let (p, keys, values) = (policy(), keys(), values());
    let of_runs = |f: fn(&[u32]) -> u32| -> Vec<u32> { values.chunks(3).map(f).collect() };
    let check = |expected: Vec<u32>, call: &dyn Fn(&mut [u32]) -> Result<usize>| {
        let mut out: Vec<u32> = vec![9; expected.len()];
        assert_eq!((call(&mut out), &out), (Ok(expected.len()), &expected));
    };
    let (no_keys, no_values) = ((&keys, Discard), (&values, Discard));
    let firsts = || of_runs(|run| run[0] / 3);
    check(firsts(), &|out| hipthrust::unique_by_key(&p, (&keys, out), no_values));
    check(firsts(), &|out| hipthrust::reduce_by_key(&p, (&keys, out), no_values, Plus));
    check(of_runs(|run| run[0]), &|out| hipthrust::unique_by_key(&p, no_keys, (&values, out)));
    let sums: Vec<u32> = of_runs(|run| run.iter().sum());
    check(sums, &|out| hipthrust::reduce_by_key(&p, no_keys, (&values, out), Plus));
    check(of_runs(|run| run.len() as u32), &|out| hipthrust::run_length_encode(&p, no_keys, out));
    // No length is stored, so none is too large for its type.
    check(vec![4], &|out| hipthrust::run_length_encode::<_, u8>(&p, (&[4; 300], out), Discard));
    refused(
        hipthrust::reduce_by_key(&p, no_keys, (&[1u32; 2], Discard), Plus),
        ErrorKind::LengthMismatch,
        &format!("lengths differ: the keys have {MANY} items, the values have 2"),
    );
}

#[test]
fn a_count_may_be_discarded_at_no_cost() {
    let (p, runs, even) = (policy(), MANY.div_ceil(3), device_fn!(|x: &u32| x % 2 == 0));
    let (mut k, mut v, mut count) = (on(&p, &keys()), on(&p, &values()), on(&p, &[0usize]));
    let size = prim::reduce_by_key(&p, None, &mut k, &mut v, Plus, Less, &mut count).unwrap();
    assert_eq!(
        twice(&p, |t| prim::reduce_by_key(&p, t, &mut k, &mut v, Plus, Less, Discard)),
        size
    );
    let sums: Vec<u32> = values().chunks(3).map(|run| run.iter().sum()).collect();
    assert_eq!(v.to_vec().unwrap(), [&sums, &values()[runs..]].concat());
    assert_eq!(k.to_vec().unwrap(), [&values()[..runs], &keys()[runs..]].concat());

    let (mut items, mut expected) = (on(&p, &values()), values());
    twice(&p, |t| prim::stable_partition(&p, t, &mut items, even, Discard));
    expected.sort_by_key(|x| x % 2);
    assert_eq!(items.to_vec().unwrap(), expected);
    let mut short = on(&p, &vec![1; MANY.div_ceil(2)]);
    twice(&p, |t| prim::copy_if(&p, t, &items, &mut short, even, Discard));
    assert_eq!(short.to_vec().unwrap(), expected[..MANY.div_ceil(2)]);
}

#[test]
fn a_discarded_column_leaves_the_others_right() {
    let (p, len, values) = (policy(), MANY as u32, values());
    let pairs = Zip((Counting(0..MANY as u64), &values));
    let backwards = Map(Counting(0..len), device_fn!([len: u32] |i: &u32| len - 1 - i));
    let add = device_fn!(|a: &(u64, u32), b: &(u64, u32)| (a.0 + b.0, a.1 + b.1));
    let even = device_fn!(|x: &(u64, u32)| x.0 % 2 == 0);
    type Columns<'a> = Zip<(Discard, &'a mut [u32])>;
    let check = |expected: &mut dyn Iterator<Item = u32>,
                 call: &dyn Fn(Columns<'_>) -> Result<()>| {
        let expected: Vec<u32> = expected.collect();
        let mut out: Vec<u32> = vec![9; expected.len()];
        call(Zip((Discard, &mut out))).unwrap();
        assert_same(&out, &expected);
    };
    check(&mut [7; 5].into_iter(), &|out| hipthrust::fill(&p, out, (1u64, 7)));
    check(&mut (0..len), &|out| hipthrust::copy(&p, &pairs, out));
    check(&mut (0..len).rev(), &|out| hipthrust::reverse(&p, (&pairs, out)));
    check(&mut (0..len).rev(), &|out| hipthrust::gather(&p, &backwards, &pairs, out));
    check(&mut (0..len).rev(), &|out| hipthrust::scatter(&p, &pairs, &backwards, out));
    check(&mut (0..2 * len).map(|i| i / 2), &|out| hipthrust::merge(&p, &pairs, &pairs, out));
    let mut sums = (0..len).map(|i| (0..=i).sum());
    check(&mut sums, &|out| hipthrust::inclusive_scan(&p, (&pairs, out), add));
    check(&mut (0..len).step_by(2), &|out| hipthrust::copy_if(&p, &pairs, out, even).map(drop));

    // A column that is itself all discarded takes its length from the others.
    let (nested, mut out) = (Zip((Zip((&[1u8, 2], &[3u8, 4])), &[5u8, 6])), [0; 2]);
    hipthrust::copy(&p, nested, Zip((Zip((Discard, Discard)), &mut out))).unwrap();
    assert_eq!(out, [5, 6]);
    refused(
        hipthrust::copy(&p, &pairs, Zip((Discard, &mut [0; 2]))),
        ErrorKind::LengthMismatch,
        &format!("lengths differ: the inputs have {MANY} items, the outputs have 2"),
    );
}

#[test]
fn it_is_refused_where_it_would_be_read() {
    let (p, mut items) = (policy(), [3u32, 1, 2]);
    let add = device_fn!(|a: &(u32, u8), b: &(u32, u8)| (a.0 + b.0, a.1 + b.1));
    for (result, role) in [
        (hipthrust::sort::<(u32, u8)>(&p, Zip((&mut items, Discard))), "keys"),
        (hipthrust::inclusive_scan(&p, Zip((&mut items, Discard)), add), "inputs"),
        (hipthrust::inclusive_scan(&p, Zip((Discard, Discard)), add), "inputs"),
        (
            hipthrust::segmented_inclusive_scan(&p, Zip((&mut items, Discard)), Rows(3), add),
            "inputs",
        ),
        (hipthrust::reverse::<(u32, u8)>(&p, Zip((&mut items, Discard))), "inputs"),
        (hipthrust::unique::<(u32, u8)>(&p, Zip((&mut items, Discard))).map(drop), "inputs"),
    ] {
        let message =
            format!("nothing to read: the {role} hold a `Discard`, which is only an output");
        refused(result, ErrorKind::InvalidArgument, &message);
    }
    assert_eq!(items, [3, 1, 2]);
}
