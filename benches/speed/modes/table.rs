//! The quick mode: one table of median times, ours beside the peer's.

use std::collections::BTreeMap;
use std::error::Error;

use hipthrust::__private::with_limits;
use hipthrust::Policy;
use wildmatch::WildMatch;

use super::measure::{self, Comparison, cell, median};
use super::results::{Clock, Figure, Results};
use super::{arguments, profile, topics};
use crate::cases::{Case, cases, realistic_cases};
use crate::size;
use crate::work::{Prepare, Prepared, Side};

const USAGE: &str = "usage: --quick [OPTION]... [NAME[@SIZE,...]]... [@SIZE,...]
  NAME            only the cases so named, where `*` stands for any text
  SIZE            a length such as 1000, 50K or 3M, or a power of two such as 26;
                  with no NAME before it, for every NAME that has none
  --all           every size and every skewed input
  --list          only print each case's name and length
  --profile       also print the method and each kernel's time, from one more run
  --tile=512x16   time this tile in place of the tuning table's; may be repeated
  --results=FILE  also add the figures to this file
  --jobs=N        compile in so many processes first; 1 saves time if the cache is warm";

/// A `NAME[@SIZE,...]` of the command line.
struct Pattern {
    name: WildMatch,
    lens: Vec<usize>,
}

/// One case at one length.
struct Row<'a> {
    case: &'a Case,
    len: usize,
    /// Whether this is the first of the case's own lengths, which differs within a group.
    is_full_size: bool,
}

#[derive(Default)]
struct Options {
    all: bool,
    list: bool,
    profile: bool,
    variants: Vec<(String, Option<(u32, u32)>)>,
    only: Vec<Pattern>,
    /// The lengths for the patterns that give none.
    lens: Vec<usize>,
}

impl Options {
    fn parse() -> Option<Self> {
        let mut options = Self::default();
        for argument in arguments::of_mode("--quick") {
            match (argument.as_str(), argument.strip_prefix("--tile=")) {
                ("--all", _) => options.all = true,
                ("--list", _) => options.list = true,
                ("--profile", _) => options.profile = true,
                (_, Some(tile)) => {
                    let (threads, items) = tile.split_once('x')?;
                    let sizes: (u32, u32) = (threads.parse().ok()?, items.parse().ok()?);
                    options.variants.push((format!(" ({tile})"), Some(sizes)));
                }
                (flag, _) if flag.starts_with('-') => return None,
                (word, _) => {
                    let (name, lens) = word.split_once('@').unwrap_or((word, ""));
                    let lens =
                        lens.split_terminator(',').map(size::parse).collect::<Option<_>>()?;
                    match name {
                        "" => options.lens = lens,
                        _ => options.only.push(Pattern { name: WildMatch::new(name), lens }),
                    }
                }
            }
        }
        Some(options)
    }

    /// The cases to choose from. On the CPU, a case runs only if it is named.
    fn cases(&self, policy: &Policy) -> Result<Vec<Case>, String> {
        if policy.raw_stream().is_none() && self.only.is_empty() {
            return Ok(Vec::new());
        }
        let mut chosen: Vec<Case> = cases(self.all);
        if self.all || !self.only.is_empty() {
            let mut others: Vec<Case> = cases(true);
            others.retain(|other| chosen.iter().all(|case| case.name != other.name));
            chosen.extend(others.into_iter().chain(realistic_cases()));
        }
        let is_used = |name: &WildMatch| chosen.iter().any(|case| name.matches(&case.name));
        match self.only.iter().find(|pattern| !is_used(&pattern.name)) {
            Some(Pattern { name, .. }) => Err(format!("no case is `{name}`")),
            None => Ok(chosen),
        }
    }

