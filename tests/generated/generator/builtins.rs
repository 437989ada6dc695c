//! The operators and built-in methods, as a table of templates.
//!
//! In a template, `NAME` is one of the row's names, and `{..}` is a hole that holds a type:
//!
//! | Hole | Is filled with |
//! | --- | --- |
//! | `{X}` | an expression of type `X` |
//! | `{=X}` | the same, where Rust infers the type |
//! | `{%X}` | a number that, if it can, has no suffix |
//! | `{*X}` | an `X` or a reference to one |
//! | `{^X}` | an `X` that the operation borrows |
//! | `{@X}` | a reference to an `X` that is not kept |
//! | `{~X}` | an array or a slice of `X`, which the result may point into |
//! | `{!X}` | a closure that gives an `X` |
//! | `{#X}` | the type's own name |
//!
//! `T` is the row's subject, `U` and `S` are the unsigned and signed integers of its width, `N` is
//! any integer, `?X` is an `Option`, and `Bytes` and `Flagged` are what their methods give.

use crate::expressions::without_borrow;
use crate::scope::Generator;
use crate::types::{BOOL, Ty, U8, primitives};

/// The weight of each name, the subjects, the output, the template, and the names.
struct Row(usize, fn(&Ty) -> bool, &'static str, &'static str, &'static str);

const ANY: fn(&Ty) -> bool = |_| true;
const INTEGER: fn(&Ty) -> bool = Ty::is_integer;
const SIGNED: fn(&Ty) -> bool = Ty::is_signed;
const UNSIGNED: fn(&Ty) -> bool = Ty::is_unsigned;
const FLOAT: fn(&Ty) -> bool = Ty::is_float;
const NATIVE: fn(&Ty) -> bool = Ty::is_native_float;
const HALF: fn(&Ty) -> bool = Ty::is_half;
const NUMBER: fn(&Ty) -> bool = |ty| ty.is_integer() || ty.is_float();
const PRIMITIVE: fn(&Ty) -> bool = |ty| matches!(ty, Ty::Primitive(_));
const BITS: fn(&Ty) -> bool = |ty| ty.is_integer() || *ty == BOOL;
const TRUTH: fn(&Ty) -> bool = |ty| *ty == BOOL;
const TEXT: fn(&Ty) -> bool = |ty| ty.is(&["u8", "char"]);
const ORDERING: fn(&Ty) -> bool = |ty| *ty == Ty::Ordering;
const STORABLE: fn(&Ty) -> bool = Ty::is_storable;
const ORD: fn(&Ty) -> bool = Ty::is_ord;
const STD: fn(&Ty) -> bool = |ty| match ty {
    Ty::Tuple(fields) => !fields.is_empty() && ty.is_ord(),
    Ty::Array(..) | Ty::Option(_) | Ty::Ordering => ty.is_ord(),
    Ty::Struct(name, _) => name.starts_with("Reverse") && ty.is_ord(),
    _ => PRIMITIVE(ty),
};
const STD_ORD: fn(&Ty) -> bool = |ty| STD(ty) && ty.is_ord();

/// A row that can fault has a light weight, and a heavier twin that seldom does. `settled` hides a
/// NaN's sign and payload, and adding zero hides which zero `min` and `max` chose.
#[rustfmt::skip]
const ROWS: &[Row] = &[
    Row(16, NUMBER, "T", "({*T} NAME {*T})", "+ - *"),
    Row(8, NUMBER, "T", "({T} NAME {=T})", "+ - *"),
    Row(3, NUMBER, "T", "({%T} NAME {T})", "+ - *"),
    Row(8, FLOAT, "T", "({*T} NAME {*T})", "/ %"),
    Row(1, INTEGER, "T", "({*T} NAME {*T})", "/ %"),
    Row(8, INTEGER, "T", "({T} NAME ({T} | 1))", "/ %"),
    Row(8, BITS, "T", "({*T} NAME {*T})", "& | ^"),
    Row(10, INTEGER, "T", "({*T} NAME {*N})", "<< >>"),
    Row(3, BITS, "T", "(NAME{T})", "! !&"),
    Row(3, |ty| ty.is_signed() || ty.is_native_float(), "T", "(NAME{T})", "- -&"),
    Row(6, HALF, "T", "(-{T})", ""),
    Row(16, TRUTH, "T", "({T} NAME {T})", "&& ||"),
    Row(8, PRIMITIVE, "bool", "({T} NAME {=T})", "== != < <= > >="),
    Row(8, ANY, "bool", "({^T} NAME {T})", "== != < <= > >="),
    Row(2, ANY, "bool", "({@[T]} NAME {@[T]})", "== != < >="),
    Row(2, ANY, "bool", "({@[T]} NAME &[{T}, {T}])", "== !="),
    Row(2, ANY, "bool", "([{T}] NAME *{@[T]})", "== !="),
    Row(2, STD, "bool", "{^T}.NAME({@T})", "eq ne lt le gt ge"),
    Row(4, PRIMITIVE, "bool", "({T}NAME{T}).contains({@T})", ".. ..="),
    Row(2, PRIMITIVE, "bool", "(NAME{T}).contains({@T})", ".. ..="),
    Row(2, PRIMITIVE, "bool", "({T}..).contains({@T})", ""),
    Row(1, PRIMITIVE, "T", "{*T}.clone()", ""),
    Row(1, ANY, "bool", "NAME({@T}, {@T})", "PartialEq::ne PartialOrd::lt PartialOrd::ge"),
    Row(12, ORD, "Ordering", "{^T}.cmp({@T})", ""),
    Row(3, ORD, "Ordering", "Ord::cmp({@T}, {@T})", ""),
    Row(3, ORD, "Ordering", "{@[T]}.cmp({@[T]})", ""),
    Row(30, ANY, "?Ordering", "{^T}.partial_cmp({@T})", ""),
    Row(2, |ty| ty.is_ord() && !matches!(ty, Ty::Ref(_)), "T", "std::cmp::NAME({T}, {=T})",
        "min max"),
    // Outside the tuple, rustc would take the type that a reference is coerced to for the call's.
    Row(2, ORD, "&T", "(std::cmp::NAME({&T}, {&T}),).0", "min max"),
    Row(1, ORD, "T", "(*std::cmp::NAME({&T}, {&T}))", "min max"),
    Row(2, STD_ORD, "T", "{T}.NAME({=T})", "min max"),
    Row(1, STD_ORD, "T", "Ord::NAME({T}, {T})", "min max"),
    Row(1, STD_ORD, "&T", "{&T}.NAME({&T})", "min max"),
    Row(3, FLOAT, "T", "({T}.NAME({T}) + {#T}::from(0u8))", "min max"),
    Row(1, PRIMITIVE, "T", "{T}.clamp({T}, {T})", ""),
    Row(3, NUMBER, "T", "{T}.clamp({#T}::MIN / {#T}::MAX, {#T}::MAX)", ""),
    Row(3, INTEGER, "T", "{T}.clamp({T} & 7, 7 + ({T} & 63))", ""),

    Row(3, STORABLE, "&T", "larger::<{#T}>({&T}, {&T})", ""),
    Row(2, STORABLE, "T", "cycled(&[{T}, {=T}], {usize})", ""),
    Row(2, STORABLE, "T", "Pair::of({N}, {T}).swapped().0", ""),

    Row(6, ORDERING, "T", "{T}.then({T})", ""),
    Row(8, ORDERING, "T", "{T}.then_with({!T})", ""),
    Row(4, ORDERING, "T", "{T}.reverse()", ""),
    Row(2, ORDERING, "bool", "{T}.NAME()", "is_eq is_ne is_lt is_le is_gt is_ge"),

    Row(3, ANY, "bool", "{?T}.NAME()", "is_some is_none"),
    Row(1, ANY, "T", "{?T}.NAME", "unwrap() expect(\"none\")"),
    Row(12, ANY, "T", "{?T}.unwrap_or({=T})", ""),
    Row(5, ANY, "T", "{?T}.unwrap_or_else({!T})", ""),
    Row(3, ANY, "?T", "{?T}.or({=?T})", ""),
    Row(4, ANY, "?T", "{?&T}.copied()", ""),
    Row(5, ANY, "?T", "{bool}.then_some({T})", ""),

    Row(8, ANY, "usize", "{~T}.len()", ""),
    Row(2, ANY, "bool", "{~T}.is_empty()", ""),
    Row(12, ANY, "?&T", "{~T}.get({usize} % 4)", ""),
    Row(6, ANY, "?&T", "{~T}.NAME()", "first last"),
    Row(4, ANY, "bool", "{~T}.contains({@T})", ""),
    Row(3, ANY, "bool", "{~T}.NAME({@[T]})", "starts_with ends_with"),

    Row(2, SIGNED, "T", "{*T}.NAME()", "abs signum wrapping_abs saturating_abs saturating_neg"),
    Row(3, SIGNED, "U", "{*T}.NAME()", "unsigned_abs cast_unsigned"),
    Row(2, SIGNED, "bool", "{*T}.NAME()", "is_positive is_negative"),
    Row(3, UNSIGNED, "S", "{*T}.cast_signed()", ""),
    Row(2, UNSIGNED, "T", "{*T}.next_power_of_two()", ""),
    Row(2, UNSIGNED, "T", "{*T}.div_ceil({T} | 1)", ""),
    Row(1, UNSIGNED, "T", "{*T}.div_ceil({T})", ""),
    Row(2, UNSIGNED, "T", "{*T}.NAME({=S})", "wrapping_add_signed saturating_add_signed"),
    Row(2, UNSIGNED, "bool", "{*T}.is_power_of_two()", ""),
    Row(2, UNSIGNED, "bool", "{*T}.is_multiple_of({=T})", ""),
    Row(3, INTEGER, "U", "{*T}.abs_diff({=T})", ""),
    Row(1, INTEGER, "T", "{*T}.isqrt()", ""),
    Row(2, INTEGER, "T", "({T} & {#T}::MAX).isqrt()", ""),
    Row(1, INTEGER, "u32", "{*T}.NAME()", "ilog2 ilog10"),
    Row(5, INTEGER, "u32", "({T} & {#T}::MAX | 1).NAME()", "ilog2 ilog10"),
    Row(6, INTEGER, "u32", "{*T}.NAME()",
        "count_ones count_zeros leading_ones leading_zeros trailing_ones trailing_zeros"),
    Row(2, INTEGER, "T", "{*T}.NAME()", "swap_bytes reverse_bits to_be wrapping_neg"),
    Row(2, INTEGER, "T", "{*T}.NAME({=u32})",
        "rotate_left rotate_right wrapping_shl wrapping_shr pow wrapping_pow saturating_pow"),
    Row(1, INTEGER, "T", "{*T}.NAME({u32} % 9)", "pow saturating_pow"),
    Row(2, INTEGER, "T", "{*T}.NAME({=T})",
        "wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub saturating_mul"),
    Row(1, INTEGER, "T", "{#T}::NAME({T}, {=T})", "wrapping_sub saturating_mul max"),
    Row(2, INTEGER, "T", "{*T}.NAME({T} | 1)",
        "div_euclid rem_euclid wrapping_div wrapping_rem saturating_div"),
    Row(1, INTEGER, "T", "{*T}.NAME({T})", "rem_euclid wrapping_div"),
    Row(4, INTEGER, "?T", "{*T}.NAME({=T})",
        "checked_add checked_sub checked_mul checked_div checked_rem"),
    Row(3, INTEGER, "?T", "{*T}.checked_neg()", ""),
    Row(3, INTEGER, "?T", "{*T}.NAME({u32} % 70)", "checked_pow checked_shl checked_shr"),
    Row(20, INTEGER, "Flagged", "{*T}.NAME({=T})",
        "overflowing_add overflowing_sub overflowing_mul"),
    Row(1, INTEGER, "T", "{Flagged}.0", ""),
    Row(6, INTEGER, "bool", "{Flagged}.1", ""),
    Row(20, INTEGER, "Bytes", "{*T}.NAME()", "to_le_bytes to_be_bytes"),
    Row(1, INTEGER, "T", "{#T}::NAME({T}.to_le_bytes())", "from_le_bytes from_be_bytes"),
    Row(1, |ty| ty.is_integer() && ty.bits() <= 32, "T", "{#T}::from_le_bytes({Bytes})", ""),
    Row(1, INTEGER, "T", "{#T}::from_be({=T})", ""),

    Row(1, TEXT, "bool", "{*T}.NAME()",
        "is_ascii is_ascii_digit is_ascii_lowercase is_ascii_uppercase is_ascii_alphabetic \
         is_ascii_alphanumeric is_ascii_whitespace is_ascii_punctuation"),
    Row(5, TEXT, "T", "{*T}.NAME()", "to_ascii_lowercase to_ascii_uppercase"),
    Row(2, TEXT, "bool", "{^T}.eq_ignore_ascii_case({@T})", ""),

    Row(6, FLOAT, "Ordering", "settled_{#T}({T}).total_cmp(&settled_{#T}({T}))", ""),
    Row(6, FLOAT, "U", "settled_{#T}({T}).to_bits()", ""),
    Row(6, FLOAT, "T", "{#T}::from_bits({U})", ""),
    Row(3, FLOAT, "T", "{*T}.copysign(settled_{#T}({T}))", ""),
    Row(2, FLOAT, "bool", "{*T}.NAME()", "is_nan is_finite is_infinite is_normal"),
    Row(2, FLOAT, "bool", "settled_{#T}({T}).NAME()", "is_sign_negative is_sign_positive"),
    Row(3, NATIVE, "T", "{*T}.NAME()",
        "abs signum floor ceil round round_ties_even trunc fract recip sqrt to_radians to_degrees"),
    Row(4, NATIVE, "T", "{*T}.mul_add({=T}, {=T})", ""),
    Row(3, NATIVE, "T", "{*T}.powi({i32} % 9)", ""),
    Row(3, NATIVE, "T", "{*T}.NAME({=T})", "div_euclid rem_euclid"),
    Row(6, HALF, "f32", "{*T}.to_f32()", ""),
    Row(6, HALF, "f64", "{*T}.to_f64()", ""),
    Row(10, HALF, "T", "{#T}::from_f32({f32})", ""),
];

impl Generator {
    pub fn built_in(&mut self, output: &Ty) -> Option<String> {
        let at_hand = self.visible().into_iter().flat_map(|variable| variable.ty.parts());
        let others: Vec<Ty> = at_hand.chain((0..8).map(|_| self.new_type(2))).collect();
        let mut subjects: Vec<Ty> =
            primitives().chain(output.parts()).chain(others).chain([Ty::Ordering]).collect();
        self.rng.shuffle(&mut subjects);
        let mut tickets: Vec<(&str, &str, Ty)> = Vec::new();
        for Row(weight, takes, gives, template, names) in ROWS {
            let fits = |ty: &&Ty| ty.is_sized() && takes(ty) && self.read(gives, ty) == *output;
            let Some(subject) = subjects.iter().find(fits) else { continue };
            for name in names.split(' ') {
                tickets.extend(std::iter::repeat_n((*template, name, subject.clone()), *weight));
            }
        }
        let (template, name, subject) = self.try_pick(&tickets)?;
        // Holes and the text between them take turns.
        let fill = |(i, piece): (usize, &'static str)| match i % 2 {
            0 => piece.replace("NAME", name),
            _ => self.fill(piece, &subject),
        };
        Some(template.split(['{', '}']).enumerate().map(fill).collect())
    }

    fn fill(&mut self, hole: &'static str, subject: &Ty) -> String {
        let ty: Ty =
            self.read(hole.trim_start_matches(['=', '%', '*', '^', '@', '~', '!', '#']), subject);
        match &hole[..1] {
            "=" => self.inferred(&ty),
            "%" if !ty.is_half() => self.bare_number(&ty),
            "*" if self.chance(12) => self.brief_reference(&ty),
            "^" => {
                let text: String = self.expr(&ty);
                self.freeze(&text);
                text
            }
            "@" => self.brief_reference(&ty),
            "~" if self.chance(50) => without_borrow(self.array_reference(&ty)),
            "~" => without_borrow(self.expr(&ty.slice().reference())),
            "!" => self.scoped(|g| {
                (g.scope.targets, g.scope.output) =
                    (Vec::new(), Some((ty.clone(), g.scope.region)));
                format!("|| {}", g.expr(&ty))
            }),
            "#" => ty.to_string(),
            _ => self.expr(&ty),
        }
    }

    /// The type that `text` stands for in a row.
    fn read(&mut self, text: &'static str, subject: &Ty) -> Ty {
        match (text, text.split_at(1)) {
            ("T", _) => subject.clone(),
            ("[T]", _) => subject.slice(),
            ("U", _) => subject.integer('u'),
            ("S", _) => subject.integer('i'),
            ("N", _) => self.integer_type(),
            ("Ordering", _) => Ty::Ordering,
            ("Bytes", _) => U8.array(subject.bits() as usize / 8),
            ("Flagged", _) => Ty::Tuple(vec![subject.clone(), BOOL]),
            (_, ("?", inner)) => self.read(inner, subject).option(),
            (_, ("&", inner)) => self.read(inner, subject).reference(),
            _ => Ty::Primitive(text),
        }
    }
}
