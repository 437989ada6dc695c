//! Device functions at work in sorts: derived types, captures, `Project`, and faults.

use hipthrust::order::{Greater, Project, Reverse};
use hipthrust::{
    DeviceType, Error, ErrorKind, Order, device, device_fn, sort_by_key, sort_by_key_with,
    sort_with,
};
use hipthrust_corpus::types::{Flag, Kind, Pair, Record};

use crate::merge::by_merge;
use crate::support::{Pattern::*, *};

macro_rules! from_a_seed {
    ($($ty:ty: |$seed:ident| $make:expr;)*) => {$(
        impl Sample for $ty {
            fn from_word(word: u128) -> Self {
                let $seed = u32::from_word(word);
                $make
            }
            fn same(&self, other: &Self) -> bool {
                self == other
            }
        }
    )*};
}

from_a_seed! {
    Record: |seed| Record::new(seed);
    Kind: |seed| Record::new(seed).class;
    Pair<Flag, Kind>: |seed| Pair(Record::new(seed).template.1, Record::new(seed).class);
}

#[test]
fn derived_types_sort_as_their_derived_ord() {
    let p = policy();
    check::<Record, u16>(&p, both_sizes(), Ord::cmp, |k, v| sort_by_key(&p, k, v));
    check::<Kind, u16>(&p, both_sizes(), Ord::cmp, |k, v| sort_by_key(&p, k, v));
    check::<Pair<Flag, Kind>, u16>(
        &p,
        both_sizes(),
        |a, b| b.cmp(a),
        |k, v| sort_by_key_with(&p, k, v, Greater),
    );
}

#[test]
fn captures_of_every_size_and_alignment_arrive() {
    let p = policy();
    let (byte, record, nothing, big) = (3u8, Record::new(77), (), [5u32; 150]);
    let table = on(&p, &(0..256).map(|i| i * 37 % 101).collect::<Vec<u16>>());
    let order = device_fn!([byte: u8, record: Record, nothing: (), table: &[u16], big: [u32; 150]] |a: &u8, b: &u8| {
        assert!(nothing == () && record == Record::new(77) && big[*a as usize % 150] == 5);
        table[(a ^ byte) as usize] < table[(b ^ byte) as usize]
    });
    let key = |x: &u8| u16::from(x ^ 3) * 37 % 101;
    check::<u8, u32>(
        &p,
        both_sizes(),
        |a, b| key(a).cmp(&key(b)),
        |k, v| sort_by_key_with(&p, k, v, order),
    );
}

#[test]
fn strings_as_offsets_into_a_buffer() {
    let (p, mut rng) = (policy(), rng());
    let text: Vec<u8> = (0..5000).map(|_| rng.u8(b'a'..b'd')).collect();
    let span = |&(start, len): &(u16, u8)| &text[start as usize % 4000..][..len as usize % 12];
    let device_text = on(&p, &text);
    let bytes = device_text.slice(..);
    let order = device_fn!([bytes: &[u8]] |&(i, m): &(u16, u8), &(j, n): &(u16, u8)| {
        bytes[i as usize % 4000..][..m as usize % 12].cmp(&bytes[j as usize % 4000..][..n as usize % 12])
    });
    check::<(u16, u8), ()>(
        &p,
        both_sizes(),
        |a, b| span(a).cmp(span(b)),
        |k, _| sort_with(&p, k, order),
    );
}

/// Checks `Project` against `sort_by_key` with the same closure.
macro_rules! check_projection {
    ($K:ty, |$x:ident| $key:expr) => {{
        let (p, key) = (policy(), |$x: &$K| $key);
        let order = Project(device_fn!(|$x: &$K| $key));
        check::<$K, u32>(
            &p,
            both_sizes(),
            |a, b| key(a).cmp(&key(b)),
            |k, v| sort_by_key_with(&p, k, v, order),
        );
        order
    }};
}

#[test]
fn project_on_small_items() {
    check_projection!(i32, |x| x.unsigned_abs() % 1000);
    check_projection!([u8; 3], |x| (x[0] > 99, Reverse(x[2] as i8), x[1] as char));
    let long_key = check_projection!([u32; 4], |x| (
        x[0].is_multiple_of(2),
        Reverse([x[1] as i64 % 3, -1]),
        x[2] as i128 - 9999
    ));
    let (p, key) = (policy(), |x: &[u32; 4]| (x[0].is_multiple_of(2), Reverse(x[1] % 3), x[2]));
    check::<[u32; 4], u32>(
        &p,
        both_sizes(),
        |a, b| key(b).cmp(&key(a)),
        |k, v| by_merge(&p, k, v, Reverse(long_key)),
    );
}

#[test]
fn project_on_big_items() {
    check_projection!(Record, |x| x.größe[2]);
    check_projection!(Record, |x| Reverse((x.class as i16, x.template.0, Reverse(x.errno))));
    check_projection!([u64; 40], |_x| ());
}

#[test]
fn project_orders_floats_as_less_does() {
    let p = policy();
    let order = Reverse(Project(device_fn!(|x: &[f32; 2]| (x[0] * 0.0, x[1] - x[0]))));
    let compare = |a: &[f32; 2], b: &[f32; 2]| {
        nans_last(&(b[0] * 0.0), &(a[0] * 0.0)).then(nans_last(&(b[1] - b[0]), &(a[1] - a[0])))
    };
    check::<[f32; 2], u32>(&p, both_sizes(), compare, |k, v| sort_by_key_with(&p, k, v, order));
}

