//! Constant values of each type. Rust promotes a reference to any of them to `'static`.

use crate::scope::Generator;
use crate::types::Ty;

const CHARS: &[&str] =
    &["'\\0'", "'\\t'", "' '", "'!'", "'7'", "'A'", "'Z'", "'a'", "'z'", "'é'", "'\\u{10ffff}'"];
const FLOATS: &[&str] = &[
    "0.0",
    "0.1",
    "0.5",
    "1.0",
    "1.5",
    "2.5",
    "3.0",
    "255.5",
    "1e-40",
    "16777217.0",
    "4.3e9",
    "1e30",
];
const FLOAT_CONSTANTS: &[&str] =
    &["MAX", "MIN", "MIN_POSITIVE", "EPSILON", "INFINITY", "NEG_INFINITY", "NAN"];
const HALF_CONSTANTS: &[&str] =
    &["ONE", "NEG_ONE", "PI", "E", "LN_2", "NEG_ZERO", "MIN_POSITIVE_SUBNORMAL"];

impl Generator {
    /// A number without its suffix. Small ones and those near a power of two are the most likely.
    pub fn bare_number(&mut self, ty: &Ty) -> String {
        let sign: &str = if !ty.is_unsigned() && self.chance(30) { "-" } else { "" };
        if ty.is_float() {
            return format!("{sign}{}", self.pick(FLOATS));
        }
        let max: u128 = u128::MAX >> (128 - ty.bits() + u32::from(ty.is_signed()));
        match self.rng.u8(..6) {
            0 => format!("{sign}{}", self.rng.u128(..=max)),
            1 => format!("{sign}{}", max >> self.rng.u32(..ty.bits())),
            2 => format!("{sign}{}", (max >> self.rng.u32(1..ty.bits())) + 1),
            _ => format!("{sign}{}", self.rng.u8(..10)),
        }
    }

    /// Its type is plain from its own text.
    pub fn literal(&mut self, ty: &Ty) -> String {
        match ty {
            Ty::Primitive("bool") => self.rng.bool().to_string(),
            Ty::Primitive("char") => self.pick(CHARS).into(),
            _ if ty.is_float() && self.chance(15) => {
                format!("{ty}::{}", self.pick(FLOAT_CONSTANTS))
            }
            _ if ty.is_half() => format!("{ty}::{}", self.pick(HALF_CONSTANTS)),
            _ if ty.is_integer() && self.chance(10) => {
                format!("{ty}::{}", self.pick(&["MIN", "MAX"]))
            }
            Ty::Primitive("u8") if self.chance(20) => format!("b{}", self.pick(&CHARS[..9])),
            Ty::Primitive(_) => match self.bare_number(ty) {
                negative if negative.starts_with('-') => format!("({negative}{ty})"),
                number => format!("{number}{ty}"),
            },
            Ty::Ordering => format!("Ordering::{}", self.pick(&["Less", "Equal", "Greater"])),
            Ty::Phantom => ty.to_string(),
            Ty::Enum(name, variants) => format!("{name}::{}", self.pick(variants)),
            Ty::Option(inner) if self.chance(30) => format!("None::<{inner}>"),
            Ty::Option(inner) => format!("Some({})", self.literal(inner)),
            Ty::Ref(inner) => match &**inner {
                Ty::Slice(item) => {
                    let array: Ty = item.array(self.rng.usize(1..4)).reference();
                    format!("{}.as_slice()", self.literal(&array))
                }
                Ty::Array(item, len) if item.is(&["u8"]) && self.chance(50) => {
                    format!(
                        "b\"{}\"",
                        (0..*len).map(|_| self.rng.alphanumeric()).collect::<String>()
                    )
                }
                // A call is not promoted, so one that gives a slice needs a `const` block.
                _ if inner.parts().iter().any(|part| !part.is_sized()) => {
                    format!("(&const {{ {} }})", self.literal(inner))
                }
                _ => format!("(&{})", self.literal(inner)),
            },
            Ty::Array(item, 0) => format!("[{}; 0]", self.literal(item)),
            _ => ty.assemble(ty.members().iter().map(|member| self.literal(member)).collect()),
        }
    }
}
