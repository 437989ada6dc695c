//! What the examples share: their files, and how they end.

#![allow(dead_code, reason = "each example uses its own part")]

pub mod keyed;
pub mod matrix_market;
pub mod obj;
pub mod places;
pub mod table;
pub mod value;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs an example on its `N` arguments, and prints what it returns or why it failed.
pub fn main<const N: usize>(usage: &str, run: fn([String; N]) -> Result<Vec<u8>>) -> ExitCode {
    env_logger::init_from_env(env_logger::Env::new().default_filter_or("warn"));
    let arguments: Vec<String> =
        std::env::args_os().skip(1).map(|a| a.to_string_lossy().into()).collect();
    let printed =
        arguments.try_into().map_err(|_| format!("usage: {usage}").into()).and_then(run).and_then(
            |text| match io::stdout().write_all(&text) {
                Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
                _ => Ok(()),
            },
        );
    printed
        .map_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// An error unless the device and the plain host version gave the same result.
pub fn agree(same: bool) -> Result<()> {
    Ok(same.then_some(()).ok_or("the device's result differs from the host's")?)
}

pub fn read_bytes(path: &str) -> Result<Vec<u8>> {
    Ok(std::fs::read(path).map_err(|error| format!("{path}: {error}"))?)
}

/// Reads a text file and parses it, putting the path before any error.
///
/// It may be UTF-8, UTF-16 with a byte order mark, or Windows-1252, with any line ends.
pub fn parse_file<T>(path: &str, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
    let bytes: Vec<u8> = read_bytes(path)?;
    let guess =
        if str::from_utf8(&bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::WINDOWS_1252 };
    let text: String = guess.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    Ok(parse(&text).map_err(|error| format!("{path}: {error}"))?)
}

/// The lines of `text` that are not blank, each with its number, split at spaces and tabs.
pub fn words(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let lines = (1..).zip(text.lines().map(|line| line.split_whitespace().collect::<Vec<&str>>()));
    lines.filter(|(_, words)| !words.is_empty())
}
