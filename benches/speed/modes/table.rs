//! The quick mode: one table of median times, ours beside the peer's.

use std::error::Error;
use std::time::Duration;

use hipthrust::__private::{Overrides, raw_stream, with_overrides};
use hipthrust::Policy;

use crate::cases::cases;
use crate::peer;
use crate::size::max_size;
use crate::work::{Prepared, Side};

const USAGE: &str = "usage: --quick [--all] [--profile] [--tile=THREADSxITEMS]... [NAME[@LOG2]]...
  --all      every size and every skewed input
  --profile  also log each kernel's time, from one more run
  --tile     time this tile in place of the tuning table's; may be repeated
  NAME       only the case of this name, or with a final `*` those that start so";

#[derive(Default)]
struct Options {
    all: bool,
    profile: bool,
    variants: Vec<(String, Overrides)>,
    only: Vec<(String, Option<u32>)>,
}

impl Options {
    fn parse() -> Option<Self> {
        let mut options = Self::default();
        for argument in std::env::args().skip(1) {
            match (argument.as_str(), argument.strip_prefix("--tile=")) {
                ("--quick" | "--bench", _) => {}
                ("--all", _) => options.all = true,
                ("--profile", _) => options.profile = true,
                (_, Some(tile)) => {
                    let (threads, items) = tile.split_once('x')?;
                    let overrides = Overrides {
                        tile: Some((threads.parse().ok()?, items.parse().ok()?)),
                        ..Overrides::default()
                    };
                    options.variants.push((format!(" ({tile})"), overrides));
                }
                (flag, _) if flag.starts_with('-') => return None,
                (name, _) => options.only.push(match name.split_once('@') {
                    Some((name, size)) => (name.into(), Some(size.parse().ok()?)),
                    None => (name.into(), None),
                }),
            }
        }
        Some(options)
    }

    fn sizes(&self, name: &str, usual: &[u32]) -> Vec<u32> {
        if self.only.is_empty() {
            return usual.to_vec();
        }
        let matches = |pattern: &str| {
            pattern.strip_suffix('*').map_or(pattern == name, |start| name.starts_with(start))
        };
        let wanted = self.only.iter().filter(|(pattern, _)| matches(pattern));
        wanted.flat_map(|(_, size)| size.map_or(usual.to_vec(), |size| vec![size])).collect()
    }
}

/// The median in milliseconds, after one run to warm up. Short work gets more runs.
fn median(
    work: &mut dyn Prepared,
    policy: &Policy,
    side: Side,
    size: u32,
) -> hipthrust::Result<Option<f64>> {
    let runs: usize = if size <= 22 { 101 } else { 11 };
    let times: Option<Vec<Duration>> =
        (0..=runs).map(|_| work.time(policy, side)).collect::<Result<_, _>>()?;
    Ok(times.map(|mut times| {
        times[1..].sort();
        times[1 + runs / 2].as_secs_f64() * 1e3
    }))
}

pub fn print(policy: &Policy) -> Result<(), Box<dyn Error>> {
    let options = Options::parse().ok_or(USAGE)?;
    if options.profile {
        env_logger::builder().filter_level(log::LevelFilter::Info).format_target(false).init();
    }
    let mut variants: Vec<(&str, Policy)> = options
        .variants
        .iter()
        .map(|(name, overrides)| (&**name, with_overrides(policy, *overrides)))
        .collect();
    if variants.is_empty() {
        variants.push(("", policy.clone()));
    }
    let cell = |value: Option<f64>, digits: usize| {
        value.map_or("-".into(), |value| format!("{value:.digits$}"))
    };

    match peer::name().filter(|_| raw_stream(policy).is_some()) {
        Some(peer) => println!("On {policy}, beside {peer}:\n"),
        None => println!("On {policy}:\n"),
    }
    println!("| Work | Size | Ours (ms) | Peer (ms) | Speed-up | Copies | Outputs |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let mut differences: usize = 0;
    if raw_stream(policy).is_none() && options.only.is_empty() {
        differences += super::cpu::print_rows(policy)?;
    }
    let on_gpu_or_named: bool = raw_stream(policy).is_some() || !options.only.is_empty();
    for case in cases(options.all).into_iter().filter(|_| on_gpu_or_named) {
        for size in options
            .sizes(&case.name, &case.sizes)
            .into_iter()
            .filter(|size| *size <= max_size(policy))
        {
            let work: &mut dyn Prepared = &mut *case.work.prepare(policy, 1 << size)?;
            let (copy, peer) =
                (median(work, policy, Side::Copy, size)?, median(work, policy, Side::Rival, size)?);
            for (variant, policy) in &variants {
                let ours: Option<f64> = median(work, policy, Side::Ours, size)?;
                let outputs: &str = match work.outputs_match(policy)?.filter(|_| peer.is_some()) {
                    Some(true) => "equal",
                    Some(false) => "DIFFER",
                    None => "-",
                };
                differences += usize::from(outputs == "DIFFER");
                let ratio = |a: Option<f64>, b: Option<f64>| Some(a? / b?);
                let cells = [
                    cell(ours, 4),
                    cell(peer, 4),
                    cell(ratio(peer, ours), 2),
                    cell(ratio(ours, copy), 1),
                ];
                println!(
                    "| {}{variant} | 2^{size} | {} | {outputs} |",
                    case.name,
                    cells.join(" | ")
                );
                if options.profile {
                    work.time(&policy.debug_sync(), Side::Ours)?;
                }
            }
        }
    }
    if differences > 0 {
        return Err(format!("{differences} outputs differ from the peer's").into());
    }
    Ok(())
}
