//! Vectors that grow, and `Resized` outputs.

use hipthrust::op::Plus;
use hipthrust::order::Less;
use hipthrust::{
    Counting, DeviceVec, Discard, ErrorKind, Policy, Positions, Prefix, Resized, Rows, Zip,
    device_fn, prim,
};

use crate::support::*;

/// One that waits and one that does not, with the pool's own sizes.
fn policies() -> [Policy; 2] {
    let p = Policy::auto().unwrap();
    [p.clone(), p.nosync()]
}

#[test]
fn a_vector_changes_as_a_vec_does() {
    let (mut rng, [first, second], [third, fourth]) = (rng(), policies(), policies());
    let (mut ours, mut theirs) = (DeviceVec::with_capacity(&first, 0).unwrap(), Vec::<u32>::new());
    for _ in 0..300 {
        let p: &Policy = [&first, &second, &third, &fourth][rng.usize(..4)];
        let (len, value) = (rng.usize(..3000), rng.u32(..3));
        match rng.u8(..7) {
            0 => {
                ours.reserve(p, len).unwrap();
                assert!(ours.capacity() >= theirs.len() + len);
            }
            1 => ours.resize(p, len, value).map(|()| theirs.resize(len, value)).unwrap(),
            2 => ours.extend_from(p, &[value; 9]).map(|()| theirs.extend([value; 9])).unwrap(),
            3 => {
                ours.extend_from(p, Counting(0..len as u32)).unwrap();
                theirs.extend(0..len as u32);
            }
            4 => ours = DeviceVec::from_input(p, &ours).unwrap(),
            5 if value == 0 => {
                ours.clear();
                theirs.clear();
            }
            _ => assert!(ours.to_vec().unwrap() == theirs),
        }
        assert_eq!(ours.len(), theirs.len());
    }
    assert!(ours.to_vec().unwrap() == theirs);
}

#[test]
fn growth_is_amortised() {
    let p = policy();
    let (mut items, mut moves) = (DeviceVec::with_capacity(&p, 0).unwrap(), 0);
    for len in 1..=1000 {
        let capacity: usize = items.capacity();
        items.resize(&p, len, 1u64).unwrap();
        moves += usize::from(items.capacity() != capacity);
    }
    assert!(moves <= 11, "{moves}");
}

#[test]
fn odd_items_grow_too() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(align(512))]
    struct Aligned(u8);
    for p in policies() {
        drop(DeviceVec::filled(&p, 0u8, 1024));
        let mut aligned = DeviceVec::filled(&p, Aligned(1), 2).unwrap();
        aligned.resize(&p, 3, Aligned(2)).unwrap();
        assert_eq!(aligned.to_vec().unwrap(), [1, 1, 2].map(Aligned));

        let mut units = DeviceVec::filled(&p, (), usize::MAX - 1).unwrap();
        units.resize(&p, usize::MAX, ()).unwrap();
        let message = "too many items: a vector cannot hold 18446744073709551616";
        refused(units.extend_from(&p, &[()]), ErrorKind::InvalidArgument, message);
        assert!(DeviceVec::filled(&p, -0.0f32, 1).unwrap().get(0).unwrap().is_sign_negative());
    }
}

#[test]
fn a_refused_growth_leaves_the_items() {
    let p = policy();
    let mut items = on(&p, &[1u32, 2]);
    let message = format!("out of memory: 73786976294838206468 bytes were wanted on {p}");
    refused(items.reserve(&p, usize::MAX), ErrorKind::OutOfMemory, &message);
    assert_eq!(items.resize(&p, 1 << 50, 0).unwrap_err().kind(), ErrorKind::OutOfMemory);
    if is_gpu(&p) {
        assert_eq!(items.resize(&Policy::cpu(), 3, 0).unwrap_err().kind(), ErrorKind::WrongDevice);
    }
    assert!(items.extend_from(&p.nosync(), Prefix(&on(&p, &[3]), &on(&p, &[2u8]))).is_err());
    assert_eq!(items.to_vec().unwrap(), [1, 2]);
}

/// Memory that is given up is taken again at once, by a stream that would otherwise run first.
#[test]
fn memory_is_reused_only_after_the_work_that_is_queued_on_it() {
    let len: usize = if is_emulated() || !is_gpu(&policy()) { 3000 } else { 1 << 24 };
    let ([_, home], [_, other]) = (policies(), policies());
    let reuse = || {
        let next = DeviceVec::filled(&home, 0u32, len).unwrap();
        assert_eq!(next.get(len - 1), Ok(0));
    };
    for grows in [false, true] {
        let mut items = DeviceVec::from_input(&home, Counting(0..len as u32)).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| hipthrust::reverse(&other, &mut items).unwrap());
        });
        let copy = DeviceVec::from_input(&other, &items).unwrap();
        let grown =
            grows.then_some(items).map(|mut items| items.reserve(&home, len).map(|()| items));
        std::thread::scope(|scope| scope.spawn(reuse).join().unwrap());
        for items in grown.into_iter().map(Result::unwrap).chain([copy]) {
            assert!(items.to_vec().unwrap().into_iter().eq((0..len as u32).rev()));
        }
    }
}

#[test]
fn reused_memory_does_not_inherit_a_fault() {
    let (Some(home), q) = (gpu(), policy().nosync()) else { return };
    let mut spoilt = on(&home, &[0u32]);
    hipthrust::gather(&q, &on(&q, &[1u32]), &on(&q, &[7u32]), &mut spoilt).unwrap();
    drop(spoilt);
    assert_eq!(on(&home, &[5u32]).get(0), Ok(5));
    assert!(q.synchronize().is_err());
}

