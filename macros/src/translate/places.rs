//! Expressions that name a place: variables, fields, items, and what a reference points to.

use proc_macro2::{Ident, Span, TokenStream};
use syn::spanned::Spanned;
use syn::{
    Expr, ExprAssign, ExprField, ExprIndex, ExprRange, ExprReference, RangeLimits, Result, UnOp,
};

use super::{Both, Translator, Variable, refuse, self_variable, ungroup};
use crate::names::{cpp_name, emit, field_name, is_capitalised, support};

/// The name in an expression that is nothing but one.
fn plain_name(expr: &Expr) -> Option<Ident> {
    let Expr::Path(path) = expr else { return None };
    let name: &Ident = path.path.get_ident().filter(|_| path.qself.is_none())?;
    Some(if name == "self" { self_variable(name.span()) } else { name.clone() })
}

impl Translator {
    pub(super) fn variable(&self, name: &Ident) -> Option<&Variable> {
        self.variables.iter().rfind(|variable| cpp_name(&variable.name) == cpp_name(name))
    }

    pub(super) fn is_immutable_variable(&self, expr: &Expr) -> bool {
        plain_name(expr)
            .and_then(|name| self.variable(&name))
            .is_some_and(|variable| !variable.mutable)
    }

    pub(super) fn is_place(expr: &Expr) -> bool {
        match ungroup(expr) {
            Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
            other => {
                matches!(other, Expr::Path(_) | Expr::Field(_) | Expr::Index(_) | Expr::Const(_))
            }
        }
    }

