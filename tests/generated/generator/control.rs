//! Branches and jumps. Each gives a value of the type in `ty`, or is a statement if that is `None`.

use crate::patterns::Rules;
use crate::scope::{Generator, Target};
use crate::types::{BOOL, Ty};

impl Generator {
    /// Something to match, with its type and the rules for its patterns.
    pub fn subject(&mut self) -> (String, Ty, Rules) {
        let ty: Ty = self.any_type();
        let ty: Ty = if self.chance(15) { ty.option() } else { ty };
        let text: String = self.expr(&ty);
        let is_steady: bool = self.mutable_in(&text).is_empty();
        (text, ty, Rules { may_fail: true, is_steady, ..Rules::default() })
    }

    /// The condition of an `if` or a `while`. It declares the variables that it binds.
    pub fn condition(&mut self) -> String {
        let term = |g: &mut Self| {
            if g.chance(65) {
                return g.expr(&BOOL);
            }
            let (subject, ty, rules) = g.subject();
            format!("let {} = {subject}", g.pattern(&ty, rules))
        };
        (0..self.pick(&[1, 1, 1, 2, 3])).map(|_| term(self)).collect::<Vec<String>>().join(" && ")
    }

    pub fn branch(&mut self, ty: Option<&Ty>) -> String {
        let then: String = self.deeper(|g| format!("if {} {}", g.condition(), g.block(ty)));
        match self.rng.u8(..10) {
            0..4 if ty.is_none() => then,
            4 if self.fuel > 0 => format!("{then} else {}", self.branch(ty)),
            _ => format!("{then} else {}", self.block(ty)),
        }
    }

    pub fn choice(&mut self, ty: Option<&Ty>) -> String {
        let (subject, subject_ty, rules) = self.subject();
        let mut arms = String::new();
        for left in (0..self.rng.u8(2..5)).rev() {
            arms += &self.deeper(|g| {
                let head: String = match left {
                    0 => g.pattern(&subject_ty, Rules { may_fail: false, ..rules }),
                    _ => g.arm_head(&subject, &subject_ty, rules),
                };
                let body: String = match ty {
                    _ if left == 1 && g.chance(10) => g.jump(),
                    Some(ty) if g.chance(70) => g.expr(ty),
                    _ => g.block(ty),
                };
                format!("{head} => {body},\n")
            });
        }
        format!("match {subject} {{\n{arms}}}")
    }

    /// A pattern that can fail, and perhaps a guard.
    fn arm_head(&mut self, subject: &str, ty: &Ty, rules: Rules) -> String {
        let (first, is_guarded) = (self.scope.variables.len(), self.chance(30));
        let pattern: String = self.pattern(ty, Rules { is_guarded, ..rules });
        if !is_guarded {
            return pattern;
        }
        self.scoped(|g| {
            g.freeze(subject);
            g.scope.frozen.extend(g.scope.variables[first..].iter().map(|v| v.name.clone()));
            format!("{pattern} if {}", g.expr(&BOOL))
        })
    }

    pub fn matches(&mut self) -> String {
        let (subject, ty, rules) = self.subject();
        self.deeper(|g| format!("matches!({subject}, {})", g.arm_head(&subject, &ty, rules)))
    }

    /// Runs `inside` as a target of `break`, and puts the label before its code.
    pub fn labelled(
        &mut self,
        is_loop: bool,
        ty: Option<&Ty>,
        inside: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let (label, value) = (self.fresh("'l"), ty.map(|ty| (ty.clone(), self.scope.region)));
        self.deeper(|g| {
            g.scope.targets.push(Target { label: label.clone(), is_loop, value });
            format!("{label}: {}", inside(g))
        })
    }

    pub fn labelled_block(&mut self, ty: Option<&Ty>) -> String {
        self.labelled(false, ty, |g| {
            let exit: String = g.conditional_jump();
            format!("{{\n{exit}\n{}}}", g.contents(ty))
        })
    }

    pub fn conditional_jump(&mut self) -> String {
        format!("if {} && {} {{ {}; }}", self.expr(&BOOL), self.expr(&BOOL), self.jump())
    }

    /// A `break`, a `continue` or a `return`.
    pub fn jump(&mut self) -> String {
        let targets: Vec<Target> = self.scope.targets.clone();
        let Some(target) = self.try_pick(&targets).filter(|_| self.chance(90)) else {
            return match self.scope.output.clone() {
                None => format!("return hash ^ {}", self.rng.u16(..)),
                Some((ty, region)) => format!("return {}", self.in_region(region, |g| g.expr(&ty))),
            };
        };
        let is_innermost: bool = target.is_loop && targets[targets.len() - 1].label == target.label;
        let label: &str = if is_innermost && self.chance(60) { "" } else { &target.label };
        match &target.value {
            _ if target.is_loop && self.chance(40) => format!("continue {label}"),
            Some((ty, region)) => {
                format!("break {label} {}", self.in_region(*region, |g| g.expr(ty)))
            }
            None => format!("break {label}"),
        }
    }
}
