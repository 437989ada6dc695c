//! Updates in place, under a mask, and through atomics.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use hipthrust::op::Plus;
use hipthrust::{DeviceVec, Zip, device_fn};

use super::*;

fn mask(d: &Data) -> Vec<bool> {
    d.keys.iter().map(|key| *key != 0).collect()
}

/// The positions that the mask chooses, each with its index.
fn chosen(d: &Data) -> impl Iterator<Item = (usize, usize)> {
    (0..d.len()).filter(|i| d.keys[*i] != 0).map(|i| (i, d.map[i] as usize))
}

pub const CALLS: &[Algorithm] = algorithms! { |p, d, old|
    "update": hipthrust::update(p, &mut d.wide, &d.values, device_fn!(|x: &u64, y: &u32| x ^ *y as u64))?
        => write(&mut d.wide, old.wide.iter().zip(&old.values).map(|(x, y)| x ^ u64::from(*y)));
    "for_each": {
        let mut bins = DeviceVec::from_slice(p, &d.bins)?;
        let count = device_fn!([bins: &[AtomicU32]] |key: &u32| {
            bins[*key as usize >> 28].fetch_add(1, Relaxed);
        });
        hipthrust::for_each(p, &d.keys, count)?;
        d.bins.copy_from_slice(&bins.to_vec()?)
    } => old.keys.iter().for_each(|key| d.bins[*key as usize >> 28] += 1);
    "gather_if": hipthrust::gather_if(p, &d.map, &mask(d), &d.keys, &mut d.values)?
        => chosen(old).for_each(|(i, index)| d.values[i] = old.keys[index]);
    "scatter_if": hipthrust::scatter_if(p, &d.records.clone(), &d.map, &mask(d), &mut d.records)?
        => chosen(old).for_each(|(i, index)| d.records[index] = old.records[i]);
    "reduce of tuples": {
        let (low, high) = hipthrust::reduce(p, Zip((&d.values, &d.wide)), (0, 0), Plus)?;
        d.answer = Some(low as usize ^ high as usize)
    } => {
        let high: u64 = old.wide.iter().copied().fold(0, u64::wrapping_add);
        d.answer = Some(sums(0, &old.values)[old.len()] as usize ^ high as usize)
    };
};
