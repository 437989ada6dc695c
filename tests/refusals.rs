//! Code that must not compile, and what the user is told.

mod common;

/// The expected messages hold rustc's own wording too, which changes between releases.
const RUSTC: &str = "rustc 1.95.";

#[test]
fn each_mistake_gets_its_message() {
    let version = common::output_of(std::process::Command::new("rustc").arg("--version"));
    if !version.starts_with(RUSTC) {
        return common::skip(RUSTC).unwrap_or(());
    }
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/refused/*.rs");
    // With a passing case they are all built and not only checked, which some refusals need.
    cases.pass("tests/refused/control/accepted.rs");
}
