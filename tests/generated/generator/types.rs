//! The types of the language, and random ones.

use std::fmt;

use crate::scope::{Generator, list};

pub const INTEGERS: &[&str] =
    &["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "u128", "i128", "usize", "isize"];
const OTHER_PRIMITIVES: &[&str] = &["bool", "char", "f32", "f64", "f16", "bf16"];

pub const BOOL: Ty = Ty::Primitive("bool");
pub const U8: Ty = Ty::Primitive("u8");
pub const USIZE: Ty = Ty::Primitive("usize");

#[derive(Clone, PartialEq)]
pub enum Ty {
    Primitive(&'static str),
    Ordering,
    Phantom,
    /// Its name and its variants.
    Enum(String, Vec<String>),
    /// Its name and its fields, which in a tuple struct are named by number.
    Struct(String, Vec<(String, Ty)>),
    Tuple(Vec<Ty>),
    Array(Box<Ty>, usize),
    Option(Box<Ty>),
    Ref(Box<Ty>),
    /// Only ever behind a reference.
    Slice(Box<Ty>),
}

pub fn primitives() -> impl Iterator<Item = Ty> {
    INTEGERS.iter().chain(OTHER_PRIMITIVES).map(|name| Ty::Primitive(name))
}

pub fn numbered(fields: Vec<Ty>) -> Vec<(String, Ty)> {
    fields.into_iter().enumerate().map(|(i, ty)| (i.to_string(), ty)).collect()
}

impl Ty {
    pub fn reference(&self) -> Ty {
        Ty::Ref(Box::new(self.clone()))
    }

    pub fn option(&self) -> Ty {
        Ty::Option(Box::new(self.clone()))
    }

    pub fn array(&self, len: usize) -> Ty {
        Ty::Array(Box::new(self.clone()), len)
    }

    pub fn slice(&self) -> Ty {
        Ty::Slice(Box::new(self.clone()))
    }

    pub fn is(&self, names: &[&str]) -> bool {
        matches!(self, Ty::Primitive(name) if names.contains(name))
    }

    pub fn is_integer(&self) -> bool {
        self.is(INTEGERS)
    }

    pub fn is_signed(&self) -> bool {
        matches!(self, Ty::Primitive(name) if name.starts_with('i'))
    }

    pub fn is_unsigned(&self) -> bool {
        self.is_integer() && !self.is_signed()
    }

    pub fn is_native_float(&self) -> bool {
        self.is(&["f32", "f64"])
    }

    pub fn is_half(&self) -> bool {
        self.is(&["f16", "bf16"])
    }

    pub fn is_float(&self) -> bool {
        self.is_native_float() || self.is_half()
    }

    pub fn is_sized(&self) -> bool {
        !matches!(self, Ty::Slice(_))
    }

    /// The width of a number.
    pub fn bits(&self) -> u32 {
        self.to_string().trim_start_matches(char::is_alphabetic).parse().unwrap_or(usize::BITS)
    }

    /// The integer as wide as this number, with the prefix `u` or `i`.
    pub fn integer(&self, prefix: char) -> Ty {
        let width: String = self.to_string().trim_start_matches(['u', 'i', 'b', 'f']).into();
        Ty::Primitive(INTEGERS.iter().find(|name| **name == format!("{prefix}{width}")).unwrap())
    }

    pub fn fields(&self) -> Vec<(String, Ty)> {
        match self {
            Ty::Struct(_, fields) => fields.clone(),
            Ty::Tuple(fields) => numbered(fields.clone()),
            _ => Vec::new(),
        }
    }

    /// The type itself, and all the types in it.
    pub fn parts(&self) -> Vec<Ty> {
        let inner: Vec<Ty> = match self {
            Ty::Array(inner, _) | Ty::Option(inner) | Ty::Ref(inner) | Ty::Slice(inner) => {
                inner.parts()
            }
            _ => self.fields().iter().flat_map(|(_, field)| field.parts()).collect(),
        };
        [vec![self.clone()], inner].concat()
    }

    pub fn borrows(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Ty::Ref(_)))
    }

    pub fn is_ord(&self) -> bool {
        !self.parts().iter().any(Ty::is_float)
    }

    /// Whether it is a `DeviceType`, and so can be a struct's field.
    pub fn is_storable(&self) -> bool {
        !self.parts().iter().any(|part| matches!(part, Ty::Ref(_) | Ty::Option(_) | Ty::Ordering))
    }

    /// A tuple, array or struct, as a value or a pattern, from the text of its parts.
    pub fn assemble(&self, parts: Vec<String>) -> String {
        match self {
            Ty::Tuple(_) if parts.len() == 1 => format!("({},)", parts[0]),
            Ty::Tuple(_) => format!("({})", list(parts)),
            Ty::Struct(name, fields) if fields[0].0 == "0" => format!("{name}({})", list(parts)),
            Ty::Struct(name, fields) => {
                let named = fields.iter().zip(parts).map(|((f, _), part)| format!("{f}: {part}"));
                format!("({name} {{ {} }})", list(named))
            }
            _ => format!("[{}]", list(parts)),
        }
    }

    /// The types of the parts that `assemble` takes.
    pub fn members(&self) -> Vec<Ty> {
        match self {
            Ty::Array(item, len) => vec![(**item).clone(); *len],
            _ => self.fields().into_iter().map(|(_, ty)| ty).collect(),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ty::Primitive(name) => f.write_str(name),
            Ty::Ordering => f.write_str("Ordering"),
            Ty::Phantom => f.write_str("PhantomData::<u8>"),
            Ty::Enum(name, _) | Ty::Struct(name, _) => f.write_str(name),
            Ty::Tuple(fields) => {
                f.write_str(&self.assemble(fields.iter().map(Ty::to_string).collect()))
            }
            Ty::Array(item, len) => write!(f, "[{item}; {len}]"),
            Ty::Option(inner) => write!(f, "Option<{inner}>"),
            Ty::Ref(inner) => write!(f, "&{inner}"),
            Ty::Slice(item) => write!(f, "[{item}]"),
        }
    }
}

