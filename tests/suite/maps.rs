//! Making and moving items, and the lazy inputs.

use hipthrust::op::Plus;
use hipthrust::{Counting, DeviceType, ErrorKind, Map, Positions, Zip, device_fn};

use crate::support::{Pattern::*, *};

fn moves<T: Sample>() {
    let (p, mut rng) = (policy(), rng());
    for len in lens::<T>() {
        let (items, old) =
            (generate::<T>(Random, len, &mut rng), generate::<T>(Random, len, &mut rng));
        let (src, mut dst) = (on(&p, &items), on(&p, &old));
        let backward: Vec<usize> = (0..len).rev().collect();
        hipthrust::reverse(&p, (&src, &mut dst)).unwrap();
        assert_permuted(&dst.to_vec().unwrap(), &items, &backward, "reverse");
        hipthrust::reverse(&p, &mut dst).unwrap();
        assert_same(&dst.to_vec().unwrap(), &items);

        let map: Vec<usize> = (0..len).map(|_| rng.usize(..len)).collect();
        hipthrust::gather(&p, &map, &src, &mut dst).unwrap();
        assert_permuted(&dst.to_vec().unwrap(), &items, &map, "gather");

        hipthrust::copy(&p, &old, &mut dst).unwrap();
        hipthrust::scatter(&p, &src, &map, &mut dst).unwrap();
        let mut candidates = vec![Vec::new(); len];
        map.iter().zip(&items).for_each(|(&to, item)| candidates[to].push(item));
        for (i, item) in dst.to_vec().unwrap().iter().enumerate() {
            let stays = candidates[i].is_empty() && item.same(&old[i]);
            assert!(stays || candidates[i].iter().any(|given| given.same(item)), "item {i}");
        }

        let value = T::from_word(rng.u128(..));
        hipthrust::fill(&p, &mut dst, value).unwrap();
        assert_same(&dst.to_vec().unwrap(), &vec![value; len]);
    }
}

#[test]
fn small_items_are_moved() {
    moves::<u32>();
    moves::<[u8; 3]>();
    moves::<()>();
    moves::<[u128; 0]>();
}

#[test]
fn big_items_are_moved() {
    moves::<(u8, u64)>();
    moves::<[u16; 2049]>();
}

#[test]
fn a_slice_at_any_offset_is_moved_and_its_neighbours_are_not() {
    let p = policy();
    let mut items = on(&p, &[[1u8; 4]; 40]);
    let bytes = on(&p, &(0..=200).collect::<Vec<u8>>());
    // SAFETY: the bytes are borrowed for as long, and the array has no alignment.
    let odd = unsafe {
        hipthrust::DeviceSlice::from_raw_parts(&p, bytes.as_ptr().wrapping_add(1).cast(), 2)
    };
    hipthrust::copy(&p, odd, items.slice_mut(1..3)).unwrap();
    assert_eq!(items.to_vec().unwrap()[..4], [[1; 4], [1, 2, 3, 4], [5, 6, 7, 8], [1; 4]]);
}

#[test]
fn positions_are_made_in_any_integer_type() {
    let p = policy();
    let (mut bytes, mut wide) = ([0u8; 256], vec![0i128; MANY]);
    hipthrust::sequence(&p, &mut bytes).unwrap();
    assert!(bytes.into_iter().eq(0..=255));
    hipthrust::tabulate(&p, &mut wide, device_fn!(|i: &usize| -((i * i) as i128))).unwrap();
    assert!(wide.iter().copied().eq((0..MANY as i128).map(|i| -i * i)));
    let start = i128::from(u64::MAX) - 5;
    for range in [start..start + MANY as i128, -9..MANY as i128 - 9] {
        hipthrust::copy(&p, Counting(range.clone()), &mut wide).unwrap();
        assert!(wide.iter().copied().eq(range));
    }
    let mut signed = [0; 255];
    hipthrust::copy(&p, Counting(-128..127i8), &mut signed).unwrap();
    assert!(signed.into_iter().eq(-128..127));
    assert_eq!(
        hipthrust::reduce(&p, Counting(std::ops::Range { start: 5, end: 2 }), 1, Plus),
        Ok(1)
    );
    refused(
        hipthrust::sequence(&p, &mut [0i8; 129]),
        ErrorKind::PositionsTooNarrow,
        "positions too narrow: 129 items need 128, but i8 holds at most 127",
    );
    refused(
        hipthrust::reduce(&p, Counting(0..u128::MAX), 0, Plus),
        ErrorKind::InvalidArgument,
        "too many items: the inputs count past 2^63",
    );
}

