//! Closures, and the iterators and `Option`s that take them.
//!
//! No closure changes a variable or gives a reference. One comes only after the adapters that go by
//! position, since `std` leaves it open how often those would call it.

use crate::loops::Sequence;
use crate::scope::{Form, Generator, list};
use crate::types::{BOOL, Ty, USIZE};

const FORMS: &[Form<Ty>] = &[
    (6, Generator::consumed),
    (2, Generator::combined),
    (1, Generator::called),
    (1, Generator::searched),
];

impl Generator {
    pub fn with_closures(&mut self, ty: &Ty) -> Option<String> {
        if ty.borrows() {
            return None;
        }
        self.scoped(|g| {
            g.scope.frozen.extend(g.visible().into_iter().map(|variable| variable.name));
            g.one_of(FORMS, ty)
        })
    }

    /// `body` writes the closure's body, with its parameters in scope.
    fn closure_of(
        &mut self,
        parameters: &[Ty],
        output: &Ty,
        body: impl FnOnce(&mut Self) -> String,
    ) -> String {
        self.deeper(|g| {
            (g.scope.targets, g.scope.has_hash) = (Vec::new(), false);
            g.scope.output = Some((output.clone(), 0));
            let declare = |ty: &Ty| {
                let name: String = g.fresh("p");
                g.declare(&name, ty, false, g.scope.depth);
                name
            };
            let names: String = list(parameters.iter().map(declare));
            format!("|{names}| {}", body(g))
        })
    }

    fn closure(&mut self, parameters: &[Ty], output: &Ty) -> String {
        self.closure_of(parameters, output, |g| g.expr(output))
    }

    fn owned_type(&mut self) -> Ty {
        std::iter::repeat_with(|| self.any_type()).find(|ty| !ty.borrows()).unwrap()
    }

    /// An iterator, and its item. That is `wanted`, if there is one.
    fn chain(&mut self, wanted: Option<&Ty>) -> (String, Ty) {
        let Sequence { mut text, mut item, .. } = self.sequence();
        if self.chance(20) {
            let (items, name) =
                (self.array_reference(&item), self.pick(&["windows", "chunks", "chunks_exact"]));
            (text, item) =
                (format!("{items}.{name}({} % 4)", self.expr(&USIZE)), item.slice().reference());
        }
        while self.chance(50) {
            let (other, name) =
                (self.owned_type(), self.pick(&["filter", "take_while", "skip_while"]));
            (text, item) = match (self.rng.u8(..6), &item) {
                (0, Ty::Ref(inner)) if inner.is_sized() => (text + ".copied()", (**inner).clone()),
                (1, _) => (format!("{text}.map({})", self.closure(&[item], &other)), other),
                (2, _) => {
                    let name: &str = self.pick(&["filter_map", "map_while", "flat_map"]);
                    (format!("{text}.{name}({})", self.closure(&[item], &other.option())), other)
                }
                _ => (format!("{text}.{name}({})", self.closure(&[item.reference()], &BOOL)), item),
            };
        }
        match wanted.filter(|wanted| **wanted != item) {
            Some(wanted) => {
                (format!("{text}.map({})", self.closure(&[item], wanted)), wanted.clone())
            }
            None => (text, item),
        }
    }

    fn consumed(&mut self, ty: &Ty) -> Option<String> {
        let inner: Option<&Ty> = if let Ty::Option(inner) = ty { Some(inner) } else { None };
        Some(match (self.rng.u8(..8), inner) {
            (0..4, _) if *ty == BOOL => {
                let ((text, item), name) = (self.chain(None), self.pick(&["any", "all"]));
                format!("{text}.{name}({})", self.closure(&[item], &BOOL))
            }
            (0..4, _) if *ty == Ty::Ordering => {
                let item: Ty = self.integer_type();
                format!("{}.cmp({})", self.chain(Some(&item)).0, self.chain(Some(&item)).0)
            }
            (0, _) if *ty == USIZE => format!("{}.count()", self.chain(None).0),
            (1..4, _) if ty.is_float() => {
                format!("{}.{}::<{ty}>()", self.chain(Some(ty)).0, self.pick(&["sum", "product"]))
            }
            (0, Some(&USIZE)) => {
                let (text, item) = self.chain(None);
                format!("{text}.position({})", self.closure(&[item], &BOOL))
            }
            (1..7, Some(item)) => format!("{}.{}", self.chain(Some(item)).0, self.picker(item)),
            _ => {
                let (text, item) = self.chain(None);
                format!("{text}.fold({}, {})", self.expr(ty), self.closure(&[ty.clone(), item], ty))
            }
        })
    }