    /// The C++ is an lvalue, which is not copied. Any other expression is put in a variable.
    pub(super) fn place(&mut self, expr: &Expr) -> Result<Both> {
        if self.note_path(expr) {
            self.reads.in_path = true;
            let both: Result<Both> = self.place(expr);
            self.reads.in_path = false;
            return both;
        }
        let (expr, span, rt) = (ungroup(expr), expr.span(), support(expr.span()));
        match expr {
            Expr::Path(_) | Expr::Const(_) => match plain_name(expr) {
                Some(name) => self.named(&name),
                None => Ok(self.constant(expr, span)),
            },
            Expr::Field(field) => self.field(field, false),
            Expr::Index(index) => match ungroup(&index.index) {
                Expr::Range(range) => self.slice(index, range),
                _ => self.index(index, false),
            },
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                let Both { rust, cpp } = self.value(&unary.expr)?;
                Ok(Both { rust: emit!(span => (*#rt::reference(#rust))), cpp: format!("(*{cpp})") })
            }
            _ if super::values::literal(expr).is_some() => {
                let Both { rust, cpp } = self.value(expr)?;
                Ok(Both { rust, cpp: self.keep("const auto", cpp) })
            }
            _ => self.value(expr),
        }
    }

    fn named(&mut self, name: &Ident) -> Result<Both> {
        let (span, rt) = (name.span(), support(name.span()));
        self.note_read(name, Vec::new());
        let Some(variable) = self.variable(name) else {
            if is_capitalised(name) {
                return Ok(self.constant(name, span));
            }
            let message = match name == "__self" {
                true => {
                    "`self` cannot be captured: copy the field into a variable, and capture that"
                        .into()
                }
                false => format!(
                    "`{name}` is not a variable of this device function: to capture it, list it \
                     with its type, as in `device_fn!([{name}: f32] |..| ..)`"
                ),
            };
            return refuse(name, message);
        };
        let (declared, cpp) = (variable.name.clone(), variable.cpp.clone());
        self.checks.extend(
            emit!(span => { let #declared = #rt::LocalVariable; let #rt::LocalVariable = #name; }),
        );
        Ok(Both { rust: emit!(span => #name), cpp })
    }

    /// The base of a field or an index.
    fn base(&mut self, base: &Expr, for_writing: bool) -> Result<Both> {
        if for_writing {
            return self.place_for_writing(base);
        }
        self.place(base).map(|Both { rust, cpp }| Both { rust, cpp: format!("peel({cpp})") })
    }

    fn field(&mut self, field: &ExprField, for_writing: bool) -> Result<Both> {
        let Both { rust, cpp } = self.base(&field.base, for_writing)?;
        let (member, span, name) = (&field.member, field.member.span(), field_name(&field.member));
        let (rt, check) = (
            support(span),
            if for_writing { emit!(span => __field_mut) } else { emit!(span => __field) },
        );
        let rust = emit!(span => #rust.#check::<{ #rt::name(#name) }>().#member);
        Ok(Both { rust, cpp: format!("{cpp}.f_{name}()") })
    }

    fn index(&mut self, index: &ExprIndex, for_writing: bool) -> Result<Both> {
        let span: Span = index.bracket_token.span.open();
        let (base, at, site) =
            (self.base(&index.expr, for_writing)?, self.value(&index.index)?, self.site(span));
        self.line(format!(
            "HT_REQUIRE({} < length({}), OUT_OF_BOUNDS, {})",
            at.cpp, base.cpp, site.cpp
        ));
        let cpp: String = self.keep("auto&", format!("{}[{}]", base.cpp, at.cpp));
        let method = if for_writing { emit!(span => __index_mut) } else { emit!(span => __index) };
        let (base, at, site) = (base.rust, at.rust, site.rust);
        Ok(Both { rust: emit!(span => (*#base.#method(#at, #site)?)), cpp })
    }

    /// The ends of a range that has them, and the range in Rust.
    pub(super) fn range(
        &mut self,
        range: &ExprRange,
    ) -> Result<([Option<String>; 2], TokenStream)> {
        let mut end = |end: &Option<Box<Expr>>| -> Result<(Option<TokenStream>, Option<String>)> {
            Ok(end
                .as_ref()
                .map(|end| self.value(end))
                .transpose()?
                .map(|both| (both.rust, both.cpp))
                .unzip())
        };
        let ((start, cpp_start), (end, cpp_end), limits) =
            (end(&range.start)?, end(&range.end)?, range.limits);
        Ok(([cpp_start, cpp_end], emit!(range.span() => (#start #limits #end))))
    }

    fn slice(&mut self, index: &ExprIndex, range: &ExprRange) -> Result<Both> {
        let span: Span = index.bracket_token.span.open();
        let (base, ([start, end], rust), site) =
            (self.base(&index.expr, false)?, self.range(range)?, self.site(span));
        let (start, len) = (start.unwrap_or("0".into()), format!("length({})", base.cpp));
        let (fits, end) = match (end, range.limits) {
            (Some(last), RangeLimits::Closed(_)) => {
                (format!("{last} < {len}"), format!("{last} + 1"))
            }
            (Some(end), _) => (format!("{end} <= {len}"), end),
            (None, _) => ("true".into(), len),
        };
        self.line(format!("HT_REQUIRE({fits} && {start} <= {end}, OUT_OF_BOUNDS, {})", site.cpp));
        let cpp: String =
            self.keep("const auto", format!("sub_span({}, {start}, {end})", base.cpp));
        let (base, site) = (base.rust, site.rust);
        Ok(Both { rust: emit!(span => (*#base.__slice(#rust, #site)?)), cpp })
    }

    pub(super) fn place_for_writing(&mut self, expr: &Expr) -> Result<Both> {
        match ungroup(expr) {
            Expr::Field(field) => self.field(field, true),
            Expr::Index(index) => self.index(index, true),
            other => match plain_name(other).filter(|name| self.variable(name).is_some()) {
                Some(name) => self.named(&name),
                None => refuse(
                    expr,
                    "a device function can assign only to its own variables, and to their fields and items",
                ),
            },
        }
    }

    pub(super) fn assign(&mut self, assign: &ExprAssign) -> Result<Both> {
        let Both { rust: value, cpp } = self.value(&assign.right)?;
        let place: TokenStream = self.store(&assign.left, &cpp)?;
        Ok(Both { rust: emit!(assign.eq_token.span => (#place = #value)), cpp: "Unit{}".into() })
    }

    fn store(&mut self, target: &Expr, value: &str) -> Result<TokenStream> {
        match ungroup(target) {
            Expr::Infer(ignored) => Ok(emit!(target.span() => #ignored)),
            Expr::Tuple(tuple) => {
                let store = |(i, target)| self.store(target, &format!("{value}.f_{i}()"));
                let targets: Vec<TokenStream> =
                    tuple.elems.iter().enumerate().map(store).collect::<Result<_>>()?;
                Ok(emit!(target.span() => (#(#targets,)*)))
            }
            _ => {
                let Both { rust, cpp } = self.place_for_writing(target)?;
                self.line(format!("{cpp} = {value};"));
                Ok(rust)
            }
        }
    }

    pub(super) fn borrow(&mut self, reference: &ExprReference) -> Result<Both> {
        if let Some(mutable) = reference.mutability {
            return refuse(
                mutable,
                "a device function cannot borrow mutably: assign to the variable itself",
            );
        }
        let (expr, span) = (&*reference.expr, reference.and_token.span);
        let is_constant: bool = match ungroup(expr) {
            path @ (Expr::Path(_) | Expr::Const(_)) => {
                plain_name(path).is_none_or(|name| self.variable(&name).is_none())
            }
            _ => false,
        };
        if is_constant || super::values::literal(expr).is_some() {
            return Ok(self.constant(reference, span));
        }
        let Both { rust, cpp } =
            if Self::is_place(expr) { self.place(expr)? } else { self.temporary(expr, span)? };
        Ok(Both {
            rust: emit!(span => (&#rust)),
            cpp: self.keep("const auto", format!("borrow({cpp})")),
        })
    }

    /// Rust may keep a borrowed temporary alive beyond its statement. So both copies hold it in a
    /// variable that lasts as long as the body.
    fn temporary(&mut self, expr: &Expr, span: Span) -> Result<Both> {
        let (value, ty, cpp) = (self.value(expr)?, self.infer(span), self.fresh("temporary"));
        self.hoisted += &format!("    {} {cpp};\n", ty.cpp);
        self.line(format!("{cpp} = {};", value.cpp));
        let (name, value) = (Ident::new(&cpp, crate::names::at(span)), ty.tie(value.rust));
        self.frame().temporaries.push(name.clone());
        Ok(Both { rust: emit!(span => (*{ #name = #value; &#name })), cpp })
    }
}
