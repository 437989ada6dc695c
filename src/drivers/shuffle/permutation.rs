//! The permutation of a length and a seed, as a function from each position to the one that its
//! item comes from. Its twin is hip/kernels/shuffle/permutation.hpp.
//!
//! Users rely on getting the same one in every release, so nothing here may change its results.

use crate::exec::Len;
use crate::fault::Faults;
use crate::items::function::{Function, Unary};
use crate::kernel::arguments::{Arguments, FaultSink};
use crate::kernel::source::Source;
use crate::kernel::{Functor, Shared, Token, shared};

/// Up to here the halves of a position are too small for a Feistel network to mix them evenly.
const MAX_SWAPPED: u64 = 256;

/// Two positions stay related through a pair of rounds about once in as many times as a half has
/// values, which is at least nine. After six pairs, that is rare beside being related by chance.
const ROUND_PAIRS: usize = 6;

const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

shared! {
    pub(super) struct Permutation {
        len: Len,
        /// The scrambled seed.
        state: u64,
        /// A key of 32 bits for each round.
        keys: [u64; ROUND_PAIRS],
    }
}

/// Number `i` from SplitMix64 (Steele, Lea and Flood, 2014), as `hash` in hip/core/hash.hpp has it.
fn draw(state: u64, i: u64) -> u64 {
    let x: u64 = state.wrapping_add((i + 1).wrapping_mul(GOLDEN_RATIO));
    let x: u64 = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x: u64 = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// A number below `count` that looks random for each half and key.
#[inline]
fn round(half: u64, key: u64, count: u64) -> u64 {
    let x: u32 = ((half ^ key) as u32).wrapping_mul(0x85eb_ca6b);
    (u64::from((x ^ x >> 15).wrapping_mul(0xc2b2_ae35)) * count) >> 32
}

impl Permutation {
    pub fn new(seed: u64, len: Len) -> Self {
        let state: u64 = draw(seed, 0);
        Self { len, state, keys: std::array::from_fn(|i| draw(state, i as u64)) }
    }

    /// Follows a position back through the swaps of Fisher and Yates's shuffle.
    fn by_swaps(&self, mut at: u64, len: u64) -> u64 {
        for i in (1..len).rev() {
            let word: u64 = draw(self.state.wrapping_add(len), i);
            let j: u64 = ((u128::from(word) * u128::from(i + 1)) >> 64) as u64;
            if at == i || at == j {
                at ^= i ^ j;
            }
        }
        at
    }

    /// A Feistel network on a grid that just covers the positions. Each round turns every row, or
    /// every column, by an amount of its own. Rows have an even length, so the result is as often
    /// odd as even. A cell past the end goes through again (Black and Rogaway, 2002).
    #[inline]
    fn by_rounds(&self, mut at: u64, len: u64) -> u64 {
        let bits: u32 = (len - 1).ilog2() / 2 + 1;
        let (width, height) = (1 << bits, ((len - 1) >> bits) + 1);
        let salt: u64 = len.wrapping_mul(GOLDEN_RATIO) >> 32;
        loop {
            let (mut row, mut column) = (at >> bits, at & (width - 1));
            for keys in self.keys {
                column = (column + round(row, keys ^ salt, width)) & (width - 1);
                row += round(column, keys >> 32 ^ salt, height);
                row = row.min(row.wrapping_sub(height));
            }
            at = row << bits | column;
            if at < len {
                return at;
            }
        }
    }
}

impl Functor for Permutation {
    fn identify(&self, id: &mut Vec<Token>) {
        id.push(Token::of::<Self>());
    }

    fn declare(&self, source: &mut Source) -> String {
        source.include("kernels/shuffle/permutation.hpp");
        <Self as Shared>::declare(&mut source.prelude);
        format!("Shuffled<{MAX_SWAPPED}, {ROUND_PAIRS}>")
    }

    fn arguments(&self, _: FaultSink, arguments: &mut Arguments) {
        arguments.push(self);
    }
}

impl Function for Permutation {}

impl Unary for Permutation {
    unsafe fn map(&self, from: *const u8, to: *mut u8, count: usize, _: &Faults) {
        let len = self.len.most as u64;
        // SAFETY: by the trait's contract.
        (0..count).for_each(|i| unsafe {
            let at: u64 = from.cast::<u64>().add(i).read_unaligned();
            let source: u64 =
                if len <= MAX_SWAPPED { self.by_swaps(at, len) } else { self.by_rounds(at, len) };
            to.cast::<u64>().add(i).write_unaligned(source);
        });
    }
}
