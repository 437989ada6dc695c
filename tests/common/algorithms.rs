//! One call of each algorithm, with its meaning in plain Rust. A new algorithm is listed here once.
//!
//! The suite compares each call with its meaning, and requires that together they reach every
//! kernel. The emulator's tests fail each of their allocations and launches, and plant faults in
//! them. `ci/check-amd` compiles their kernels.

use std::cmp::Reverse;

use hipthrust::op::{Max, Plus};
use hipthrust::order::{Bits, Project};
use hipthrust::{Counting, LocalPositions, Map, Policy, Result, Rows, Zip, device_fn};

/// Columns in host memory, so that a test can see whether a call changed them.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    /// Four different keys, so that there are ties and runs.
    pub keys: Vec<u32>,
    pub values: Vec<u32>,
    /// Wide enough for a sample sort.
    pub wide: Vec<u64>,
    /// Too big for a sort's passes to move.
    pub records: Vec<[u32; 17]>,
    /// A permutation of the positions.
    pub map: Vec<u32>,
    pub bins: [u32; 4],
    /// What the call returned.
    pub answer: Option<usize>,
}

impl Data {
    pub fn new(len: usize) -> Self {
        let mut rng = super::rng();
        let mut map: Vec<u32> = (0..len as u32).collect();
        rng.shuffle(&mut map);
        Self {
            keys: (0..len).map(|_| rng.u32(..4) << 28).collect(),
            values: (0..len).map(|_| rng.u32(..)).collect(),
            records: (0..len).map(|_| [rng.u32(..); 17]).collect(),
            wide: (0..len).map(|_| rng.u64(..)).collect(),
            map,
            bins: [9; 4],
            answer: None,
        }
    }

    fn len(&self) -> usize {
        self.keys.len()
    }

    /// Two short segments, and one of all the rest.
    fn offsets(&self) -> [usize; 4] {
        [0, 3, 50, usize::MAX].map(|offset| offset.min(self.len()))
    }

    fn segments(&self) -> impl Iterator<Item = &[u32]> {
        (0..3).map(|i| &self.values[self.offsets()[i]..self.offsets()[i + 1]])
    }

    fn segment_of(&self, position: usize) -> usize {
        self.offsets().partition_point(|offset| *offset <= position)
    }

    /// The positions, in the stable order of `key`.
    fn order<K: Ord>(&self, key: impl Fn(usize) -> K) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.len()).collect();
        order.sort_by_key(|i| key(*i));
        order
    }

    /// Writes the `k` greatest keys of a segment, and their positions in it.
    fn top(&self, segment: std::ops::Range<usize>, k: usize, to: (&mut [u32], &mut [u32])) {
        let keys: &[u32] = &self.keys[segment];
        let mut order: Vec<usize> = (0..keys.len()).collect();
        order.sort_by_key(|i| Reverse(keys[*i]));
        order.truncate(k);
        write(to.0, pick(keys, &order));
        write(to.1, order.iter().map(|i| *i as u32));
    }

    /// Long runs of equal keys, in falling order.
    fn falling(&self) -> Vec<u32> {
        (0..self.values.len() as u32).map(|i| !(i / 3000).wrapping_mul(0x0101_0101)).collect()
    }

    /// Whether a run of equal keys starts here.
    fn is_head(&self, position: usize) -> bool {
        position == 0 || self.keys[position] != self.keys[position - 1]
    }

    fn heads(&self) -> Vec<usize> {
        (0..self.len()).filter(|i| self.is_head(*i)).collect()
    }

    /// The values, cut into runs of equal keys.
    fn runs(&self) -> Vec<Vec<u32>> {
        let mut values = self.values.iter().copied();
        let runs = self.keys.chunk_by(u32::eq);
        runs.map(|run| values.by_ref().take(run.len()).collect()).collect()
    }
}

/// Writes `items` over the start of `column`, and gives their number.
fn write<T>(column: &mut [T], items: impl IntoIterator<Item = T>) -> Option<usize> {
    Some(column.iter_mut().zip(items).map(|(slot, item)| *slot = item).count())
}

fn pick<T: Copy>(items: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|i| items[*i]).collect()
}

