//! Loops, each of which ends after a few turns whatever its body does.

use crate::expressions::without_borrow;
use crate::patterns::Rules;
use crate::scope::Generator;
use crate::types::{Ty, USIZE};

/// An iterator, and which of the traits that its adapters need it has.
pub struct Sequence {
    pub text: String,
    pub item: Ty,
    is_double_ended: bool,
    is_exact_size: bool,
}

impl Generator {
    /// A `loop` or a `while`. No other code knows the name of its counter.
    pub fn counted_loop(&mut self, ty: Option<&Ty>) -> String {
        let (counter, turns) = (self.fresh("turn"), self.rng.u8(1..5));
        let text: String = if ty.is_none() && self.chance(60) {
            self.labelled(true, None, |g| {
                // A jump in the condition would skip the count.
                let targets = std::mem::take(&mut g.scope.targets);
                let condition: String = g.condition();
                g.scope.targets = targets;
                format!(
                    "while {counter} < {turns} && {condition} {{\n{counter} += 1;\n{}}}",
                    g.contents(None)
                )
            })
        } else {
            let targets = std::mem::take(&mut self.scope.targets);
            let last: String = ty.map(|ty| self.expr(ty)).unwrap_or_default();
            self.scope.targets = targets;
            self.labelled(true, ty, |g| {
                let exit = format!("if {counter} > {turns} {{ break {last}; }}");
                format!("loop {{\n{counter} += 1;\n{exit}\n{}}}", g.contents(None))
            })
        };
        format!("{{\nlet mut {counter} = 0;\n{text}\n}}")
    }

    pub fn for_loop(&mut self) -> String {
        let Sequence { text, item, .. } = self.sequence();
        let text: &str = text.strip_suffix(".into_iter()").unwrap_or(&text);
        self.labelled(true, None, |g| {
            let pattern: String = g.pattern(&item, Rules { is_steady: true, ..Rules::default() });
            format!("for {pattern} in {text} {{\n{}}}", g.contents(None))
        })
    }

    pub fn sequence(&mut self) -> Sequence {
        let mut sequence: Sequence = if self.chance(50) { self.range() } else { self.items() };
        while self.chance(55) {
            let Sequence { text, item, is_double_ended, is_exact_size } = &mut sequence;
            match self.rng.u8(..7) {
                0 | 1 if *is_double_ended => {
                    *text += ".rev()";
                    continue;
                }
                2 => {
                    *text += &format!(
                        ".step_by({} % 3 + {})",
                        self.expr(&USIZE),
                        u8::from(self.chance(95))
                    )
                }
                3 => *text += &format!(".skip({} % 3)", self.expr(&USIZE)),
                4 => *text += &format!(".take({} % 6)", self.expr(&USIZE)),
                5 => {
                    let other: Sequence = self.sequence();
                    *text += &format!(".zip({})", other.text);
                    *item = Ty::Tuple(vec![item.clone(), other.item]);
                    *is_double_ended &= other.is_double_ended;
                    *is_exact_size &= other.is_exact_size;
                }
                _ => {
                    *text += ".enumerate()";
                    *item = Ty::Tuple(vec![USIZE, item.clone()]);
                }
            }
            *is_double_ended &= *is_exact_size;
        }
        sequence
    }

    fn range(&mut self) -> Sequence {
        let (item, dots) = (self.integer_type(), self.pick(&["..", "..="]));
        let (a, b) = (self.expr(&item), self.expr(&item));
        let is_exact_size: bool =
            item.bits() <= 16 || dots == ".." && item.is(&["u32", "i32", "usize", "isize"]);
        let text: String = match self.rng.u8(..5) {
            0 => format!("({item}::MAX - ({a} & 7){dots}{item}::MAX - ({b} & 1))"),
            1 => format!("({item}::MIN + ({a} & 1){dots}{item}::MIN + ({b} & 7))"),
            // Reaching the far end of a long range can take as long as walking there.
            2 => {
                let adapter: &str =
                    self.pick(&["", ".rev()", ".step_by(100)", ".rev().step_by(7)"]);
                let text = format!("({a}{dots}{b}){adapter}.take(4)");
                return Sequence { text, item, is_double_ended: false, is_exact_size: false };
            }
            _ => format!("({a} % 3{dots}{b} & 7)"),
        };
        Sequence { text, item, is_double_ended: true, is_exact_size }
    }

    fn items(&mut self) -> Sequence {
        let item: Ty = self.any_type();
        let array: Ty = item.array(self.rng.usize(1..4));
        let (text, item) = match self.rng.u8(..4) {
            0 => (format!("{}.into_iter()", self.expr(&array)), item),
            1 => (format!("{}.into_iter()", self.array_reference(&item)), item.reference()),
            2 => (
                format!("{}.iter()", without_borrow(self.array_reference(&item))),
                item.reference(),
            ),
            _ => (format!("{}.iter()", self.expr(&item.slice().reference())), item.reference()),
        };
        Sequence { text, item, is_double_ended: true, is_exact_size: true }
    }
}
