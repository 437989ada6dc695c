//! Expressions of a given type. Each is bracketed, so that it can be an operand or a receiver.

use crate::places::Access;
use crate::scope::{Form, Function, Generator, list};
use crate::types::{BOOL, Ty, U8, USIZE};

const FORMS: &[Form<Ty>] = &[
    (10, |g, ty| g.place(Access::Read, ty)),
    (45, Generator::built_in),
    (6, Generator::cast),
    (20, Generator::construct),
    (14, Generator::call),
    (16, Generator::with_closures),
    (5, Generator::of_own_types),
    (2, Generator::project),
    (1, |g, ty| Some(format!("(const {{ {} }})", g.literal(ty)))),
    (8, Generator::side_effect),
    (2, |g, ty| Some(format!("({})", g.block(Some(ty))))),
    (4, |g, ty| Some(format!("({})", g.branch(Some(ty))))),
    (4, |g, ty| Some(format!("({})", g.choice(Some(ty))))),
    (1, |g, ty| Some(format!("({})", g.labelled_block(Some(ty))))),
    (1, |g, ty| Some(format!("({})", g.counted_loop(Some(ty))))),
    (4, |g, ty| (*ty == BOOL).then(|| g.matches())),
];

/// Whether `as` turns one into the other.
fn casts(from: &Ty, to: &Ty) -> bool {
    match from {
        _ if to.is(&["char"]) => *from == U8,
        Ty::Enum(..) | Ty::Ordering | Ty::Primitive("bool" | "char") => to.is_integer(),
        _ => [from, to].iter().all(|ty| ty.is_integer() || ty.is_native_float()),
    }
}

/// Whether `From` turns one primitive into the other.
fn widens(from: &Ty, to: &Ty) -> bool {
    match from {
        Ty::Primitive("bool") => to.is_integer() || to.is_native_float(),
        Ty::Primitive("char") => to.is(&["u32", "u64", "u128"]),
        Ty::Primitive("u8") if to.is(&["char", "usize", "isize"]) || to.is_half() => true,
        _ if from.is_float() => to.is_native_float() && from.bits() < to.bits(),
        _ if !from.is_integer() || to.is(&["usize", "isize"]) || from.is(&["usize", "isize"]) => {
            false
        }
        _ if to.is_integer() => from.bits() < to.bits() && (to.is_signed() || from.is_unsigned()),
        _ => to.is_native_float() && from.bits() < to.bits(),
    }
}

/// `x` for `(&x)`, where a method or an index would borrow it anyway.
pub fn without_borrow(reference: String) -> String {
    let mut open: i32 = 0;
    let end = reference.find(|c| {
        open += i32::from(c == '(') - i32::from(c == ')');
        open == 0
    });
    match reference.strip_prefix("(&") {
        Some(rest) if end == Some(reference.len() - 1) => format!("({rest}"),
        _ => reference,
    }
}

impl Generator {
    /// Its type is plain from its own text.
    pub fn expr(&mut self, ty: &Ty) -> String {
        let region: usize = if ty.borrows() { self.scope.region } else { self.scope.depth };
        self.in_region(region, |g| {
            let stops: bool = g.chance(12 * g.scope.nesting as u32);
            (!stops).then(|| g.one_of(FORMS, ty)).flatten().unwrap_or_else(|| g.leaf(ty))
        })
    }

    /// For where Rust infers the type from the code around it.
    pub fn inferred(&mut self, ty: &Ty) -> String {
        match ty {
            _ if !self.chance(25) => self.expr(ty),
            _ if self.chance(15) => self.either(|g| g.inferred(ty)),
            _ if ty.is_integer() && self.chance(30) => match self.rng.u8(..3) {
                0 => format!("(1 << {})", self.expr(&U8)),
                1 => format!("(!{})", self.bare_number(ty)),
                _ => format!("({} - {})", self.bare_number(ty), self.bare_number(ty)),
            },
            _ if ty.is_integer() || ty.is_native_float() => self.bare_number(ty),
            Ty::Option(_) if self.chance(40) => "None".into(),
            Ty::Option(inner) => format!("Some({})", self.inferred(inner)),
            Ty::Tuple(_) | Ty::Array(..) => {
                ty.assemble(ty.members().iter().map(|member| self.inferred(member)).collect())
            }
            _ => self.expr(ty),
        }
    }