/// Each item folded with all before it, after `first` itself.
fn folds<T: Copy>(first: T, items: &[T], op: fn(T, T) -> T) -> Vec<T> {
    let rest = items.iter().scan(first, |total, item| {
        *total = op(*total, *item);
        Some(*total)
    });
    [first].into_iter().chain(rest).collect()
}

fn sums(first: u32, items: &[u32]) -> Vec<u32> {
    folds(first, items, u32::wrapping_add)
}

pub struct Algorithm {
    /// The function's name, and then a word or two if it is listed more than once.
    pub name: &'static str,
    pub call: fn(&Policy, &mut Data) -> Result<()>,
    meaning: fn(&Data, &mut Data),
}

impl Algorithm {
    pub fn named(name: &str) -> &'static Self {
        let found = ALGORITHMS.iter().find(|algorithm| algorithm.name == name);
        found.unwrap_or_else(|| panic!("{name:?} is not in tests/common/algorithms.rs"))
    }

    /// What the call must leave of `input`.
    pub fn expected(&self, input: &Data) -> Data {
        let mut data: Data = input.clone();
        (self.meaning)(input, &mut data);
        data
    }
}

/// Each entry is `name: call => meaning;`. Both change `d`, and the meaning may read `old`, which
/// is `d` as it was before.
macro_rules! algorithms {
    (|$p:ident, $d:ident, $old:ident| $($name:literal: $call:expr => $meaning:expr;)*) => {
        &[$(Algorithm {
            name: $name,
            call: |$p, $d| {
                $call;
                Ok(())
            },
            meaning: |#[allow(unused_variables)] $old, $d| {
                $meaning;
            },
        }),*]
    };
}

