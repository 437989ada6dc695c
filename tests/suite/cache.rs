//! The disk cache, across processes.

use std::fs;
use std::path::Path;

use hipthrust::{device_fn, sort_with};

use crate::support::*;

/// Two versions of one function, with the same names and the same line.
macro_rules! edited {
    ($op:tt) => {
        device_fn!(|a: &u32, b: &u32| a $op b)
    };
}

/// In a child: sorts as the role says, and prints the result and the log.
fn play(role: &str) {
    let (p, mut keys) = (policy(), [2u32, 3, 1]);
    let lines = logged(|| match role {
        "less" => sort_with(&p, &mut keys, edited!(<)).unwrap(),
        _ => sort_with(&p, &mut keys, edited!(>)).unwrap(),
    });
    println!("{keys:?}\n{}", lines.join("\n"));
}

/// Checks a child's result, and returns whether it compiled anything.
fn compiles(role: &str, cache: &Path) -> bool {
    let output = output_of(child(role).env("HIPTHRUST_CACHE", cache));
    assert!(output.contains(if role == "less" { "[1, 2, 3]" } else { "[3, 2, 1]" }), "{output}");
    assert_ne!(output.contains("compiled "), output.contains("in the disk cache"), "{output}");
    output.contains("compiled ")
}

fn in_parent(test: impl FnOnce(&Path)) {
    match role() {
        Some(role) => play(&role),
        None if gpu().is_some() => test(tempfile::tempdir().unwrap().path()),
        None => {}
    }
}

#[test]
fn a_second_process_compiles_nothing() {
    in_parent(|cache| {
        assert_eq!([compiles("less", cache), compiles("less", cache)], [true, false])
    });
}

/// cubecl 1455: the cache served an edited function's old code.
#[test]
fn an_edited_function_is_compiled_anew() {
    in_parent(|cache| assert!(compiles("less", cache) && compiles("greater", cache)));
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    in_parent(|cache| {
        compiles("less", cache);
        let entry = fs::read_dir(cache).unwrap().next().unwrap().unwrap().path();
        fs::write(&entry, &fs::read(&entry).unwrap()[..500]).unwrap();
        assert_eq!([compiles("less", cache), compiles("less", cache)], [true, false]);
    });
}

#[test]
fn a_cache_that_is_off_or_unwritable_only_costs_time() {
    in_parent(|dir| {
        fs::write(dir.join("file"), "").unwrap();
        assert!(compiles("less", &dir.join("file/cache")) && compiles("less", Path::new("off")));
        assert!(!Path::new("off").exists());
    });
}
