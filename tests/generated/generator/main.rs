//! Writes random device functions for the test in `round/`, in the manner of Csmith.
//!
//! `HIPTHRUST_SEED` chooses them, and `HIPTHRUST_FUNCTIONS` says how many. Each is well typed,
//! passes the borrow checker, ends, and depends on nothing that Rust leaves open. It may panic.
//!
//! A new method or operator is a row in `builtins.rs`. A new kind of expression or statement is a
//! row in the `FORMS` of its file.

mod borrows;
mod builtins;
mod chains;
mod control;
mod expressions;
mod items;
mod literals;
mod loops;
mod patterns;
mod places;
mod scope;
mod statements;
mod types;

use std::path::Path;
use std::{env, fs};

/// As many as build in a few seconds.
const QUICK_ROUND: u64 = 12;

/// Enough to spread the cost of a kernel's headers, and few enough for a GPU's compiler.
const FUNCTIONS_PER_KERNEL: u64 = 20;

fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} must be a number"));
    env::var(name).map_or(default, parse)
}

fn main() {
    let (seed, count) = (setting("HIPTHRUST_SEED", 1), setting("HIPTHRUST_FUNCTIONS", QUICK_ROUND));
    let mut seeds = fastrand::Rng::with_seed(seed);
    let (mut text, mut kernels) = (String::new(), String::new());
    for first in (0..count).step_by(FUNCTIONS_PER_KERNEL as usize) {
        let functions = FUNCTIONS_PER_KERNEL.min(count - first) as usize;
        let module: String = scope::Generator::new(seeds.fork()).module(functions);
        text += &format!("mod from_{first} {{\n{module}}}\n");
        kernels += &format!("from_{first}::KERNEL, ");
    }
    text += &format!("pub const SEED: u64 = {seed};\n");
    text += &format!("pub const KERNELS: &[crate::Kernel] = &[{kernels}];\n");
    fs::write(Path::new(&env::var("OUT_DIR").unwrap()).join("functions.rs"), text).unwrap();
}
