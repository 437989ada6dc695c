//! Patterns of a given type. Writing one declares its variables.

use crate::scope::{Constant, Generator, Variable, list};
use crate::types::Ty;

/// rustc's check of a `match` takes time that is exponential in this.
const MAX_ALTERNATIVES: usize = 20;

/// What a part of a pattern may be.
#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub may_fail: bool,
    /// Whether the subject stays as it is while the bindings live, so that `ref` can point into it.
    pub is_steady: bool,
    /// Whether a guard follows, which rules out alternatives beside bindings.
    pub is_guarded: bool,
    pub binds_nothing: bool,
    /// Under a reference that was matched without `&`, where each binding is a reference.
    pub is_by_reference: bool,
}

impl Generator {
    pub fn pattern(&mut self, ty: &Ty, rules: Rules) -> String {
        let first: usize = self.scope.variables.len();
        loop {
            let pattern: String = self.subpattern(ty, rules, first);
            if pattern.matches('|').count() <= MAX_ALTERNATIVES {
                return pattern;
            }
            self.scope.variables.truncate(first);
        }
    }

    /// `first` is where the variables of the whole pattern start.
    fn subpattern(&mut self, ty: &Ty, rules: Rules, first: usize) -> String {
        let may_bind: bool = !rules.binds_nothing && ty.is_sized();
        let may_branch: bool = rules.may_fail && !rules.is_guarded;
        let plain = Rules { binds_nothing: true, ..rules };
        match self.rng.u8(..20) {
            0 => return "_".into(),
            1..4 if may_bind => return self.binding(ty, rules, first),
            4 if may_bind && rules.may_fail => {
                let inner: Option<String> = self.shape(ty, plain, first);
                return format!(
                    "{} @ {}",
                    self.binding(ty, rules, first),
                    inner.unwrap_or("_".into())
                );
            }
            5..8 if may_branch => {
                let options = [(); 2].map(|()| self.shape(ty, plain, first).unwrap_or("_".into()));
                return format!("({})", options.join(" | "));
            }
            _ => {}
        }
        match self.shape(ty, rules, first) {
            Some(shape) => shape,
            None if may_bind => self.binding(ty, rules, first),
            None => "_".into(),
        }
    }

    /// A new name, or one that shadows a variable outside the pattern.
    pub fn variable_name(&mut self, first: usize) -> String {
        let (outer, own) = self.scope.variables.split_at(first);
        let is_free = |v: &&Variable| v.name != "self" && own.iter().all(|own| own.name != v.name);
        let names: Vec<String> = outer.iter().filter(is_free).map(|v| v.name.clone()).collect();
        self.try_pick(&names).filter(|_| self.chance(15)).unwrap_or_else(|| self.fresh("v"))
    }

    fn binding(&mut self, ty: &Ty, rules: Rules, first: usize) -> String {
        let (name, region) = (self.variable_name(first), self.scope.region);
        if rules.is_by_reference {
            self.declare(&name, &ty.reference(), false, region);
            return name;
        }
        if rules.is_steady && self.chance(20) {
            self.declare(&name, &ty.reference(), false, self.scope.depth);
            return format!("ref {name}");
        }
        let mutable: bool = self.chance(30);
        self.declare(&name, ty, mutable, region);
        if mutable { format!("mut {name}") } else { name }
    }

    /// A pattern that looks at the value, if the rules allow one.
    fn shape(&mut self, ty: &Ty, rules: Rules, first: usize) -> Option<String> {
        let is_usable = |c: &&Constant| c.ty == *ty && !c.is_static && ty.is_ord() && !ty.borrows();
        let constants: Vec<Constant> = self.constants.iter().filter(is_usable).cloned().collect();
        // A constant can be a pattern only if its equality is derived.
        let is_derived: bool = !ty.parts().contains(&self.declared[0]);
        if rules.may_fail
            && !rules.is_by_reference
            && is_derived
            && !constants.is_empty()
            && self.chance(30)
        {
            return Some(self.pick(&constants).path);
        }
        let parts = |g: &mut Self, types: &[Ty]| -> Vec<String> {
            types.iter().map(|ty| g.subpattern(ty, rules, first)).collect()
        };
        Some(match ty {
            Ty::Ref(inner) if !rules.is_by_reference && inner.is_sized() && self.chance(50) => {
                format!("&({})", self.subpattern(inner, rules, first))
            }
            Ty::Ref(inner) => self.shape(inner, Rules { is_by_reference: true, ..rules }, first)?,
            Ty::Struct(name, fields) if self.chance(40) => {
                let (field, ty) = self.pick(fields);
                format!("{name} {{ {field}: {}, .. }}", self.subpattern(&ty, rules, first))
            }
            Ty::Tuple(fields) if fields.len() > 1 && self.chance(20) => {
                format!("({}, ..)", list(parts(self, &fields[..1])))
            }
            Ty::Array(item, 2..) if rules.may_fail && !rules.is_guarded && self.chance(25) => {
                let test: String =
                    self.subpattern(item, Rules { binds_nothing: true, ..rules }, first);
                let other: String = self.subpattern(item, rules, first);
                format!("([{other}, {test}, ..] | [.., {test}, {other}])")
            }
            Ty::Array(item, len) if *len > 4 || self.chance(40) => {
                let count: usize = self.rng.usize(..=*len.min(&3));
                let mut items: Vec<String> = parts(self, &item.array(count).members());
                items.insert(self.rng.usize(..=count), "..".into());
                ty.assemble(items)
            }
            Ty::Tuple(_) | Ty::Struct(..) | Ty::Array(..) => {
                ty.assemble(parts(self, &ty.members()))
            }
            _ if !rules.may_fail || ty.is_half() => return None,
            Ty::Slice(item) => {
                let count: usize = self.rng.usize(..3);
                let mut items: Vec<String> = parts(self, &item.array(count).members());
                if self.chance(60) {
                    items.insert(self.rng.usize(..=count), "..".into());
                }
                ty.assemble(items)
            }
            Ty::Option(_) if self.chance(25) => "None".into(),
            Ty::Option(inner) => format!("Some({})", self.subpattern(inner, rules, first)),
            Ty::Primitive("char") if self.chance(60) => {
                self.pick(&["'a'..='z'", "'\\0'..'A'", "('0'..)"]).into()
            }
            _ if ty.is_integer() || ty.is_float() => self.number_pattern(ty),
            _ => self.literal(ty),
        })
    }

    fn number_pattern(&mut self, ty: &Ty) -> String {
        let mut ends: [String; 2] = [self.bare_number(ty), self.bare_number(ty)];
        let value = |end: &String| end.parse::<f64>().unwrap();
        ends.sort_by(|a, b| value(a).total_cmp(&value(b)));
        let [low, high] = &ends;
        match self.rng.u8(..6) {
            0 if value(low) < value(high) => format!("{low}..={high}"),
            1 if value(low) < value(high) => format!("{low}..{high}"),
            2 => format!("({high}..)"),
            3 => format!("(..={low})"),
            4 => format!("{ty}::MIN..={high}"),
            _ => low.clone(),
        }
    }
}