    /// For where the type is declared, so that Rust also coerces to it.
    pub fn coerced(&mut self, ty: &Ty) -> String {
        let source: Ty = self.primitive_type();
        match ty {
            Ty::Primitive(_) if widens(&source, ty) && self.chance(30) => {
                format!("{}.into()", self.expr(&source))
            }
            _ if ty.borrows() && self.chance(15) => self.either(|g| g.coerced(ty)),
            Ty::Option(inner) if ty.borrows() && self.chance(30) => {
                format!("Some({})", self.coerced(inner))
            }
            Ty::Tuple(_) | Ty::Array(..) if ty.borrows() && self.chance(30) => {
                ty.assemble(ty.members().iter().map(|member| self.coerced(member)).collect())
            }
            Ty::Ref(inner) if self.chance(30) => match &**inner {
                Ty::Slice(item) => self.array_reference(item),
                _ => self.expr(&ty.reference()),
            },
            _ => self.inferred(ty),
        }
    }

    /// An `if`, which passes on to its arms the type that Rust expects of it.
    fn either(&mut self, arm: impl Fn(&mut Self) -> String) -> String {
        format!("(if {} {{ {} }} else {{ {} }})", self.expr(&BOOL), arm(self), arm(self))
    }

    /// A reference that lasts to the end of the operation, so it may point to anything.
    pub fn brief_reference(&mut self, ty: &Ty) -> String {
        let text: String = match ty.is_sized() && self.chance(70) {
            true => format!("(&{})", self.expr(ty)),
            false => self.expr(&ty.reference()),
        };
        self.freeze(&text);
        text
    }

    pub fn array_reference(&mut self, item: &Ty) -> String {
        let holds_item = |ty: &Ty| matches!(ty, Ty::Array(own, _) if **own == *item);
        let any: Ty = item.array(self.rng.usize(1..5));
        let array: Ty = self.find_place(Access::Borrow, holds_item).map_or(any, |place| place.ty);
        self.expr(&array.reference())
    }

    /// As little code as gives a value that depends on the input.
    fn leaf(&mut self, ty: &Ty) -> String {
        let fuel: usize = std::mem::take(&mut self.fuel);
        let text: Option<String> = match self.chance(12) {
            true => None,
            false => (self.chance(85).then(|| self.place(Access::Read, ty)).flatten())
                .or_else(|| self.converted_place(ty))
                .or_else(|| self.construct(ty)),
        };
        self.fuel = fuel;
        text.unwrap_or_else(|| self.literal(ty))
    }

    fn converted_place(&mut self, ty: &Ty) -> Option<String> {
        let Ty::Primitive(name) = ty else { return None };
        let place = self.find_place(Access::Read, |from| casts(from, &U8))?;
        let text: String = self.spell(&place);
        Some(match *name {
            "bool" => format!("({text} as u8 & {} == 0)", 1 << self.rng.u8(..3)),
            "char" => format!("({text} as u8 as char)"),
            "f16" | "bf16" => format!("{ty}::from_f32({text} as i32 as f32)"),
            _ if casts(&place.ty, ty) => format!("({text} as {ty})"),
            _ => format!("({text} as i16 as {ty})"),
        })
    }

    fn cast(&mut self, ty: &Ty) -> Option<String> {
        let from: Ty = self.new_type(0);
        match ty {
            _ if widens(&from, ty) && self.chance(40) => {
                Some(format!("{ty}::from({})", self.expr(&from)))
            }
            _ if casts(ty, ty) && self.chance(10) => {
                Some(format!("({} as {ty})", self.bare_number(ty)))
            }
            _ => casts(&from, ty).then(|| format!("({} as {ty})", self.expr(&from))),
        }
    }

    /// A value that is built from its parts.
    fn construct(&mut self, ty: &Ty) -> Option<String> {
        Some(match ty {
            Ty::Option(inner) => format!("Some({})", self.expr(inner)),
            Ty::Ref(inner) => match &**inner {
                Ty::Slice(item) => self.subslice(item),
                _ => format!("(&{})", self.place(Access::Borrow, inner)?),
            },
            Ty::Array(item, len) if *len == 0 || self.chance(20) => {
                format!("[{}; {len}]", self.expr(item))
            }
            Ty::Struct(name, fields) if self.fuel > 0 && self.chance(50) => {
                let mut fields: Vec<(String, Ty)> = fields.clone();
                self.rng.shuffle(&mut fields);
                let is_update: bool = self.chance(50) && fields.pop().is_some();
                let mut parts: Vec<String> =
                    fields.iter().map(|(f, ty)| format!("{f}: {}", self.coerced(ty))).collect();
                parts.extend(is_update.then(|| format!("..{}", self.expr(ty))));
                format!("({name} {{ {} }})", list(parts))
            }
            Ty::Tuple(_) | Ty::Array(..) | Ty::Struct(..) => {
                ty.assemble(ty.members().iter().map(|member| self.expr(member)).collect())
            }
            _ => return None,
        })
    }

