//! Choosing a device, each case in a process with its own environment.

mod common;

use common::*;
use hipthrust::Policy;

/// What `Policy::hip(0)` and `Policy::auto()` give under these settings.
fn outcome(settings: &[(&str, &str)]) -> Option<String> {
    if role().is_some() {
        let show = |result: hipthrust::Result<Policy>| {
            result.map_or_else(|e| format!("{:?}: {e}", e.kind()), |p| p.to_string())
        };
        println!("hip: {}\nauto: {}", show(Policy::hip(0)), show(Policy::auto()));
        return None;
    }
    Some(output_of(child("child").env_remove("HIPTHRUST_DEVICE").envs(settings.iter().copied())))
}

#[track_caller]
fn expect(settings: &[(&str, &str)], parts: &[&str]) {
    if let Some(output) = outcome(settings) {
        assert!(parts.iter().all(|part| output.contains(part)), "{output}");
    }
}

fn has_no_amd_gpu() -> bool {
    !std::path::Path::new("/dev/kfd").exists()
        || skip("a machine without an AMD GPU").unwrap_or(false)
}

/// Where `auto()` goes when there is no AMD GPU.
fn next_device() -> &'static str {
    if role().is_none() && Policy::cuda(0).is_ok() { "auto: cuda:0" } else { "auto: cpu" }
}

#[test]
fn the_variable_overrides_auto() {
    expect(&[("HIPTHRUST_DEVICE", " CPU ")], &["auto: cpu ("]);
}

#[test]
fn a_bad_device_name_is_an_error() {
    expect(
        &[("HIPTHRUST_DEVICE", "hip:one")],
        &["auto: InvalidArgument: HIPTHRUST_DEVICE is \"hip:one\": use hip:0"],
    );
}

#[test]
fn a_named_device_that_is_missing_is_an_error() {
    expect(&[("HIPTHRUST_DEVICE", "cuda:99")], &["auto: NoDevice: "]);
}

#[test]
fn without_rocm_the_error_says_what_to_install() {
    let message = "hip: NoDevice: no AMD device was found: libamdhip64.so.7 is missing; install ROCm 6.2 or newer";
    if has_no_amd_gpu() {
        expect(&[("HIPTHRUST_HIP_PATH", "/nowhere")], &[message, next_device()]);
    }
}

/// `ci/check-amd` sets the variable.
#[test]
fn the_real_runtime_without_a_gpu_finds_none() {
    let Some(rocm) =
        std::env::var("HIPTHRUST_TEST_ROCM").ok().or_else(|| skip("HIPTHRUST_TEST_ROCM"))
    else {
        return;
    };
    if has_no_amd_gpu() {
        expect(
            &[("HIPTHRUST_HIP_PATH", &rocm)],
            &["hip: NoDevice: no AMD device was found: the HIP runtime sees none", next_device()],
        );
    }
}
