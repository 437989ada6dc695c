//! A tuning's file: those that releases have written, and those that cannot be used.

use std::fs;
use std::path::Path;

use hipthrust::__private::tuning_of;
use hipthrust::prim;

use crate::common::*;

/// As the first release with tunings wrote it. Every later one must load all of it.
const FORMAT_1: &str = "\
# hipthrust's tuning for one kind of GPU, from the example `tune`.
# A tile is threads x items. A setting with no line has its built-in value.
format = 1
card = emulator, wave 64, gfx942, 3 units
radix_pass.4 = 256x24
radix_pass.8 = 384x8
radix_pass.12 = 256x12
radix_pass.16 = 256x8
sample_scatter.8 = 256x16
sample_scatter.12 = 256x12
sample_scatter.16 = 256x8
merge_sort.4 = 128x17
merge_sort.8 = 512x3
merge_sort.16 = 128x7
merge.4 = 256x23
scan.4 = 128x31
scan.8 = 256x15
select.4 = 512x16
reduce.4 = 128x32
radix_big_tiles_from = 131072
radix_split_from = 65536
radix_plan_from = 1048576
radix_narrow_plan_from = 33554432
four_way_merge_from_bytes = 8388608
compared_split_from = 2097152
end
";

/// In the child, prints the tuning that it loaded and a size that follows from it.
fn is_child() -> bool {
    if role().is_none() {
        return !is_emulated() && skip("the emulator").unwrap_or(true);
    }
    let (p, (mut keys, sorted)) = (policy(), crate::random_keys(3000));
    println!("{}", tuning_of(&p).unwrap());
    hipthrust::sort(&p, &mut keys).unwrap();
    assert!(keys == sorted);
    let scratch =
        prim::inclusive_scan(&p, None, imaginary::<u32>(&p, 1 << 24), hipthrust::op::Plus);
    println!("scan's scratch: {}", scratch.unwrap());
    true
}

fn output_with(tuning: impl AsRef<Path>) -> String {
    let mut child = child("child");
    child.env("HIPEMU_ARCH", "gfx942:sramecc+:xnack-").env("HIPTHRUST_TUNING", tuning.as_ref());
    output_of(child.env("HIPEMU_WAVE", "64"))
}

fn output_for(text: impl AsRef<[u8]>) -> String {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("tuning.txt"), text).unwrap();
    output_with(dir.path().join("tuning.txt"))
}

fn scratch_in(output: &str) -> &str {
    output.lines().find(|line| line.starts_with("scan's scratch")).unwrap()
}

#[test]
fn format_1_loads_whole_however_it_was_saved() {
    if is_child() {
        return;
    }
    let (loaded, off) = (output_for(FORMAT_1), output_with("off"));
    assert!(loaded.contains(FORMAT_1) && !loaded.contains("hipthrust: "), "{loaded}");
    assert!(!off.contains("scan.4") && scratch_in(&off) != scratch_in(&loaded), "{off}");
    for text in [
        format!("\u{feff}{}", FORMAT_1.replace('\n', "\r\n\r\n")),
        FORMAT_1.to_uppercase().replace(" = ", "=").replace("256X", "256 x "),
        FORMAT_1.replace('\n', "  # a note\n").trim_end().into(),
    ] {
        assert!(output_for(&text).contains(FORMAT_1), "{text}");
    }
}

#[test]
fn a_setting_of_another_release_is_skipped_alone() {
    if is_child() {
        return;
    }
    let output = output_for(FORMAT_1.replace("scan.4", "new_kernel.4 = 64x64x2\nscan.4"));
    let note = "but for line 16, since this release has no setting \"new_kernel.4\"";
    assert!(output.contains(FORMAT_1) && output.contains(note), "{output}");
}

#[test]
fn a_file_that_cannot_be_used_is_ignored_with_its_cause() {
    if is_child() {
        return;
    }
    let changed = |old: &str, new: &str| FORMAT_1.replace(old, new).into_bytes();
    let files: [(Vec<u8>, &str); 11] = [
        (Vec::new(), "it is empty or cut short"),
        (FORMAT_1[..FORMAT_1.len() - 7].into(), "it is cut short"),
        (vec![0xff; 99], "valid UTF-8"),
        (vec![b'#'; 1 << 20], "not a plain file of at most 65536 bytes"),
        (changed("format = 1", "format = 2"), "its format is \"2\", and this release reads only 1"),
        (changed("format = 1\n", ""), "line 3 should be `format = ...`"),
        (changed("gfx942", "gfx950"), "it is for another card"),
        (changed("3 units", "304 units"), "it is for another card"),
        (changed("merge.4 =", "merge.4:"), "line 15 should be `setting = value`"),
        (changed("128x31", "0x31"), "line 16 sets scan.4 to \"0x31\", not one of 128x7, "),
        // Only gfx950 has the LDS for this one.
        (changed("384x8", "1024x16"), "line 6 sets radix_pass.8 to \"1024x16\", not one of"),
    ];
    let missing = (output_with("/nowhere/tuning.txt"), "No such file");
    for (output, cause) in
        files.map(|(text, why)| (output_for(text), why)).into_iter().chain([missing])
    {
        let warning = output.lines().find(|line| line.contains(".txt is ignored: "));
        assert!(warning.is_some_and(|line| line.contains(cause)), "{cause}: {output}");
        assert!(output.contains(" units\nend\n"), "{output}");
    }
}
