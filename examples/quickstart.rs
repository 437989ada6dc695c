//! Sorts numbers, then structs by a comparator, on the best device there is, and checks both.

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use hipthrust::order::Less;
use hipthrust::{DeviceType, DeviceVec, Order, Policy, algorithm, device_fn};

#[derive(Clone, Copy, PartialEq, DeviceType)]
struct Hit {
    score: f32,
    doc: u32,
}

/// Sorts `items` on the device, prints the rate, and returns the result.
fn timed<T: DeviceType, O: Order<T>>(
    p: &Policy,
    what: &str,
    items: &[T],
    order: O,
) -> hipthrust::Result<Vec<T>> {
    // The first call compiles its kernels, or finds them in the cache.
    hipthrust::sort_with(p, &mut DeviceVec::from_slice(p, items)?, &order)?;

    let mut data: DeviceVec<T> = DeviceVec::from_slice(p, items)?;
    let start = Instant::now();
    hipthrust::sort_with(p, &mut data, &order)?;
    let rate: f64 = items.len() as f64 / start.elapsed().as_secs_f64() / 1e6;
    println!("{} {what}: {:?} sort, {rate:.1} million a second", items.len(), algorithm::<T, O>());
    data.to_vec()
}

fn run() -> Result<(), Box<dyn Error>> {
    const LEN: usize = 1 << 20;
    let p = Policy::auto()?;
    println!("device: {p}");

    let mut numbers: Vec<u32> = (0..LEN).map(|_| fastrand::u32(..)).collect();
    let sorted_numbers: Vec<u32> = timed(&p, "numbers", &numbers, Less)?;
    numbers.sort();

    let mut hits: Vec<Hit> =
        (0..LEN).map(|_| Hit { score: fastrand::f32(), doc: fastrand::u32(..) }).collect();
    let best_first =
        device_fn!(|a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then(a.doc.cmp(&b.doc)));
    let sorted_hits: Vec<Hit> = timed(&p, "structs", &hits, best_first)?;
    hits.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.doc.cmp(&b.doc)));

    if sorted_numbers != numbers || sorted_hits != hits {
        return Err("a result differs from std's".into());
    }
    println!("both results equal std's");
    Ok(())
}

fn main() -> ExitCode {
    // `RUST_LOG=debug` shows each compile and cache hit.
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("warn"));
    run()
        .map_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
