//! Statements that change a place through a `&mut`.

use crate::places::Access;
use crate::scope::Generator;
use crate::types::Ty;

impl Generator {
    pub fn mutation(&mut self) -> Option<String> {
        let place = self.find_place(Access::Write, |ty| !ty.borrows())?;
        let (target, ty, name) = (self.spell(&place), &place.ty, self.fresh("m"));
        // Nothing else can use the variable while it is borrowed.
        self.scoped(|g| {
            g.scope.variables.retain(|variable| variable.name != place.root);
            Some(match (g.rng.u8(..5), ty) {
                (0..3, Ty::Array(item, _)) => {
                    let items: String =
                        g.pick(&[format!("&mut {target}"), format!("{target}.iter_mut().rev()")]);
                    format!("for {name} in {items} {{ *{name} = {}; }}", g.expr(item))
                }
                (3, Ty::Array(..)) => format!("{target}.reverse();"),
                (0..3, Ty::Struct(name, fields)) if name.starts_with("Pair") => {
                    format!("{target}.set_first({});", g.expr(&fields[0].1))
                }
                (0, _) if ty.is_integer() => format!("bump(&mut {target}, {});", g.expr(ty)),
                (1, _) => {
                    let other = g.find_place(Access::Write, |other| other == ty)?;
                    format!("std::mem::swap(&mut {target}, &mut {});", g.spell(&other))
                }
                (2, _) => format!("std::mem::replace(&mut {target}, {});", g.expr(ty)),
                _ => format!("{{ let {name} = &mut {target}; *{name} = {}; }}", g.expr(ty)),
            })
        })
    }
}
