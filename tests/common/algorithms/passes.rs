//! Maps, folds, scans, compactions and searches.

use hipthrust::op::{Max, Plus};
use hipthrust::{Counting, DeviceVec, Map, Prefix, device_fn};

use super::*;

pub const CALLS: &[Algorithm] = algorithms! { |p, d, old|
    "fill": hipthrust::fill(p, &mut d.records, [7; 17])?
        => d.records.fill([7; 17]);
    "sequence": hipthrust::sequence(p, &mut d.values)?
        => write(&mut d.values, 0..);
    "tabulate": hipthrust::tabulate(p, &mut d.values, device_fn!(|i: &u32| i * 3))?
        => write(&mut d.values, (0..).step_by(3));
    "copy": hipthrust::copy(p, &d.keys, &mut d.values)?
        => d.values.copy_from_slice(&old.keys);
    "reverse": hipthrust::reverse(p, &mut d.values)?
        => d.values.reverse();
    "transform": hipthrust::transform(p, &mut d.values, device_fn!(|x: &u32| x / 3))?
        => write(&mut d.values, old.values.iter().map(|x| x / 3));
    "gather": hipthrust::gather(p, &d.map, &d.keys, &mut d.values)?
        => write(&mut d.values, old.map.iter().map(|i| old.keys[*i as usize]));
    "scatter": hipthrust::scatter(p, &d.records.clone(), &d.map, &mut d.records)?
        => d.records = pick(&old.records, &old.order(|i| old.map[i]));

    "reduce": d.answer = Some(hipthrust::reduce(p, &d.values, 5, Plus)? as usize)
        => d.answer = sums(5, &old.values).pop().map(|sum| sum as usize);
    "count_if": d.answer = Some(hipthrust::count_if(p, &d.values, device_fn!(|x: &u32| x % 2 == 0))?)
        => d.answer = Some(old.values.iter().filter(|x| *x % 2 == 0).count());
    "min_element": d.answer = hipthrust::min_element(p, &d.keys)?
        => d.answer = (0..old.len()).min_by_key(|i| old.keys[*i]);
    "max_element": d.answer = hipthrust::max_element(p, &d.keys)?
        => d.answer = (0..old.len()).min_by_key(|i| Reverse(old.keys[*i]));
    "is_sorted": d.answer = Some(hipthrust::is_sorted(p, &d.values)?.into())
        => d.answer = Some(old.values.is_sorted().into());
    "histogram": hipthrust::histogram(p, Map(&d.keys, device_fn!(|x: &u32| x >> 28)), &mut d.bins)?
        => d.bins = [0, 1, 2, 3].map(|bin| old.keys.iter().filter(|x| *x >> 28 == bin).count() as u32);
    "histogram of many bins": hipthrust::histogram(p, Map(&d.map, device_fn!(|x: &u32| x / 3)), &mut d.values)?
        => (d.values.fill(0), old.map.iter().for_each(|x| d.values[*x as usize / 3] += 1));

    "inclusive_scan": hipthrust::inclusive_scan(p, &mut d.values, Plus)?
        => d.values = sums(0, &old.values).split_off(1);
    "inclusive_scan of a prefix": {
        let (len, mut temp) = (DeviceVec::from_slice(p, &[d.len() / 2])?, DeviceVec::filled(p, 0, 1 << 16)?);
        let mut values = DeviceVec::from_slice(p, &d.values)?;
        hipthrust::prim::inclusive_scan(p, Some(temp.slice_mut(..)), Prefix(&mut values, &len), Plus)?;
        d.values = values.to_vec()?;
    } => write(&mut d.values, sums(0, &old.values[..old.len() / 2]).split_off(1));
    "exclusive_scan": hipthrust::exclusive_scan(p, &mut d.records, [0; 17], Max)?
        => write(&mut d.records, folds([0; 17], &old.records, Ord::max));
    "inclusive_scan_by_key": hipthrust::inclusive_scan_by_key(p, &d.keys, &mut d.values, Plus)?
        => write(&mut d.values, old.runs().iter().flat_map(|run| sums(0, run).split_off(1)));
    "exclusive_scan_by_key": hipthrust::exclusive_scan_by_key(p, &d.keys, &mut d.values, 1, Plus)?
        => write(&mut d.values, old.runs().iter().flat_map(|run| sums(1, &run[..run.len() - 1])));

    "copy_if": d.answer = Some(hipthrust::copy_if(p, &d.values, &mut d.keys, device_fn!(|x: &u32| x % 2 == 0))?)
        => d.answer = write(&mut d.keys, old.values.iter().copied().filter(|x| x % 2 == 0));
    "remove_if": d.answer = Some(hipthrust::remove_if(p, &mut d.values, device_fn!(|x: &u32| x % 2 == 0))?)
        => d.answer = write(&mut d.values, old.values.iter().copied().filter(|x| x % 2 != 0));
    "stable_partition": d.answer = Some(hipthrust::stable_partition(p, &mut d.values, device_fn!(|x: &u32| x % 2 == 0))?)
        => (d.values.sort_by_key(|x| x % 2), d.answer = Some(d.values.partition_point(|x| x % 2 == 0)));
    "unique": d.answer = Some(hipthrust::unique(p, &mut d.keys)?)
        => d.answer = write(&mut d.keys, pick(&old.keys, &old.heads()));
    "unique_by_key": d.answer = Some(hipthrust::unique_by_key(p, &mut d.keys, &mut d.records)?) => {
        write(&mut d.keys, pick(&old.keys, &old.heads()));
        d.answer = write(&mut d.records, pick(&old.records, &old.heads()));
    };
    "reduce_by_key": d.answer = Some(hipthrust::reduce_by_key(p, &mut d.keys, &mut d.values, Plus)?) => {
        write(&mut d.keys, pick(&old.keys, &old.heads()));
        d.answer = write(&mut d.values, old.runs().iter().map(|run| sums(0, run)[run.len()]));
    };
    "run_length_encode": d.answer = Some(hipthrust::run_length_encode(p, &mut d.keys, &mut d.values)?) => {
        write(&mut d.keys, pick(&old.keys, &old.heads()));
        d.answer = write(&mut d.values, old.runs().iter().map(|run| run.len() as u32));
    };

    "lower_bound": hipthrust::lower_bound(p, &[1 << 28, 3 << 28], &d.keys, &mut d.values)?
        => write(&mut d.values, old.keys.iter().map(|x| [1 << 28, 3 << 28].partition_point(|y| y < x) as u32));
    "lower_bound of few needles": {
        let few: usize = d.len().min(9);
        hipthrust::lower_bound(p, Counting(0..d.len() as u32), &d.map[..few], &mut d.values[..few])?
    } => write(&mut d.values, old.map.iter().copied().take(9));
    "upper_bound": hipthrust::upper_bound(p, &[1 << 28, 3 << 28], &d.keys, &mut d.values)?
        => write(&mut d.values, old.keys.iter().map(|x| [1 << 28, 3 << 28].partition_point(|y| y <= x) as u32));
    "partition_point": {
        let is_below = device_fn!(|item: &u64, needle: &u32| item * 499_999 < *needle as u64);
        hipthrust::partition_point(p, hipthrust::Counting(0..9000u64), &d.values, &mut d.map, is_below)?
    } => write(&mut d.map, old.values.iter().map(|x| x.div_ceil(499_999)));
    "merge": {
        let (half, mut first) = (d.len() / 2, d.map.clone());
        first[..half].sort();
        hipthrust::merge(p, &first[..half], Counting(half as u32..d.len() as u32), &mut d.values)?
    } => {
        d.values = old.map[..old.len() / 2].iter().copied().chain(old.len() as u32 / 2..old.len() as u32).collect();
        d.values.sort();
    };
};
