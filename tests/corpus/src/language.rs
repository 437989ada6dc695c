//! Control flow, patterns, references, constants and calls.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::cmp::{Reverse, max, min};

use hipthrust::{DeviceOrd, device};

const TABLE: [u16; 5] = [3, 1, 4, 1, 5];
const NAME: &[u8] = b"hipthrust";
const LIMITS: (u32, Option<u8>) = (1000, Some(4));
const TEN: u32 = 10;
static SQUARES: [u8; 4] = [0, 1, 4, 9];

mod elsewhere {
    #[hipthrust::device]
    pub fn gcd(mut a: u32, mut b: u32) -> u32 {
        while b != 0 {
            (a, b) = (b, a % b);
        }
        a
    }
}
use elsewhere::gcd as renamed;

#[device]
fn position(bytes: &[u8], wanted: u8) -> Option<usize> {
    for (i, &byte) in bytes.iter().enumerate() {
        if byte == wanted {
            return Some(i);
        }
    }
    None
}

#[device]
fn sum<const N: usize>(items: &[u8; N]) -> u32 {
    const START: u32 = 100;
    let mut total = START;
    for i in 0..N {
        total += u32::from(items[i]);
    }
    total
}

#[device]
fn larger<'a, T: DeviceOrd + PartialOrd>(a: &'a T, b: &'a T) -> &'a T {
    if a > b { a } else { b }
}

#[device]
fn classify((x, y): (u32, u32)) -> u8 {
    let Some(ratio) = x.checked_div(y) else { return 0 };
    match ratio {
        0 => return 1,
        1 => {}
        _ => return 3,
    }
    if x == y { 4 } else { unreachable_below(x, y) }
}

#[device]
fn unreachable_below(x: u32, y: u32) -> u8 {
    assert!(x > y, "checked by the caller");
    debug_assert_ne!(x, y);
    if x < y { unreachable!() } else { 5 }
}

pub mod control {
    use super::*;

    group! { a, b: u32;
        if a < b { 1 } else if a == b { 2 } else { 3 };
        { let a = a / 2; let a = { let b = a + 1; b * 2 }; a + b };
        { let x; if a > b { x = a; } else { x = 7; } x };
        { let mut x = a; x += b; x *= 3; x -= 1; x /= 2; x %= 1000; x <<= 2; x >>= 1; x |= 1; x &= !4; x ^= b; x };
        { let mut x = a; x + { x = b; 1 } + x };
        { let mut x = a; x += { x = b; 2 }; x };
        { let mut x = a; let t = (x, { x += 1; x }, { x *= 2; x }); t.0 ^ t.1 ^ t.2 };
        { let (mut i, mut v) = (0, [a, b]); v[{ i += 1; i % 2 }] = { i += 1; 9 }; v[0] - v[1] };
        b != 0 && a / b > 2; b == 0 || a % b == 0; (a > 5) & (b > 5) | (a == b) ^ !(a > 9);
        { let mut s = 0; for i in 0..a % 20 { s += i * i; } s };
        { let mut s = 0u32; for i in (a as u8..=255).rev().step_by(7) { s = s * 3 + i as u32; } s };
        { let mut s = 0; for i in (-3..b as i8).step_by(5).skip(1).take(4).rev() { s = s * 7 + i as i32; } s };
        { let mut s = 0; for i in (0..=u64::MAX).rev() { s += i % 7; if s > a as u64 % 50 { break; } } s };
        { let mut s = 0; for i in 0..4 { s += i.min(2) as u32; } s };
        { let mut v = [a, b, 3]; for x in v { v[2] += x; } v[2] };
        { let mut s = 0; for (x, y) in a.to_le_bytes().iter().zip(&TABLE) { s += *x as u16 * y; } s };
        { let (mut n, mut steps) = (a as u64 % 1000 + 1, 0); while n != 1 { n = if n % 2 == 0 { n / 2 } else { 3 * n + 1 }; steps += 1; } steps };
        { let mut x = a; loop { if x < 100 { break x * 2; } x /= 3; } };
        { let mut s = 0; 'outer: for i in 0..6 { for j in 0..6 { if j > i { continue 'outer; } if i * j > a % 30 { break 'outer; } if j == b % 4 { continue; } s += 1; } } s };
        'found: { if a % 2 == 0 { break 'found 1; } if b % 2 == 0 { break 'found 2; } 3 };
        { let (mut x, mut n) = (a % 50, 0); while let Some(y) = x.checked_sub(7) { x = y; n += 1; } n };
        if let Some(x) = a.checked_sub(b) && x % 2 == 0 && let 0..=9 = x % 20 { x } else { 1 };
        if let Some(x) = a.checked_sub(b) && x > 2 && let x = (x as u8, &b) { x.0 as u32 + x.1 } else { 1 };
        if let x = a && x > 300 && let x = x as u8 { x } else { 1 };
        classify((a, b)); elsewhere::gcd(a, b); renamed(a, 360); sum(&a.to_le_bytes()) + sum::<2>(&[1, b as u8]);
        *larger(&a, &b); larger(&(a % 2, b), &(b % 2, a)).1; position(NAME, b'a' + (a % 26) as u8).unwrap_or(99);
        position(&b.to_be_bytes(), 0).is_some(); min(a, b) + max(a, 7) + std::cmp::min(3, b); u32::max(a, b);
    }
}

pub mod patterns {
    use super::*;

