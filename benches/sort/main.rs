//! Times the algorithms by device events, beside CUB or hipCUB under the `bench-peer` feature.
//!
//! With `--quick` or `--first-call` it prints one table. Otherwise it runs under `criterion`.

mod cases;
mod cpu;
mod first_call;
mod inputs;
mod merge_cases;
mod other_cases;
mod peer;
mod table;
mod work;

use std::process::ExitCode;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use hipthrust::Policy;
use work::{Prepared, Side};

/// The largest length to try, as a power of two. `HIPTHRUST_BENCH_MAX` lowers it for a small GPU.
fn max_size(policy: &Policy) -> u32 {
    let usual: u32 = if hipthrust::__private::raw_stream(policy).is_some() { 28 } else { 24 };
    std::env::var("HIPTHRUST_BENCH_MAX").ok().and_then(|size| size.parse().ok()).unwrap_or(usual)
}

fn under_criterion(policy: &Policy) {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let sides: &[(&str, Side)] = match peer::Peer::on(policy) {
        Some(_) => &[("hipthrust", Side::Ours), ("peer", Side::Rival)],
        None => &[("hipthrust", Side::Ours)],
    };
    for case in cases::cases(false) {
        let mut group = criterion.benchmark_group(&case.name);
        for &size in case.sizes.iter().filter(|size| **size <= max_size(policy)) {
            group.throughput(Throughput::Elements(1 << size));
            // A case that the filter leaves out is never prepared.
            let mut prepared: Option<Box<dyn Prepared + '_>> = None;
            for &(name, side) in sides {
                group.bench_function(BenchmarkId::new(name, format!("2^{size}")), |bencher| {
                    let work = prepared.get_or_insert_with(|| {
                        case.work.prepare(policy, 1 << size).expect("buffers")
                    });
                    let mut once = || work.time(policy, side).expect("a sort").expect("this side");
                    bencher.iter_custom(|runs| (0..runs).map(|_| once()).sum::<Duration>());
                });
            }
        }
        group.finish();
    }
    criterion.final_summary();
}

fn main() -> ExitCode {
    let result = Policy::auto().map_err(Into::into).and_then(|policy| {
        if std::env::args().any(|argument| argument == "--quick") {
            return table::print(&policy);
        }
        if std::env::args().any(|argument| argument == "--first-call") {
            return first_call::print(&policy);
        }
        under_criterion(&policy);
        Ok(())
    });
    result
        .map_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
