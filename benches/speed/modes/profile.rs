//! `--profile`: what the drivers chose and each kernel's time, from the log of one `debug_sync` run.

use std::sync::Mutex;

use hipthrust::{Policy, Result};
use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::work::{Prepared, Side};

/// Keeps the library's notes, and prints its warnings.
struct Notes(Mutex<Vec<String>>);

static NOTES: Notes = Notes(Mutex::new(Vec::new()));

impl Log for Notes {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        match record.level() {
            Level::Info => self.0.lock().unwrap().push(record.args().to_string()),
            level => eprintln!("{level}: {}", record.args()),
        }
    }

    fn flush(&self) {}
}

/// Launches of one kernel, one after another.
struct Launches<'a> {
    kernel: &'a str,
    count: usize,
    microseconds: f64,
}

/// Reads a note such as "ran merge on 8 blocks of 256 in 12.5µs".
fn launch(note: &str) -> Option<Launches<'_>> {
    let (kernel, rest) = note.strip_prefix("ran ")?.split_once(" on ")?;
    let time: &str = rest.rsplit_once(" in ")?.1;
    let units: [(&str, f64); 4] = [("ns", 1e-3), ("µs", 1.0), ("ms", 1e3), ("s", 1e6)];
    let microseconds: f64 = units
        .iter()
        .find_map(|(unit, scale)| Some(time.strip_suffix(unit)?.parse::<f64>().ok()? * scale))?;
    Some(Launches { kernel, count: 1, microseconds })
}

/// Runs our side once more, and prints one line on it.
pub fn print(work: &mut dyn Prepared, policy: &Policy) -> Result<()> {
    // This fails only if the logger is set already.
    log::set_logger(&NOTES).ok();
    log::set_max_level(LevelFilter::Info);
    work.time(&policy.debug_sync(), Side::Ours)?;
    log::set_max_level(LevelFilter::Warn);
    let notes: Vec<String> = std::mem::take(&mut NOTES.0.lock().unwrap());

    let mut launches: Vec<Launches<'_>> = Vec::new();
    for next in notes.iter().filter_map(|note| launch(note)) {
        match launches.last_mut().filter(|last| last.kernel == next.kernel) {
            Some(last) => {
                last.count += 1;
                last.microseconds += next.microseconds;
            }
            None => launches.push(next),
        }
    }
    let show = |Launches { kernel, count, microseconds }: &Launches<'_>| match count {
        1 => format!("{kernel} {microseconds:.0}"),
        _ => format!("{kernel} x{count} {microseconds:.0}"),
    };
    let times: Vec<String> = launches.iter().map(show).collect();
    let choices = notes.iter().filter(|note| note.contains(" chose "));
    let choices: String = choices.flat_map(|choice| [choice, "; "]).collect();
    println!("  {choices}µs: {}", times.join(", "));
    Ok(())
}
