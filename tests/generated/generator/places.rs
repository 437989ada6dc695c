//! Places: a variable or a constant, and then any fields, items and dereferences.

use crate::scope::Generator;
use crate::types::{Ty, USIZE};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// For a reference that lasts as long as the scope's region.
    Borrow,
    /// For a reference that may keep a copy of a constant alive, as a `let` does.
    BorrowInLet,
}

#[derive(Clone, PartialEq)]
enum Step {
    Field(String),
    /// An item of an array of this length, or of a slice.
    Item(Option<usize>),
    Deref,
}

#[derive(Clone)]
pub struct Place {
    pub root: String,
    steps: Vec<Step>,
    pub ty: Ty,
    /// The region of the references in it.
    pub region: usize,
}

impl Place {
    /// Itself, and every place inside it.
    fn inside(self) -> Vec<Place> {
        let next: Vec<(Step, Ty)> = match &self.ty {
            Ty::Array(_, 0) => Vec::new(),
            Ty::Array(item, len) => vec![(Step::Item(Some(*len)), (**item).clone())],
            Ty::Slice(item) => vec![(Step::Item(None), (**item).clone())],
            Ty::Ref(inner) => vec![(Step::Deref, (**inner).clone())],
            ty => ty.fields().into_iter().map(|(name, ty)| (Step::Field(name), ty)).collect(),
        };
        let step = |(step, ty)| {
            Place { steps: [self.steps.clone(), vec![step]].concat(), ty, ..self.clone() }.inside()
        };
        next.into_iter().flat_map(step).chain([self.clone()]).collect()
    }

    fn is_behind_reference(&self) -> bool {
        self.steps.contains(&Step::Deref)
    }
}

impl Generator {
    /// A place that allows this access, and whose type passes the test.
    pub fn find_place(&mut self, access: Access, wanted: impl Fn(&Ty) -> bool) -> Option<Place> {
        let root = |root: &str, ty: &Ty, region: usize| {
            let place = Place { root: root.into(), steps: Vec::new(), ty: ty.clone(), region };
            place.inside().into_iter().filter(|place| wanted(&place.ty))
        };
        let (mut places, region): (Vec<Place>, usize) = (Vec::new(), self.scope.region);
        for v in self.visible() {
            places.extend(root(&v.name, &v.ty, v.region).filter(|place| match access {
                Access::Read => !place.ty.borrows() || v.region <= region,
                Access::Write => {
                    v.mutable
                        && !place.is_behind_reference()
                        && !self.scope.frozen.contains(&v.name)
                }
                _ if place.is_behind_reference() => v.region <= region,
                _ => !v.mutable && v.depth <= region,
            }));
        }
        if access != Access::Write && (places.is_empty() || self.rng.u8(..4) == 0) {
            for constant in &self.constants {
                places.extend(root(&constant.path, &constant.ty, 0).filter(|place| {
                    let is_promoted = place.steps.iter().all(|step| matches!(step, Step::Field(_)));
                    access != Access::Borrow || constant.is_static || is_promoted
                }));
            }
        }
        self.try_pick(&places)
    }

    pub fn place(&mut self, access: Access, ty: &Ty) -> Option<String> {
        self.find_place(access, |found| found == ty).map(|place| self.spell(&place))
    }

    /// Writes the place out, with an expression for each index.
    pub fn spell(&mut self, place: &Place) -> String {
        self.scoped(|g| {
            // Rust does not let an index replace the slice that it is checked against.
            if place.steps.contains(&Step::Item(None)) {
                g.freeze(&place.root);
            }
            let mut text: String = place.root.clone();
            for (i, step) in place.steps.iter().enumerate() {
                let is_implied: bool = place.steps.get(i + 1).is_some_and(|s| *s != Step::Deref);
                text = match step {
                    Step::Field(name) => format!("{text}.{name}"),
                    Step::Item(len) => format!("{text}[{}]", g.index(*len)),
                    Step::Deref if is_implied && g.chance(80) => text,
                    Step::Deref => format!("(*{text})"),
                };
            }
            text
        })
    }

    /// An index that is seldom out of bounds.
    pub fn index(&mut self, len: Option<usize>) -> String {
        let end: usize = len.unwrap_or(1) + usize::from(self.chance(4));
        if end == 1 || self.chance(if self.fuel == 0 { 60 } else { 30 }) {
            return self.rng.usize(..end).to_string();
        }
        format!("{} % {end}", self.expr(&USIZE))
    }
}
