//! Host data on a device that is too small, or that fails.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hipthrust::__private::with_limits;
use hipthrust::{DeviceVec, Policy};

use crate::common::*;

/// Keys that repeat, each beside its position.
fn pairs(len: usize) -> (Vec<u32>, Vec<u32>) {
    let mut rng = rng();
    (0..len as u32).map(|i| (rng.u32(..1000), i)).unzip()
}

/// Sorts the pairs, and checks that they are all there, and in order unless the sort failed.
fn sort_and_check(p: &Policy, input: &(Vec<u32>, Vec<u32>)) -> bool {
    let (mut keys, mut values) = input.clone();
    let is_sorted = hipthrust::sort_by_key(p, &mut keys, &mut values).is_ok();
    assert!(keys.iter().zip(&values).all(|(key, &i)| *key == input.0[i as usize]));
    assert!(!is_sorted || keys.iter().zip(&values).is_sorted());
    values.sort();
    assert!(values == input.1);
    is_sorted
}

/// Sets `fuse` to each count in turn, until a sort gets through. Returns how many failed.
fn fail_in_turn(fuse: &str) -> usize {
    let input = pairs(1_200);
    let fails = |nth: &u64| {
        let p = policy().memory_limit(16_000);
        control(fuse, *nth);
        let is_sorted = sort_and_check(&p, &input);
        control(fuse, 0);
        drop(p);
        assert_eq!(control("bytes_in_use", 0), 0);
        !is_sorted
    };
    (1..).take_while(fails).count()
}

#[test]
fn a_sort_in_pieces_loses_nothing_whatever_fails() {
    if in_own_process(&[]) {
        for (fuse, least) in [
            ("fail_allocations_from", 6),
            ("fail_pinned_from", 1),
            ("fail_launch", 12),
            ("fail_copies_from", 40),
        ] {
            let failures = fail_in_turn(fuse);
            println!("{fuse}: {failures} failures");
            assert!(failures >= least, "{fuse}: {failures}");
        }
    }
}

#[test]
fn one_failed_copy_loses_nothing_in_pieces_or_all_at_once() {
    if !in_own_process(&[]) {
        return;
    }
    let input = pairs(1_200);
    for (p, copies) in [(policy(), 4), (policy().memory_limit(16_000), 100)] {
        let gets_through = |nth: &u64| {
            control("fail_copy", *nth);
            sort_and_check(&p, &input)
        };
        assert!((1..=copies).filter(gets_through).count() < copies as usize);
    }
}

#[test]
fn a_copy_through_the_ring_survives_what_it_can() {
    if !in_own_process(&[]) {
        return;
    }
    let (p, input) = (policy(), (0..1 << 20).collect::<Vec<u32>>());
    control("fail_pinned_from", 1);
    assert!(DeviceVec::from_slice(&p, &input).unwrap().to_vec().unwrap() == input);
    control("fail_pinned_from", 0);
    let source = DeviceVec::from_slice(&p, &input).unwrap();
    for nth in 1..=4 {
        control("fail_copy", nth);
        assert!(DeviceVec::from_slice(&p, &input).is_err());
        let mut copy = vec![0; input.len()];
        // The first copy is the call's own, on the device.
        control("fail_copy", nth + 1);
        hipthrust::copy(&p, &source, &mut copy).unwrap();
        assert!(copy == input);
    }
}

#[test]
fn with_no_limit_a_sort_takes_what_is_free() {
    if in_own_process(&[("HIPEMU_MEMORY", "200000")]) {
        let p = policy();
        let _filler = DeviceVec::filled(&p, 0u8, 100_000).unwrap();
        assert!(sort_and_check(&p, &pairs(30_000)));
        // One key may fill more than the device.
        assert!(sort_and_check(&p, &(vec![7; 30_000], (0..30_000).collect())));
    }
}

/// Device data that leaves a tenth of the device free, and then ten times as much under a limit.
#[test]
fn device_data_sorts_in_the_memory_that_is_left() {
    if !in_own_process(&[("HIPEMU_MEMORY", "4400000")]) {
        return;
    }
    for (len, limit) in [(50_000, Some(1 << 16)), (500_000, None)] {
        let (p, keys) = (policy(), Vec::from_iter((0..len).map(|i: u64| i * 7919 % len)));
        let mut data =
            DeviceVec::from_slice(&with_limits(&p, |it| it.exact_vectors = true), &keys).unwrap();
        control("peak_bytes", 0);
        hipthrust::sort(&limit.map_or(p.clone(), |limit| p.memory_limit(limit)), &mut data)
            .unwrap();
        let scratch: u64 = control("peak_bytes", 0) - 8 * len;
        eprintln!("{} bytes of data: {scratch} more on the device", 8 * len);
        assert!(
            scratch <= limit.unwrap_or(400_000) as u64
                && data.to_vec().unwrap().into_iter().eq(0..len)
        );
    }
}

/// Counts the bytes on Rust's heap. The emulator's own memory is not among them.
struct Counting;
static HEAP: AtomicUsize = AtomicUsize::new(0);
static HEAP_PEAK: AtomicUsize = AtomicUsize::new(0);

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_PEAK.fetch_max(HEAP.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, ptr: *mut u8, layout: Layout) {
        HEAP.fetch_sub(layout.size(), Relaxed);
        // SAFETY: `System` gave this block, with this layout.
        unsafe { System.dealloc(ptr, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn ten_times_the_data_takes_little_more_memory() {
    const LIMIT: u64 = 400_000;
    if !in_own_process(&[]) {
        return;
    }
    let p = policy().memory_limit(LIMIT as usize);
    // Compiling kernels takes memory too.
    assert!([30_000, 300_000].iter().all(|len| sort_and_check(&p, &pairs(*len))));
    for len in [30_000, 300_000] {
        let (mut keys, mut values) = pairs(len);
        control("peak_bytes", 0);
        control("peak_pinned_bytes", 0);
        let (heap, pinned) = (HEAP.load(Relaxed), control("peak_pinned_bytes", 0));
        HEAP_PEAK.store(heap, Relaxed);
        hipthrust::sort_by_key(&p, &mut keys, &mut values).unwrap();
        let (heap, pinned) =
            ((HEAP_PEAK.load(Relaxed) - heap) as u64, control("peak_pinned_bytes", 0) - pinned);
        let device = control("peak_bytes", 0);
        eprintln!(
            "{} bytes of data: {device} on the device, {pinned} page-locked, {heap} more on the host",
            8 * len
        );
        assert!(keys.is_sorted() && device <= LIMIT && pinned <= LIMIT);
        // Under so low a limit there are many chunks, and their tables are most of this.
        assert!(heap <= 3 * LIMIT);
    }
}
