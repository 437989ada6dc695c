//! The time of a process's first sort, with an empty kernel cache and with a warm one.

use std::error::Error;
use std::process::{Command, Stdio};
use std::time::Instant;

use hipthrust::{DeviceVec, Policy, device_fn};

use crate::inputs::generate;
use crate::inputs::random::mix;
use crate::item::Item;

/// In a child, the number of the case to run.
const CASE: &str = "HIPTHRUST_BENCH_FIRST_CALL";

type Sort = fn(&Policy, usize) -> hipthrust::Result<f64>;

/// Each case's name, its power of two, and what times it.
const CASES: [(&str, u32, Sort); 5] = {
    let narrow: Sort = |p, len| time(p, len, |bits| bits as u32, |keys| hipthrust::sort(p, keys));
    let wide: Sort = |p, len| time(p, len, |bits| bits, |keys| hipthrust::sort(p, keys));
    let compared: Sort = |p, len| {
        let order = device_fn!(|a: &u64, b: &u64| a.reverse_bits() < b.reverse_bits());
        time(p, len, |bits| bits, |keys| hipthrust::sort_with(p, keys, order))
    };
    [
        ("u32", 10, narrow),
        ("u32", 20, narrow),
        ("u32", 24, narrow),
        ("u64", 24, wide),
        ("u64 by a comparator", 24, compared),
    ]
};

/// The milliseconds that one sort of random keys takes.
fn time<T: Item>(
    policy: &Policy,
    len: usize,
    key: fn(u64) -> T,
    sort: impl FnOnce(&mut DeviceVec<T>) -> hipthrust::Result<()>,
) -> hipthrust::Result<f64> {
    let keys: Vec<T> = generate(len, &|i, _| key(mix(i as u64)));
    let (mut keys, start) = (DeviceVec::from_slice(policy, &keys)?, Instant::now());
    sort(&mut keys).map(|()| start.elapsed().as_secs_f64() * 1e3)
}

pub fn print(policy: &Policy) -> Result<(), Box<dyn Error>> {
    if let Ok(case) = std::env::var(CASE) {
        env_logger::init();
        let (_, power, sort) = CASES[case.parse::<usize>()?];
        print!("{:.1}", sort(policy, 1 << power)?);
        return Ok(());
    }
    println!("On {policy}:\n\n| Keys | Size | Empty cache (ms) | Warm cache (ms) |");
    println!("| --- | --- | --- | --- |");
    for (case, (name, power, _)) in CASES.into_iter().enumerate() {
        let cache = tempfile::tempdir()?;
        let mut child = Command::new(std::env::current_exe()?);
        // NVRTC has a disk cache of its own, which the last setting turns off.
        child
            .arg("--first-call")
            .env(CASE, case.to_string())
            .env("HIPTHRUST_CACHE", cache.path())
            .env("CUDA_CACHE_DISABLE", "1");
        let mut time = || -> Result<String, Box<dyn Error>> {
            let output = child.stderr(Stdio::inherit()).output()?;
            match output.status.success() {
                true => Ok(String::from_utf8(output.stdout)?),
                false => Err("the first call failed".into()),
            }
        };
        println!("| {name} | 2^{power} | {} | {} |", time()?, time()?);
    }
    Ok(())
}
