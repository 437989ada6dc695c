//! Every form in which data can be passed, and the calls that are refused.

use hipthrust::order::Less;
use hipthrust::{
    DeviceOrd, DeviceSliceMut, DeviceVec, ErrorKind, Policy, Positions, argsort, sort, sort_by_key,
};

use crate::support::{Pattern::*, *};

fn all_forms<K: Sample + DeviceOrd + Ord, V: Sample>() {
    forms_on::<K, V>(policy(), &[(0, Random), (200, FewValues), (MANY, FewValues)]);
}

fn forms_on<K: Sample + DeviceOrd + Ord, V: Sample>(p: Policy, inputs: &[(usize, Pattern)]) {
    for &(len, pattern) in inputs {
        let mut rng = rng();
        let (keys, values) =
            (generate::<K>(pattern, len, &mut rng), generate::<V>(Random, len, &mut rng));
        let order = expected_order(&keys, Ord::cmp);
        let unmoved: Vec<usize> = (0..len).collect();
        let (src_k, src_v) = (on(&p, &keys), on(&p, &values));
        let fresh = || (on(&p, &vec![K::from_word(0); len]), on(&p, &vec![V::from_word(0); len]));
        let verify = |k: &[K], v: &[V], what: &str| {
            assert_permuted(k, &keys, &order, what);
            assert_permuted(v, &values, &order, what);
        };

        let (mut k, mut v) = fresh();
        sort_by_key(&p, (&src_k, &mut k), (src_v.slice(..), v.slice_mut(..))).unwrap();
        verify(&k.to_vec().unwrap(), &v.to_vec().unwrap(), "out of place");

        let (mut k, mut v) = (on(&p, &keys), fresh().1);
        sort_by_key(&p, k.slice_mut(..), (&values, &mut v)).unwrap();
        verify(&k.to_vec().unwrap(), &v.to_vec().unwrap(), "keys in place, values from the host");

        let (mut k, mut v) = (vec![K::from_word(0); len], values.clone().into_boxed_slice());
        sort_by_key(&p, (&src_k, &mut k[..]), &mut v).unwrap();
        verify(&k, &v, "keys to the host, values in place there");

        let mut positions = on(&p, &vec![0usize; len]);
        argsort(&p, &src_k, &mut positions).unwrap();
        assert_eq!(positions.to_vec().unwrap(), order);

        let (mut k, mut positions) = (keys.clone(), vec![0i16; len]);
        sort_by_key(&p, &mut k, Positions(&mut positions)).unwrap();
        assert_permuted(&k, &keys, &order, "with positions");
        assert!(positions.iter().map(|&i| i as usize).eq(order.iter().copied()));

        assert_permuted(&src_k.to_vec().unwrap(), &keys, &unmoved, "the source keys");
        assert_permuted(&src_v.to_vec().unwrap(), &values, &unmoved, "the source values");
    }
}

#[test]
fn radix_with_an_odd_number_of_passes() {
    all_forms::<u8, u32>();
    all_forms::<char, [u32; 6]>();
}

#[test]
fn radix_with_an_even_number_of_passes() {
    all_forms::<u16, u64>();
}

/// Here the device decides how many passes run: none, odd or even, with a finish or without.
#[test]
fn radix_with_planned_passes() {
    let Some(p) = as_if_long() else { return };
    let inputs = [Random, Ascending, AllEqual, LowBits, FewValues].map(|pattern| (9_001, pattern));
    forms_on::<u16, u32>(p.clone(), &inputs);
    forms_on::<u64, u32>(p.clone(), &inputs);
    forms_on::<u128, u32>(p, &inputs[..2]);
}

#[test]
fn merge_of_carried_keys() {
    all_forms::<(u8, u16), u32>();
}

#[test]
fn merge_by_index() {
    all_forms::<[u32; 10], u32>();
}

#[test]
fn slices_are_sorted_and_their_neighbours_left_alone() {
    let p = policy();
    let mut host: Vec<u16> = generate(Random, MANY, &mut rng());
    let mut keys = on(&p, &host);
    let (mut left, mut right) = keys.split_at_mut(101);
    sort(&p, left.slice_mut(1..100)).unwrap();
    let mut middle = right.slice_mut(2..=MANY - 200);
    sort(&p, &mut middle).unwrap();
    host[1..100].sort();
    host[101..][2..=MANY - 200].sort();
    assert_eq!(keys.to_vec().unwrap(), host);
}