    group! { a, b: u32;
        match a % 16 { 0 => 1, 1 | 2 => 2, 3..5 => 3, x @ 5..=8 if x > b % 9 => x, TEN => 5, 12.. => 6, _ => 7 };
        match a as i8 { i8::MIN..=-100 => 1, -99..0 => 2, 0 => 3, _ => 4 };
        match (a % 3, b % 2 == 0) { (0, true) => 1, (x, false) if x > 1 => 2, (1, ..) => 3, _ => 4 };
        match (a % 2, b % 5) { (0, x) | (x, 0) => x, _ => 9 };
        match a.cmp(&b) { Less => 4, Ordering::Equal => 5, Greater => 6 };
        match (a as f32).partial_cmp(&f32::from_bits(b)) { Some(Less | Equal) => 1, Some(order) => order as i8, None => 7 };
        match a.to_le_bytes() { [0, ..] => 1, [x, .., 255] => x, [_, x, y, _] => x ^ y };
        match &NAME[..a as usize % 4] { [] => 0, [x] => *x, [.., b'i'] => 2, _ => 3 };
        matches!(a as u8 as char, 'a'..='z' | '0'); matches!((a, b), (x, y) if x / 2 > y); matches!(&a, 0 | 1);
        { let (x, [y, _], &z) = (a, [b, 1], &7); x + y + z }; { let pair = (a, b); let (x, y) = &pair; x - y };
        { let (ref x, mut y) = (a, b); y += *x; y }; { let Reverse(x) = Reverse(a); x };
        { let (x, y): (u8, u64) = (200, 1 << 40); (x + a as u8) as u64 + y };
        3_000_000_000 as u64 + a as u64; !0 as u64 >> (a % 64); { 5_000_000_000 } as i64; 97 as char; -1 as i64 as u8;
        { let x = 1 << 31; (x >> (a % 32)) as i64 }; -9_223_372_036_854_775_808i64 / (a as i64 + 2); u128::MAX / (a as u128 + 1);
        TABLE[a as usize % TABLE.len()]; SQUARES[b as usize % 4]; LIMITS.0 + LIMITS.1.unwrap() as u32; const { 6 * 7 } + a;
        (a % 2, b).cmp(&(b % 2, a)); (a % 2, Reverse(b)) < (b % 2, Reverse(a)); [a % 2, b] > [1, 5]; (&a, &b).cmp(&(&b, &a));
        [a; 3] == [a, b, a]; (a, b).max((b, a)).1; Some(a) > None; Ord::cmp(&a, &b); a.lt(&b) ^ a.ne(&7);
        (a % 2).cmp(&(b % 2)).then(b.cmp(&a)).reverse(); (b % 2).cmp(&0).then_with(|| (a / (1 - b % 2)).cmp(&9));
        { let o = a.cmp(&b); [o.is_lt(), o.is_le(), o.is_eq(), o.is_ne(), o.is_gt(), o.is_ge()][a as usize % 6] };
        a.cmp(&b) == Less; a.cmp(&b) < Greater; a.checked_sub(b).unwrap_or_else(|| b - a); (a > b).then_some(a).unwrap_or(1);
        { let (x, y) = (&a, &&b); x + *y + **y * x }; *(&a).max(&b); { let r = if a > b { &(a + 1) } else { &TEN }; *r };
        { let mut best = &0; let v = [a, b, 5]; for x in &v { if x > best { best = x; } } *best };
        { let (x, y) = (a.to_be_bytes(), b.to_be_bytes()); let s: &[u8] = if a % 2 == 0 { &x[1..] } else { &y[..=1] }; s[1] + s.len() as u8 };
        NAME[a as usize % 9..].cmp(&NAME[b as usize % 9..]); NAME[..3] == *b"hip"; NAME[a as usize % 9..].starts_with(b"thr");
        NAME[..a as usize % 10].ends_with(b"t"); NAME.contains(&(a as u8)); NAME.get(a as usize % 20).copied().unwrap_or(0);
        NAME[a as usize % 10..].first() < NAME.last(); NAME[a as usize % 10..].is_empty(); (3..=9).contains(&a);
        { let wide: u64 = a.into(); wide * 3 }; char::from(a as u8).to_ascii_uppercase(); (a as u8).to_ascii_lowercase();
        { let c = a as u8; [c.is_ascii(), c.is_ascii_digit(), c.is_ascii_lowercase(), c.is_ascii_uppercase()][b as usize % 4] };
        { let c = a as u8 as char; [c.is_ascii_alphabetic(), c.is_ascii_alphanumeric(), c.is_ascii_whitespace(), c.is_ascii_punctuation()][b as usize % 4] };
        (a as u8).eq_ignore_ascii_case(&(a as u8 ^ 32)); a.checked_add(0).expect("adding nothing").clone();
    }
}
