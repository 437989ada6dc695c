//! Ten closures for jobs that people do with `rayon`, as they would write them for it.
//! Each is both a plain closure and a device function, from the same text.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use hipthrust::{DeviceSlice, DeviceType, Order, device, device_fn, op::UnaryOp};

/// Defines a module with the closure as `plain`, and as `on_device`.
macro_rules! job {
    ($(#[$doc:meta])* $name:ident($($capture:ident: $(&[$Item:ty])? $(= $Value:ty)?)?) -> $Plain:ty, $Device:ty; $closure:expr) => {
        $(#[$doc])*
        pub mod $name {
            use super::*;

            pub fn plain($($capture: $(&[$Item])? $($Value)?)?) -> $Plain {
                $closure
            }

            pub fn on_device($($capture: $(DeviceSlice<'_, $Item>)? $($Value)?)?) -> $Device {
                device_fn!([$($capture: $(&[$Item])? $($Value)?)?] $closure)
            }
        }
    };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, DeviceType)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

#[device]
impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

#[device]
impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

#[device]
impl Mul<f32> for Vec2 {
    type Output = Self;
    fn mul(self, scale: f32) -> Self {
        Self { x: self.x * scale, y: self.y * scale }
    }
}

#[device]
impl Vec2 {
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, DeviceType)]
pub struct Moments {
    pub count: u32,
    pub mean: f64,
    pub squares: f64,
}

#[device]
impl Moments {
    pub fn push(&mut self, x: f64) {
        self.count += 1;
        let delta = x - self.mean;
        self.mean += delta / f64::from(self.count);
        self.squares += delta * (x - self.mean);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
#[repr(u8)]
pub enum Token {
    Blank,
    Number(i32),
    Word { len: u8, hash: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, DeviceType)]
pub struct Player {
    pub rounds: [u16; 5],
    pub name: [u8; 6],
}

job! {
    /// Geometry: the distance from a point to a line of several segments.
    distance_to_path(path: &[Vec2]) -> impl Fn(&Vec2) -> f32, impl UnaryOp<Vec2, f32>;
    move |point: &Vec2| {
        path.windows(2)
            .map(|ends| {
                let (along, to_point) = (ends[1] - ends[0], *point - ends[0]);
                let t = (to_point.dot(along) / along.dot(along)).clamp(0.0, 1.0);
                let gap = ends[0] + along * t - *point;
                gap.dot(gap)
            })
            .fold(f32::INFINITY, f32::min)
            .sqrt()
    }
}

job! {
    /// Geometry: the nearest centre, as in k-means.
    nearest_centre(centres: &[[f32; 3]]) -> impl Fn(&[f32; 3]) -> usize, impl UnaryOp<[f32; 3], usize>;
    move |point: &[f32; 3]| {
        let distance = |centre: &[f32; 3]| -> f32 {
            centre.iter().zip(point).map(|(c, p)| (c - p).powi(2)).sum()
        };
        centres
            .iter()
            .map(distance)
            .enumerate()
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map_or(usize::MAX, |(i, _)| i)
    }
}

job! {
    /// Hashing: FNV-1a of a string that ends at its first zero.
    fnv() -> impl Fn(&[u8; 12]) -> u64, impl UnaryOp<[u8; 12], u64>;
    |text: &[u8; 12]| {
        text.iter().take_while(|&&byte| byte != 0).fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    }
}

job! {
    /// Hashing: the mixing of MurmurHash3, a word at a time.
    murmur(seed: = u32) -> impl Fn(&[u8; 12]) -> u32, impl UnaryOp<[u8; 12], u32>;
    move |text: &[u8; 12]| {
        let mut hash = seed;
        for chunk in text.chunks_exact(4) {
            let word = u32::from_le_bytes(chunk.try_into().unwrap());
            hash ^= word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593);
            hash = hash.rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64);
        }
        hash ^ (hash >> 16)
    }
}

job! {
    /// Parsing: a field of a fixed width, as a number or a word.
    token() -> impl Fn(&[u8; 12]) -> Token, impl UnaryOp<[u8; 12], Token>;
    |field: &[u8; 12]| {
        let Some(start) = field.iter().position(|byte| !byte.is_ascii_whitespace()) else {
            return Token::Blank;
        };
        let len = field[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let text = &field[start..start + len];
        let number = text.iter().try_fold(0i32, |value, &byte| {
            let digit = (byte as char).to_digit(10)?;
            value.checked_mul(10)?.checked_add(digit as i32)
        });
        match number {
            Some(value) if !text.is_empty() => Token::Number(value),
            _ => Token::Word {
                len: u8::try_from(len).unwrap_or(u8::MAX),
                hash: text.iter().map(|&b| u32::from(b)).sum(),
            },
        }
    }
}

job! {
    /// Parsing: whether a card's number passes Luhn's check.
    luhn() -> impl Fn(&[u8; 12]) -> bool, impl UnaryOp<[u8; 12], bool>;
    |text: &[u8; 12]| {
        let sum: u32 = text
            .iter()
            .rev()
            .filter(|byte| byte.is_ascii_digit())
            .map(|byte| u32::from(byte - b'0'))
            .enumerate()
            .map(|(i, digit)| if i % 2 == 1 { digit * 2 % 10 + digit / 5 } else { digit })
            .sum();
        text.iter().any(u8::is_ascii_digit) && sum % 10 == 0
    }
}

job! {
    /// Statistics: the mean and the variance of the readings that are there, by Welford's method.
    moments() -> impl Fn(&[f32; 7]) -> Moments, impl UnaryOp<[f32; 7], Moments>;
    |readings: &[f32; 7]| {
        let mut moments = Moments::default();
        for reading in readings.iter().copied().filter(|x| x.is_finite()) {
            moments.push(reading.into());
        }
        moments
    }
}

job! {
    /// Statistics: the bin of a window's median.
    median_bin(edges: &[f32]) -> impl Fn(&[f32; 7]) -> usize, impl UnaryOp<[f32; 7], usize>;
    move |window: &[f32; 7]| {
        let mut sorted = *window;
        sorted.sort_by(|a, b| a.total_cmp(b));
        edges.partition_point(|edge| *edge <= sorted[sorted.len() / 2])
    }
}

job! {
    /// Ranking: by the total without the worst round, and then by name in any case.
    leaderboard() -> impl Fn(&Player, &Player) -> Ordering, impl Order<Player>;
    |a: &Player, b: &Player| {
        let score = |player: &Player| {
            let worst = player.rounds.iter().min().copied().unwrap_or(0);
            player.rounds.iter().map(|&points| u32::from(points)).sum::<u32>() - u32::from(worst)
        };
        score(b).cmp(&score(a)).then_with(|| {
            a.name.iter().map(u8::to_ascii_lowercase).cmp(b.name.iter().map(u8::to_ascii_lowercase))
        })
    }
}

job! {
    /// Ranking: the reciprocal rank of the first relevant result.
    reciprocal_rank(relevant: &[u16]) -> impl Fn(&[u16; 5]) -> f32, impl UnaryOp<[u16; 5], f32>;
    move |results: &[u16; 5]| {
        results
            .iter()
            .zip(1..)
            .find(|(doc, _)| relevant.binary_search(doc).is_ok())
            .map(|(_, rank)| 1.0 / rank as f32)
            .unwrap_or_default()
    }
}
