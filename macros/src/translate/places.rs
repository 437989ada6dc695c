//! Expressions that name a place: variables, fields, items, and what a reference points to.

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{Expr, ExprIndex, ExprRange, ExprReference, Member, RangeLimits, Result, UnOp};

use super::{Both, Translator, Variable, refuse, self_variable, ungroup};
use crate::names::{cpp_name, emit, field_gates, field_name, is_capitalised, support};

/// The name in an expression that is nothing but one.
pub fn plain_name(expr: &Expr) -> Option<Ident> {
    let Expr::Path(path) = expr else { return None };
    let name: &Ident = path.path.get_ident().filter(|_| path.qself.is_none())?;
    Some(if name == "self" { self_variable(name.span()) } else { name.clone() })
}

/// What a field's gates fall back on where the type has none that can be seen from here.
fn field_trait(member: &Member) -> TokenStream {
    let (span, text, [read, write]) = (member.span(), field_name(member), field_gates(member));
    let (rt, name) = (support(span), format_ident!("Field_{text}", span = crate::names::at(span)));
    let bound = emit!(span => where Self: #rt::HasField<{ #rt::name(#text) }>);
    emit! {span =>
        trait #name {
            #[inline(always)]
            fn #read(&self) -> &Self #bound { self }
            #[inline(always)]
            fn #write(&mut self) -> &mut Self #bound { self }
        }
        impl<T: #rt::Subject + ?::core::marker::Sized> #name for T {}
    }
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
        self.place_in(expr, false)
    }

    /// `is_borrowed` says that a reference to the place may outlive the statement.
    fn place_in(&mut self, expr: &Expr, is_borrowed: bool) -> Result<Both> {
        if self.note_path(expr) {
            self.reads.in_path = true;
            let both: Result<Both> = self.place_in(expr, is_borrowed);
            self.reads.in_path = false;
            return both;
        }
        let (expr, span, rt) = (ungroup(expr), expr.span(), support(expr.span()));
        match expr {
            Expr::Path(_) | Expr::Const(_) => match plain_name(expr) {
                Some(name) => self.named(&name),
                None if matches!(expr, Expr::Path(_)) => Ok(self.named_constant(expr, span)),
                None => Ok(self.constant(expr, span)),
            },
            Expr::Field(field) => {
                let base: Both = self.base(&field.base, is_borrowed)?;
                Ok(self.field(base, &field.member, false))
            }
            Expr::Index(index) => match ungroup(&index.index) {
                Expr::Range(range) => self.slice(index, range, is_borrowed),
                at if self.is_changed_by(&index.expr, at) => self.item_after_indices(expr),
                _ => self.index(index, is_borrowed),
            },
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => {
                let Both { rust, cpp } = self.value(&unary.expr)?;
                Ok(Both { rust: emit!(span => (*#rt::reference(#rust))), cpp: format!("(*{cpp})") })
            }
            _ if is_borrowed => self.temporary(expr, span),
            _ if super::values::literal(expr).is_some() => {
                let Both { rust, cpp } = self.value(expr)?;
                Ok(Both { rust, cpp: self.keep("const auto", cpp) })
            }
            _ => self.value(expr),
        }
    }

    pub(super) fn named(&mut self, name: &Ident) -> Result<Both> {
        let span: Span = name.span();
        self.note_read(name, Vec::new());
        let Some(variable) = self.variable(name) else {
            if is_capitalised(name) {
                return Ok(self.named_constant(name, span));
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
        self.must_mean(name, &declared);
        Ok(Both { rust: emit!(span => #name), cpp })
    }

    /// Has rustc check that `declared` makes a variable, and that `name` means it.
    pub(super) fn must_mean(&mut self, name: &Ident, declared: &Ident) {
        let (span, rt) = (name.span(), support(name.span()));
        self.checks.extend(
            emit!(span => { let #declared = #rt::LocalVariable; let #rt::LocalVariable = #name; }),
        );
    }

    /// The base of a field or an index.
    fn base(&mut self, base: &Expr, is_borrowed: bool) -> Result<Both> {
        let Both { rust, cpp } = match self.is_constant(base) {
            true => self.constant(base, base.span()),
            false => self.place_in(base, is_borrowed)?,
        };
        Ok(Both { rust, cpp: format!("peel({cpp})") })
    }

    pub(super) fn field(&mut self, base: Both, member: &Member, for_writing: bool) -> Both {
        let (Both { rust, cpp }, name, [read, write]) =
            (base, field_name(member), field_gates(member));
        self.traits.entry(format!(".{name}")).or_insert_with(|| field_trait(member));
        let gate: Ident = if for_writing { write } else { read };
        Both {
            rust: emit!(member.span() => #rust.#gate().#member),
            cpp: format!("{cpp}.f_{name}()"),
        }
    }

    /// Returns from the C++ if `at` is past the end of `base`. Gives the location for the Rust.
    pub(super) fn check_index(&mut self, base: &str, at: &str, span: Span) -> TokenStream {
        let site: Both = self.site(span);
        self.line(format!("HT_REQUIRE({at} < length({base}), OUT_OF_BOUNDS, {})", site.cpp));
        site.rust
    }

    fn index(&mut self, index: &ExprIndex, is_borrowed: bool) -> Result<Both> {
        let span: Span = index.bracket_token.span.open();
        let (base, at) = (self.base(&index.expr, is_borrowed)?, self.value(&index.index)?);
        let site: TokenStream = self.check_index(&base.cpp, &at.cpp, span);
        let cpp: String = self.keep("auto&", format!("{}[{}]", base.cpp, at.cpp));
        let (base, at) = (base.rust, at.rust);
        Ok(Both { rust: emit!(span => (*#base.__index(#at, #site)?)), cpp })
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

    fn slice(&mut self, index: &ExprIndex, range: &ExprRange, is_borrowed: bool) -> Result<Both> {
        let (span, base) = (index.bracket_token.span.open(), self.base(&index.expr, is_borrowed)?);
        // Rust borrows the items before it evaluates the range.
        let items: String = self.keep("const auto", format!("span_of({})", base.cpp));
        let (([start, end], rust), site) = (self.range(range)?, self.site(span));
        let (start, len) = (start.unwrap_or("0".into()), format!("{items}.len"));
        let (fits, end) = match (end, range.limits) {
            (Some(last), RangeLimits::Closed(_)) => {
                (format!("{last} < {len}"), format!("{last} + 1"))
            }
            (Some(end), _) => (format!("{end} <= {len}"), end),
            (None, _) => ("true".into(), len),
        };
        self.line(format!("HT_REQUIRE({fits} && {start} <= {end}, OUT_OF_BOUNDS, {})", site.cpp));
        let cpp: String = self.keep("const auto", format!("sub_span({items}, {start}, {end})"));
        let (base, site) = (base.rust, site.rust);
        Ok(Both { rust: emit!(span => (*#base.__slice(#rust, #site)?)), cpp })
    }

    pub(super) fn borrow(&mut self, reference: &ExprReference) -> Result<Both> {
        if let Some(mutable) = reference.mutability {
            return refuse(
                mutable,
                "a device function cannot borrow mutably: assign to the variable itself",
            );
        }
        let (expr, span) = (&*reference.expr, reference.and_token.span);
        // Any name that is no variable is tried as a constant, whatever its case.
        let is_item = plain_name(ungroup(expr)).is_some_and(|name| self.variable(&name).is_none());
        if is_item || self.is_constant(expr) {
            return Ok(self.constant(reference, span));
        }
        let Both { rust, cpp } = self.place_in(expr, true)?;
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
