//! Operands that change what an earlier one named, and borrowed values that outlive their block.

use hipthrust::{DeviceType, device};

const MAYBE: [Option<u8>; 2] = [Some(3), None];
const NESTED: [&[&u16]; 2] = [&[&1, &2], &[&3]];

#[derive(Clone, Copy, DeviceType)]
pub struct Cursor {
    items: [u32; 2],
    at: usize,
}

#[device]
impl Cursor {
    fn plus(&self, extra: u64) -> u64 {
        self.items[self.at] as u64 + extra
    }

    fn rest(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.at..]
    }
}

#[device]
fn digits(is_odd: bool) -> &'static [u8] {
    if is_odd { &[1, 3, 5] } else { [0, 2].as_slice() }
}

pub mod interfering {
    use super::*;

    group! { a, b: u32;
        { let mut v = [a, b]; v[{ v[0] = 7; a as usize % 2 }] };
        { let mut m = [[a, 1], [2, b]]; m[a as usize % 2][{ m = [[3, 4], [5, 6]]; b as usize % 2 }] };
        { let mut c = [Cursor { items: [a, b], at: 0 }; 2]; c[1].items[{ c[1].items[0] += 9; c[0].at }] };
        { let (x, y) = ([a, 1], [b, 2]); let mut r = &x; r[{ r = &y; a as usize % 2 }] };
        { let (x, y) = ([a, 1], [b, 2]); let mut r = &x; (*r)[{ r = &y; a as usize % 2 }] };
        { let (x, y) = ([a, 1], [b, 2]); let mut r = &x; r[1..][{ r = &y; 0 }] + r[0] };
        { let (x, y) = ([a, 1], [b, 2]); let mut r = &x; r[{ r = &y; 0 }..][0] + r[1] };
        { let (x, y) = ([a, 1], [b, 2]); let mut r = &x; let item = r.get({ r = &y; 0 }); item.unwrap() + r[1] };
        { let mut c = Cursor { items: [a, b], at: 1 }; c.items[c.at] = 5; c.items[0] - c.items[1] };
        { let mut v = [a, b]; v[{ v[1] ^= v[0]; 1 }] *= 3; v[1] };
        { let mut v = [a, b]; v[{ (v[0], v) = (1, [v[1]; 2]); 0 }] += 2; v[0] ^ v[1] };
        { let mut v = [a, b]; v[1].wrapping_sub({ v[1] = 4; v[0] }) + v[1] };
        { let mut x = a; x < { x = b; x } };
        Cursor { items: [a, b], at: 1 }.plus((a as u8).into());
        digits(a % 2 == 1)[b as usize % 2];
        { let r = Cursor { items: [a, b], at: a as usize % 2 }.rest(b"xyz"); r[0] + r.len() as u8 };
        { let r = if a > b { Some(&[1, 2][..]) } else { None }; r.unwrap_or_else(|| &[3, 4, 5]).len() };
        { let mut r = &(0u8, 0u8); for i in 0..a % 3 { let last = r; r = if i == 0 { &(1, 2) } else { last }; } r.1 };
        { let r = { &MAYBE }; r[a as usize % 2].unwrap_or(*NESTED[b as usize % 2][0] as u8) };
        std::cmp::max(&[a, 1], &[b, 2])[..].len() as u32 + std::cmp::min(&a, &b);
    }
}
