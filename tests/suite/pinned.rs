//! `PinnedVec`: as an argument, and while work on it is queued.

use hipthrust::order::Less;
use hipthrust::{DeviceVec, ErrorKind, PinnedVec, Policy, Prefix, prim};

use crate::support::*;

fn pinned<T: Copy + Send + Sync + 'static>(p: &Policy, items: &[T]) -> PinnedVec<T> {
    PinnedVec::from_slice(p, items).unwrap()
}

#[test]
fn it_can_be_read_written_and_dropped_during_its_copy() {
    let len: u32 = if is_emulated() || !is_gpu(&policy()) { 3000 } else { 1 << 24 };
    let (keys, up, down) = (Vec::from_iter(0..len), policy().nosync(), policy().nosync());
    let (mut src, mut dst) = (pinned(&up, &keys), PinnedVec::filled(&up, 0, keys.len()).unwrap());
    let mut device = DeviceVec::from_input(&up, &src).unwrap();
    hipthrust::copy(&down, &device, &mut dst).unwrap();
    src.as_mut_slice().unwrap().fill(1);
    assert!(dst.as_slice().unwrap() == keys);

    hipthrust::copy(&down, &device, &mut dst).unwrap();
    hipthrust::copy(&up, &src, &mut device).unwrap();
    std::thread::spawn(move || drop((src, dst))).join().unwrap();
    assert!(device.to_vec().unwrap().iter().all(|item| *item == 1));
}

#[test]
fn it_is_an_argument_of_any_call() {
    for p in &[policy(), policy().nosync()] {
        let (mut items, mut other) = (pinned(p, &[3u32, 1, 3, 2]), pinned(p, &[0u32; 4]));
        hipthrust::sort(p, &mut items).unwrap();
        hipthrust::copy(p, &items, &mut other).unwrap();
        assert_eq!(other.as_slice().unwrap(), [1, 2, 3, 3]);

        let (mut len, mut host) = (pinned(p, &[0usize]), [0; 4]);
        p.with_scratch(|temp| prim::unique(p, temp, &mut items, Less, &mut len)).unwrap();
        hipthrust::reverse(p, Prefix(&mut items, &len)).unwrap();
        hipthrust::copy(p, &items, &mut host).unwrap();
        assert_eq!((len.as_slice().unwrap(), host), (&[3][..], [3, 2, 1, 3]));

        hipthrust::copy(p, &[7, 8, 9, 10], &mut items).unwrap();
        hipthrust::copy(p, Prefix(&on(p, &[4, 5, 6, 7]), &len), &mut items).unwrap();
        assert_eq!(items.as_slice().unwrap(), [4, 5, 6, 10]);
    }
}

#[test]
fn the_accessors_report_a_pending_fault() {
    let (Some(home), q) = (gpu(), policy().nosync()) else { return };
    let (mut direct, mut derived) = (pinned(&home, &[9u32; 2]), pinned(&home, &[9u32; 2]));
    hipthrust::gather(&q, &on(&q, &[0u32, 1]), &on(&q, &[7u32]), &mut direct).unwrap();
    hipthrust::copy(&home, &DeviceVec::from_input(&home, &direct).unwrap(), &mut derived).unwrap();
    assert_eq!(direct.as_slice().unwrap_err().kind(), ErrorKind::OutOfRange);
    assert_eq!(derived.as_mut_slice().unwrap_err().kind(), ErrorKind::OutOfRange);
    assert!(q.synchronize().is_err());
    assert_eq!(direct.as_slice().unwrap()[1], 9);
}

#[test]
fn odd_items_and_lengths_work_or_are_refused() {
    #[derive(Clone, Copy, Debug, PartialEq)]
    #[repr(align(8192))]
    struct Aligned(u8);
    let p = policy();
    assert_eq!(pinned(&p, &[Aligned(1)]).as_slice().unwrap(), [Aligned(1)]);
    assert!(pinned::<u64>(&p, &[]).as_mut_slice().unwrap().is_empty());
    assert_eq!(PinnedVec::filled(&p, (), usize::MAX).unwrap().len(), usize::MAX);
    assert_eq!(PinnedVec::filled(&p, 0u64, 1 << 59).unwrap_err().kind(), ErrorKind::OutOfMemory);
    let message = "lengths differ: the inputs have 1 items, the outputs have 2";
    let copied = hipthrust::copy(&p, &pinned(&p, &[1u32]), &mut on(&p, &[0; 2]));
    refused(copied, ErrorKind::LengthMismatch, message);
    if is_gpu(&p) {
        let sorted = hipthrust::sort(&Policy::cpu(), &mut pinned(&p, &[1u32]));
        assert_eq!(sorted.unwrap_err().kind(), ErrorKind::WrongDevice);
    }
}
