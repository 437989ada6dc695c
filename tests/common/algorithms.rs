//! One call of each algorithm, for the tests that must leave none out.

use hipthrust::op::{Max, Plus};
use hipthrust::order::Project;
use hipthrust::{Map, Policy, Result, Zip, device_fn};

/// Columns in host memory, so that a test can see whether a call changed them.
#[derive(Clone, Debug, PartialEq)]
pub struct Data {
    pub keys: Vec<u32>,
    pub values: Vec<u32>,
    pub records: Vec<[u32; 17]>,
    /// A permutation of the positions.
    pub map: Vec<u32>,
    pub answer: usize,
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
            map,
            answer: 0,
        }
    }

    fn offsets(&self) -> [usize; 4] {
        [0, 3, 50, self.keys.len()]
    }
}

pub type Algorithm = fn(&Policy, &mut Data) -> Result<()>;

macro_rules! calls {
    (|$p:ident, $d:ident| $($name:literal: $call:expr;)*) => {
        &[$(($name, |$p, $d| {
            $call;
            Ok(())
        })),*]
    };
}

pub const SORTS: &[(&str, Algorithm)] = calls! { |p, d|
    "radix sort": hipthrust::sort_by_key(p, &mut d.keys, &mut d.values)?;
    "radix sort by index": hipthrust::sort_with(p, &mut d.records, Project(device_fn!(|x: &[u32; 17]| x[0])))?;
    "merge sort": hipthrust::sort_with(p, &mut d.values, device_fn!(|a: &u32, b: &u32| a < b))?;
    "merge sort of fields": hipthrust::sort_with(p, &mut d.records, device_fn!(|a: &[u32; 17], b: &[u32; 17]| a[0] < b[0]))?;
    "argsort": hipthrust::argsort(p, &d.records, &mut d.values)?;
};

pub const OTHERS: &[(&str, Algorithm)] = calls! { |p, d|
    "fill": hipthrust::fill(p, &mut d.records, [7; 17])?;
    "sequence": hipthrust::sequence(p, &mut d.values)?;
    "tabulate": hipthrust::tabulate(p, &mut d.values, device_fn!(|i: &u32| i * 3))?;
    "copy": hipthrust::copy(p, &d.keys, &mut d.values)?;
    "reverse": hipthrust::reverse(p, &mut d.values)?;
    "transform": hipthrust::transform(p, &mut d.values, device_fn!(|x: &u32| x / 3))?;
    "gather": hipthrust::gather(p, &d.map, &d.keys, &mut d.values)?;
    "scatter": hipthrust::scatter(p, &d.records.clone(), &d.map, &mut d.records)?;
    "reduce": d.answer = hipthrust::reduce(p, &d.values, 0, Plus)? as usize;
    "count_if": d.answer = hipthrust::count_if(p, &d.values, device_fn!(|x: &u32| x % 2 == 0))?;
    "min_element": d.answer = hipthrust::min_element(p, &d.values)?.unwrap_or(0);
    "max_element": d.answer = hipthrust::max_element(p, &d.values)?.unwrap_or(0);
    "is_sorted": d.answer = 1 + usize::from(hipthrust::is_sorted(p, &d.values)?);
    "inclusive_scan": hipthrust::inclusive_scan(p, &mut d.values, Plus)?;
    "exclusive_scan": hipthrust::exclusive_scan(p, &mut d.records, [0; 17], Max)?;
    "inclusive_scan_by_key": hipthrust::inclusive_scan_by_key(p, &d.keys, &mut d.values, Plus)?;
    "exclusive_scan_by_key": hipthrust::exclusive_scan_by_key(p, &d.keys, &mut d.values, 1, Plus)?;
    "copy_if": d.answer = hipthrust::copy_if(p, &d.values, &mut d.keys[1..], device_fn!(|x: &u32| x % 2 == 0))?;
    "remove_if": d.answer = hipthrust::remove_if(p, &mut d.values, device_fn!(|x: &u32| x % 2 == 0))?;
    "stable_partition": d.answer = hipthrust::stable_partition(p, &mut d.values, device_fn!(|x: &u32| x % 2 == 0))?;
    "unique": d.answer = hipthrust::unique(p, &mut d.keys)?;
    "unique_by_key": d.answer = hipthrust::unique_by_key(p, &mut d.keys, &mut d.records)?;
    "reduce_by_key": d.answer = hipthrust::reduce_by_key(p, &mut d.keys, &mut d.values, Plus)?;
    "run_length_encode": d.answer = hipthrust::run_length_encode(p, &mut d.keys, &mut d.values)?;
    "lower_bound": hipthrust::lower_bound(p, &[1 << 28, 3 << 28], &d.keys, &mut d.values)?;
    "upper_bound": hipthrust::upper_bound(p, &[1 << 28, 3 << 28], &d.keys, &mut d.values)?;
    "merge": hipthrust::merge(p, &[5, 9], hipthrust::Counting(2..d.keys.len() as u32), &mut d.values)?;
    "histogram": hipthrust::histogram(p, Map(&d.keys, device_fn!(|x: &u32| x >> 28)), &mut d.values[..4])?;
        "segmented_sort": {
        let offsets = d.offsets();
        hipthrust::segmented_sort(p, (&d.keys, &mut d.values), &offsets)?
    };
"segmented_sort_by_key": {
        let (offsets, order) = (d.offsets(), device_fn!(|a: &u32, b: &u32| a > b));
        hipthrust::segmented_sort_by_key_with(p, &mut d.keys, Zip((&mut d.values, &mut d.map)), &offsets, order)?
    };
};
