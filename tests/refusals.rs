//! Code that must not compile, and what the user is told.

#[test]
fn each_mistake_gets_its_message() {
    let cases = trybuild::TestCases::new();
    cases.compile_fail("tests/refused/*.rs");
    // With a passing case they are all built and not only checked, which some refusals need.
    cases.pass("tests/refused/control/accepted.rs");
}
