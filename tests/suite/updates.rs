//! `update`, the gathers and scatters under a mask, and arithmetic on tuples and arrays.

use half::{bf16, f16};
use hipthrust::ErrorKind::{DeviceFault, InvalidArgument, LengthMismatch, OutOfRange};
use hipthrust::op::{Max, Multiplies, Plus};
use hipthrust::{Counting, DeviceVec, Discard, Map, Prefix, Rows, Zip, device_fn, prim};

use crate::support::*;

#[test]
fn update_combines_each_item_with_its_fellow() {
    let (p, mut rng) = (policy(), rng());
    let step = device_fn!(|x: &u64, by: &u8| x.rotate_left(*by as u32) + 1);
    let borrowed = &step;
    for len in lens::<u64>() {
        let items: Vec<u64> = generate(Pattern::Random, len, &mut rng);
        let with: Vec<u8> = generate(Pattern::Random, len, &mut rng);
        let pairs = items.iter().zip(&with);
        let expected: Vec<u64> =
            pairs.map(|(x, by)| x.rotate_left((*by).into()).wrapping_add(1)).collect();
        let (mut in_place, mut apart) = (on(&p, &items), vec![0; len]);
        hipthrust::update(&p, &mut in_place, &with, step).unwrap();
        hipthrust::update(&p, (&items, &mut apart), &on(&p, &with), borrowed).unwrap();
        assert_same(&in_place.to_vec().unwrap(), &expected);
        assert_same(&apart, &expected);
    }

    let (mut items, mut three) = ([5u64, 6, 7], [0u64; 3]);
    let message = "lengths differ: the inputs have 3 items, the other inputs have 2";
    refused(hipthrust::update(&p, &mut items, &[1, 2], step), LengthMismatch, message);
    let message = "lengths differ: the inputs have 2 items, the outputs have 3";
    refused(hipthrust::update(&p, (&[1, 2], &mut three), &[1, 2], step), LengthMismatch, message);
    hipthrust::update(&p, (&items, Discard), &[1, 2, 3], step).unwrap();

    let q = p.nosync();
    let (len, mut cut, zeros) = (on(&q, &[2u32]), on(&q, &items), on(&q, &[0u8; 3]));
    hipthrust::update(&q, Prefix(&mut cut, &len), &zeros, step).unwrap();
    hipthrust::update(&q, &mut cut, Prefix(&zeros, &len), step).unwrap();
    assert_eq!(cut.to_vec().unwrap(), [7, 8, 7]);
}

#[test]
fn update_takes_other_types_views_and_operations() {
    let p = policy();
    let (mut a, mut b) = ([1u8, 200], [0.5f64, 1.5]);
    let with = Zip((Counting(99..101u8), &[2.0, 4.0]));
    hipthrust::update(&p, Zip((&mut a, &mut b)), with, Plus).unwrap();
    hipthrust::update(&p, &mut a, &[50, 50], Max).unwrap();
    assert_eq!((a, b), ([100, 50], [2.5, 5.5]));

    let (table, mut out) = (on(&p, &['a', 'b']), ['-'; 2]);
    let look_up = device_fn!([table: &[char]] |_: &(), i: &u8| table[*i as usize]);
    hipthrust::update(&p, (&[(); 2], &mut out), &[1, 0], look_up).unwrap();
    let error = hipthrust::update(&p, (&[(); 2], &mut out), &[0, 2], look_up).unwrap_err();
    assert_eq!((error.kind(), out), (DeviceFault, ['b', 'a']));

    let message = "items too big: 20000 bytes is over 16384, past which items can only be sorted \
                   or moved between buffers";
    let big = [0u8; 10_000];
    refused(hipthrust::update(&p, &mut [big], &[big], Plus), InvalidArgument, message);
}

/// Indices repeat, and those under `false` are out of range.
fn check_masks<T: Sample>(lens: &[usize]) {
    let (p, mut rng) = (policy(), rng());
    for (&len, share) in lens.iter().flat_map(|len| [(len, 0), (len, 1), (len, 2)]) {
        let room: usize = len / 2 + 1;
        let mask: Vec<bool> = (0..len).map(|_| rng.u8(..2) < share).collect();
        let index = |chosen: &bool| if *chosen { rng.i32(0..room as i32) } else { -7 };
        let map: Vec<i32> = mask.iter().map(index).collect();
        let [long, short] = [len, room].map(|len| generate::<T>(Pattern::Random, len, &mut rng));

        let mut gathered: Vec<T> = long.clone();
        hipthrust::gather_if(&p, &map, &mask, &short, &mut gathered).unwrap();
        let pick = |i: usize| if mask[i] { short[map[i] as usize] } else { long[i] };
        assert_same(&gathered, &(0..len).map(pick).collect::<Vec<T>>());

        let (mut scattered, mut rivals) = (short.clone(), vec![Vec::new(); room]);
        hipthrust::scatter_if(&p, &long, &map, &mask, &mut scattered).unwrap();
        (0..len).filter(|i| mask[*i]).for_each(|i| rivals[map[i] as usize].push(long[i]));
        for ((item, old), rivals) in scattered.iter().zip(&short).zip(rivals) {
            let has_won: bool = rivals.iter().any(|rival| rival.same(item));
            assert!(has_won || (rivals.is_empty() && old.same(item)), "{item:?} of {len}");
        }
    }
}