    fn rows<'a>(&self, case: &'a Case) -> Vec<Row<'a>> {
        let mut wanted: Vec<&[usize]> = Vec::from_iter(self.only.is_empty().then_some(&[][..]));
        let patterns = self.only.iter().filter(|pattern| pattern.name.matches(&case.name));
        wanted.extend(patterns.map(|pattern| &pattern.lens[..]));
        let mut rows: Vec<Row<'a>> = Vec::new();
        for lens in wanted {
            let given: &[usize] = if lens.is_empty() { &self.lens } else { lens };
            for &len in if given.is_empty() { &case.lens } else { given } {
                if rows.iter().all(|row| row.len != len) {
                    let is_full_size: bool = given.is_empty() && len == case.lens[0];
                    rows.push(Row { case, len, is_full_size });
                }
            }
        }
        rows
    }
}

pub fn print(policy: &Policy) -> Result<(), Box<dyn Error>> {
    let (options, results) = (Options::parse().ok_or(USAGE)?, Results::open(policy)?);
    let mut variants: Vec<(&str, Policy)> = options
        .variants
        .iter()
        .map(|(name, tile)| (&**name, with_limits(policy, |limits| limits.tile = *tile)))
        .collect();
    if variants.is_empty() {
        variants.push(("", policy.clone()));
    }
    let cases: Vec<Case> = options.cases(policy)?;
    let mut rows: Vec<Row<'_>> = cases.iter().flat_map(|case| options.rows(case)).collect();
    rows.retain(|row| row.len <= size::max_len(policy));
    if options.list {
        rows.iter().for_each(|row| println!("{}@{}", row.case.name, row.len));
        return Ok(());
    }
    let works: Vec<(&Policy, &dyn Prepare, usize)> = variants
        .iter()
        .flat_map(|(_, policy)| rows.iter().map(move |row| (policy, &*row.case.work, row.len)))
        .collect();
    measure::compile(&works)?;

    println!("{}:\n", measure::heading(policy));
    println!("| Work | Size | Ours (ms) | Peer (ms) | Speed-up | Copies | Outputs |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let mut differences: usize = 0;
    let mut groups: BTreeMap<String, Vec<f64>> = BTreeMap::new();
    for Row { case, len, is_full_size } in rows {
        // Short work gets more runs.
        let runs: usize = if len <= 1 << 22 { 101 } else { 11 };
        let work: &mut dyn Prepared = &mut *case.work.prepare(policy, len)?;
        let copy: Option<f64> = median(work, policy, Side::Copy, runs)?;
        let rival: Option<f64> = median(work, policy, Side::Rival, runs)?;
        for (variant, policy) in &variants {
            let times = Comparison::against(rival, work, policy, runs)?;
            let (size, cells, outputs) = (size::show(len), times.cells(), times.outputs());
            let copies: Option<f64> = times.ours.zip(copy).map(|(ours, copy)| ours / copy);
            let name: &str = &case.name;
            println!("| {name}{variant} | {size} | {cells} | {} | {outputs} |", cell(copies, 1));
            if variant.is_empty() && !times.differs() {
                results.write(Figure {
                    topic: topics::topic_of(name),
                    case: name,
                    len: Some(len),
                    peer: &topics::rival_of(name),
                    copies,
                    clock: if work.is_timed_as_called() { Clock::Wall } else { Clock::Events },
                    ..times.figure()
                })?;
            }
            if options.profile {
                profile::print(work, policy)?;
            }
            differences += usize::from(times.differs());
            if let (Some(group), Some(speed_up)) = (case.group, times.speed_up()) {
                let size: &str = if is_full_size { "full size" } else { &size };
                groups.entry(format!("{group}{variant} at {size}")).or_default().push(speed_up);
            }
        }
    }
    for (group, speed_ups) in groups.iter().filter(|(_, speed_ups)| speed_ups.len() > 1) {
        println!("\n{group}, {}", measure::summary(speed_ups));
    }
    if differences > 0 {
        return Err(format!("{differences} outputs differ from the peer's").into());
    }
    Ok(())
}