impl Generator {
    pub fn integer_type(&mut self) -> Ty {
        Ty::Primitive(self.pick(INTEGERS))
    }

    pub fn primitive_type(&mut self) -> Ty {
        self.pick(&primitives().collect::<Vec<Ty>>())
    }

    /// Often one that is in scope, so that variables and functions get used.
    pub fn any_type(&mut self) -> Ty {
        let variables = self.visible().into_iter().map(|variable| variable.ty);
        let outputs = self.functions.iter().map(|function| function.output.clone());
        let at_hand: Vec<Ty> =
            variables.chain(outputs).flat_map(|ty| ty.parts()).filter(Ty::is_sized).collect();
        if !at_hand.is_empty() && self.chance(40) { self.pick(&at_hand) } else { self.new_type(2) }
    }

    pub fn storable_type(&mut self, levels: usize) -> Ty {
        std::iter::repeat_with(|| self.new_type(levels)).find(Ty::is_storable).unwrap()
    }

    /// A type with at most `levels` of others inside it, not counting those of a declared struct.
    pub fn new_type(&mut self, levels: usize) -> Ty {
        if levels == 0 || self.chance(45) {
            return match self.rng.u8(..40) {
                0 => Ty::Phantom,
                1..4 => Ty::Ordering,
                4..10 if !self.declared.is_empty() => self.pick(&self.declared.clone()),
                _ => self.primitive_type(),
            };
        }
        let inner: Ty = self.new_type(levels - 1);
        match self.rng.u8(..14) {
            0..2 => Ty::Tuple(vec![inner, self.new_type(levels - 1)]),
            2 => Ty::Tuple((0..self.rng.u8(..4)).map(|_| self.new_type(0)).collect()),
            3..6 => inner.array(self.pick(&[0, 1, 2, 2, 2, 3, 3, 4])),
            6..8 => inner.option(),
            8..10 => inner.reference(),
            10..12 => inner.slice().reference(),
            12 => {
                let key: Ty = self.storable_type(levels - 1);
                Ty::Struct(format!("Reverse::<{key}>"), numbered(vec![key]))
            }
            _ => {
                let (a, b) = (self.storable_type(levels - 1), self.storable_type(0));
                Ty::Struct(format!("Pair::<{a}, {b}>"), numbered(vec![a, b]))
            }
        }
    }
}
