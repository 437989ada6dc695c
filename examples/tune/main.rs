//! Times every tile and threshold that the library can be given, on this GPU, and stores the
//! fastest for later runs to load. docs/tuning.md describes it.
//!
//! It reaches into the crate's private parts, so it is a tool and not a model for your own code.

mod work;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use hipthrust::__private::{Setting, Tuning, Value, tuning_of, with_tuning};
use hipthrust::{ErrorKind, Policy};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use work::Work;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "usage: tune [--items=N] [SETTING]...
It tunes the settings whose names start as given, or all, on at most N items at a time.";

/// Too many for any GPU's cache.
const ITEMS: usize = 1 << 25;

/// A value must save this share of the built-in one's time, or the difference may be noise.
const MIN_GAIN: f64 = 0.02;

struct Options {
    items: usize,
    prefixes: Vec<String>,
}

impl Options {
    fn read() -> Result<Self> {
        let mut options = Self { items: ITEMS, prefixes: Vec::new() };
        for argument in std::env::args_os().skip(1).map(|a| a.to_string_lossy().into_owned()) {
            match argument.strip_prefix("--items=").map(str::parse) {
                Some(Ok(items @ 1..=ITEMS)) => options.items = items,
                Some(_) => return Err(format!("{argument}: it takes 1 to {ITEMS} items").into()),
                None if argument.starts_with('-') => return Err(USAGE.into()),
                None => options.prefixes.push(argument.to_lowercase()),
            }
        }
        Ok(options)
    }

    /// The settings to tune, each with its candidates.
    fn choose(&self, mut all: Vec<(Setting, Vec<Value>)>) -> Result<Vec<(Setting, Vec<Value>)>> {
        let names: Vec<String> = all.iter().map(|(setting, _)| setting.to_string()).collect();
        let is_known = |prefix: &&String| names.iter().any(|name| name.starts_with(*prefix));
        if let Some(unknown) = self.prefixes.iter().find(|prefix| !is_known(prefix)) {
            return Err(format!("no setting starts with {unknown:?}: {}", names.join(", ")).into());
        }
        let is_named = |name: String| self.prefixes.iter().any(|prefix| name.starts_with(prefix));
        all.retain(|(setting, _)| self.prefixes.is_empty() || is_named(setting.to_string()));
        Ok(all)
    }
}

/// A value, or `None` for the built-in one, with its time in milliseconds.
type Timed = (Option<Value>, f64);

/// The search for one setting's best value, with the others as `tuning` has them.
struct Search<'a> {
    policy: &'a Policy,
    tuning: &'a Tuning,
    setting: Setting,
    work: Vec<Box<dyn Work>>,
    bar: &'a ProgressBar,
}

