//! Short and middling inputs: one block, one trip and two, with each path asserted.

use hipthrust::__private::{sampled_positions, with_limits};
use hipthrust::order::{Greater, Project};
use hipthrust::{Policy, Positions, Prefix, device_fn, sort_by_key, sort_by_key_with, sort_with};

use crate::support::{Pattern::*, *};

/// Runs a sort that must take these steps. Returns the passes that merged any long buckets.
#[track_caller]
fn taking(steps: &str, p: &Policy, sort: impl FnOnce(&Policy) -> hipthrust::Result<()>) -> usize {
    let chosen = choices(p, "sort", |p| sort(p).unwrap());
    assert!(chosen.iter().any(|plan| plan.contains(&format!("steps: {steps}("))), "{chosen:?}");
    let passes = chosen.iter().find_map(|line| line.strip_suffix(" merge passes"));
    passes.map_or(0, |passes| passes.parse().unwrap())
}

/// The patterns share out these lengths, and others just over them.
fn every_pattern(lens: [usize; 2]) -> Vec<(usize, Pattern)> {
    PATTERNS.into_iter().enumerate().map(|(i, pattern)| (lens[i % 2] + i, pattern)).collect()
}

const LENS: [(&str, [usize; 2]); 3] =
    [("OneBlock", [1, 1000]), ("OneTrip", [2100, 4100]), ("TwoTrips", [33_000, 40_000])];

#[test]
fn pairs_in_place() {
    let Some(p) = gpu() else { return };
    for (steps, lens) in LENS {
        check::<f32, u32>(&p, every_pattern(lens), nans_last, |k, v| {
            assert_eq!(taking(steps, &p, |p| sort_by_key(p, k, v)), 0);
            Ok(())
        });
    }
}

#[test]
fn keys_of_one_digit_take_one_launch() {
    let Some(p) = gpu() else { return };
    check::<i8, u32>(&p, every_pattern([8192, 20_000]), Ord::cmp, |k, v| {
        let plans = choices(&p, "sort", |p| sort_by_key(p, k, v).unwrap());
        assert!(plans[0].contains("tally: Recount"), "{plans:?}");
        Ok(())
    });
}

#[test]
fn words_of_128_bits() {
    let Some(p) = gpu() else { return };
    for (steps, len) in [("OneBlock", 1000), ("OneTrip", 2100), ("TwoTrips", 17_000)] {
        let inputs = [Random, SparseBits, LowBits, FewValues].map(|pattern| (len, pattern));
        check::<u128, u8>(&p, inputs.into(), Ord::cmp, |k, v| {
            assert_eq!(taking(steps, &p, |p| sort_by_key(p, k, v)), 0);
            Ok(())
        });
    }
}

#[test]
fn out_of_place_and_with_positions() {
    let Some(p) = gpu() else { return };
    for (steps, len) in
        [("OneBlock", 200), ("OneTrip", 257), ("OneTrip", 8000), ("TwoTrips", 33_001)]
    {
        let keys: Vec<u64> = generate(FewValues, len, &mut rng());
        let (input, mut sorted, mut from) = (on(&p, &keys), on(&p, &keys), on(&p, &vec![0; len]));
        taking(steps, &p, |p| {
            sort_by_key_with(p, (&input, &mut sorted), Positions(&mut from), Greater)
        });
        let order = expected_order(&keys, |a, b| b.cmp(a));
        assert_permuted(&sorted.to_vec().unwrap(), &keys, &order, steps);
        assert!(from.to_vec().unwrap() == order && input.to_vec().unwrap() == keys);

        taking(steps, &p, |p| hipthrust::argsort(p, &input, &mut from));
        assert!(from.to_vec().unwrap() == expected_order(&keys, Ord::cmp));
    }
}

#[test]
fn records_under_a_comparator_that_has_no_key() {
    let Some(p) = gpu().map(|p| comparing(&p)) else { return };
    let by_two = device_fn!(|a: &[u32; 4], b: &[u32; 4]| (a[0] >> 24, a[2]) < (b[0] >> 24, b[2]));
    let key = |x: &[u32; 4]| (x[0] >> 24, x[2]);
    for (steps, lens) in
        [("OneBlock", [1, 500]), ("OneTrip", [600, 2000]), ("TwoTrips", [16_400, 17_000])]
    {
        let sort = |k: &mut _, v: &mut _| {
            assert_eq!(taking(steps, &p, |p| sort_by_key_with(p, k, v, by_two)), 0);
            Ok(())
        };
        check::<[u32; 4], u16>(&p, every_pattern(lens), |a, b| key(a).cmp(&key(b)), sort);
    }
}

