//! The time of a process's first sort, with an empty kernel cache and with a warm one.

use std::error::Error;
use std::process::{Command, Stdio};
use std::time::Instant;

use hipthrust::{DeviceVec, Policy};

use crate::inputs::generate;
use crate::inputs::random::mix;

/// In a child, the power of two to sort.
const SIZE: &str = "HIPTHRUST_BENCH_FIRST_CALL";

pub fn print(policy: &Policy) -> Result<(), Box<dyn Error>> {
    if let Ok(size) = std::env::var(SIZE) {
        env_logger::init();
        let keys: Vec<u32> = generate(1 << size.parse::<u32>()?, &|i, _| mix(i as u64) as u32);
        let (mut keys, start) = (DeviceVec::from_slice(policy, &keys)?, Instant::now());
        hipthrust::sort(policy, &mut keys)?;
        print!("{:.1}", start.elapsed().as_secs_f64() * 1e3);
        return Ok(());
    }
    println!("On {policy}:\n\n| Size | Empty cache (ms) | Warm cache (ms) |\n| --- | --- | --- |");
    for size in [10, 20, 24] {
        let cache = tempfile::tempdir()?;
        let mut child = Command::new(std::env::current_exe()?);
        // NVRTC has a disk cache of its own, which the last setting turns off.
        child
            .arg("--first-call")
            .env(SIZE, size.to_string())
            .env("HIPTHRUST_CACHE", cache.path())
            .env("CUDA_CACHE_DISABLE", "1");
        let mut time = || -> Result<String, Box<dyn Error>> {
            let output = child.stderr(Stdio::inherit()).output()?;
            match output.status.success() {
                true => Ok(String::from_utf8(output.stdout)?),
                false => Err("the first call failed".into()),
            }
        };
        println!("| 2^{size} | {} | {} |", time()?, time()?);
    }
    Ok(())
}