#[test]
fn lazy_inputs_nest_and_are_fused() {
    let (p, mut rng) = (policy(), rng());
    let (a, b) = (generate::<u8>(Random, MANY, &mut rng), generate::<u64>(Random, MANY, &mut rng));
    let (table, shift) = (on(&p, &[3u16, 5, 7]), 9u32);
    let inner = Map(&a, device_fn!([table: &[u16]] |x: &u8| table[*x as usize % 3]));
    let on_device = on(&p, &b);
    let zipped = Zip((&inner, &on_device, Counting(0..MANY as u32)));
    let split =
        device_fn!([shift: u32] |&(x, y, i): &(u16, u64, u32)| (x as u8, (y >> shift) + i as u64));
    let (mut first, mut second) = (vec![0; MANY], on(&p, &b));
    let kernels = logged(|| {
        hipthrust::transform(&p.debug_sync(), (zipped, Zip((&mut first, &mut second))), split)
            .unwrap()
    });
    assert_eq!(kernels.iter().filter(|line| line.starts_with("ran ")).count(), is_gpu(&p).into());
    assert!(first.into_iter().eq(a.iter().map(|x| [3, 5, 7][*x as usize % 3])));
    assert!(second.to_vec().unwrap().into_iter().eq(b.iter().zip(0..).map(|(y, i)| (y >> 9) + i)));
}

#[test]
fn sorts_take_lazy_inputs_and_zipped_columns() {
    let (p, mut rng) = (policy(), rng());
    let pairs = generate::<(u8, u32)>(Random, MANY, &mut rng);
    let (firsts, seconds): (Vec<u8>, Vec<u32>) = pairs.iter().copied().unzip();
    let names: Vec<&str> = (0..MANY).map(|i| ["a", "b", "c"][i % 3]).collect();

    let (mut a, mut b, mut from) = (on(&p, &firsts), seconds.clone(), vec![0usize; MANY]);
    hipthrust::sort_by_key(&p, Zip((&mut a, &mut b)), Positions(&mut from)).unwrap();
    let order = expected_order(&pairs, Ord::cmp);
    assert_eq!(from, order);
    assert_permuted(&a.to_vec().unwrap(), &firsts, &order, "first column");
    assert_permuted(&b, &seconds, &order, "second column");

    let order = expected_order(&firsts, |a, b| (!a).cmp(&!b));
    let keys = Map(&firsts, device_fn!(|x: &u8| !x));
    hipthrust::argsort(&p, keys, &mut from).unwrap();
    assert_eq!(from, order);
    let (mut moved, mut b) = (names.clone(), on(&p, &seconds));
    hipthrust::sort_by_key(&p, (&keys, &mut a), Zip((&mut moved, &mut b))).unwrap();
    assert!(moved.into_iter().eq(order.iter().map(|&i| names[i])));
    assert_permuted(&b.to_vec().unwrap(), &seconds, &order, "values");
    from.fill(0);
    hipthrust::sort_by_key(&p, (&keys, &mut a), (Counting(0..MANY), &mut from)).unwrap();
    assert_eq!(from, order);
}

#[test]
fn bad_maps_and_lengths_are_refused() {
    let (p, mut out) = (policy(), [9u32; 3]);
    let message =
        |index: i128| format!("index out of range: the map holds {index}, but there are 3 items");
    let kind = ErrorKind::OutOfRange;
    refused(hipthrust::gather(&p, &[0, 3, 1usize], &[1, 2, 3], &mut out), kind, &message(3));
    refused(hipthrust::gather(&p, &[0, -1, 1i8], &[1, 2, 3], &mut out), kind, &message(-1));
    refused(hipthrust::scatter(&p, &[1], &[usize::MAX], &mut out), kind, &message(u64::MAX.into()));
    assert_eq!(hipthrust::scatter(&p, &[1], &[1u128 << 64], &mut out).unwrap_err().kind(), kind);
    assert_eq!(hipthrust::gather(&p, &[0usize; 3], &[0; 0], &mut out).unwrap_err().kind(), kind);
    refused(
        hipthrust::copy(&p, &[1; 4], &mut out),
        ErrorKind::LengthMismatch,
        "lengths differ: the inputs have 4 items, the outputs have 3",
    );
    refused(
        hipthrust::sort(&p, Zip((&mut out, &mut [1u8, 0]))),
        ErrorKind::LengthMismatch,
        "lengths differ: the keys are a `Zip` of [3, 2] items",
    );
    assert_eq!(out, [9; 3]);

    let (queueing, mut dst) = (p.nosync(), on(&p, &out));
    let result = hipthrust::gather(&queueing, &on(&p, &[0, 7, 1usize]), &on(&p, &out), &mut dst);
    refused(result.and_then(|()| queueing.synchronize()), kind, &message(7));
    assert_eq!(queueing.synchronize(), Ok(()));
}

