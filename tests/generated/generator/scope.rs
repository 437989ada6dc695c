//! What the generator knows at a point in a function, and its dice.
//!
//! Two rules satisfy the borrow checker. A reference that is kept points only to what never
//! changes, in a block no deeper than `region`. A variable that can change is borrowed only for one
//! operation, and is frozen while that operation's other operands are written.

use crate::types::Ty;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub mutable: bool,
    /// The depth of its block.
    pub depth: usize,
    /// The deepest block that its references may point into. 0 is outside the function.
    pub region: usize,
}

#[derive(Clone)]
pub struct Constant {
    pub path: String,
    pub ty: Ty,
    pub is_static: bool,
}

#[derive(Clone)]
pub struct Function {
    pub path: String,
    /// Its name, if its first parameter is `self`.
    pub method: Option<String>,
    pub parameters: Vec<Ty>,
    pub output: Ty,
}

/// A loop or a labelled block.
#[derive(Clone)]
pub struct Target {
    pub label: String,
    pub is_loop: bool,
    /// The type and region of what `break` gives it.
    pub value: Option<(Ty, usize)>,
}

/// The part of the state that is put back when a piece of code ends.
#[derive(Clone, Default)]
pub struct Scope {
    /// Innermost last.
    pub variables: Vec<Variable>,
    /// The names that may not be assigned to.
    pub frozen: Vec<String>,
    pub targets: Vec<Target>,
    /// The type and region of what `return` gives, unless that is the hash.
    pub output: Option<(Ty, usize)>,
    /// Whether the function has a `hash` to add its values to.
    pub has_hash: bool,
    pub depth: usize,
    /// The deepest block that the value being written may point into.
    pub region: usize,
    /// Expressions and statements around this one.
    pub nesting: usize,
}

/// A way to write code, with its weight. It gives `None` where it does not apply.
pub type Form<A> = (u32, fn(&mut Generator, &A) -> Option<String>);

pub struct Generator {
    pub rng: fastrand::Rng,
    pub scope: Scope,
    pub declared: Vec<Ty>,
    pub constants: Vec<Constant>,
    /// Only those that are complete, so that none calls itself.
    pub functions: Vec<Function>,
    /// How many more forms the statement may use. Without any, it is finished with leaves.
    pub fuel: usize,
    names: usize,
}

/// Keeps a function well inside the macros' limits on brackets.
const MAX_NESTING: usize = 5;

pub fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<String>>().join(", ")
}

impl Generator {
    pub fn new(rng: fastrand::Rng) -> Self {
        let (declared, constants, functions) = Default::default();
        Self { rng, scope: Scope::default(), declared, constants, functions, fuel: 0, names: 0 }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    pub fn try_pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.pick(options))
    }

    /// The code of one of the forms that apply, or `None` if there is no room for more.
    pub fn one_of<A>(&mut self, forms: &[Form<A>], argument: &A) -> Option<String> {
        if self.fuel == 0 || self.scope.nesting >= MAX_NESTING {
            return None;
        }
        self.fuel -= 1;
        self.scope.nesting += 1;
        let tickets: Vec<&Form<A>> =
            forms.iter().flat_map(|form| std::iter::repeat_n(form, form.0 as usize)).collect();
        let code =
            std::iter::repeat_with(|| self.pick(&tickets).1(self, argument)).flatten().next();
        self.scope.nesting -= 1;
        code
    }

    /// Runs `inside`, and then undoes its changes to the scope.
    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        let outer: Scope = self.scope.clone();
        let result: T = inside(self);
        self.scope = outer;
        result
    }

    /// Runs `inside` in a block of its own.
    pub fn deeper<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|g| {
            g.scope.depth += 1;
            inside(g)
        })
    }

    pub fn in_region<T>(&mut self, region: usize, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|g| {
            g.scope.region = region;
            inside(g)
        })
    }

    pub fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// The variables that are not shadowed.
    pub fn visible(&self) -> Vec<Variable> {
        let all: &[Variable] = &self.scope.variables;
        let is_last = |i: &usize| all[i + 1..].iter().all(|later| later.name != all[*i].name);
        (0..all.len()).filter(is_last).map(|i| all[i].clone()).collect()
    }

    pub fn declare(&mut self, name: &str, ty: &Ty, mutable: bool, region: usize) {
        let (name, ty, depth) = (name.into(), ty.clone(), self.scope.depth);
        self.scope.variables.push(Variable { name, ty, mutable, depth, region });
    }

    /// The variables in `code` that can change.
    pub fn mutable_in(&self, code: &str) -> Vec<String> {
        let words: Vec<&str> = code.split(|c: char| !c.is_alphanumeric()).collect();
        let is_named = |variable: &Variable| variable.mutable && words.contains(&&*variable.name);
        self.visible().into_iter().filter(is_named).map(|variable| variable.name).collect()
    }

    /// Forbids assignments to whatever `code` may have borrowed, until the scope ends.
    pub fn freeze(&mut self, code: &str) {
        self.scope.frozen.extend(self.mutable_in(code));
    }
}
