//! Closures, iterator chains, and the methods of slices, `Option` and `Result`.

use std::cmp::{Ordering, Reverse, max};

use hipthrust::device;

const PRIMES: [u32; 6] = [2, 3, 5, 7, 11, 13];
const TEXT: &[u8] = b"12,,-7,x,300";
const FAILED: [Result<u8, u16>; 2] = [Ok(1), Err(300)];

#[device]
fn bytes(a: u32, b: u32) -> [u8; 8] {
    ((a as u64) << 32 | b as u64).to_le_bytes()
}

#[device]
fn is_odd(x: &&u8) -> bool {
    *x % 2 == 1
}

#[device]
fn mix(hash: u64, x: u64) -> u64 {
    hash.wrapping_mul(31).wrapping_add(x)
}

#[device]
fn sum_of_ends(items: &[u8]) -> Option<u8> {
    items.first()?.checked_add(*items.last()?)
}

#[device]
fn narrowed(a: u32, b: u32) -> Result<u16, std::num::TryFromIntError> {
    Ok(u16::try_from(a)? ^ u16::from(u8::try_from(b)?))
}

pub mod adapters {
    use super::*;

    group! { a, b: u32;
        bytes(a, b).iter().map(|&x| x as u64).fold(1, mix);
        bytes(a, b).iter().filter(is_odd).rev().enumerate().map(|(i, x)| i as u64 * *x as u64).sum::<u64>();
        bytes(a, b).into_iter().skip_while(|x| *x < 9).take_while(|&x| x != 255).map(u64::from).fold(1, mix);
        bytes(a, b).iter().copied().enumerate().skip(a as usize % 3).step_by(b as usize % 3 + 1).rev().fold(0, |h, (i, x)| mix(h, i as u64 + x as u64));
        bytes(a, b).iter().zip(PRIMES).take(a as usize % 8).rev().fold(0, |h, (x, p)| mix(h, (*x as u32 * p) as u64));
        bytes(a, b).iter().zip(250u8..=255).skip(b as usize % 7).fold(0, |h, (x, n)| mix(h, (x ^ n) as u64));
        (a as u64..).zip(&PRIMES).step_by(2).map(|(n, p)| n * *p as u64).sum::<u64>();
        (0..a % 5).chain(PRIMES).chain(b.checked_sub(a)).rev().map(u64::from).fold(2, mix);
        (0..a % 5).flat_map(|i| (i..b % 6).map(move |j| i * j)).map(u64::from).fold(3, mix);
        [[a, 1], [2, b]].iter().flatten().cloned().fold(0, |x, y| x * 3 + y);
        [a.checked_sub(9), None, Some(b)].into_iter().flatten().count();
        bytes(a, b).iter().filter_map(|x| x.checked_sub(100)).map_while(|x| x.checked_add(110)).count();
        bytes(a, b).iter().scan(0u8, |total, x| { *total = total.checked_add(*x)?; Some(*total) }).last().unwrap_or(7);
        bytes(a, b).windows(a as usize % 9 + 1).map(|w| w[0] as u64 + w.len() as u64).rev().fold(0, mix);
        bytes(a, b).chunks(b as usize % 9 + 1).rev().map(|c| c[c.len() - 1] as u64 + c.len() as u64).fold(0, mix);
        bytes(a, b).chunks_exact(a as usize % 9 + 1).map(|c| c[0] as u64).fold(0, mix);
        TEXT[a as usize % 12..].split(|&c| c == b',').map(|field| field.len() as u64).fold(0, mix);
        bytes(a, b).split(|c| c % 3 == 0).rev().nth(b as usize % 3).map_or(99, |field| field.len());
        { let v = bytes(a, b); let mut items = v.iter(); let head: u32 = items.by_ref().take(3).map(|&x| x as u32).sum(); head * 7 + items.len() as u32 + *items.next_back().unwrap() as u32 };
        { let (mut items, mut n) = (TEXT[a as usize % 12..].iter().peekable(), 0); while let Some(c) = items.peek() && c.is_ascii_digit() { n = n * 10 + (items.next().unwrap() - b'0') as u32; } n };
        { let mut items = (a as u8..=b as u8).rev(); let copy = items.clone(); for x in &mut items { if x % 5 == 0 { break; } } items.len() * 1000 + copy.len() };
        (a as i128 - 5..=i128::MAX).nth(b as usize).unwrap();
        PRIMES[..a as usize % 4].iter().cycle().skip(b as usize % 5).take(6).sum::<u32>(); bytes(a, b).iter().copied().map(Reverse).max().unwrap().0;
        std::iter::zip(std::iter::once(a).chain(PRIMES), std::iter::successors(Some(b), |&n| (n > 1).then(|| n / 9))).map(|(x, y)| x ^ y).fold(0, u32::wrapping_add);
        (u64::MAX - a as u64 % 4..=u64::MAX).step_by(2).count();
        { let items = if a > b { PRIMES[..2].iter() } else { PRIMES[3..].iter() }; items.product::<u32>() };
    }
}

