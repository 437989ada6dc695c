//! The example that sorts a binary file.

use std::fs;

use super::common::rng;
use super::run_in;

#[test]
fn records_come_out_in_the_stable_order_of_their_keys() {
    let (dir, mut rng) = (tempfile::tempdir().unwrap(), rng());
    // Their keys and positions are more than the limit of 1 MiB.
    let mut records: Vec<[u8; 7]> =
        (0..100_000).map(|_| [(); 7].map(|()| rng.u8(126..130))).collect();
    let file = records.concat();
    let output = run_in(dir.path(), "sort_file", &file, &["out", "7", "I32@2", "1"]).unwrap();
    assert!(output.starts_with("sorted 100000 records"), "{output}");
    records.sort_by_key(|record| i32::from_le_bytes(record[2..6].try_into().unwrap()));
    assert!(fs::read(dir.path().join("out")).unwrap() == records.concat());
    assert!(fs::read(dir.path().join("file")).unwrap() == file);

    run_in(dir.path(), "sort_file", "b2ab9aa1zb1a", &["out", "3", "bytes2"]).unwrap();
    assert_eq!(fs::read(dir.path().join("out")).unwrap(), b"a1zb1ab2ab9a");
    run_in(dir.path(), "sort_file", "", &["out", "8", "f64"]).unwrap();
    assert_eq!(fs::read(dir.path().join("out")).unwrap(), b"");
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("out"), "old").unwrap();
    fs::create_dir(dir.path().join("folder")).unwrap();
    for (arguments, message) in [
        (["out", "5", "u32"], "file has 12 bytes, which is no whole number of records of 5"),
        (["out", "0", "u32"], "a key of 4 bytes at byte 0 does not fit a record of 0"),
        (["out", "6", "u32@3"], "a key of 4 bytes at byte 3 does not fit a record of 6"),
        (["out", "4", "bytes17"], "\"bytes17\" is no kind of key"),
        (["out", "four", "u32"], "RECORD_BYTES must be a whole number, not \"four\""),
        (["./file", "4", "u32"], "./file is the input itself"),
        (["nowhere/out", "4", "u32"], "cannot write nowhere/out"),
        (["folder", "4", "u32"], "cannot write folder"),
    ] {
        let error = run_in(dir.path(), "sort_file", "ccccbbbbaaaa", &arguments).unwrap_err();
        assert!(error.starts_with(message), "{error}");
        assert_eq!(fs::read(dir.path().join("file")).unwrap(), b"ccccbbbbaaaa");
        assert_eq!(fs::read(dir.path().join("out")).unwrap(), b"old");
        assert_eq!(fs::read_dir(dir.path()).unwrap().count(), 3);
    }
}
