//! What the pool keeps and gives back, and what a warm frame asks of the runtime.

use hipthrust::order::Less;
use hipthrust::{
    Counting, DeviceVec, ErrorKind, PinnedVec, Policy, Prefix, Resized, Zip, device_fn, prim,
};

use crate::common::*;

#[test]
fn a_warm_frame_neither_waits_nor_allocates() {
    if !in_own_process(&[]) {
        return;
    }
    let q = Policy::auto().unwrap().nosync();
    let keys: Vec<u32> = (0..900).map(|i| (900 - i) / 3).collect();
    let (input, mut output) =
        (PinnedVec::from_slice(&q, &keys).unwrap(), PinnedVec::filled(&q, 0u32, 900).unwrap());
    let mut kept = DeviceVec::with_capacity(&q, 0).unwrap();
    let mut frame = || -> hipthrust::Result<()> {
        let mut items = DeviceVec::from_input(&q, &input)?;
        let mut len = DeviceVec::filled(&q, 0usize, 1)?;
        let ones = DeviceVec::filled(&q, 1u32, 5)?;
        items.resize(&q, 5000, 1)?;
        items.truncate(900);
        hipthrust::transform(&q, &mut items, device_fn!([ones: &[u32]] |x: &u32| x * ones[4]))?;
        q.with_scratch(|temp| prim::unique(&q, temp, &mut items, Less, &mut len))?;
        hipthrust::reverse(&q, Prefix(&mut items, &len))?;
        hipthrust::copy(&q, &items, Resized(&mut kept))?;
        hipthrust::copy(&q, &kept, &mut output)
    };
    frame().unwrap();
    assert_eq!(waits_and_allocations(|| (0..3).for_each(|_| frame().unwrap())), (0, 0));
    assert!(output.as_slice().unwrap()[..301].iter().copied().eq(0..=300));
}

#[test]
fn any_loop_of_vectors_and_scratch_is_steady_after_one_round() {
    if !in_own_process(&[]) {
        return;
    }
    let mut rng = rng();
    for _ in 0..20 {
        let (q, seed) = (Policy::auto().unwrap().nosync(), rng.u64(..));
        let mut lasting = DeviceVec::<u32>::with_capacity(&q, 0).unwrap();
        let mut round = || {
            let (mut rng, mut live) = (fastrand::Rng::with_seed(seed), [const { None }; 4]);
            for _ in 0..30 {
                let len: usize = rng.usize(..1000);
                match (&mut live[rng.usize(..4)], rng.u8(..4)) {
                    (_, 0) => lasting.reserve(&q, len),
                    (Some(items), 1) => DeviceVec::<u32>::reserve(items, &q, len),
                    (slot, _) => DeviceVec::with_capacity(&q, len).map(|new| *slot = Some(new)),
                }
                .unwrap();
                let inner = |_| q.with_scratch(|_| Ok(len % 700));
                q.with_scratch(|temp| temp.map(drop).map_or(Ok(()), inner).map(|()| len)).unwrap();
            }
        };
        round();
        assert_eq!(waits_and_allocations(round), (0, 0));
    }
}

#[test]
fn a_warm_vector_costs_one_wait_or_none() {
    if !in_own_process(&[]) {
        return;
    }
    let p = Policy::auto().unwrap();
    for (p, waits) in [(p.clone(), 1), (p.nosync(), 0)] {
        for value in [0u32, 7] {
            let make_and_drop = || drop(DeviceVec::filled(&p, value, 1000).unwrap());
            make_and_drop();
            assert_eq!(waits_and_allocations(make_and_drop), (waits, 0));
        }
    }
}

#[test]
fn the_pool_keeps_an_eighth_of_the_device_and_all_pools_give_it_back() {
    if !in_own_process(&[("HIPEMU_MEMORY", "800000")]) {
        return;
    }
    let [p, other, third] = [(); 3].map(|()| Policy::auto().unwrap().nosync());
    for p in [&p, &other] {
        (1..200).rev().for_each(|len| drop(DeviceVec::filled(p, 0u8, 1000 * len).unwrap()));
    }
    assert!((150_000..=200_000).contains(&control("bytes_in_use", 0)));
    // It fits only if both pools are emptied, and without being rounded up.
    drop(DeviceVec::filled(&third, 0u8, 799_000).unwrap());
    assert_eq!((control("bytes_in_use", 0), p.trim_pool()), (0, 0));
}

#[test]
fn a_vector_whose_address_was_taken_is_freed() {
    if in_own_process(&[]) {
        let q = Policy::auto().unwrap().nosync();
        let items = DeviceVec::filled(&q, 0u8, 100).unwrap();
        assert_eq!(waits_and_allocations(|| assert!(!items.as_ptr().is_null())), (1, 0));
        drop(items);
        assert_eq!(control("bytes_in_use", 0), 0);
    }
}

#[test]
fn running_out_of_memory_while_growing_leaves_the_items() {
    if !in_own_process(&[]) {
        return;
    }
    type Grow = fn(&Policy, &mut DeviceVec<u32>, &mut DeviceVec<u32>) -> hipthrust::Result<()>;
    let ways: [Grow; 5] = [
        |p, a, _| a.reserve(p, 1000),
        |p, a, _| a.resize(p, 1000, 7),
        |p, a, _| a.extend_from(p, &[7; 1000]),
        |p, a, _| hipthrust::unique(p, (Counting(0..1000), Resized(a))).map(drop),
        |p, a, b| hipthrust::copy(p, &[(7, 7); 1000], Zip((Resized(a), Resized(b)))),
    ];
    for (grow, waits) in ways.into_iter().flat_map(|grow| [(grow, true), (grow, false)]) {
        let fails = |nth: &u64| {
            let p = if waits { policy() } else { policy().nosync() };
            let [mut a, mut b] =
                [(); 2].map(|()| DeviceVec::from_input(&p, Counting(0..3)).unwrap());
            control("fail_allocations_from", *nth);
            let result = grow(&p, &mut a, &mut b);
            control("fail_allocations_from", 0);
            result.is_err_and(|error| {
                assert_eq!(error.kind(), ErrorKind::OutOfMemory);
                assert_eq!([a.to_vec().unwrap(), b.to_vec().unwrap()], [[0, 1, 2]; 2]);
                true
            })
        };
        assert!((1..).take_while(fails).count() > 0);
    }
}

#[test]
fn a_vector_that_cannot_double_grows_by_what_it_needs() {
    if in_own_process(&[("HIPEMU_MEMORY", "250000")]) {
        let p = Policy::auto().unwrap();
        let mut items = DeviceVec::filled(&p, 1u8, 100_000).unwrap();
        items.resize(&p, 120_000, 1).unwrap();
        assert!(items.to_vec().unwrap() == [1; 120_000]);
    }
}
