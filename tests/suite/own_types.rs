//! The algorithms on a user's own orders, enums with fields, other crates' types, and functions that
//! call each other.

use std::cmp::{Ordering, Reverse};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use glam::{Quat, Vec3};
use hipthrust::op::{Max, Min, Op, Plus, UnaryOp};
use hipthrust::order::{Greater, Project};
use hipthrust::{DeviceType, DeviceVec, ErrorKind, Rows, device, device_fn};
use hipthrust_corpus::foreign::{Id, Particle};
use hipthrust_corpus::traits::{Letter, Nested, Shape, Vector};

use crate::support::*;

/// As it is usually written: only `Ord` is by hand, and it looks at part of the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, DeviceType)]
struct Job {
    id: u32,
    work: u16,
    workers: u16,
}

#[device]
impl Ord for Job {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.work / other.workers).cmp(&(self.work / self.workers))
    }
}

impl PartialOrd for Job {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn jobs(len: u32) -> Vec<Job> {
    let mut rng = rng();
    (0..len).map(|id| Job { id, work: rng.u16(..500), workers: rng.u16(1..9) }).collect()
}

#[test]
fn a_marked_ord_is_the_natural_order() {
    let (p, input) = (policy(), jobs(6000));
    let (mut found, mut expected) = (input.clone(), input.clone());
    hipthrust::sort(&p, &mut found).unwrap();
    expected.sort();
    assert_eq!(found, expected);
    assert_eq!(hipthrust::reduce(&p, &input, input[0], Min).unwrap(), expected[0]);
    hipthrust::update(&p, &mut found, &input, Max).unwrap();
    assert!(found.iter().zip(input.iter().zip(&expected)).all(|(most, (a, b))| most == a.max(b)));

    let mut found: Vec<(bool, Reverse<Job>)> =
        input.iter().map(|job| (job.id % 2 == 0, Reverse(*job))).collect();
    let mut expected = found.clone();
    hipthrust::segmented_sort_with(&p, &mut found, Rows(60), Greater).unwrap();
    expected.chunks_mut(60).for_each(|row| row.sort_by(|a, b| b.cmp(a)));
    assert_eq!(found, expected);
}

#[test]
fn a_fault_in_a_marked_ord_leaves_a_permutation() {
    let (p, mut input) = (policy(), jobs(6000));
    input[777].workers = 0;
    let mut found = on(&p, &input);
    let error = hipthrust::sort(&p, &mut found).unwrap_err();
    assert!(
        error.kind() == ErrorKind::DeviceFault && error.to_string().contains("own_types.rs"),
        "{error}"
    );
    let mut found = found.to_vec().unwrap();
    found.sort_by_key(|job| job.id);
    assert_eq!(found, input);
    assert_eq!(
        hipthrust::reduce(&p, &input, input[0], Min).unwrap_err().kind(),
        ErrorKind::DeviceFault
    );
}

#[test]
fn a_fault_in_a_closure_or_an_operator_stops_the_function_there() {
    let (p, mut calls) = (policy(), DeviceVec::filled(&policy(), 0u32, 1).unwrap());
    let function = device_fn!([calls: &[AtomicU32]] |x: &u32| {
        let parts = (0..*x).rev().map(|i| { calls[0].fetch_add(1, Relaxed); (Vector(9, 9) / (i - 2)).0 });
        parts.chain(0..).filter(|&part| part > 99).min_by_key(|&part| Letter(part as u8)).unwrap_or(0)
    });
    let error = hipthrust::transform(&p, &mut [5u32], function).unwrap_err().to_string();
    assert!(error.contains("division by zero") && error.contains("traits.rs"), "{error}");
    assert_eq!(calls.get(0).unwrap(), 3);
}

#[test]
fn enums_with_fields_sort_and_stay_valid_after_a_fault() {
    let (p, mut rng) = (policy(), rng());
    let numbers: Vec<u32> = (0..5000).map(|_| rng.u32(..)).collect();
    let mut expected: Vec<Shape> = numbers.iter().map(|&x| Shape::of(x)).collect();
    let mut found = DeviceVec::filled(&p, Shape::Point, numbers.len()).unwrap();
    hipthrust::transform(&p, (&numbers, &mut found), device_fn!(|x: &u32| Shape::of(*x))).unwrap();
    hipthrust::sort(&p, &mut found).unwrap();
    expected.sort();
    assert_eq!(found.to_vec().unwrap(), expected);

    // No variant of `Shape` has the discriminant zero.
    let mut found = on(&p, &[(Shape::Point, Nested::Small(1, 2u8))]);
    let faulty = device_fn!(|x: &u32| (Shape::of(1 / x), Nested::Small(0, 0u8)));
    assert!(hipthrust::transform(&p, (&[0u32], &mut found), faulty).is_err());
    assert!(matches!(found.get(0).unwrap().0, Shape::Circle(0) | Shape::Point));
}

#[test]
fn a_big_record_is_sorted_by_an_enum_in_it() {
    let (p, mut rng) = (policy(), rng());
    let mut found: Vec<(Shape, [u64; 12])> =
        (0..3000).map(|i| (Shape::of(rng.u32(..)), [i; 12])).collect();
    let mut expected = found.clone();
    let order =
        device_fn!(|a: &(Shape, [u64; 12]), b: &(Shape, [u64; 12])| a.0.area() < b.0.area());
    hipthrust::sort_with(&p, &mut found, order).unwrap();
    expected.sort_by_key(|record| record.0.area());
    assert_eq!(found, expected);
}

#[test]
fn a_projection_puts_none_first() {
    let (p, mut rng) = (policy(), rng());
    let input: Vec<(u8, i64)> =
        (0..9000).map(|_| (rng.u8(..), rng.i64(..) >> rng.u32(..64))).collect();
    let (mut found, mut expected) = (input.clone(), input.clone());
    hipthrust::sort_with(
        &p,
        &mut found,
        Project(device_fn!(|x: &(u8, i64)| x.1.checked_mul(x.0 as i64))),
    )
    .unwrap();
    expected.sort_by_key(|x| x.1.checked_mul(x.0 as i64));
    assert_eq!(found, expected);

    let key = device_fn!(|x: &(u8, i64)| (Reverse(x.0.checked_sub(250)), i8::try_from(x.1).ok()));
    hipthrust::sort_with(&p, &mut found, Project(key)).unwrap();
    expected.sort_by_key(|x| (Reverse(x.0.checked_sub(250)), i8::try_from(x.1).ok()));
    assert_eq!(found, expected);
}

#[test]
fn foreign_fields_ride_along() {
    let (p, mut rng) = (policy(), rng());
    let particle = |i: u16| Particle {
        id: Id([i, !i, 7]),
        position: Vec3::new(f32::from(rng.i8(..)), f32::from(rng.i8(..)), 1.0),
        spin: Quat::IDENTITY,
        phase: Default::default(),
    };
    let mut found: Vec<Particle> = (0..4000).map(particle).collect();
    let (mut expected, eye) = (found.clone(), Vec3::new(0.5, 3.0, -2.0));
    let nearer = device_fn!([eye: Vec3] |a: &Particle, b: &Particle| a.position.distance(eye) < b.position.distance(eye));
    hipthrust::sort_with(&p, &mut found, nearer).unwrap();
    expected.sort_by(|a, b| a.position.distance(eye).total_cmp(&b.position.distance(eye)));
    assert_eq!(found, expected);

    let positions: Vec<Vec3> = expected.iter().map(|particle| particle.position).collect();
    assert_eq!(
        hipthrust::reduce(&p, &positions, Vec3::ZERO, Plus).unwrap(),
        positions.iter().sum()
    );
}

fn negated<T: DeviceType>(test: impl UnaryOp<T, bool>) -> impl UnaryOp<T, bool> {
    device_fn!([test: impl UnaryOp<T, bool>] |x: &T| !test(x))
}

#[test]
fn a_function_calls_those_that_it_has_captured() {
    let p = policy();
    let (table, wide, byte) = (on(&p, &[true, false, true, true]), 1u128 << 100, 3u8);
    let listed = device_fn!([table: &[bool], wide: u128] |x: &u32| table[*x as usize] && wide > 0);
    let unlisted = negated(listed);
    let sum = Plus;
    let product = device_fn!([byte: u8] |a: &u32, b: &u32| a * b + byte as u32);
    let score = device_fn!(
        [byte: u8, unlisted: impl UnaryOp<u32, bool>, sum: impl Op<u32>, product: impl Op<u32>]
        |pair: &[u32; 2]| if pair.iter().any(unlisted) { sum(&pair[0], &(byte as u32)) } else { product(&pair[0], &pair[1]) }
    );
    let mut found = [0; 3];
    hipthrust::transform(&p, (&[[2, 3], [0, 1], [1, 9]], &mut found), score).unwrap();
    assert_eq!(found, [9, 3, 4]);

    // A fault inside ends the caller's loop too.
    let endless =
        device_fn!([listed: impl UnaryOp<u32, bool>] |x: &u32| { while !listed(x) {} *x });
    let error = hipthrust::transform(&p, &mut [4u32], endless).unwrap_err();
    assert!(error.to_string().contains("index out of bounds"), "{error}");
}