impl Search<'_> {
    fn policy_with(&self, value: Option<Value>) -> Policy {
        with_tuning(self.policy, self.tuning.with(self.setting, value))
    }

    /// The geometric mean over the inputs, each by its fastest run.
    fn time(&mut self, value: Option<Value>, runs: usize) -> Result<Timed> {
        let (p, count) = (self.policy_with(value), self.work.len() as f64);
        let mut mean: f64 = 1.0;
        for work in &mut self.work {
            let times = (0..runs).map(|_| work.time(&p)).collect::<hipthrust::Result<Vec<_>>>()?;
            let fastest: Duration = times.into_iter().min().unwrap_or_default();
            mean *= (fastest.as_secs_f64() * 1e3).powf(1.0 / count);
        }
        Ok((value, mean))
    }

    /// The candidates that give the right result, fastest first.
    fn rank(&mut self, candidates: &[Value]) -> Result<Vec<Timed>> {
        // Compiling is most of the time, and can go side by side. An error will come again below.
        candidates.par_iter().for_each(|value| {
            let p: Policy = self.policy_with(Some(*value));
            self.work.iter().for_each(|work| drop(work.compile(&p)));
            self.bar.inc(1);
        });
        let mut ranked: Vec<Timed> = Vec::new();
        for &value in candidates {
            let p: Policy = self.policy_with(Some(value));
            let mut checks = self.work.iter_mut().map(|work| work.is_right(&p));
            let failure: String = match checks.find(|check| *check != Ok(true)) {
                None => {
                    ranked.push(self.time(Some(value), 4)?);
                    continue;
                }
                Some(Err(error)) if error.kind() != ErrorKind::Compile => return Err(error.into()),
                Some(Err(error)) => error.to_string(),
                Some(Ok(_)) => "its result is wrong. Please report this".into(),
            };
            self.bar.suspend(|| println!("{} = {value} is left out: {failure}", self.setting));
        }
        ranked.sort_by(|a, b| a.1.total_cmp(&b.1));
        Ok(ranked)
    }

    /// Prints a row of the table, and returns the value to keep.
    fn run(&mut self, candidates: &[Value]) -> Result<Option<Value>> {
        let ranked: Vec<Timed> = self.rank(candidates)?;
        // The fastest of many was partly lucky, so the leaders meet again.
        let mut best: Timed = (None, f64::INFINITY);
        for (value, _) in ranked.into_iter().take(3) {
            best = std::cmp::min_by(best, self.time(value, 12)?, |a, b| a.1.total_cmp(&b.1));
        }
        let (before, built_in) =
            (self.time(self.tuning.get(self.setting), 12)?, self.time(None, 12)?);
        let kept: Option<Value> = best.0.filter(|_| best.1 < built_in.1 * (1.0 - MIN_GAIN));
        let name = |value: Option<Value>| value.map_or("built-in".into(), |own| own.to_string());
        let [before, best] =
            [before, best].map(|(value, ms)| format!("{:>9} {ms:8.3}", name(value)));
        let row = format!("{:26} {before} {best} {:9.3}  {}", self.setting, built_in.1, name(kept));
        self.bar.suspend(|| println!("{row}"));
        Ok(kept)
    }
}

fn save(tuning: &Tuning, path: &Path) -> Result<()> {
    let kept = tuning.save(path).map_err(|error| format!("{}: {error}", path.display()))?;
    kept.inspect(|kept| println!("The file that was there is now {}.", kept.display()));
    Ok(())
}

fn run() -> Result<()> {
    let (options, policy, start) = (Options::read()?, Policy::auto()?, Instant::now());
    let Some(mut tuning) = tuning_of(&policy).cloned() else {
        println!("There is nothing to tune on {policy}: only a GPU has tiles.");
        return Ok(());
    };
    let path: PathBuf = tuning.path().ok_or("set HIPTHRUST_TUNING to the file to write")?;
    let choices: Vec<(Setting, Vec<Value>)> = options.choose(tuning.choices())?;
    // A place that cannot be written should not come to light after minutes.
    save(&tuning, &path)?;

    println!("Tuning {policy}. Keep other work off it. Times are in milliseconds.");
    println!("{:26} {:>18} {:>18} {:>9}  kept", "setting", "before", "best tried", "built-in");
    let bar = ProgressBar::new(choices.iter().map(|(_, values)| values.len() as u64).sum())
        .with_style(ProgressStyle::with_template("{msg:26} {wide_bar} {percent}%, {eta} left")?);
    for (setting, candidates) in choices {
        bar.set_message(setting.to_string());
        let work = work::of(&policy, setting, &candidates, options.items)?;
        let mut search = Search { policy: &policy, tuning: &tuning, setting, work, bar: &bar };
        let kept: Option<Value> = search.run(&candidates)?;
        tuning = tuning.with(setting, kept);
        save(&tuning, &path)?;
        policy.trim_pool();
    }
    bar.finish_and_clear();
    println!("\nAfter {:.0?}, {} holds:\n\n{tuning}", start.elapsed(), path.display());
    Ok(())
}

fn main() -> ExitCode {
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("warn"));
    run()
        .map_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
