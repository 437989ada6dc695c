//! Expansions, shuffles and scattered folds.

use hipthrust::Zip;
use hipthrust::op::Plus;

use super::*;

/// From none to two, with no more in all than there are items.
fn counts(data: &Data) -> Vec<u32> {
    (0..data.len() as u32).map(|i| [1, 0, 0, 2][i as usize % 4]).collect()
}

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

fn split_mix(mut state: u64) -> impl FnMut() -> u64 {
    move || {
        state = state.wrapping_add(GOLDEN_RATIO);
        let steps = [(30, 0xbf58_476d_1ce4_e5b9), (27, 0x94d0_49bb_1331_11eb), (31, 1)];
        steps.into_iter().fold(state, |x, (shift, factor)| (x ^ x >> shift).wrapping_mul(factor))
    }
}

/// Where each item of a shuffle comes from. It moves whole arrays, where the library follows one
/// position at a time.
fn shuffled(len: usize, seed: u64) -> Vec<usize> {
    let state: u64 = split_mix(seed)();
    if len <= 256 {
        let (mut next, mut order) = (split_mix(state.wrapping_add(len as u64)), Vec::new());
        for i in 0..len {
            order.push(i);
            order.swap(i, ((u128::from(next()) * (i as u128 + 1)) >> 64) as usize);
        }
        return order;
    }
    let width: usize = (1..).map(|bits| 1 << bits).find(|width| width * width >= len).unwrap();
    let (height, mut next) = (len.div_ceil(width), split_mix(state));
    let turn = |line: usize, key: u64, count: usize| {
        let salt: u64 = (len as u64).wrapping_mul(GOLDEN_RATIO) >> 32;
        let x: u32 = ((line as u64 ^ key ^ salt) as u32).wrapping_mul(0x85eb_ca6b);
        ((x ^ x >> 15).wrapping_mul(0xc2b2_ae35) as usize * count) >> 32
    };
    let mut grid: Vec<usize> = (0..width * height).collect();
    let keys: Vec<u64> = (0..6).map(|_| next()).collect();
    for key in keys.into_iter().rev() {
        let below = |i: usize| (i + turn(i % width, key >> 32, height) * width) % grid.len();
        grid = (0..grid.len()).map(|i| grid[below(i)]).collect();
        (0..).zip(grid.chunks_mut(width)).for_each(|(y, row)| row.rotate_left(turn(y, key, width)));
    }
    let walk = |i: usize| std::iter::successors(Some(grid[i]), |at| Some(grid[*at]));
    (0..len).map(|i| walk(i).find(|at| *at < len).unwrap()).collect()
}

pub const CALLS: &[Algorithm] = algorithms! { |p, d, old|
    "expand": d.answer = Some(hipthrust::expand(p, &counts(d), Zip((&mut d.map, &mut d.values)))?) => {
        let counts = (0..).zip(counts(old));
        write(&mut d.map, counts.clone().flat_map(|(i, count)| (0..count).map(move |_| i)));
        d.answer = write(&mut d.values, counts.flat_map(|(_, count)| 0..count))
    };
    "shuffle": hipthrust::shuffle(p, &mut d.values, 7)?
        => d.values = pick(&old.values, &shuffled(old.len(), 7));
    "scatter_reduce": hipthrust::scatter_reduce(p, &d.values, &counts(d), &mut d.bins, Plus)?
        => for (value, bin) in old.values.iter().zip(counts(old)) {
            d.bins[bin as usize] = d.bins[bin as usize].wrapping_add(*value);
        };
};
