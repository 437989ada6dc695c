//! Inputs of over 2^32 items, a full device and a shared one. They need `HIPTHRUST_TEST_HUGE=1`,
//! and a GPU of 72 GiB to themselves.
//!
//! Each expected item is a formula of its position. The device checks all of them, and the host
//! some.

mod common;

use std::sync::{Mutex, MutexGuard};

use common::*;
use hipthrust::op::Plus;
use hipthrust::{Counting, DeviceType, DeviceVec, ErrorKind, Map, Policy, Zip, device, device_fn};

/// Each of 256 keys comes this often.
const COPIES: usize = (1 << 24) + 1001;
const LEN: usize = 256 * COPIES;

/// The device, for one test at a time.
fn huge() -> Option<(Policy, MutexGuard<'static, ()>)> {
    static TURN: Mutex<()> = Mutex::new(());
    std::env::var_os("HIPTHRUST_TEST_HUGE").or_else(|| skip("HIPTHRUST_TEST_HUGE=1"))?;
    let turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    Some((gpu()?, turn))
}

fn falling_keys(p: &Policy, len: usize) -> DeviceVec<u8> {
    let mut keys = DeviceVec::filled(p, 0, len).unwrap();
    hipthrust::tabulate(p, &mut keys, device_fn!(|i: &usize| 255 - *i as u8)).unwrap();
    keys
}

fn blank<T: DeviceType + Default>(p: &Policy, len: usize) -> DeviceVec<T> {
    DeviceVec::filled(p, T::default(), len).unwrap()
}

macro_rules! assert_each {
    ($p:expr, $items:expr, $T:ty, |$i:ident| $expected:expr) => {{
        #[device]
        fn expected($i: usize) -> $T {
            $expected
        }
        let (len, is_right) =
            ($items.len(), device_fn!(|&(item, i): &($T, usize)| item == expected(i)));
        assert_eq!(hipthrust::count_if($p, Zip((&$items, Counting(0..len))), is_right), Ok(len));
        for start in [0, (1 << 31) - 500, (1 << 32) - 1000, len - 2000] {
            let range = start..len.min(start + 2000);
            assert!(
                $items.slice(range.clone()).to_vec().unwrap().into_iter().eq(range.map(expected))
            );
        }
    }};
}

/// cccl 1951: the length was cut to 32 bits.
#[test]
fn radix_and_merge_sorts() {
    let Some((p, _turn)) = huge() else { return };
    let mut keys = falling_keys(&p, 1 << 32);
    hipthrust::sort(&p, &mut keys).unwrap();
    assert_each!(&p, keys, u8, |i| (i >> 24) as u8);

    keys = falling_keys(&p, LEN);
    hipthrust::sort(&p, &mut keys).unwrap();
    assert_each!(&p, keys, u8, |i| (i / COPIES) as u8);

    keys = falling_keys(&p, LEN);
    hipthrust::sort_with(&comparing(&p), &mut keys, device_fn!(|a: &u8, b: &u8| a < b)).unwrap();
    assert_each!(&p, keys, u8, |i| (i / COPIES) as u8);
}

/// Past 2^30 items the look-back's words have 64 bits. These keys take every pass, and the finish.
#[test]
fn radix_sort_of_every_u32_and_more() {
    let Some((p, _turn)) = huge() else { return };
    let mut keys = blank(&p, LEN);
    // An odd multiplier permutes the u32s. The items past them are all the greatest.
    let key = device_fn!(|i: &usize| if i >> 32 == 0 { *i as u32 * 0x9e37_79b9 } else { u32::MAX });
    hipthrust::tabulate(&p, &mut keys, key).unwrap();
    hipthrust::sort(&p, &mut keys).unwrap();
    assert_each!(&p, keys, u32, |i| i.min(u32::MAX as usize) as u32);
}

/// Rising keys in clusters that no pass on the top digits would break up.
#[device]
fn clustered(i: usize) -> u64 {
    (i / 20_000 * 0x4000_1234_5679 + i % 20_000 * 3) as u64
}

#[test]
fn sample_sort_in_three_levels() {
    let Some((p, _turn)) = huge() else { return };
    let mut keys = blank(&p, LEN);
    // That prime does not divide the length, so this is a permutation.
    hipthrust::tabulate(&p, &mut keys, device_fn!(|i: &usize| clustered(i * 1_000_003 % LEN)))
        .unwrap();
    let lines = logged(|| hipthrust::sort(&p.debug_sync(), &mut keys).unwrap());
    for choice in ["Split { route: Input > Spare > Home > Spare,", "splitters"] {
        assert!(lines.iter().any(|line| line.contains(choice)), "{lines:?}");
    }
    assert_each!(&p, keys, u64, |i| clustered(i));
}

#[test]
fn argsort() {
    let Some((p, _turn)) = huge() else { return };
    let mut positions = blank(&p, LEN);
    hipthrust::argsort(&p, &falling_keys(&p, LEN), &mut positions).unwrap();
    assert_each!(&p, positions, u64, |i| (i % COPIES * 256 + 255 - i / COPIES) as u64);
}

