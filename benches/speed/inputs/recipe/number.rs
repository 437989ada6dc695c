//! The types of key, and how a word of fields becomes one.

use hipthrust::DeviceOrd;

/// How a word becomes a float. An integer takes the word as it is.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    Whole,
    Cents,
    /// The range of the word is laid evenly over -1 to 1.
    Centred,
    /// The range of the word is laid over 17 powers of ten.
    Exponential,
    /// The word is the float's bits.
    Bits,
}

impl Reading {
    pub const ALL: [Self; 5] =
        [Self::Whole, Self::Cents, Self::Centred, Self::Exponential, Self::Bits];

    /// The number that a word of so many bits stands for, unless it is to be read as bits.
    #[inline]
    fn value(self, word: u64, bits: u32) -> Option<f64> {
        let centred = || word as f64 / (1u64 << (bits - 1)) as f64 - 1.0;
        match self {
            Self::Whole => Some(word as f64),
            Self::Cents => Some(word as f64 / 100.0),
            Self::Centred => Some(centred()),
            Self::Exponential => Some((20.0 * centred()).exp()),
            Self::Bits => None,
        }
    }
}

pub trait Number: DeviceOrd + Default {
    /// The key for a word of so many bits. It is never a NaN, which the peer orders differently.
    fn from_word(word: u64, bits: u32, reading: Reading) -> Self;
}

macro_rules! numbers {
    ($integer:ty, $float:ty) => {
        impl Number for $integer {
            #[inline]
            fn from_word(word: u64, _: u32, _: Reading) -> Self {
                word as Self
            }
        }

        impl Number for $float {
            #[inline]
            fn from_word(word: u64, bits: u32, reading: Reading) -> Self {
                match (reading.value(word, bits), Self::from_bits(word as $integer)) {
                    (Some(value), _) => value as Self,
                    (None, float) if float.is_nan() => Self::INFINITY,
                    (None, float) => float,
                }
            }
        }
    };
}
numbers!(u32, f32);
numbers!(u64, f64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyType {
    U32,
    U64,
    F32,
    F64,
}

impl KeyType {
    pub fn name(self) -> &'static str {
        match self {
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self::F32 => "f32",
            Self::F64 => "f64",
        }
    }

    pub fn bits(self) -> u32 {
        if matches!(self, Self::U32 | Self::F32) { 32 } else { 64 }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}