#[test]
fn a_debug_build_wraps_too() {
    let mut keys = [1u8, 100, 200];
    sort_with(&policy(), &mut keys, device_fn!(|a: &u8, b: &u8| a + 100 < b + 100)).unwrap();
    assert_eq!(keys, [200, 1, 100]);
}

/// Sorts by an order that faults on some keys. The pairs must survive, and the policy too.
fn fault_of<const N: usize>(order: impl Order<[i32; N]>) -> Error {
    let p = policy();
    let errors = [40, MANY].map(|len| {
        let keys: Vec<[i32; N]> = (0..len as i32).map(|i| [i * 7919 % 40; N]).collect();
        let (mut k, mut v) = (on(&p, &keys), on(&p, &(0..len).collect::<Vec<_>>()));
        let error = sort_by_key_with(&p, &mut k, &mut v, &order).unwrap_err();
        let mut from = v.to_vec().unwrap();
        assert_permuted(&k.to_vec().unwrap(), &keys, &from, "keys");
        from.sort();
        assert!(from.into_iter().eq(0..len));

        let mut host = keys.clone();
        assert_eq!(sort_with(&p.nosync(), &mut host, &order), Err(error.clone()));
        assert!(host == keys, "host memory is written only after success");
        error
    });
    assert_eq!(
        (errors[0].kind(), &errors[0], p.synchronize()),
        (ErrorKind::DeviceFault, &errors[1], Ok(()))
    );
    check::<u32, ()>(&p, vec![(300, Random)], Ord::cmp, |k, _| hipthrust::sort(&p, k));
    errors[0].clone()
}

#[track_caller]
fn assert_fault(error: Error, cause: &str, line: u32) {
    let start = format!("{cause} in a device function, at {}:{line}:", file!());
    assert!(error.to_string().starts_with(&start), "{error}, not {start}");
}

const RECIPROCAL_LINE: u32 = line!() + 3;
#[device]
fn reciprocal(x: i32) -> i32 {
    1000 / x
}

#[test]
fn each_fault_names_its_cause_and_line() {
    let table = on(&policy(), &[1u8; 39]);
    let causes = [
        "index out of bounds",
        "index out of bounds",
        "division by zero",
        "division with overflow",
        "`unwrap` of a `None`",
        "argument out of range",
        "panic",
    ];
    for (kind, cause) in causes.into_iter().enumerate() {
        let first_line = line!() + 4;
        let order = device_fn!([kind: usize, table: &[u8]] |a: &[i32; 1], b: &[i32; 1]| {
            let x = a[0].max(b[0]);
            let offset = match kind {
                0 => table[x as usize] as i32,
                1 => table[x as usize..=38].len() as i32 + table[x as usize + 1..].len() as i32,
                2 => 5 % (x - 39),
                3 => i32::MIN / (x - 40),
                4 => (x as u32 + 1).checked_rem(39 - x as u32).unwrap() as i32,
                5 => 0.clamp(x, 38),
                _ => if x == 39 { panic!("no {x}") } else { 0 },
            };
            a[0] + offset < b[0] + offset
        });
        assert_fault(fault_of(order), cause, first_line + kind as u32);
    }
}

#[test]
fn a_fault_in_a_projection_or_a_called_function() {
    assert_fault(
        fault_of(Project(device_fn!(|x: &[i32; 1]| reciprocal(x[0])))),
        "division by zero",
        RECIPROCAL_LINE,
    );
    let by_own_item = Project(device_fn!(|x: &[i32; 9]| x[x[0] as usize]));
    assert_fault(fault_of(by_own_item), "index out of bounds", line!() - 1);
    let order = device_fn!(|a: &[i32; 9], b: &[i32; 9]| 0
        .cmp(&0)
        .then_with(|| reciprocal(a[0]).cmp(&reciprocal(b[0]))));
    assert_fault(fault_of(order), "division by zero", RECIPROCAL_LINE);
}

#[test]
fn a_loop_that_runs_off_a_slice_ends() {
    let zeros = on(&policy(), &[0u8; 50]);
    let order = device_fn!([zeros: &[u8]] |a: &[i32; 1], b: &[i32; 1]| {
        let mut i = a[0] as usize;
        while zeros[i] == 0 {
            i += 1;
        }
        a < b
    });
    assert_fault(fault_of(order), "index out of bounds", line!() - 5);
}

#[test]
fn under_nosync_a_fault_is_reported_once_and_not_by_another_call() {
    let Some(p) = gpu() else { return };
    let order = device_fn!(|a: &i32, b: &i32| reciprocal(*a) < reciprocal(*b));
    let (mut bad, mut good) = (on(&p, &[1, 0]), on(&p, &[1, 2]));
    sort_with(&p.nosync(), &mut bad, order).unwrap();
    sort_with(&p, &mut good, order).unwrap();
    assert_fault(p.synchronize().unwrap_err(), "division by zero", RECIPROCAL_LINE);
    assert_eq!((p.synchronize(), good.to_vec().unwrap()), (Ok(()), vec![2, 1]));
}

#[derive(Clone, Copy, DeviceType)]
struct Parity(u32);

#[device]
impl Parity {
    fn is_even(self) -> bool {
        self.0 == 0 || Parity(self.0 - 1).is_odd()
    }

    fn is_odd(self) -> bool {
        self.0 != 0 && Parity(self.0 - 1).is_even()
    }
}

#[test]
fn mutual_recursion_is_refused_by_name() {
    let Some(p) = gpu() else { return };
    let error =
        sort_with(&p, &mut [Parity(1), Parity(2)], Project(device_fn!(|x: &Parity| x.is_even())))
            .unwrap_err();
    assert!(error.to_string().starts_with("the device function `is_even` calls itself"), "{error}");
}