pub const ALGORITHMS: &[Algorithm] = algorithms! { |p, d, old|
    "sort": hipthrust::sort(p, &mut d.values)?
        => d.values.sort();
    "sort by projection": hipthrust::sort_with(p, &mut d.records, Project(device_fn!(|x: &[u32; 17]| x[0])))?
        => d.records.sort_by_key(|x| x[0]);
    "sort by comparator": hipthrust::sort_with(p, &mut d.values, device_fn!(|a: &u32, b: &u32| a < b))?
        => d.values.sort();
    "sort by two digits": hipthrust::sort_with(p, &mut d.keys, Bits(16..32))?
        => d.keys.sort();
    "sort of wide keys": hipthrust::sort(p, &mut d.wide)?
        => d.wide.sort();
    "sort of wide keys by comparator": hipthrust::sort_with(p, (&d.wide.clone(), &mut d.wide), device_fn!(|a: &u64, b: &u64| a < b))?
        => d.wide.sort();
    "sort by a field": hipthrust::sort_with(p, &mut d.records, device_fn!(|a: &[u32; 17], b: &[u32; 17]| a[0] < b[0]))?
        => d.records.sort_by_key(|x| x[0]);
    "sort_by_key": hipthrust::sort_by_key(p, &mut d.keys, &mut d.values)?
        => (d.keys.sort(), d.values = pick(&old.values, &old.order(|i| old.keys[i])));
    "sort_by_key of runs": hipthrust::sort_by_key(p, &mut d.falling(), &mut d.map)?
        => d.map = { let keys = old.falling(); pick(&old.map, &old.order(|i| keys[i])) };
    "argsort": hipthrust::argsort(p, &d.records, &mut d.values)?
        => write(&mut d.values, old.order(|i| old.records[i]).iter().map(|i| *i as u32));
    "segmented_sort": {
        let offsets = d.offsets();
        hipthrust::segmented_sort(p, (&d.keys, &mut d.values), &offsets)?
    } => d.values = pick(&old.keys, &old.order(|i| (old.segment_of(i), old.keys[i])));
    "segmented_sort of many segments": {
        let offsets = Vec::from_iter((0..(d.len() / 8).max(1)).chain([d.len()]));
        hipthrust::segmented_sort(p, &mut d.values, &offsets)?
    } => d.values[(old.len() / 8).saturating_sub(1)..].sort();
    "segmented_sort_by_key of rows": {
        let (len, order) = (d.len() / 9 * 9, device_fn!(|a: &u32, b: &u32| a < b));
        hipthrust::segmented_sort_by_key_with(p, &mut d.keys[..len], LocalPositions(&mut d.map[..len]), Rows(9), order)?
    } => {
        let order = &old.order(|i| (i / 9, old.keys[i]))[..old.len() / 9 * 9];
        (write(&mut d.keys, pick(&old.keys, order)), write(&mut d.map, order.iter().map(|i| *i as u32 % 9)))
    };
    "segmented_sort_by_key": {
        let (offsets, order) = (d.offsets(), device_fn!(|a: &u32, b: &u32| a > b));
        hipthrust::segmented_sort_by_key_with(p, &mut d.keys, Zip((&mut d.values, &mut d.map)), &offsets, order)?
    } => {
        let order = old.order(|i| (old.segment_of(i), Reverse(old.keys[i])));
        [d.keys, d.values, d.map] = [&old.keys, &old.values, &old.map].map(|column| pick(column, &order));
    };

    "segmented_reduce": hipthrust::segmented_reduce(p, &d.values, &d.offsets(), 7, Plus, &mut d.bins[..3])?
        => write(&mut d.bins, old.segments().map(|items| sums(7, items)[items.len()]));
    "segmented_reduce of rows": {
        let rows = d.len() / 9;
        hipthrust::segmented_reduce(p, &d.values[..9 * rows], Rows(9), 7, Plus, &mut d.map[..rows])?
    } => write(&mut d.map, old.values.chunks_exact(9).map(|row| sums(7, row)[9]));
    "segmented_inclusive_scan": {
        let offsets = d.offsets();
        hipthrust::segmented_inclusive_scan(p, (&d.values, &mut d.map), &offsets, Plus)?
    } => write(&mut d.map, old.segments().flat_map(|items| sums(0, items).split_off(1)));
    "segmented_exclusive_scan": {
        let len = d.len() / 9 * 9;
        hipthrust::segmented_exclusive_scan(p, &mut d.values[..len], Rows(9), 7, Plus)?
    } => write(&mut d.values, old.values.chunks_exact(9).flat_map(|row| sums(7, &row[..8])));

    "top_k": {
        let k = d.len().min(9);
        hipthrust::top_k(p, &d.keys, k, &mut d.values[..k], &mut d.map[..k])?
    } => old.top(0..old.len(), 9, (&mut d.values, &mut d.map));
    "top_k of half": {
        let k = d.len() / 2;
        hipthrust::top_k(p, &d.keys, k, &mut d.values[..k], &mut d.map[..k])?
    } => old.top(0..old.len(), old.len() / 2, (&mut d.values, &mut d.map));
    "segmented_top_k": {
        let (offsets, k) = (d.offsets(), (d.len() / 3).min(5));
        hipthrust::segmented_top_k(p, &d.keys, &offsets, k, &mut d.values[..3 * k], &mut d.map[..3 * k])?
    } => for (i, ends) in old.offsets().windows(2).enumerate() {
        let k = (old.len() / 3).min(5);
        old.top(ends[0]..ends[1], k, (&mut d.values[i * k..], &mut d.map[i * k..]));
    };
    "segmented_top_k of narrow rows": {
        let rows = d.len() / 4;
        hipthrust::segmented_top_k(p, &d.keys[..4 * rows], hipthrust::Rows(4), 1, &mut d.values[..rows], &mut d.map[..rows])?
    } => (0..old.len() / 4).for_each(|i| old.top(4 * i..4 * i + 4, 1, (&mut d.values[i..], &mut d.map[i..])));
    "select_nth": if d.len() > 0 { d.answer = Some(hipthrust::select_nth(p, &d.keys, d.len() / 2)?.1) }
        => d.answer = old.order(|i| old.keys[i]).get(old.len() / 2).copied();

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
    "upper_bound": hipthrust::upper_bound(p, &[1 << 28, 3 << 28], &d.keys, &mut d.values)?
        => write(&mut d.values, old.keys.iter().map(|x| [1 << 28, 3 << 28].partition_point(|y| y <= x) as u32));
    "merge": {
        let (half, mut first) = (d.len() / 2, d.map.clone());
        first[..half].sort();
        hipthrust::merge(p, &first[..half], Counting(half as u32..d.len() as u32), &mut d.values)?
    } => {
        d.values = old.map[..old.len() / 2].iter().copied().chain(old.len() as u32 / 2..old.len() as u32).collect();
        d.values.sort();
    };
};
