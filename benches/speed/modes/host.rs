//! Sorts of host data by the wall clock: there and back, in pieces, and on the CPU.

use std::error::Error;
use std::ptr::null_mut;
use std::time::Instant;

use hipthrust::{DeviceOrd, Policy};
use rayon::prelude::*;

use crate::inputs::generate;
use crate::inputs::random::mix;
use crate::peer::{self, ABSENT, Job, peer};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The median time in ms of sorting a fresh copy of `input`, after one run to warm up.
fn median<T: Copy + Send + Sync + PartialOrd>(
    input: &[T],
    runs: usize,
    sort: impl Fn(&mut [T]) -> hipthrust::Result<()>,
) -> Result<f64> {
    let (mut times, mut items) = (Vec::<f64>::new(), input.par_iter().copied().collect::<Vec<T>>());
    for _ in 0..=runs {
        items
            .par_chunks_mut(1 << 16)
            .zip(input.par_chunks(1 << 16))
            .for_each(|(to, from)| to.copy_from_slice(from));
        let start = Instant::now();
        sort(&mut items)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    if !items.par_windows(2).all(|pair| pair[0] <= pair[1]) {
        return Err("a result is out of order".into());
    }
    times[1..].sort_by(f64::total_cmp);
    Ok(times[1 + runs / 2])
}

fn row(work: &str, ours: f64, against: &str, theirs: f64) {
    println!("| {work} | {ours:.1} | {against} | {theirs:.1} | {:.2} |", theirs / ours);
}

fn uniform(len: usize) -> Vec<u64> {
    generate(len, &|i, _| mix(i as u64))
}

/// Thrust copies the keys to a `device_vector`, sorts them, and copies them back.
fn with_thrust(keys: &mut [u64]) -> Option<()> {
    let mut job = Job {
        temp: null_mut(),
        temp_bytes: 0,
        keys_in: keys.as_ptr().cast(),
        keys_out: keys.as_mut_ptr().cast(),
        values_in: null_mut(),
        values_out: null_mut(),
        len: keys.len(),
        stream: null_mut(),
        offsets: null_mut(),
        segments: 0,
        count: null_mut(),
    };
    // SAFETY: it sorts so many host keys in place.
    let code: i32 = unsafe { peer!(peer_thrust_host_u64)?(&mut job) };
    (code != ABSENT).then(|| peer::check(code))
}

fn there_and_back(policy: &Policy) -> Result<()> {
    for (name, len) in [("1M", 1_000_000), ("10M", 10_000_000), ("100M", 100_000_000)] {
        let keys: Vec<u64> = uniform(len);
        let ours: f64 = median(&keys, 5, |keys| hipthrust::sort(policy, keys))?;
        let thrust = |keys: &mut [u64]| {
            with_thrust(keys).unwrap_or_default();
            Ok(())
        };
        let theirs: f64 =
            if with_thrust(&mut [0]).is_some() { median(&keys, 5, thrust)? } else { f64::NAN };
        row(&format!("A `Vec` of {name} u64"), ours, "Thrust", theirs);
    }
    Ok(())
}

fn in_pieces(policy: &Policy) -> Result<()> {
    let keys: Vec<u64> = uniform(1 << 30);
    let limited: Policy = policy.memory_limit(size_of_val(&keys[..]) / 8);
    let work: &str = "2^30 u64 in an eighth of their size";
    let ours: f64 = median(&keys, 3, |keys| hipthrust::sort(&limited, keys))?;
    row(
        work,
        ours,
        "Our sort with no limit",
        median(&keys, 3, |keys| hipthrust::sort(policy, keys))?,
    );
    let rayon = |keys: &mut [u64]| {
        keys.par_sort_unstable();
        Ok(())
    };
    row(work, ours, "`rayon`'s `par_sort_unstable`", median(&keys, 1, rayon)?);
    Ok(())
}

/// benches/peer/numpy_sort.py times NumPy on keys of the same kinds.
fn on_cpu<T: DeviceOrd + PartialOrd>(name: &str, keys: &[T]) -> Result<()> {
    for threads in [1, rayon::current_num_threads()] {
        let (pool, cpu) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build()?, Policy::cpu());
        let ours: f64 = median(keys, 5, |keys| pool.install(|| hipthrust::sort(&cpu, keys)))?;
        println!("| 2^24 {name} on the CPU, {threads} threads | {ours:.1} | | | |");
    }
    Ok(())
}

/// Runs those of `link`, `pieces` and `cpu` that the command line names, or else all.
pub fn print(policy: &Policy) -> Result<()> {
    let names: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wants = |name: &str| names.is_empty() || names.iter().any(|word| word == name);
    println!(
        "On {policy}:\n\n| Work | Ours (ms) | Against | Theirs (ms) | Speed-up |\n| --- | --- | --- | --- | --- |"
    );
    if wants("link") {
        there_and_back(policy)?;
    }
    if wants("pieces") {
        in_pieces(policy)?;
    }
    if wants("cpu") {
        let unit = |i: usize| ((mix(i as u64) >> 11) + 1) as f64 / (1u64 << 53) as f64;
        let normal = |i: usize, _| {
            (-2.0 * unit(2 * i).ln()).sqrt() * (std::f64::consts::TAU * unit(2 * i + 1)).cos()
        };
        on_cpu("uniform u32", &generate(1 << 24, &|i, _| mix(i as u64) as u32))?;
        on_cpu("normal f64", &generate(1 << 24, &normal))?;
    }
    Ok(())
}
