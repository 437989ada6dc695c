//! Each function of the corpus gives on the device what it gives as plain Rust, bit for bit.

use hipthrust::order::Project;
use hipthrust::{DeviceType, ErrorKind, argsort_with, device_fn};
use hipthrust_corpus::{
    borrows, floats, foreign, integers, iterators, language, operands, traits, types,
};

use crate::support::*;

/// Large enough to be sorted by index, so that the function is compiled into one small kernel.
#[derive(Clone, Copy, DeviceType)]
struct Row<T> {
    inputs: (T, T),
    number: usize,
    ballast: u128,
}

/// Every pair of edge values, and random pairs.
fn rows<T: Sample>() -> Vec<Row<T>> {
    let (mut rng, low) = (rng(), 128 - 8 * size_of::<T>());
    let small = [0, 1, 2, 3, 7, 10, 31, 32, 64, 65, 97, 128, 255].map(|x: u128| x << low);
    // As floats of each width: a half, one, one and a half, infinity, NaN, and powers of two near
    // the integers' limits.
    let tops = [
        0x3f00, 0x3fe0, 0x3c00, 0x3f80, 0x3fc0, 0x3ff0, 0x4020, 0x7c00, 0x7f80, 0x7fc0, 0x7ff0,
        0x7ff8, 0x4f00, 0x5f80, 0x43e0, 0x7f00,
    ];
    let positive = small.into_iter().chain(tops.map(|x: u128| x << 112)).chain([u128::MAX >> 1]);
    let edges: Vec<u128> = positive.flat_map(|x| [x, x.wrapping_neg(), x ^ 1 << 127]).collect();
    let mut random = || match rng.u8(..3) {
        0 => rng.u128(..),
        1 => (rng.i128(..) >> rng.u32(..128 - low as u32)) as u128,
        _ => rng.u128(..) & !(0x3c << 120) | 0x40 << 120,
    };
    let random: Vec<(u128, u128)> = (0..2000).map(|_| (random(), random())).collect();
    let pairs = edges.iter().flat_map(|&a| edges.iter().map(move |&b| (a, b))).chain(random);
    let row =
        |(number, (a, b))| Row { inputs: (T::from_word(a), T::from_word(b)), number, ballast: 0 };
    pairs.enumerate().map(row).collect()
}

macro_rules! groups {
    ($($name:ident: $($group:ident)::+,)*) => {
        $(
            #[test]
            fn $name() {
                use $($group)::+::{CASES, Input, all};
                let (p, rows) = (policy(), rows::<Input>());
                let mut expected: Vec<[i128; CASES.len()]> = rows.iter().map(|row| all(row.inputs.0, row.inputs.1)).collect();
                // Whether the device agrees on these cases of these rows.
                let agrees = |expected: &[[i128; CASES.len()]], rows: &[Row<Input>], first: usize, end: usize| {
                    let expected = on(&p, expected);
                    let check = device_fn!([expected: &[[i128; CASES.len()]], first: usize, end: usize] |row: &Row<Input>| {
                        let results = all(row.inputs.0, row.inputs.1);
                        assert!(results[first..end] == expected[row.number][first..end]);
                        0u8
                    });
                    match argsort_with(&p, rows, &mut vec![0u32; rows.len()], Project(check)) {
                        Err(error) if error.kind() != ErrorKind::DeviceFault => panic!("{error}"),
                        result => result.is_ok(),
                    }
                };
                if !agrees(&expected, &rows, 0, CASES.len()) {
                    let wrong = (0..CASES.len()).filter(|&case| !agrees(&expected, &rows, case, case + 1)).take(8);
                    let report = wrong.map(|case| {
                        let row = rows.partition_point(|row| agrees(&expected, &rows[..=row.number], case, case + 1));
                        format!("`{}` is not {} for {:?}", CASES[case], expected[row][case], rows[row].inputs)
                    });
                    panic!("{}", report.collect::<Vec<_>>().join("\n"));
                }
                // The check itself can fail.
                expected[5][CASES.len() - 1] ^= 1;
                assert!(!agrees(&expected, &rows[..9], 0, CASES.len()));
            }
        )*

        #[test]
        fn there_are_enough_functions() {
            let count = 0 $(+ $($group)::+::CASES.len())*;
            println!("{count} functions");
            assert!(count >= 300);
        }
    };
}

groups! {
    of_u8: integers::of_u8,
    of_u16: integers::of_u16,
    of_u32: integers::of_u32,
    of_usize: integers::of_usize,
    of_u128: integers::of_u128,
    of_i8: integers::of_i8,
    of_i16: integers::of_i16,
    of_i32: integers::of_i32,
    of_i64: integers::of_i64,
    of_i128: integers::of_i128,
    of_f32: floats::of_f32,
    of_f64: floats::of_f64,
    of_f16: floats::of_f16,
    of_bf16: floats::of_bf16,
    control_flow: language::control,
    patterns: language::patterns,
    interfering_operands: operands::interfering,
    records: types::records,
    mutable_borrows: borrows::mutable,
    adapters: iterators::adapters,
    consumers: iterators::consumers,
    slices: iterators::slices,
    options: iterators::options,
    own_operators: traits::operators,
    own_orders: traits::orders,
    enums_with_fields: traits::enums,
    vectors: foreign::vectors,
    transforms: foreign::transforms,
    complex_numbers: foreign::complex_numbers,
}
