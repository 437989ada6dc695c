//! What the device decides for long inputs, on keys made to lead it each way.

use hipthrust::order::{Bits, Greater};
use hipthrust::{Policy, Positions, sort_by_key_with};

use crate::support::{Pattern::*, *};

/// Sorts `len` keys in place and out of place, up and down. Returns the plan of the first sort.
fn check_keys(p: &Policy, len: usize, key: impl Fn(&mut fastrand::Rng, u64) -> u64) -> String {
    let mut rng = rng();
    let keys: Vec<u64> = (0..len as u64).map(|i| key(&mut rng, i)).collect();
    let (mut sorted, mut from) = (on(p, &keys), on(p, &vec![0usize; len]));
    let plan = plan_of(p, |p| hipthrust::sort(p, &mut sorted).unwrap());
    assert_permuted(
        &sorted.to_vec().unwrap(),
        &keys,
        &expected_order(&keys, Ord::cmp),
        "keys in place",
    );

    sort_by_key_with(p, (&on(p, &keys), &mut sorted), Positions(&mut from), Greater).unwrap();
    let order = expected_order(&keys, |a, b| b.cmp(a));
    assert_permuted(&sorted.to_vec().unwrap(), &keys, &order, "keys out of place");
    assert!(from.to_vec().unwrap() == order);
    plan
}

/// What the device decided in a sort that was left to plan its passes.
fn plan_of(p: &Policy, sort: impl FnOnce(&Policy)) -> String {
    let mut chosen = choices(p, "sort", sort);
    assert!(chosen[0].contains("steps: Planned"), "{chosen:?}");
    chosen.remove(1)
}

/// A GPU gets inputs that are really long. The emulator is only told that they are.
fn long() -> Option<(Policy, usize)> {
    if is_emulated() { as_if_long().zip(Some(40_003)) } else { gpu().zip(Some((1 << 22) + 3)) }
}

fn hash(x: u64) -> u64 {
    fastrand::Rng::with_seed(x).u64(..)
}

/// The ways in which a plan can end.
const EVEN: &str = "and an even finish";
const CROWDED: &str = "and a crowded finish";
const SPLIT: &str = "splitters";

#[track_caller]
fn assert_plan(plan: &str, expected: &str) {
    assert!(plan.ends_with(expected), "{plan}");
}

/// The plan depends on the length, so it is checked at one that every device can run.
macro_rules! keys {
    ($($name:ident: $key:expr => $plan:expr;)*) => {$(
        #[test]
        fn $name() {
            let Some(p) = as_if_long() else { return };
            assert_plan(&check_keys(&p, 40_003, $key), $plan);
            if !is_emulated() {
                check_keys(&policy(), (1 << 22) + 3, $key);
            }
        }
    )*};
}

keys! {
    even_keys: |rng, _| rng.u64(..) => EVEN;
    digits_that_never_vary: |rng, _| rng.u64(..) & 0x00ff_00ff_0000_ff00 | 0x1200_0034_0000_0056 => "3 passes";
    a_top_digit_with_few_values: |rng, _| rng.u64(..) >> 20 => EVEN;
    each_key_a_few_times: |_, i| hash(i % 10_007 + i / 100_000 * 10_007) => EVEN;
    each_key_thirty_times: |_, i| hash(i % 1333 + i / 40_003 * 1333) => CROWDED;
    many_copies_under_even_digits: |_, i| ((i % 256) << 56) | ((i % 256) << 48) | hash(i % 512) >> 16 => SPLIT;
    top_digits_that_depend_on_each_other: |rng, _| rng.u64(..256) * 0x0101_0100_0000_0000 + rng.u64(..1 << 40) => SPLIT;
    copies_that_differ_only_in_the_middle: |_, i| (i % 256 * 0x0101_0101_0100_0001) ^ (i / 256 % 2 * 0x00ff_ff00) => SPLIT;
    two_fields_with_a_gap: |rng, _| rng.u64(..) & 0x000f_ffff_000f_ffff => EVEN;
    sorted_but_for_one_key: |_, i| if i == 4096 { 0 } else { i << 20 } => "3 passes";
    sorted_with_ties: |_, i| i / 7 * 0x0001_0001_0001 => "0 passes";
}

/// Sorts keys of which each comes 30 times, but for every `heavy`th, which are all the same. Returns
/// the passes that merged the buckets.
fn merge_passes_of_a_crowded_finish(heavy: u64) -> Option<usize> {
    // One key in a hundred must be more than the chip holds.
    let (p, len) = if is_emulated() { (as_if_long()?, 600_000) } else { (gpu()?, 1 << 22) };
    let key = |i: u64| hash(if i % heavy == heavy - 1 { u64::MAX } else { i % (len / 30) });
    let keys: Vec<u64> = (0..len).map(key).collect();
    let (mut sorted, mut from) = (on(&p, &keys), on(&p, &vec![0usize; keys.len()]));
    let lines = logged(|| {
        hipthrust::sort_by_key(&p.debug_sync(), &mut sorted, Positions(&mut from)).unwrap()
    });
    let order = expected_order(&keys, Ord::cmp);
    assert_permuted(&sorted.to_vec().unwrap(), &keys, &order, "keys");
    assert!(from.to_vec().unwrap() == order);

    let chosen: Vec<&str> =
        lines.iter().filter_map(|line| Some(line.split_once(" chose on the device ")?.1)).collect();
    assert_plan(chosen[0], CROWDED);
    Some(chosen[chosen.len() - 1].strip_suffix(" merge passes").unwrap().parse().unwrap())
}