/// Each call is given an output that is empty, too short and too long, on the device and the host.
macro_rules! takes_its_length {
    ($p:expr, $($out:ident => $call:expr, $expected:expr;)*) => {$(
        for before in [&[][..], &[9], &[9; 100]] {
            let (mut device, mut host): (DeviceVec<u32>, Vec<u32>) = (on($p, before), before.into());
            { let $out = Resized(&mut device); $call.unwrap(); }
            { let $out = Resized(&mut host); $call.unwrap(); }
            assert_eq!([device.to_vec().unwrap(), host], [$expected; 2], stringify!($call));
        }
    )*};
}

#[test]
fn each_kind_of_output_takes_its_length() {
    let is_odd = device_fn!(|x: &u32| x % 2 == 1);
    for p in &policies() {
        let (x, y, none) = (&on(p, &[3u32, 3, 2, 5]), &on(p, &[1u32, 2]), &on::<u32>(p, &[]));
        takes_its_length! { p,
            out => hipthrust::copy(p, x, out), [3, 3, 2, 5];
            out => hipthrust::copy(p, none, out), [0u32; 0];
            out => hipthrust::sort(p, (x, out)), [2, 3, 3, 5];
            out => hipthrust::sort_by_key(p, (x, Discard), Positions(out)), [2, 0, 1, 3];
            out => hipthrust::inclusive_scan(p, (x, out), Plus), [3, 6, 8, 13];
            out => hipthrust::gather(p, y, x, out), [3, 2];
            out => hipthrust::merge(p, y, y, out), [1, 1, 2, 2];
            out => hipthrust::top_k(p, x, 2, Discard, out), [3, 0];
            out => hipthrust::segmented_reduce(p, x, Rows(2), 0, Plus, out), [6, 7];
            out => hipthrust::copy_if(p, x, out, is_odd), [3, 3, 5];
            out => hipthrust::copy_if(p, none, out, is_odd), [0u32; 0];
            out => hipthrust::stable_partition(p, (x, out), is_odd), [3, 3, 5, 2];
            out => hipthrust::run_length_encode(p, (x, Discard), out), [2, 1, 1];
        }
    }
}

#[test]
fn a_prefix_gives_its_length() {
    for p in &policies() {
        let (x, y) = (&on(p, &[3u32, 3, 2, 5]), &on(p, &[1u32, 2]));
        let [zero, one, three] = &[0u32, 1, 3].map(|len| on(p, &[len]));
        takes_its_length! { p,
            out => hipthrust::copy(p, Prefix(x, three), out), [3, 3, 2];
            out => hipthrust::copy(p, x, Prefix(out, one)), [3];
            out => hipthrust::sort(p, (Prefix(x, zero), out)), [0u32; 0];
            out => hipthrust::merge(p, Prefix(y, one), y, out), [1, 1, 2];
            out => hipthrust::unique(p, (Prefix(x, three), out)), [3, 2];
        }
        let mut items = DeviceVec::from_input(p, Prefix(x, one)).unwrap();
        items.extend_from(p, Prefix(x, three)).unwrap();
        assert_eq!(items.to_vec().unwrap(), [3, 3, 3, 2]);
    }
}

#[test]
fn a_column_of_a_zip_takes_its_length() {
    let (p, pairs) = (&policy(), &[(1u32, 5u32), (1, 5), (2, 6)]);
    takes_its_length! { p,
        out => hipthrust::copy(p, pairs, Zip((out, Resized(&mut Vec::new())))), [1, 1, 2];
        out => hipthrust::copy(p, pairs, Zip((Discard, out))), [5, 5, 6];
        out => hipthrust::unique(p, (pairs, Zip((out, &mut [0; 2])))), [1, 2];
        out => hipthrust::fill(p, Zip((out, &mut [0u32; 2])), (4, 4)), [4, 4];
    }
}

#[test]
fn a_call_that_fails_or_runs_nothing_leaves_the_length() {
    for p in &policies() {
        let (x, mut out) = (&on(p, &[3u32, 3, 2, 5]), on(p, &[9u32]));
        let no = |what: &str, result: hipthrust::Result<()>| {
            refused(result, ErrorKind::InvalidArgument, &format!("no `Resized` here: the {what}"));
        };
        let in_prim = prim::radix_sort_keys(p, None, (x, Resized(&mut out)), Less);
        no("output keys are in `prim`, which allocates nothing", in_prim.map(drop));
        no("keys are also read", hipthrust::sort(p, &mut Resized(&mut out)));
        no("outputs may be left partly unwritten", hipthrust::scatter(p, x, x, Resized(&mut out)));
        let short_rows = hipthrust::segmented_top_k(p, x, Rows(2), 3, Resized(&mut out), Discard);
        no("output keys may be left partly unwritten", short_rows);

        let bad_index = hipthrust::gather(p, &on(p, &[4u32, 4]), x, Resized(&mut out));
        assert_eq!(bad_index.unwrap_err().kind(), ErrorKind::OutOfRange);
        hipthrust::copy(&p.dry_run(), x, Resized(&mut out)).unwrap();
        assert_eq!(out.to_vec().unwrap(), [9]);
        assert_eq!(DeviceVec::from_input(&p.dry_run(), x).unwrap().to_vec(), x.to_vec());
    }
}