#[test]
fn raw_items_need_only_their_own_alignment() {
    let p = policy();
    let mut host: Vec<u32> = generate(Random, 4 * 3000 + 1, &mut rng());
    let mut words = on(&p, &host);
    // SAFETY: all but the first word make 3,000 items, and `words` is not used meanwhile.
    let items = unsafe {
        DeviceSliceMut::<[u32; 4]>::from_raw_parts(
            &p,
            words.as_mut_ptr().wrapping_add(1).cast(),
            3000,
        )
    };
    sort(&p, items).unwrap();
    host[1..].as_chunks_mut::<4>().0.sort();
    assert_eq!(words.to_vec().unwrap(), host);
}

#[test]
fn values_of_any_copy_type_are_moved() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(align(512))]
    struct OverAligned(u8);
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(align(1024))]
    struct Empty;

    fn moves<V: Copy + Send + Sync + PartialEq + std::fmt::Debug + 'static>(values: [V; 3]) {
        let p = policy();
        let mut v = on(&p, &values);
        sort_by_key(&p, &mut [2u32, 3, 1], &mut v).unwrap();
        assert_eq!(v.to_vec().unwrap(), [values[2], values[0], values[1]]);
    }
    moves(["two", "three", "one"]);
    moves([Some((1u8, 2u32)), None, Some((3, 4))]);
    moves([1, 2, 3].map(OverAligned));
    moves([Empty; 3]);
}

#[test]
fn positions_of_every_width_up_to_their_limit() {
    let p = policy();
    let keys: Vec<u32> = (0..256).rev().collect();
    let (mut narrow, mut wide) = ([0u8; 256], [-1i128; 256]);
    argsort(&p, &keys, &mut narrow).unwrap();
    argsort(&p, &keys, &mut wide).unwrap();
    assert!(narrow.iter().map(|&i| u32::from(i)).eq(keys.iter().copied()));
    assert!(wide.iter().map(|&i| i as u32).eq(keys.iter().copied()) && wide[0] == 255);

    let mut signed = [0i8; 129];
    let error = argsort(&p, &keys[..129], &mut signed).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::PositionsTooNarrow);
    assert_eq!(
        error.to_string(),
        "positions too narrow: 129 items need 128, but i8 holds at most 127"
    );
    assert_eq!(signed, [0; 129]);
}

#[test]
fn lengths_that_differ_are_refused() {
    let p = policy();
    let (mut keys, mut short) = (on(&p, &[3, 1, 2]), on(&p, &[9, 8]));
    let errors = [
        (sort_by_key(&p, &mut keys, &mut short), "values have 2"),
        (sort(&p, (&keys, &mut short)), "output keys have 2"),
        (sort(&p, (&[3, 1, 2], &mut [0; 4000])), "output keys have 4000"),
        (argsort(&p, &keys, &mut short), "positions have 2"),
        (sort_by_key(&p, &mut keys, (&[1, 2, 3], &mut short)), "output values have 2"),
    ];
    for (result, cause) in errors {
        let error = result.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LengthMismatch);
        assert_eq!(
            error.to_string(),
            format!("lengths differ: the keys have 3 items, the {cause}")
        );
    }
    assert_eq!((keys.to_vec().unwrap(), short.to_vec().unwrap()), (vec![3, 1, 2], vec![9, 8]));
}

#[test]
fn data_on_another_device_is_refused() {
    let Some(gpu) = gpu() else { return };
    let cpu = Policy::cpu();
    for (p, other) in [(&gpu, &cpu), (&cpu, &gpu)] {
        let (mut own, mut foreign) = (on(p, &[2u8, 1]), on(other, &[2u8, 1]));
        let mut temp = DeviceVec::filled(other, 0u8, 4096).unwrap();
        let table = foreign.slice(..);
        let by_table = hipthrust::device_fn!([table: &[u8]] |a: &u8, b: &u8| table[0] + a < *b);
        let errors = [
            (hipthrust::sort_with(p, &mut own, by_table), "captured slice"),
            (sort(p, &mut foreign), "keys"),
            (sort_by_key(p, &mut own, &mut foreign), "values"),
            (
                hipthrust::prim::radix_sort_keys(p, Some(temp.slice_mut(..)), &mut own, Less)
                    .map(drop),
                "temporary storage",
            ),
        ];
        for (result, role) in errors {
            let error = result.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::WrongDevice);
            assert_eq!(
                error.to_string(),
                format!("wrong device: the policy is for {p}, but {other} holds the {role}")
            );
        }
        assert_eq!([own.to_vec().unwrap(), foreign.to_vec().unwrap()], [[2, 1]; 2]);
    }
    let error = hipthrust::prim::merge_sort_keys(&gpu, None, &mut [2, 1], Less).unwrap_err();
    assert!(
        error.kind() == ErrorKind::WrongDevice
            && error.to_string().contains("host memory holds the keys")
    );
}
