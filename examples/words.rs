//! Sorts a file's lines as strings of bytes, as `LC_ALL=C sort` does.
//!
//! The text stays in one buffer, which the comparator captures. Only the lines' offsets move.

mod input;

use std::process::ExitCode;

use hipthrust::{DeviceType, DeviceVec, Policy, device_fn};

#[derive(Clone, Copy, DeviceType)]
struct Line {
    start: usize,
    end: usize,
}

fn run([path]: [String; 1]) -> input::Result<Vec<u8>> {
    let text: Vec<u8> = input::read_bytes(&path)?;
    let mut lines: Vec<Line> = Vec::new();
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        let start: usize = lines.last().map_or(0, |last| last.end + 1);
        lines.push(Line { start, end: start + line.strip_suffix(b"\n").unwrap_or(line).len() });
    }
    let p = Policy::auto()?;
    eprintln!("device: {p}");

    let bytes: DeviceVec<u8> = DeviceVec::from_slice(&p, &text)?;
    let by_text = device_fn!([bytes: &[u8]] |a: &Line, b: &Line| bytes[a.start..a.end].cmp(&bytes[b.start..b.end]));
    hipthrust::sort_with(&p, &mut lines, by_text)?;

    Ok(lines
        .iter()
        .flat_map(|line| text[line.start..line.end].iter().chain(b"\n"))
        .copied()
        .collect())
}

fn main() -> ExitCode {
    input::main("words FILE", run)
}
