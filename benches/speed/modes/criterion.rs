//! The default mode: the headline cases under `criterion`.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use hipthrust::Policy;

use crate::work::{Prepared, Side};
use crate::{cases, peer, size};

pub fn run(policy: &Policy) {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let sides: &[(&str, Side)] = match peer::Peer::on(policy) {
        Some(_) => &[("hipthrust", Side::Ours), ("peer", Side::Rival)],
        None => &[("hipthrust", Side::Ours)],
    };
    for case in cases::cases(false) {
        let mut group = criterion.benchmark_group(&case.name);
        for &len in case.lens.iter().filter(|len| **len <= size::max_len(policy)) {
            group.throughput(Throughput::Elements(len as u64));
            // A case that the filter leaves out is never prepared.
            let mut prepared: Option<Box<dyn Prepared + '_>> = None;
            for &(name, side) in sides {
                group.bench_function(BenchmarkId::new(name, size::show(len)), |bencher| {
                    let work = prepared
                        .get_or_insert_with(|| case.work.prepare(policy, len).expect("buffers"));
                    let mut once = || work.time(policy, side).expect("a sort").expect("this side");
                    bencher.iter_custom(|runs| (0..runs).map(|_| once()).sum::<Duration>());
                });
            }
        }
        group.finish();
    }
    criterion.final_summary();
}