#[test]
fn a_crowded_finish_sorts_its_buckets_on_chip() {
    merge_passes_of_a_crowded_finish(u64::MAX).inspect(|passes| assert_eq!(*passes, 0));
}

#[test]
fn a_crowded_finish_merges_the_bucket_of_a_common_key() {
    merge_passes_of_a_crowded_finish(100).inspect(|passes| assert!(*passes > 0));
}

#[test]
fn nine_keys_in_ten_are_the_same() {
    let Some((p, len)) = long() else { return };
    let mut rng = rng();
    for common in [0, 0x8182_8384, u32::MAX] {
        let key = |_| if rng.u8(..10) == 0 { rng.u32(..) } else { common };
        let keys: Vec<u32> = (0..len).map(key).collect();
        let (mut sorted, mut from) = (on(&p, &keys), on(&p, &vec![0u32; len]));
        let sort =
            |p: &Policy| hipthrust::sort_by_key(p, &mut sorted, Positions(&mut from)).unwrap();
        assert_plan(&plan_of(&p, sort), "4 passes");
        let order = expected_order(&keys, Ord::cmp);
        assert_permuted(&sorted.to_vec().unwrap(), &keys, &order, "keys");
        assert!(from.to_vec().unwrap().into_iter().map(|i| i as usize).eq(order));
    }
}

/// The top four digits are even but always equal, so passes on them would leave buckets of more
/// than a finish can hold.
#[test]
fn buckets_too_long_for_the_chip() {
    let Some(p) = as_if_long() else { return };
    let (len, mut rng) = (1_500_000, rng());
    let mut keys: Vec<u64> =
        (0..len).map(|_| rng.u64(..256) * 0x01_0101_0100_0000 + rng.u64(..1 << 24)).collect();
    let mut data = on(&p, &keys);
    assert_plan(&plan_of(&p, |p| hipthrust::sort_with(p, &mut data, Bits(0..56)).unwrap()), SPLIT);
    keys.sort_unstable();
    assert!(data.to_vec().unwrap() == keys);
}

#[test]
fn a_bit_range_is_finished_on_chip_too() {
    let Some((p, len)) = long() else { return };
    let key = |k: &u64| k >> 5 & ((1 << 46) - 1);
    check::<u64, u32>(
        &p,
        vec![(len, Random)],
        |a, b| key(a).cmp(&key(b)),
        |k, v| {
            assert_plan(&plan_of(&p, |p| sort_by_key_with(p, k, v, Bits(5..51)).unwrap()), EVEN);
            Ok(())
        },
    );
}

#[test]
fn around_the_lengths_at_which_the_method_changes() {
    let Some(p) = real_gpu() else { return };
    let methods = [1 << 21, (1 << 22) - 1, 1 << 22].map(|len| {
        let chosen = std::cell::RefCell::new(Vec::new());
        check::<f32, u32>(&p, vec![(len, Random)], nans_last, |k, v| {
            chosen.replace(choices(&p, "sort", |p| hipthrust::sort_by_key(p, k, v).unwrap()));
            Ok(())
        });
        chosen.take().remove(0)
    });
    let shows = |(method, steps): (&String, &str)| method.contains(&format!("steps: {steps}"));
    assert!(methods[1..].iter().zip(["Passes", "Planned"]).all(shows), "{methods:?}");
    assert_eq!(shows((&methods[0], "TwoTrips")), p.to_string().contains("sm_90"), "{methods:?}");
}

#[test]
fn tens_of_millions_of_joined_pairs() {
    let Some(p) = real_gpu() else { return };
    let (some, copies) = (generate::<u32>(Random, 1_000_003, &mut rng()), 68);
    let (mut keys, mut from) =
        (on(&p, &some.repeat(copies)), on(&p, &vec![0u32; some.len() * copies]));
    let sort = |p: &Policy| hipthrust::sort_by_key(p, &mut keys, Positions(&mut from)).unwrap();
    let method = choices(&p, "sort", sort).remove(0);
    assert!(method.contains("joins: true"), "{method}");
    let order = expected_order(&some, Ord::cmp);
    let len = some.len();
    let ties = order.chunk_by(|&a, &b| some[a] == some[b]);
    let expected = ties.flat_map(|tie| {
        (0..copies).flat_map(move |copy| tie.iter().map(move |i| (copy * len + i) as u32))
    });
    assert!(from.to_vec().unwrap().into_iter().eq(expected));
}

/// The columns start at odd places, and their length is odd, so the joined pairs need their spill.
#[test]
fn keys_lie_beside_their_values_between_passes() {
    let Some((p, len)) = long() else { return };
    for (pattern, mask) in [(SparseBits, !0), (Random, 0xff_ffff), (Random, !0)] {
        let mut keys: Vec<u32> = generate(pattern, len + 1, &mut rng());
        keys.iter_mut().for_each(|key| *key &= mask);
        let values: Vec<u32> = generate(Random, len + 1, &mut rng());
        let (mut k, mut v) = (on(&p, &keys), on(&p, &values));
        let sort =
            |p: &Policy| hipthrust::sort_by_key(p, k.slice_mut(1..), v.slice_mut(1..)).unwrap();
        assert!(choices(&p, "sort", sort)[0].contains("joins: true"));
        let order: Vec<usize> = expected_order(&keys[1..], Ord::cmp);
        let order = Vec::from_iter([0].into_iter().chain(order.iter().map(|i| i + 1)));
        assert_permuted(&k.to_vec().unwrap(), &keys, &order, "keys");
        assert_permuted(&v.to_vec().unwrap(), &values, &order, "values");
    }
}
