//! Turns a Matrix Market file's entries into compressed sparse rows, and prints a summary.
//!
//! Row and column are packed into one key, which is sorted on only the bits that the matrix's size
//! needs. The entries are taken as stored: a symmetric matrix is not mirrored, and entries in the
//! same place are not summed.

mod input;

use std::io::Write;
use std::process::ExitCode;

use hipthrust::order::Bits;
use hipthrust::{DeviceVec, Policy};
use input::matrix_market::{self, Matrix};

/// The bits that hold any index below `len`.
fn bits_for(len: u32) -> u32 {
    u32::BITS - len.saturating_sub(1).leading_zeros()
}

fn run([path]: [String; 1]) -> input::Result<Vec<u8>> {
    let Matrix { rows, columns, symmetry, places, values } =
        input::parse_file(&path, matrix_market::parse)?;
    let p = Policy::auto()?;
    eprintln!("device: {p}");

    let (column_bits, bits) = (bits_for(columns), bits_for(rows) + bits_for(columns));
    let keys: Vec<u64> = places
        .iter()
        .map(|&(row, column)| u64::from(row) << column_bits | u64::from(column))
        .collect();
    let (mut keys, mut values) =
        (DeviceVec::from_slice(&p, &keys)?, DeviceVec::from_slice(&p, &values)?);
    hipthrust::sort_by_key_with(&p, &mut keys, &mut values, Bits(0..bits))?;
    let (keys, values): (Vec<u64>, Vec<f64>) = (keys.to_vec()?, values.to_vec()?);

    let offset = |row: u32| keys.partition_point(|key| key >> column_bits < u64::from(row));
    let offsets: Vec<usize> = (0..=rows).take(8).map(offset).collect();
    let indices: Vec<u64> = keys.iter().take(8).map(|key| key & ((1 << column_bits) - 1)).collect();
    let lens: Vec<usize> =
        keys.chunk_by(|a, b| a >> column_bits == b >> column_bits).map(<[u64]>::len).collect();
    // FNV-1a over words, so that two runs can be compared at a glance.
    let words = keys.iter().zip(&values).flat_map(|(key, value)| [*key, value.to_bits()]);
    let checksum: u64 =
        words.fold(0xcbf2_9ce4_8422_2325, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3));

    let mut out: Vec<u8> = Vec::new();
    writeln!(out, "matrix: {rows} x {columns}, {symmetry}, {} stored entries", keys.len())?;
    writeln!(out, "sorted on: {bits} bits")?;
    writeln!(out, "empty rows: {}", rows as usize - lens.len())?;
    writeln!(out, "longest row: {}", lens.iter().max().unwrap_or(&0))?;
    writeln!(out, "first row offsets: {offsets:?}")?;
    writeln!(out, "first column indices: {indices:?}")?;
    writeln!(out, "first values: {:?}", &values[..indices.len()])?;
    writeln!(out, "checksum: {checksum:016x}")?;
    Ok(out)
}

fn main() -> ExitCode {
    input::main("coo_to_csr FILE.mtx", run)
}