    /// A call that gives one of an iterator's items.
    fn picker(&mut self, item: &Ty) -> String {
        let (name, key, borrowed) =
            (self.pick(&["min", "max"]), self.integer_type(), item.reference());
        match self.rng.u8(..7) {
            0 if item.is_ord() => format!("{name}()"),
            1 => format!("{name}_by_key({})", self.closure(&[borrowed], &key)),
            2 => {
                format!("{name}_by({})", self.closure(&[borrowed.clone(), borrowed], &Ty::Ordering))
            }
            3 => format!("reduce({})", self.closure(&[item.clone(), item.clone()], item)),
            4 => format!("nth({} % 3)", self.expr(&USIZE)),
            5 => "last()".into(),
            _ => format!("find({})", self.closure(&[borrowed], &BOOL)),
        }
    }

    fn combined(&mut self, ty: &Ty) -> Option<String> {
        let from: Ty = if let (Ty::Option(inner), true) = (ty, self.chance(30)) {
            (**inner).clone()
        } else {
            self.any_type()
        };
        let (option, one) = (self.expr(&from.option()), std::slice::from_ref(&from));
        Some(match ty {
            Ty::Option(inner) if **inner == from => {
                format!("{option}.filter({})", self.closure(&[from.reference()], &BOOL))
            }
            Ty::Option(_) if self.chance(50) => {
                format!("{option}.and_then({})", self.closure(one, ty))
            }
            Ty::Option(inner) => format!("{option}.map({})", self.closure(one, inner)),
            &BOOL => format!(
                "{option}.{}({})",
                self.pick(&["is_some_and", "is_none_or"]),
                self.closure(one, ty)
            ),
            _ => format!("{option}.map_or({}, {})", self.expr(ty), self.closure(one, ty)),
        })
    }

    /// A closure in a variable. If it gives an `Option`, it uses `?`.
    fn called(&mut self, ty: &Ty) -> Option<String> {
        let (name, parameter) = (self.fresh("f"), self.owned_type());
        let body = |g: &mut Self| {
            let (tried, variable) = (g.any_type(), g.fresh("q"));
            let start: Option<String> = matches!(ty, Ty::Option(_)).then(|| {
                let value: String = g.in_region(g.scope.depth, |g| g.expr(&tried.option()));
                g.declare(&variable, &tried, false, g.scope.depth);
                format!("let {variable} = {value}?;")
            });
            format!("-> {ty} {{ {} {} }}", start.unwrap_or_default(), g.expr(ty))
        };
        let closure: String = self.closure_of(std::slice::from_ref(&parameter), ty, body);
        let (closure, moves) =
            (closure.replacen("| ->", &format!(": {parameter}| ->"), 1), self.pick(&["", "move "]));
        Some(format!("({{ let {name} = {moves}{closure}; {name}({}) }})", self.expr(&parameter)))
    }

    /// A search in an array that has been sorted.
    fn searched(&mut self, ty: &Ty) -> Option<String> {
        let (name, item) = (self.fresh("s"), self.integer_type());
        let items: String = self.expr(&item.array(4));
        let search: String = match *ty {
            USIZE => format!("partition_point(|x| *x < {})", self.literal(&item)),
            BOOL => format!("binary_search(&{}).is_ok()", self.expr(&item)),
            _ => return None,
        };
        Some(format!("({{ let mut {name} = {items}; {name}.sort(); {name}.{search} }})"))
    }
}