    fn subslice(&mut self, item: &Ty) -> String {
        let is_slice: bool = self.fuel > 0 && self.chance(30);
        let whole: String = match is_slice {
            true => self.expr(&item.slice().reference()),
            false => self.array_reference(item),
        };
        if !is_slice && self.chance(10) {
            return format!("({whole} as &[{item}])");
        }
        let whole: String = without_borrow(whole);
        match self.rng.u8(..8) {
            0 | 1 if !is_slice => format!("{whole}.as_slice()"),
            2 => format!("(&{whole}[{}..])", self.index(Some(2))),
            3 => format!("(&{whole}[..={}])", self.index(None)),
            4 => format!("(&{whole}[{}..1 + {} % 2])", self.index(Some(2)), self.expr(&USIZE)),
            5 => format!("(&{whole}[..{}])", self.index(Some(2))),
            _ => format!("(&{whole}[..])"),
        }
    }

    /// A use of the prelude's enums and generic numbers, of a module's own operators, or of `try_from`.
    fn of_own_types(&mut self, ty: &Ty) -> Option<String> {
        let (left, right) = (self.storable_type(1), self.storable_type(0));
        let name: &str = self.pick(&["Either", "EitherInC"]);
        let either = |g: &mut Self| {
            let (test, a, b) = (g.expr(&BOOL), g.expr(&left), g.expr(&right));
            format!("(if {test} {{ {name}::Left({a}) }} else {{ {name}::Right {{ value: {b} }} }})")
        };
        let ring: Ty = self.declared[0].clone();
        Some(match (self.rng.u8(..3), ty) {
            (0, &BOOL) => {
                format!("({} {} {})", either(self), self.pick(&["==", "<", ">="]), either(self))
            }
            (0, _) if ty.is_integer() || ty.is_float() => {
                format!("blend({}, {})", self.expr(ty), self.expr(ty))
            }
            (0 | 1, Ty::Option(inner)) if inner.is_integer() => {
                let from: Ty = self.integer_type();
                format!("{inner}::try_from({}).ok()", self.expr(&from))
            }
            (0, _) if *ty == ring => format!("({} + {})", self.expr(ty), self.expr(ty)),
            (1, _) if *ty == ring => format!("(-{} / {})", self.expr(ty), self.expr(&U8)),
            _ => {
                let subject: String = either(self);
                let [a, b] = [("Left(NAME)", &left), ("Right { value: NAME }", &right)].map(
                    |(pattern, field)| {
                        self.deeper(|g| {
                            let variable: String = g.fresh("e");
                            g.declare(&variable, field, false, 0);
                            format!(
                                "{name}::{} => {}",
                                pattern.replace("NAME", &variable),
                                g.expr(ty)
                            )
                        })
                    },
                );
                format!("(match {subject} {{ {a}, {b} }})")
            }
        })
    }

    /// A field or an item of a value that is in no variable.
    fn project(&mut self, ty: &Ty) -> Option<String> {
        Some(match self.rng.u8(..3) {
            0 => format!("(*{})", self.expr(&ty.reference())),
            1 => {
                let pair = Ty::Tuple(vec![self.primitive_type(), ty.clone()]);
                format!("{}.1", self.expr(&pair))
            }
            _ => format!("{}[{}]", self.expr(&ty.array(2)), self.index(Some(2))),
        })
    }

    /// Changes a variable on the way, so that the order of operands shows.
    fn side_effect(&mut self, ty: &Ty) -> Option<String> {
        let assignment: String = self.assignment()?;
        Some(format!("({{ {assignment} {} }})", self.expr(ty)))
    }

    pub fn call(&mut self, ty: &Ty) -> Option<String> {
        let fitting: Vec<Function> =
            self.functions.iter().filter(|f| f.output == *ty).cloned().collect();
        let Function { path, method, parameters, .. } = self.try_pick(&fitting)?;
        let method: Option<String> = method.filter(|_| self.chance(75));
        let argument = |(i, parameter): (usize, &Ty)| match parameter {
            Ty::Ref(inner) if !ty.borrows() && self.chance(50) => self.brief_reference(inner),
            _ if i == 0 && method.is_some() => self.expr(parameter),
            _ => self.coerced(parameter),
        };
        let mut arguments: Vec<String> = parameters.iter().enumerate().map(argument).collect();
        Some(match method {
            Some(name) => {
                format!("{}.{name}({})", without_borrow(arguments.remove(0)), list(arguments))
            }
            None => format!("{path}({})", list(arguments)),
        })
    }
}
