//! Closures that were written for `rayon` give on the device what they give there.

use std::fmt::Debug;

use hipthrust::DeviceType;
use hipthrust::op::UnaryOp;
use hipthrust_corpus::jobs::*;
use rayon::prelude::*;

use crate::support::*;

const LEN: usize = 3000;

fn many<T>(mut make: impl FnMut(&mut fastrand::Rng) -> T) -> Vec<T> {
    let mut rng = rng();
    (0..LEN).map(|_| make(&mut rng)).collect()
}

fn floats<const N: usize>(rng: &mut fastrand::Rng) -> [f32; N] {
    [(); N].map(|()| if rng.u8(..50) == 0 { f32::NAN } else { rng.f32() * 20.0 - 10.0 })
}

fn texts() -> Vec<[u8; 12]> {
    many(|rng| {
        let alphabet: &[u8] = rng.choice([&b"0123456789"[..], b"  12", b" 7aZ-\0", b" "]).unwrap();
        [(); 12].map(|()| *rng.choice(alphabet).unwrap())
    })
}

/// Results are compared as text, in which all NaNs are alike.
fn agree<T: DeviceType, R: DeviceType + Debug>(
    items: &[T],
    plain: impl Fn(&T) -> R + Send + Sync,
    on_device: impl UnaryOp<T, R>,
) {
    let expected: Vec<R> = items.par_iter().map(plain).collect();
    let mut found = vec![expected[0]; items.len()];
    hipthrust::transform(&policy(), (items, &mut found), on_device).unwrap();
    for (i, (found, expected)) in found.iter().zip(&expected).enumerate() {
        assert_eq!(format!("{found:?}"), format!("{expected:?}"), "item {i}");
    }
}

#[test]
fn geometry() {
    let points = many(|rng| Vec2 { x: rng.f32() * 9.0, y: rng.f32() });
    let (path, copy) = (&points[..20], on(&policy(), &points[..20]));
    agree(&points, distance_to_path::plain(path), distance_to_path::on_device(copy.slice(..)));

    // Rust leaves the sign of a computed NaN open, and `total_cmp` would see it.
    let points = many(|rng| floats::<3>(rng).map(|x| x.max(-11.0)));
    let (centres, copy) = (&points[..30], on(&policy(), &points[..30]));
    agree(&points, nearest_centre::plain(centres), nearest_centre::on_device(copy.slice(..)));
}

#[test]
fn hashing() {
    agree(&texts(), fnv::plain(), fnv::on_device());
    agree(&texts(), murmur::plain(7), murmur::on_device(7));
}

#[test]
fn parsing() {
    agree(&texts(), token::plain(), token::on_device());
    agree(&texts(), luhn::plain(), luhn::on_device());
}

#[test]
fn statistics() {
    let (readings, edges) = (many(floats::<7>), [-5.0, -1.0, 0.0, 0.5, 4.0]);
    agree(&readings, moments::plain(), moments::on_device());
    let copy = on(&policy(), &edges);
    agree(&readings, median_bin::plain(&edges), median_bin::on_device(copy.slice(..)));
}

#[test]
fn ranking() {
    let player = |rng: &mut fastrand::Rng| Player {
        rounds: [(); 5].map(|()| rng.u16(..4)),
        name: [(); 6].map(|()| *rng.choice(b"aAbB").unwrap()),
    };
    let (mut found, mut expected) = (many(player), many(player));
    hipthrust::sort_with(&policy(), &mut found, leaderboard::on_device()).unwrap();
    expected.par_sort_by(leaderboard::plain());
    assert_eq!(found, expected);

    let (results, relevant) = (many(|rng| [(); 5].map(|()| rng.u16(..40))), [2, 3, 17, 29, 30]);
    let copy = on(&policy(), &relevant);
    agree(&results, reciprocal_rank::plain(&relevant), reciprocal_rank::on_device(copy.slice(..)));
}
