//! Searching, merging and histograms.

use hipthrust::order::Greater;
use hipthrust::{DeviceType, ErrorKind, Order, Prefix, device_fn};

use crate::support::{Pattern::*, *};

#[test]
fn bounds() {
    let (p, mut rng) = (policy(), rng());
    for len in [0, 1, 2, 300, MANY] {
        let mut sorted = generate::<f32>(Edges, len, &mut rng);
        let needles =
            [generate::<f32>(Edges, 700, &mut rng), generate(Random, 77, &mut rng)].concat();
        sorted.sort_by(nans_last);
        let mut found = vec![0i16; needles.len()];
        hipthrust::lower_bound(&p, &sorted, &needles, &mut found).unwrap();
        let point = |n, before: fn(std::cmp::Ordering) -> bool| {
            sorted.partition_point(|x| before(nans_last(x, n))) as i16
        };
        assert!(found.iter().copied().eq(needles.iter().map(|n| point(n, |order| order.is_lt()))));
        hipthrust::upper_bound(&p, &sorted, &needles, &mut found).unwrap();
        assert!(found.iter().copied().eq(needles.iter().map(|n| point(n, |order| order.is_le()))));
        let mut is_there = vec![false; needles.len()];
        hipthrust::binary_search(&p, &sorted, &needles, &mut is_there).unwrap();
        let search = |n| sorted.binary_search_by(|x| nans_last(x, n)).is_ok();
        assert!(is_there.into_iter().eq(needles.iter().map(search)));
    }
    refused(
        hipthrust::lower_bound_with(&p, &[0; 256], &[0], &mut [0u8], Greater),
        ErrorKind::PositionsTooNarrow,
        "positions too narrow: 256 items need 256, but u8 holds at most 255",
    );
    refused(
        hipthrust::binary_search(&p, &[1], &[1, 2], &mut [false]),
        ErrorKind::LengthMismatch,
        "lengths differ: the needles have 2 items, the outputs have 1",
    );
}

#[test]
fn nothing_is_found_past_a_prefix() {
    let p = policy().nosync();
    let (sorted, needles) = (on(&p, &[1f32, 2.0, 3.0]), on(&p, &[2f32, 3.0, 1.0]));
    let (two, mut found) = (on(&p, &[2u32]), on(&p, &[false, true, false]));
    hipthrust::binary_search(&p, Prefix(&sorted, &two), Prefix(&needles, &two), &mut found)
        .unwrap();
    assert_eq!(found.to_vec().unwrap(), [true, false, false]);
}

/// The needles lead tiles to short windows, long ones, and ones that miss some needles.
#[test]
fn bounds_of_many_needles() {
    let (p, mut rng) = (as_if_long().unwrap_or_else(policy), rng());
    let mut sorted: Vec<u32> = (0..600_000).map(|_| rng.u32(1000..1_000_000)).collect();
    sorted.sort();
    let arrangements: [fn(u32) -> u32; 6] = [
        |i| i,
        |i| 1_002_000 - i,
        |i| 500_000 + i * 4,
        |i| if i % 700 == 5 { 900_000 } else { 2000 + i },
        |i| i * 7919 % 1_001_000,
        |_| 1_000_000,
    ];
    for arrange in arrangements {
        let needles: Vec<u32> = (0..9001).map(arrange).collect();
        let (mut lower, mut upper) = (vec![0usize; 9001], vec![0usize; 9001]);
        let mut found = vec![false; 9001];
        let methods = choices(&p, "search", |p| {
            hipthrust::binary_search(p, &sorted, &needles, &mut found).unwrap();
            hipthrust::lower_bound(p, &sorted, &needles, &mut lower).unwrap();
            hipthrust::upper_bound(p, &sorted, &needles, &mut upper).unwrap();
        });
        assert_eq!(methods, vec!["Windows(256x8)"; if is_gpu(&p) { 3 } else { 0 }]);
        assert!(found.into_iter().eq(needles.iter().map(|n| sorted.binary_search(n).is_ok())));
        assert!(lower.into_iter().eq(needles.iter().map(|n| sorted.partition_point(|x| x < n))));
        assert!(upper.into_iter().eq(needles.iter().map(|n| sorted.partition_point(|x| x <= n))));
    }
}