/// `std` never does so, and a comparator may count on that.
#[test]
fn no_item_is_compared_with_itself() {
    let Some(p) = gpu() else { return };
    let distinct =
        device_fn!(|a: &u32, b: &u32| (*a as i32 - *b as i32) / (a ^ b).min(1) as i32 <= 0);
    for (steps, len) in
        [("OneBlock", 2), ("OneBlock", 500), ("OneTrip", 2000), ("TwoTrips", 17_000)]
    {
        let mut keys: Vec<u32> = (0..len).map(|i| i * 7919 % len).collect();
        taking(steps, &p, |p| sort_with(p, &mut keys, distinct));
        assert!(keys.into_iter().eq(0..len));
    }
}

#[test]
fn the_fields_of_big_records() {
    let Some(p) = gpu().map(|p| comparing(&p)) else { return };
    let split = with_overrides(&p, Overrides { split: Some((1, 4)), ..Default::default() });
    let few = device_fn!(|a: &[u32; 20], b: &[u32; 20]| (a[19], a[3]) < (b[19], b[3]));
    for (p, len) in [(&p, 70), (&p, 700), (&p, 17_000), (&split, 9000)] {
        let compare = |a: &[u32; 20], b: &[u32; 20]| (a[19], a[3]).cmp(&(b[19], b[3]));
        check::<_, ()>(p, vec![(len, SparseBits)], compare, |k, _| sort_with(p, k, few));
    }
    check::<[u64; 8], u8>(&p, vec![(520, FewValues), (700, Random)], Ord::cmp, |k, v| {
        sort_by_key(&p, k, v)
    });
}

#[test]
fn a_broken_comparator_loses_nothing() {
    let Some(p) = gpu() else { return };
    let random = device_fn!(|a: &u32, b: &u32| (a ^ (b << 1)).wrapping_mul(0x9e37_79b9) >> 31 == 1);
    for (steps, len) in [("OneBlock", 500), ("OneTrip", 2000), ("TwoTrips", 17_000)] {
        let (keys, mut sorted, mut from) =
            (Vec::from_iter(0..len), vec![0; len as usize], vec![0u32; len as usize]);
        taking(steps, &p, |p| {
            sort_by_key_with(p, (&keys, &mut sorted), Positions(&mut from), random)
        });
        assert!(sorted == from);
        sorted.sort();
        assert!(sorted == keys);
    }
}

/// Each key that is sampled is less than all the others, which so fall into the last bucket.
#[test]
fn a_bucket_that_overflows_is_merged() {
    for no_spin in [false, true] {
        let Some(p) = gpu() else { return };
        let (p, len) = (with_overrides(&p, Overrides { no_spin, ..Default::default() }), 40_001);
        let mut keys: Vec<u64> = generate(Random, len, &mut rng());
        keys.iter_mut().for_each(|key| *key = *key >> 52 | 1 << 60);
        for (small, at) in (0..).zip(sampled_positions(&p, len, 12)) {
            keys[at] = small;
        }
        let (input, mut from) = (on(&p, &keys), on(&p, &vec![0u32; len]));
        assert!(taking("TwoTrips", &p, |p| hipthrust::argsort(p, &input, &mut from)) >= 3);
        let from = from.to_vec().unwrap().into_iter().map(|i| i as usize);
        assert!(from.eq(expected_order(&keys, Ord::cmp)));
    }
}

#[test]
fn as_many_buckets_as_a_long_input_has() {
    let Some(p) = gpu() else { return };
    let (p, len) = match is_emulated() {
        true => (with_limits(&p, |limits| limits.trips_below = usize::MAX), 530_000),
        false => (p, 3_000_001),
    };
    let key = Project(device_fn!(|x: &(u32, u32)| x.0 ^ x.1));
    let compare = |a: &(u32, u32), b: &(u32, u32)| (a.0 ^ a.1).cmp(&(b.0 ^ b.1));
    check::<(u32, u32), ()>(&p, vec![(len, SparseBits)], compare, |k, _| {
        taking("TwoTrips", &p, |p| sort_with(p, k, key));
        Ok(())
    });
}

/// The shortest are under the size of the sample.
#[test]
fn a_length_that_only_the_device_knows() {
    let Some(p) = gpu() else { return };
    for most in LENS.map(|(_, [_, len])| len) {
        for live in [0, 1, 700, most - 1] {
            let mut keys: Vec<u32> = generate(Random, most, &mut rng());
            let (mut data, len) = (on(&p, &keys), on(&p, &[live]));
            hipthrust::sort(&p.nosync(), Prefix(&mut data, &len)).unwrap();
            keys[..live].sort();
            assert!(data.to_vec().unwrap() == keys, "{live} of {most}");
        }
    }
}