#[test]
fn scan() {
    let Some((p, _turn)) = huge() else { return };
    let (mut sums, odd) = (blank(&p, LEN), device_fn!(|i: &usize| (i % 2 * 3) as u64));
    hipthrust::exclusive_scan(&p, (Map(Counting(0..LEN), odd), &mut sums), 0, Plus).unwrap();
    assert_each!(&p, sums, u64, |i| (i / 2 * 3) as u64);
}

#[test]
fn copy_if_and_run_lengths() {
    let Some((p, _turn)) = huge() else { return };
    let (keys, mut kept) = (falling_keys(&p, 2 * LEN), blank(&p, LEN));
    assert_eq!(hipthrust::copy_if(&p, &keys, &mut kept, device_fn!(|x: &u8| *x < 128)), Ok(LEN));
    assert_each!(&p, kept, u8, |i| 127 - (i % 128) as u8);

    let (is_last, mut lengths) = (device_fn!(|i: &usize| *i == LEN), [0; 2]);
    let items = (Map(Counting(0..LEN + 1), is_last), &mut [false; 2]);
    assert_eq!((hipthrust::run_length_encode(&p, items, &mut lengths), lengths), (Ok(2), [LEN, 1]));
}

/// cupy 9894: a failed scratch allocation passed for success.
#[test]
fn a_full_device_is_an_error_until_memory_is_freed() {
    let Some((p, _turn)) = huge() else { return };
    let mut keys = blank::<u32>(&p, 1 << 26);
    hipthrust::tabulate(&p, &mut keys, device_fn!(|i: &u32| (1 << 26) - 1 - i)).unwrap();
    let wanted =
        hipthrust::prim::radix_sort_keys(&p, None, &mut keys, hipthrust::order::Less).unwrap();
    let fill = |bytes: usize| {
        std::iter::from_fn(|| DeviceVec::filled(&p, 0u8, bytes).ok()).collect::<Vec<_>>()
    };
    let filler = [4 << 30, 64 << 20, 1 << 20].map(fill);

    let message = format!("out of memory: {wanted} bytes were wanted on {p}");
    let error = hipthrust::sort(&p, &mut keys).unwrap_err();
    assert_eq!((error.kind(), error.to_string()), (ErrorKind::OutOfMemory, message));
    assert!(keys.to_vec().unwrap().into_iter().eq((0..1 << 26).rev()));
    drop(filler);
    hipthrust::sort(&p, &mut keys).unwrap();
    assert!(keys.to_vec().unwrap().into_iter().eq(0..1 << 26));
}

#[test]
fn keys_that_fill_nine_tenths_of_the_device_sort() {
    let Some((p, _turn)) = huge() else { return };
    let free: usize =
        Vec::from_iter(std::iter::from_fn(|| DeviceVec::filled(&p, 0u8, 1 << 30).ok())).len();
    // A gibibyte more allows for what the runtime holds.
    let len: usize = ((free + 1) << 30) / 10 * 9 / 8 / 2 * 2 + 1;
    let mut keys = blank::<u64>(&p, len);
    // The length is odd, so this takes each number below it once.
    let scattered =
        device_fn!([len: usize] |i: &usize| (((*i as u128) << 31) % len as u128) as u64);
    hipthrust::tabulate(&p, &mut keys, scattered).unwrap();
    let start = std::time::Instant::now();
    hipthrust::sort(&p, &mut keys).unwrap();
    eprintln!("{len} keys in {} of {free} free GiB sorted in {:.2?}", len >> 27, start.elapsed());
    assert_each!(&p, keys, u64, |i| i as u64);
}

/// rocm-libraries 1368: a sort hung when processes shared a GPU.
#[test]
fn eight_processes_share_the_device() {
    const PAIRS: usize = 27_000_000;
    let Some((p, _turn)) = huge() else { return };
    if role().is_none() {
        let mut children = [(); 8].map(|()| child("child"));
        return std::thread::scope(|scope| {
            children.iter_mut().for_each(|child| {
                drop(scope.spawn(|| assert!(output_of(child).contains("1 passed"))))
            });
        });
    }
    let (mut keys, mut values) = (blank::<u32>(&p, PAIRS), blank::<usize>(&p, PAIRS));
    for _ in 0..30 {
        hipthrust::tabulate(&p, &mut keys, device_fn!(|i: &u32| (999 - i % 1000) * 4_000_037))
            .unwrap();
        hipthrust::sequence(&p, &mut values).unwrap();
        hipthrust::stable_sort_by_key(&p, &mut keys, &mut values).unwrap();
        let is_right = device_fn!(|&(key, value, i): &(u32, usize, usize)| {
            key as usize == i / 27_000 * 4_000_037 && value == i % 27_000 * 1000 + 999 - i / 27_000
        });
        assert_eq!(
            hipthrust::count_if(&p, Zip((&keys, &values, Counting(0..PAIRS))), is_right),
            Ok(PAIRS)
        );
    }
}
