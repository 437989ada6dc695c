//! Streams, buffers and graphs that the user made with the vendor's own calls.

use std::ffi::c_void;
use std::ptr::null_mut;

use hipthrust::op::Plus;
use hipthrust::order::Less;
use hipthrust::{DeviceSliceMut, DeviceVec, Policy, device_fn, prim};

use crate::support::{Pattern::*, *};

/// Calls a function of a vendor's library, all of whose arguments are words, and which must
/// succeed.
macro_rules! raw {
    ($library:expr, $name:ident($($argument:expr),*)) => {{
        let function = $library.get::<unsafe extern "C" fn($(raw!(@word $argument)),*) -> i32>(stringify!($name).as_bytes());
        assert_eq!(function.unwrap()($($argument as usize),*), 0, stringify!($name));
    }};
    (@word $argument:expr) => { usize };
}

#[test]
fn a_hip_buffer_is_sorted_on_its_own_stream() {
    let Some(directory) = std::env::var("HIPTHRUST_HIP_PATH")
        .ok()
        .or_else(|| skip("the emulator, or HIPTHRUST_HIP_PATH"))
    else {
        return;
    };
    let (device, mut keys) = (Policy::hip(0).unwrap(), generate::<u32>(Random, MANY, &mut rng()));
    let (mut stream, mut buffer): (*mut c_void, *mut u32) = (null_mut(), null_mut());
    let mut sorted = vec![0u32; MANY];
    // SAFETY: these are HIP's signatures. The buffer and the stream outlive the work on them.
    unsafe {
        let hip = libloading::Library::new(directory + "/libamdhip64.so").unwrap();
        raw!(hip, hipStreamCreateWithFlags(&raw mut stream, 1));
        raw!(hip, hipMalloc(&raw mut buffer, MANY * 4));
        raw!(hip, hipMemcpyAsync(buffer, keys.as_ptr(), MANY * 4, 1, stream));
        let p = device.on_stream(stream).nosync();
        hipthrust::sort(&p, DeviceSliceMut::from_raw_parts(&p, buffer, MANY)).unwrap();
        raw!(hip, hipMemcpyAsync(sorted.as_mut_ptr(), buffer, MANY * 4, 2, stream));
        raw!(hip, hipStreamSynchronize(stream));
        raw!(hip, hipFree(buffer));
        raw!(hip, hipStreamDestroy(stream));
    }
    keys.sort();
    assert_eq!(sorted, keys);
}

#[test]
fn second_calls_are_captured_in_a_graph_and_replayed() {
    let Some(home) = Some(policy())
        .filter(|p| p.to_string().starts_with("cuda"))
        .or_else(|| skip("an NVIDIA GPU"))
    else {
        return;
    };
    // Long enough that the device plans the passes, which it must do anew for each replay.
    let (len, stream, mut rng) = (1 << 22, hipthrust::__private::raw_stream(&home).unwrap(), rng());
    let blank = || DeviceVec::filled(&home, 0u32, len).unwrap();
    let (mut keys, mut by_merge, mut sums, mut count) =
        (blank(), blank(), blank(), on(&home, &[0usize]));
    let mut temp = DeviceVec::filled(&home, 0u8, 8 * len).unwrap();
    // SAFETY: `home` keeps the stream alive.
    let p = unsafe { home.on_stream(stream) }.nosync();
    let mut pipeline = |p: &Policy| {
        let descending = device_fn!(|a: &u32, b: &u32| a > b);
        prim::merge_sort_keys(p, Some(temp.slice_mut(..)), (&keys, &mut by_merge), descending)
            .unwrap();
        prim::radix_sort_keys(p, Some(temp.slice_mut(..)), &mut keys, Less).unwrap();
        prim::inclusive_scan(p, Some(temp.slice_mut(..)), (&keys, &mut sums), Plus).unwrap();
        prim::unique(p, Some(temp.slice_mut(..)), &mut keys, Less, &mut count).unwrap();
    };
    pipeline(&p.dry_run());

    let (mut graph, mut executable, mut context): (*mut c_void, *mut c_void, *mut c_void) =
        (null_mut(), null_mut(), null_mut());
    // SAFETY: these are the driver's signatures. The buffers outlive each replay, which is waited
    // for.
    unsafe {
        let cuda = libloading::Library::new("libcuda.so.1").unwrap();
        raw!(cuda, cuDevicePrimaryCtxRetain(&raw mut context, 0));
        raw!(cuda, cuCtxSetCurrent(context));
        // In this mode, the capture fails if this thread allocates or waits.
        raw!(cuda, cuStreamBeginCapture_v2(stream, 1));
        pipeline(&p);
        raw!(cuda, cuStreamEndCapture(stream, &raw mut graph));
        raw!(cuda, cuGraphInstantiateWithFlags(&raw mut executable, graph, 0));

        for pattern in [Random, FewValues, Ascending] {
            let mut host = generate::<u32>(pattern, len, &mut rng);
            hipthrust::copy(&home, &host, &mut keys).unwrap();
            raw!(cuda, cuGraphLaunch(executable, stream));
            home.synchronize().unwrap();
            host.sort();
            assert!(by_merge.to_vec().unwrap().iter().eq(host.iter().rev()));
            assert_eq!(
                sums.get(len - 1),
                Ok(host.iter().fold(0, |sum: u32, key| sum.wrapping_add(*key)))
            );
            host.dedup();
            assert!(keys.slice(..count.get(0).unwrap()).to_vec().unwrap() == host);
        }
        raw!(cuda, cuGraphExecDestroy(executable));
        raw!(cuda, cuGraphDestroy(graph));
    }
}