#[test]
fn a_mask_chooses_what_is_gathered_and_scattered() {
    check_masks::<u32>(&lens::<u32>());
    check_masks::<[u32; 17]>(&[0, 1, 700]);
    check_masks::<()>(&[3]);
}

#[test]
fn an_index_under_false_is_not_even_computed() {
    let (p, mask, mut out) = (policy(), [true, false, true], [0u32; 3]);
    let map = Map(&[2u32, 0, 1], device_fn!(|x: &u32| 2 / x));
    hipthrust::gather_if(&p, map, &mask, &[7, 8, 9], &mut out).unwrap();
    assert_eq!(out, [8, 0, 9]);
    hipthrust::scatter_if(&p, &[4, 5, 6], map, &mask, &mut out).unwrap();
    assert_eq!(out, [8, 4, 6]);
}

#[test]
fn bad_indices_and_masks_are_refused() {
    let (p, mut out) = (policy(), [0u32; 2]);
    let (map, mask) = ([9i32, -1], [false, true]);
    let message = "index out of range: the map holds -1, but there are 2 items";
    refused(hipthrust::gather_if(&p, &map, &mask, &[1, 2], &mut out), OutOfRange, message);
    refused(hipthrust::scatter_if(&p, &[1, 2], &map, &mask, &mut out), OutOfRange, message);
    let message = "lengths differ: the indices have 2 items, the flags have 1";
    refused(hipthrust::gather_if(&p, &map, &[true], &[1, 2], &mut out), LengthMismatch, message);
    let message = "lengths differ: the inputs have 2 items, the flags have 1";
    refused(hipthrust::scatter_if(&p, &[1, 2], &map, &[true], &mut out), LengthMismatch, message);
    hipthrust::gather_if(&p, &map, &[false; 2], &[0; 0], &mut out).unwrap();
    assert_eq!(out, [0, 0]);
}

#[test]
fn a_prefix_of_the_mask_cuts_the_rest() {
    let p = policy().nosync();
    let (map, mask) = (on(&p, &[1i32, 9, 0, 9]), on(&p, &[true, false, true, true]));
    let (items, len, mut out) = (on(&p, &[1u32, 2, 3, 4]), on(&p, &[3u32]), on(&p, &[0u32; 4]));
    hipthrust::gather_if(&p, &map, Prefix(&mask, &len), &items, &mut out).unwrap();
    assert_eq!(out.to_vec().unwrap(), [2, 0, 1, 0]);

    let mask = Prefix(&mask, &len);
    let size: usize = prim::scatter_if(&p, None, &items, &map, mask, &mut out).unwrap();
    let mut temp = DeviceVec::filled(&p, 0xffu8, size).unwrap();
    prim::scatter_if(&p, Some(temp.slice_mut(..)), &items, &map, mask, &mut out).unwrap();
    assert_eq!(out.to_vec().unwrap(), [3, 1, 1, 0]);
}

#[test]
fn tuples_and_arrays_add_part_by_part() {
    type Item = (u8, [(i64, u16); 2]);
    let (p, mut rng) = (policy(), rng());
    let item = |_| (rng.u8(..), [(); 2].map(|()| (rng.i64(..), rng.u16(..))));
    let (items, zero): (Vec<Item>, Item) = ((0..5000).map(item).collect(), (0, [(0, 0); 2]));
    let add = |a: Item, b: &Item| -> Item {
        let pair = |i: usize| (a.1[i].0.wrapping_add(b.1[i].0), a.1[i].1.wrapping_add(b.1[i].1));
        (a.0.wrapping_add(b.0), [0, 1].map(pair))
    };
    assert_eq!(hipthrust::reduce(&p, &items, zero, Plus).unwrap(), items.iter().fold(zero, add));

    let (mut sums, mut total) = (items.clone(), zero);
    hipthrust::inclusive_scan(&p, &mut sums, Plus).unwrap();
    assert!(items.iter().zip(&sums).all(|(item, sum)| {
        total = add(total, item);
        total == *sum
    }));

    let expected: Vec<Item> = items.chunks(1000).map(|row| row.iter().fold(zero, add)).collect();
    let keys: Vec<u32> = (0..5000).map(|i| i / 1000).collect();
    let (mut of_rows, mut of_runs) = ([zero; 5], [zero; 5]);
    hipthrust::segmented_reduce(&p, &items, Rows(1000), zero, Plus, &mut of_rows).unwrap();
    hipthrust::reduce_by_key(&p, (&keys, Discard), (&items, &mut of_runs), Plus).unwrap();
    assert_eq!((&of_rows[..], &of_runs[..]), (&expected[..], &expected[..]));
}

#[test]
fn long_and_empty_arrays_multiply_part_by_part() {
    let items = [([3u32; 100], [0u64; 0], -2.0f32); 5];
    let product = hipthrust::reduce(&policy(), &items, ([1; 100], [], 0.5), Multiplies);
    assert_eq!(product.unwrap(), ([243; 100], [], -16.0));
}

#[test]
fn halves_inside_a_tuple_are_summed_in_f32() {
    let (one, zero) = ((f16::ONE, 1u8, [bf16::ONE; 2]), (f16::ZERO, 0, [bf16::ZERO; 2]));
    let sum = hipthrust::reduce(&policy(), &vec![one; 10_000], zero, Plus).unwrap();
    assert_eq!(sum, (f16::from_f32(1e4), 16, [bf16::from_f32(1e4); 2]));
}