#[test]
fn a_fault_leaves_valid_items_and_names_its_own_line() {
    #[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
    #[repr(u16)]
    enum Level {
        Low = 0x105,
        High,
    }
    let p = policy();
    let level = device_fn!(|x: &u32| if 8 / x > 2 { Level::High } else { Level::Low });
    let line = line!() - 1;
    let mut levels = on(&p, &[Level::High; 3]);
    let error = hipthrust::transform(&p, (&[1, 0, 8], &mut levels), level).unwrap_err();
    assert!(error.to_string().contains(&format!("maps.rs:{line}:")), "{error}");
    assert_eq!(levels.to_vec().unwrap(), [Level::High, Level::Low, Level::Low]);

    let then = device_fn!(|x: &Level| 1 / (*x as u32 - 0x105));
    let error = hipthrust::reduce(&p, Map(Map(&[0], level), then), 0, Plus).unwrap_err();
    assert!(error.to_string().contains(&format!("maps.rs:{line}:")), "{error}");
}

#[test]
fn too_many_captures_in_one_call_are_refused() {
    let Some(p) = gpu() else { return };
    let table = [1u8; 700];
    let look_up = device_fn!([table: [u8; 700]] |x: &u8| table[*x as usize]);
    let error = hipthrust::transform(&p, (Map(&[0], look_up), &mut [0]), look_up).unwrap_err();
    assert!(error.to_string().starts_with("too many captures"), "{error}");
}

#[test]
fn items_of_any_size_are_moved_but_not_computed_on() {
    let p = policy();
    let mut items = on(&p, &[[1u8; 40_001], [2; 40_001]]);
    hipthrust::fill(&p, items.slice_mut(1..), [3; 40_001]).unwrap();
    hipthrust::reverse(&p, &mut items).unwrap();
    assert!(items.to_vec().unwrap() == [[3; 40_001], [1; 40_001]]);
    let error =
        hipthrust::count_if(&p, &items, device_fn!(|x: &[u8; 40_001]| x[0] == 1)).unwrap_err();
    assert!(error.to_string().starts_with("items too big: 40001 bytes"), "{error}");
}

fn carries<V: Copy + PartialEq + Send + Sync + 'static>(value: impl Fn(usize) -> V) {
    let (p, len) = (policy(), 301);
    let values: Vec<V> = (0..len).map(&value).collect();
    let map: Vec<u32> = (0..len as u32).rev().collect();
    let (mut a, mut b) = (values.clone(), on(&p, &values));
    hipthrust::gather(&p, &map, &values, &mut b).unwrap();
    hipthrust::segmented_sort_by_key(&p, &mut map.clone(), Zip((&mut a, &mut b)), &[0, len])
        .unwrap();
    assert!(a.iter().eq(values.iter().rev()) && b.to_vec().unwrap() == values);
    let mut keys: Vec<u32> = (0..len as u32).map(|i| i / 3).collect();
    let count = hipthrust::unique_by_key(&p, &mut keys, &mut b).unwrap();
    assert!(b.slice(..count).to_vec().unwrap().iter().eq(values.iter().step_by(3)));
}

#[test]
fn values_may_be_empty_over_aligned_padded_or_references() {
    #[derive(Clone, Copy, PartialEq)]
    #[repr(align(512))]
    struct Aligned<T>(T);
    carries(|_| Aligned(()));
    carries(Aligned);
    carries(|i| (i as u8, i as u32));
    carries(|i| ["a", "bc", ""][i % 3]);

    // A comparator is given references to these.
    #[derive(Clone, Copy, DeviceType)]
    #[repr(align(1024))]
    struct Key(u32);
    let mut keys = vec![Key(2), Key(3), Key(1)];
    hipthrust::sort_with(&policy(), &mut keys, device_fn!(|a: &Key, b: &Key| a.0 < b.0)).unwrap();
    assert!(keys.iter().map(|key| key.0).eq(1..=3));
}