pub mod consumers {
    use super::*;

    group! { a, b: u32;
        bytes(a, b).iter().sum::<u8>(); bytes(a, b).into_iter().map(|x| x | 1).product::<u8>();
        bytes(a, b)[..a as usize % 3].iter().map(|&x| -(x as f32) / 3.0).sum::<f32>().to_bits();
        bytes(a, b).iter().map(|&x| half::f16::from_f32(x as f32 * 9.1)).sum::<half::f16>().to_bits();
        bytes(a, b).iter().any(|&x| x > 200); bytes(a, b).iter().all(u8::is_ascii);
        bytes(a, b).iter().position(|&x| x > 100).unwrap_or(9); bytes(a, b).iter().rposition(|&x| x > 100).unwrap_or(9);
        bytes(a, b).into_iter().find(|x| x % 3 == 1).unwrap_or_default(); PRIMES.iter().find_map(|p| (a % p == 1).then(|| b / p)).unwrap_or(1);
        bytes(a, b).iter().map(|x| x % 4).enumerate().max_by_key(|&(_, x)| x).unwrap().0;
        bytes(a, b).iter().map(|x| x % 4).enumerate().min_by_key(|&(_, x)| Reverse(x)).unwrap().0;
        bytes(a, b).iter().enumerate().max_by(|x, y| (x.1 % 3).cmp(&(y.1 % 3))).unwrap().0;
        bytes(a, b).iter().enumerate().min_by(|x, y| (x.1 % 3).cmp(&(y.1 % 3))).unwrap().0;
        bytes(a, b).iter().max().unwrap() - bytes(a, b)[a as usize % 9..].iter().min().unwrap_or(&0);
        bytes(a, b).into_iter().reduce(max).unwrap(); [a as f32, -(b as f32)].into_iter().fold(0.5, f32::max);
        bytes(a, b).iter().try_fold(0u8, |x, &y| x.checked_add(y)).is_some();
        bytes(a, b)[5..].iter().is_sorted(); bytes(a, b).iter().try_for_each(|&x| (x < 250).then_some(())).is_some();
        { let mut s = 0; PRIMES.iter().for_each(|p| s += a % p); s };
        a.to_le_bytes().iter().rev().cmp(b.to_be_bytes()[..a as usize % 5].iter());
        (0..a % 4).eq(0..b % 4); (0..a % 4).lt([0, b % 3]); [a as f32, f32::NAN].iter().partial_cmp(&[b as f32, 1.0]).map_or(7, |o| o as i8);
    }
}

pub mod slices {
    use super::*;

