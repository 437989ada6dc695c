//! Streams, buffers and graphs that the user made with the vendor's own calls.

use std::ffi::c_void;
use std::ptr::null_mut;

use hipthrust::op::Plus;
use hipthrust::order::Less;
use hipthrust::{
    DeviceSlice, DeviceSliceMut, DeviceVec, PinnedVec, Policy, Prefix, device_fn, prim,
};

use crate::support::graph::{Graph, capturable, raw};
use crate::support::{Pattern::*, *};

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
    let Some((home, p)) = capturable() else { return };
    // On a real GPU, long enough that the device plans the passes, as it must anew for each replay.
    let (len, mut rng) = (if is_emulated() { 9000 } else { 1 << 22 }, rng());
    let blank = || DeviceVec::filled(&home, 0u32, len).unwrap();
    let (mut keys, mut by_merge, mut sums, mut count) =
        (blank(), blank(), blank(), on(&home, &[0usize]));
    let mut temp = DeviceVec::filled(&home, 0u8, 8 * len + (1 << 16)).unwrap();
    let mut pipeline = |p: &Policy| {
        let descending = device_fn!(|a: &u32, b: &u32| a > b);
        prim::merge_sort_keys(p, Some(temp.slice_mut(..)), (&keys, &mut by_merge), descending)
            .unwrap();
        prim::radix_sort_keys(p, Some(temp.slice_mut(..)), &mut keys, Less).unwrap();
        prim::inclusive_scan(p, Some(temp.slice_mut(..)), (&keys, &mut sums), Plus).unwrap();
        prim::unique(p, Some(temp.slice_mut(..)), &mut keys, Less, &mut count).unwrap();
    };
    pipeline(&p.dry_run());

    let graph = Graph::capture(&p, || pipeline(&p));

    for pattern in [Random, FewValues, Ascending] {
        let mut host = generate::<u32>(pattern, len, &mut rng);
        hipthrust::copy(&home, &host, &mut keys).unwrap();
        // SAFETY: the buffers outlive the replay, which is waited for.
        unsafe { graph.replay() };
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
}

#[test]
fn a_graph_keeps_the_pooled_memory_that_it_points_at() {
    let Some((_home, q)) = capturable() else { return };
    let mut input = PinnedVec::filled(&q, 0u32, 1000).unwrap();
    let mut output = PinnedVec::filled(&q, 0u32, 1000).unwrap();
    let mut frame = || {
        let mut items = DeviceVec::from_input(&q, &input).unwrap();
        let mut len = DeviceVec::filled(&q, 0usize, 1).unwrap();
        q.with_scratch(|temp| prim::unique(&q, temp, &mut items, Less, &mut len)).unwrap();
        hipthrust::reverse(&q, Prefix(&mut items, &len)).unwrap();
        hipthrust::copy(&q, &items, &mut output).unwrap();
    };
    frame();
    q.synchronize().unwrap();
    let graph = Graph::capture(&q, || (0..2).for_each(|_| frame()));

    // None of these may free or take what the graph uses.
    let bystander = on(&q, &[5u32; 1000]);
    q.with_scratch(|_| Ok(1 << 20)).unwrap();
    q.trim_pool();
    for run in [1, 7, 1000] {
        let mut keys: Vec<u32> = (0..1000).map(|i| i / run).collect();
        input.as_mut_slice().unwrap().copy_from_slice(&keys);
        // SAFETY: the buffers and the policy outlive the replay, which is waited for.
        unsafe { graph.replay() };
        q.synchronize().unwrap();
        keys.dedup();
        assert!(output.as_slice().unwrap()[..keys.len()].iter().eq(keys.iter().rev()));
    }
    assert_eq!(bystander.to_vec().unwrap(), [5; 1000]);
}

#[test]
fn a_new_vector_is_ready_for_whoever_takes_its_address() {
    let (q, other) = (policy().nosync(), policy());
    let items = DeviceVec::filled(&q, 7u32, 1000).unwrap();
    // SAFETY: `items` owns them, and outlives the view.
    let untracked = unsafe { DeviceSlice::from_raw_parts(&other, items.as_ptr(), 1000) };
    assert_eq!(untracked.to_vec().unwrap(), [7; 1000]);
}
