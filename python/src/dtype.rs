//! The element types, and the macros that turn one into a Rust type.

use std::fmt;

use crate::error::{Result, type_error};

/// The values are DLPack's type codes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Int = 0,
    Uint = 1,
    Float = 2,
    Bfloat = 4,
    Bool = 6,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Dtype {
    pub kind: Kind,
    /// In bytes.
    pub width: usize,
}

const NAMES: [(&str, Kind, usize); 13] = [
    ("bool", Kind::Bool, 1),
    ("int8", Kind::Int, 1),
    ("int16", Kind::Int, 2),
    ("int32", Kind::Int, 4),
    ("int64", Kind::Int, 8),
    ("uint8", Kind::Uint, 1),
    ("uint16", Kind::Uint, 2),
    ("uint32", Kind::Uint, 4),
    ("uint64", Kind::Uint, 8),
    ("float16", Kind::Float, 2),
    ("bfloat16", Kind::Bfloat, 2),
    ("float32", Kind::Float, 4),
    ("float64", Kind::Float, 8),
];

const SUPPORTED: &str = "hipthrust takes bool, integers, float16, bfloat16, float32 and float64";

impl Dtype {
    pub const I64: Self = Self { kind: Kind::Int, width: 8 };
    pub const U64: Self = Self::unsigned(8);
    pub const F64: Self = Self { kind: Kind::Float, width: 8 };

    pub const fn unsigned(width: usize) -> Self {
        Self { kind: Kind::Uint, width }
    }

    /// The narrower of `uint32` and `uint64` that holds `len`.
    pub fn counting_to(len: usize) -> Self {
        Self::unsigned(if u32::try_from(len).is_ok() { 4 } else { 8 })
    }

    pub fn named(name: &str) -> Result<Self> {
        match NAMES.iter().find(|entry| entry.0 == name) {
            Some(&(_, kind, width)) => Ok(Self { kind, width }),
            None => type_error(format!("cannot take dtype {name}: {SUPPORTED}")),
        }
    }

    pub fn from_dlpack(code: u8, bits: u8, lanes: u16) -> Result<Self> {
        const COMPLEX: u8 = 5;
        let wanted = (code, usize::from(bits), lanes);
        match NAMES.iter().find(|&&(_, kind, width)| (kind as u8, 8 * width, 1) == wanted) {
            Some(&(_, kind, width)) => Ok(Self { kind, width }),
            None if code == COMPLEX => Self::named(&format!("complex{bits}")),
            None => Self::named(&format!("(DLPack code {code}, {bits} bits, {lanes} lanes)")),
        }
    }

    pub fn name(self) -> &'static str {
        let entry = NAMES.iter().find(|entry| (entry.1, entry.2) == (self.kind, self.width));
        entry.expect("every dtype has a name").0
    }

    pub fn is_integer(self) -> bool {
        matches!(self.kind, Kind::Int | Kind::Uint)
    }

    pub fn is_float(self) -> bool {
        matches!(self.kind, Kind::Float | Kind::Bfloat)
    }

    /// The greatest value of an integer type.
    pub fn max(self) -> u64 {
        u64::MAX >> (64 - 8 * self.width + usize::from(self.kind == Kind::Int))
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Expands `$body` once for each arm, with `$T` as that arm's type.
macro_rules! with_type {
    ($on:expr, $T:ident => $body:expr, $($pattern:pat => $type:ty),+) => {
        match $on {
            $($pattern => {
                type $T = $type;
                $body
            })+
        }
    };
}

/// The unsigned type of a width, for work that only moves items.
macro_rules! with_width {
    ($width:expr, $T:ident => $body:expr) => {
        with_type!($width, $T => $body, 1 => u8, 2 => u16, 4 => u32, _ => u64)
    };
}

/// The type of positions: see [`Dtype::counting_to`].
macro_rules! with_index {
    ($dtype:expr, $T:ident => $body:expr) => {
        with_type!($dtype.width, $T => $body, 4 => u32, _ => u64)
    };
}

/// An integer type. `bool` is `u8`, because a byte from outside may hold any value.
macro_rules! with_integer {
    ($dtype:expr, $T:ident => $body:expr) => {
        if $dtype.kind == $crate::dtype::Kind::Int {
            with_type!($dtype.width, $T => $body, 1 => i8, 2 => i16, 4 => i32, _ => i64)
        } else {
            with_width!($dtype.width, $T => $body)
        }
    };
}

macro_rules! with_number {
    ($dtype:expr, $T:ident => $body:expr) => {
        if $dtype.is_float() {
            with_type!(($dtype.kind, $dtype.width), $T => $body,
                ($crate::dtype::Kind::Bfloat, _) => half::bf16,
                (_, 2) => half::f16, (_, 4) => f32, _ => f64)
        } else {
            with_integer!($dtype, $T => $body)
        }
    };
}

/// Binds `$items` to a buffer's items, converted to `f64` as they are read.
macro_rules! read_as_f64 {
    ($buffer:expr, $items:ident => $body:expr) => {{
        let dtype = $buffer.dtype();
        if dtype.is_float() && dtype.width == 2 {
            with_type!(dtype.kind, T => {
                let $items = hipthrust::Map($buffer.read::<T>(), hipthrust::device_fn!(|x: &T| x.to_f64()));
                $body
            }, $crate::dtype::Kind::Bfloat => half::bf16, _ => half::f16)
        } else if dtype.is_float() {
            with_type!(dtype.width, T => read_as!($buffer, T, f64, $items => $body), 4 => f32, _ => f64)
        } else {
            with_integer!(dtype, T => read_as!($buffer, T, f64, $items => $body))
        }
    }};
}

/// Binds `$items` to a buffer of `$From`, cast to `$To` as it is read.
macro_rules! read_as {
    ($buffer:expr, $From:ty, $To:ty, $items:ident => $body:expr) => {{
        let $items =
            hipthrust::Map($buffer.read::<$From>(), hipthrust::device_fn!(|x: &$From| *x as $To));
        $body
    }};
}