fn merges<T: Sample + DeviceType + Ord>(order: impl Order<T>, key: fn(&T) -> u32) {
    let (p, mut rng) = (policy(), rng());
    for (len, share) in lens::<T>().into_iter().zip([4, 0, 8, 1].into_iter().cycle()) {
        let mut items = generate::<T>(Random, len, &mut rng);
        let (split, mut merged) = (len * share / 8, items.clone());
        // Inputs that are not sorted still lose nothing.
        hipthrust::merge_with(&p, &items[..split], &items[split..], &mut merged, &order).unwrap();
        let mut all = items.clone();
        all.sort();
        merged.sort();
        assert_same(&merged, &all);

        items[..split].sort_by_key(key);
        items[split..].sort_by_key(key);
        hipthrust::merge_with(&p, &items[..split], &items[split..], &mut merged, &order).unwrap();
        items.sort_by_key(key);
        assert_same(&merged, &items);
    }
}

#[test]
fn merges_are_stable() {
    merges(device_fn!(|a: &u32, b: &u32| a >> 24 < b >> 24), |x| x >> 24);
    merges(device_fn!(|a: &[u32; 70], b: &[u32; 70]| a[0] >> 27 < b[0] >> 27), |x| x[0] >> 27);
    refused(
        hipthrust::merge(&policy(), &[1], &[2, 3], &mut [0; 2]),
        ErrorKind::LengthMismatch,
        "lengths differ: the inputs have 1 and 2 items, the outputs have 2",
    );
}

#[test]
fn histograms() {
    let (p, mut rng) = (policy(), rng());
    for (len, bins) in
        lens::<i16>().into_iter().zip([0, 1, 256, 8192, 8193, 30_000].into_iter().cycle())
    {
        let items: Vec<i16> = (0..len.min(len * bins)).map(|_| rng.usize(..bins) as i16).collect();
        let (mut counts, mut expected) = (on(&p, &vec![9u32; bins]), vec![0; bins]);
        items.iter().for_each(|&bin| expected[bin as usize] += 1);
        hipthrust::histogram(&p, &items, &mut counts).unwrap();
        assert_same(&counts.to_vec().unwrap(), &expected);
    }
    let mut counts = [9u8; 2];
    for bin in [2, -1i16] {
        let message = format!("bin out of range: a bin number is {bin}, but there are 2 bins");
        refused(hipthrust::histogram(&p, &[0, bin], &mut counts), ErrorKind::OutOfRange, &message);
    }
    refused(
        hipthrust::histogram(&p, &[1i16; 256], &mut counts),
        ErrorKind::CountTooLarge,
        "count too large: 256 does not fit the type of the counts, which holds at most 255",
    );
    assert_eq!(counts, [9; 2]);
}

#[test]
fn a_histogram_of_many_bins_with_repeats() {
    let (p, mut rng, bins) = (policy(), rng(), 50_000);
    let skewed = |_| rng.u32(..bins) >> rng.u32(..16);
    let runs = (0..MANY as u32).map(|i| i / 3000 * 4096);
    let mut items: Vec<u32> = (0..MANY).map(skewed).chain(runs).collect();
    let (mut counts, mut expected) = (vec![9u32; bins as usize], vec![0; bins as usize]);
    items.iter().for_each(|&bin| expected[bin as usize] += 1);
    let methods =
        choices(&p, "histogram", |p| hipthrust::histogram(p, &items, &mut counts).unwrap());
    assert!(!is_gpu(&p) || methods[0].starts_with("Hashed"), "{methods:?}");
    assert_same(&counts, &expected);

    items[MANY] = bins;
    let message = "bin out of range: a bin number is 50000, but there are 50000 bins";
    refused(hipthrust::histogram(&p, &items, &mut counts), ErrorKind::OutOfRange, message);
}
