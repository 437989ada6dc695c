//! `shuffle`: one permutation for each length and seed, and all of them equally likely.

use std::collections::BTreeMap;

use hipthrust::ErrorKind::{LengthMismatch, OutOfRange};
use hipthrust::{Counting, Discard, Policy, Prefix, Zip, prim, shuffle};

use crate::support::algorithms::{Algorithm, Data};
use crate::support::*;

fn permutation(p: &Policy, len: usize, seed: u64) -> Vec<usize> {
    let mut order: Vec<usize> = vec![0; len];
    shuffle(p, (Counting(0..len), &mut order), seed).unwrap();
    order
}

/// The permutation for the seed 7, by the plain implementation among the listed calls.
fn expected(len: usize) -> Vec<usize> {
    let data = Data { values: (0..len as u32).collect(), ..Data::new(len) };
    Algorithm::named("shuffle").expected(&data).values.iter().map(|i| *i as usize).collect()
}

/// Users rely on these from release to release. They come from a separate program.
#[test]
fn the_permutations_are_pinned() {
    let p = policy();
    assert_eq!(permutation(&p, 10, 42), [1, 6, 9, 5, 2, 7, 3, 4, 0, 8]);
    assert_eq!(permutation(&p, 1000, 42)[..8], [121, 335, 147, 545, 361, 904, 544, 212]);
}

#[test]
fn millions_of_items() {
    let Some(p) = real_gpu() else { return };
    let (order, mut seen) = (permutation(&p, 30_000_001, 42), vec![false; 30_000_001]);
    assert_eq!(
        order[..8],
        [12059948, 22049856, 17207085, 4990516, 8057106, 22796868, 16718152, 7129140]
    );
    assert!(order.into_iter().all(|i| !std::mem::replace(&mut seen[i], true)));
}

#[test]
fn every_length_matches_the_plain_implementation() {
    let p = policy();
    for len in (0..9).chain([255, 256, 257, 512, 513, 1023, 1024, 1025, 4097, MANY]) {
        assert_same(&permutation(&p, len, 7), &expected(len));
    }
}

fn check_items<T: Sample>(p: &Policy) {
    for len in [100, 3001] {
        let (items, order) = (generate::<T>(Pattern::Random, len, &mut rng()), expected(len));
        let (mut src, mut dst) = (on(p, &items), on(p, &items));
        shuffle(p, (&src, &mut dst), 7).unwrap();
        shuffle(p, &mut src, 7).unwrap();
        assert_permuted(&dst.to_vec().unwrap(), &items, &order, "out of place");
        assert_permuted(&src.to_vec().unwrap(), &items, &order, "in place");
    }
}

#[test]
fn items_of_any_size_and_form() {
    let p = policy();
    check_items::<()>(&p);
    check_items::<[u8; 3]>(&p);
    check_items::<[u64; 9]>(&p);

    let (mut a, mut b) = ([0u8, 1, 2, 3, 4], [0usize, 1, 2, 3, 4]);
    shuffle(&p, Zip((&mut a, &mut b)), 7).unwrap();
    assert!(a.map(usize::from) == b && b[..] == expected(5));
    shuffle::<u8>(&p, (&a, Discard), 7).unwrap();
    let message = "lengths differ: the inputs have 5 items, the outputs have 1";
    refused(shuffle(&p, (&a, &mut [0]), 7), LengthMismatch, message);
}

#[test]
fn a_prefix_gets_the_permutation_of_its_own_length() {
    let (p, all) = (policy().nosync(), (0..3000).collect::<Vec<usize>>());
    for live in [0, 1, 200, 257, 2049, 3000, 3001] {
        let (mut items, len) = (on(&p, &all), on(&p, &[live]));
        let size = prim::shuffle(&p, None, Prefix(&mut items, &len), 7).unwrap();
        let mut temp = on(&p, &vec![0xff; size]);
        let result = prim::shuffle(&p, Some(temp.slice_mut(..)), Prefix(&mut items, &len), 7);
        let order: Vec<usize> = match result.and_then(|_| p.synchronize()) {
            Ok(()) => [&expected(live), &all[live..]].concat(),
            Err(error) if (live, error.kind()) == (3001, OutOfRange) => all.clone(),
            Err(error) => panic!("{live}: {error}"),
        };
        assert_same(&items.to_vec().unwrap(), &order);
    }
}

/// Pearson's test that each of so many outcomes is as likely as any other. By chance, it fails
/// less than once in 10,000 times.
#[track_caller]
fn assert_uniform<T: Ord>(outcomes: usize, samples: impl Iterator<Item = T>) {
    let mut counts: BTreeMap<T, f64> = BTreeMap::new();
    samples.for_each(|sample| *counts.entry(sample).or_default() += 1.0);
    assert_eq!(counts.len(), outcomes);
    let (mean, freedom) = (counts.values().sum::<f64>() / outcomes as f64, outcomes as f64 - 1.0);
    let chi_squared: f64 = counts.values().map(|count| (count - mean).powi(2) / mean).sum();
    assert!(chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt() + 10.0, "{chi_squared}");
}

/// Every device gives the same permutations, so the CPU's stand for all. The seeds are neighbours.
fn permutations(len: usize, seeds: usize) -> Vec<Vec<usize>> {
    let p = Policy::cpu();
    (0..seeds as u64).map(|seed| permutation(&p, len, seed)).collect()
}

#[test]
fn each_order_of_a_few_items_is_equally_likely() {
    for len in 2..=6 {
        let orders: usize = (1..=len).product();
        let all: Vec<Vec<usize>> = permutations(len, 2000 + 12 * orders);
        assert_uniform(orders, all.iter());
        if len <= 3 {
            assert_uniform(orders * orders, all.chunks(2));
        }
    }
}

fn is_odd(order: &[usize]) -> bool {
    let (mut order, mut is_odd) = (order.to_vec(), false);
    for i in 0..order.len() {
        while order[i] != i {
            let to: usize = order[i];
            order.swap(i, to);
            is_odd = !is_odd;
        }
    }
    is_odd
}

#[test]
fn places_neighbours_and_parity_show_no_pattern() {
    for (len, seeds) in [(40, 600), (257, 600), (1024, 200)] {
        let all: Vec<Vec<usize>> = permutations(len, seeds);
        let distance = |a: usize, b: usize| (a + len - b) % len;
        assert_uniform(2, all.iter().map(|order| is_odd(order)));
        assert_uniform(len, all.iter().flat_map(|order| (0..len).map(|i| distance(order[i], i))));
        let places = all.iter().flat_map(|order| (0..8).map(|i| (i, order[i] * 8 / len)));
        assert_uniform(64, places);
        for gap in [1, 32] {
            let pairs = all.iter().flat_map(|order| order.iter().zip(&order[gap..]));
            assert_uniform(len - 1, pairs.map(|(a, b)| distance(*a, *b)));
        }
        let across_seeds = all.chunks(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
        assert_uniform(len, across_seeds.map(|(a, b)| distance(*a, *b)));
    }
}