    group! { a, b: u32;
        PRIMES.partition_point(|&p| p < a % 16); match PRIMES[..b as usize % 7].binary_search(&(a % 16)) { Ok(at) => at, Err(at) => at + 10 };
        { let mut v = bytes(a, b).map(|x| x % 4); v.sort(); v.binary_search(&2).unwrap_or_else(|at| at + 10) };
        PRIMES.binary_search_by(|p| p.cmp(&(a % 9))).is_ok(); PRIMES.binary_search_by_key(&(a % 30), |p| p * 2).ok().unwrap_or(9);
        { let mut v = bytes(a, b); v.sort_by_key(|x| x % 4); u64::from_le_bytes(v) };
        { let mut v = bytes(a, b); v[1..a as usize % 8 + 1].sort_unstable_by(|x, y| y.cmp(x)); u64::from_be_bytes(v) };
        { let mut v = bytes(a, b); v.reverse(); v.swap(0, b as usize % 8); v[2..4].fill(9); v[5..].copy_from_slice(&TEXT[..3]); u64::from_ne_bytes(v) };
        { let v = bytes(a, b); let (x, y) = v.split_at(a as usize % 9); x.len() * 10 + y.split_first().map_or(0, |(y, rest)| *y as usize + rest.len()) };
        TEXT[..a as usize % 5].split_last().map_or(0, |(x, _)| *x); TEXT[a as usize % 6..].strip_prefix(b"-").is_some(); bytes(a, b)[5..].is_sorted();
        TEXT.get(a as usize % 14..b as usize % 14).map_or(99, |part| part.len()); TEXT.get(a as usize % 14..).is_some();
        match &TEXT[a as usize % 13..] { [b'-', rest @ ..] => rest.len(), [most @ .., _] => most.len() + 20, [] => 99 };
        { let v = bytes(a, b); let ([x, middle @ .., _], [_, _, rest @ ..]) = (v, &v); x ^ middle[2] ^ rest[5] };
        bytes(a, b).map(|x| b" \taA"[x as usize % 4]).trim_ascii().len(); bytes(a, b).is_ascii(); [a as u8, b as u8].eq_ignore_ascii_case(&[a as u8 ^ 32, b as u8][..a as usize % 2 + 1]);
        { let mut v = bytes(a, b); *v.last_mut().unwrap() = 1; *v.iter_mut().max().expect("it has items") /= 2; *v.first_mut().unwrap() ^= 9; u64::from_le_bytes(v) };
        { let (sin, cos) = (a as u8 as f64).sin_cos(); ((sin * sin + cos * cos + 8f64.log(2.0)) * 100.0).round() };
        { let v: [u32; 4] = std::array::from_fn(|i| a >> i); v.map(|x| x ^ b)[3] };
        <[u8; 2]>::try_from(&TEXT[..a as usize % 4]).map_or(0, u16::from_le_bytes); size_of::<(u8, u32)>() + std::mem::align_of::<u16>();
    }
}

pub mod options {
    use super::*;

    group! { a, b: u32;
        a.checked_sub(b).map(|x| x / 2).filter(|x| x % 2 == 0).and_then(|x| x.checked_mul(b)).map_or(1, |x| x + 2);
        a.checked_sub(b).is_some_and(|x| x > 9); a.checked_sub(b).is_none_or(|x| x > 9); a.checked_sub(b).map_or_else(|| b, |x| x);
        a.checked_sub(b).or_else(|| b.checked_sub(9)).and(Some(3)).unwrap_or(4); a.checked_sub(9).zip(b.checked_sub(9)).map_or(0, |(x, y)| x ^ y);
        { let mut x = a.checked_sub(b); let y = x.take(); x.is_none() as u32 + y.as_ref().cloned().unwrap_or(7) };
        Some(a.checked_sub(b)).flatten().ok_or(b as u8).unwrap_or_else(|e| e as u32); sum_of_ends(&bytes(a, b)[..a as usize % 9]).unwrap_or(1);
        narrowed(a, b).unwrap_or(3); u8::try_from(a).is_ok(); i8::try_from(a as i32).unwrap_or(5); u32::try_from(a as i32).map(|x| x + 1).unwrap_or_default();
        i32::try_from(a).is_ok_and(|x| x > 9); u64::try_from(a as i32 as i128).is_err(); i64::try_from(a).unwrap(); usize::try_from(-(a as i64)).is_ok();
        { let x: i16 = a.try_into().unwrap_or(-1); x }; FAILED[a as usize % 2].err().unwrap_or(0); FAILED[a as usize % 2] < FAILED[b as usize % 2];
        char::from_u32(a).map_or(0, u32::from); (a as u8 as char).to_digit(b % 35 + 2).unwrap_or(99); (a as u8 as char).is_digit(16);
        { let c = a as u8; [c.is_ascii_graphic(), c.is_ascii_control(), c.is_ascii_hexdigit()][b as usize % 3] };
        { let add = |x, y| x + y; add(a, add(b, 1)) }; { let pick = |i: usize| &PRIMES[i % 6]; pick(a as usize) * pick(b as usize) };
        { let mut n = a; let mut next = move || { n = n * 5 + 1; n }; next() ^ next() ^ n };
        { let near = |x: &u32| -> Ordering { if *x > a { return Ordering::Greater; } x.cmp(&b) }; PRIMES.iter().map(&near).chain(PRIMES.iter().map(near)).filter(|o| o.is_gt()).count() };
    }
}
