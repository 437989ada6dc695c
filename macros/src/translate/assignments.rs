//! Assignments, and what they do to the operands that are evaluated before them.

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprAssign, ExprIndex, Macro, Result, Token, UnOp};

use super::places::plain_name;
use super::{Both, Translator, macros, operators, refuse, ungroup};
use crate::names::{at, cpp_name, emit, support};

/// The indices on the left of a compound assignment are translated twice, so each level of such
/// nesting doubles the code.
const MAX_NESTED_UPDATES: usize = 4;

/// One index on the way to a place.
struct Step<'a> {
    index: &'a ExprIndex,
    base: Both,
    /// Holds the index's value, under the same name in both languages.
    variable: Ident,
}

/// The variable that a place starts from. A slice by a range has been borrowed, and so has none.
fn root(place: &Expr) -> Option<Ident> {
    match ungroup(place) {
        Expr::Field(field) => root(&field.base),
        Expr::Index(index) if !matches!(ungroup(&index.index), Expr::Range(_)) => root(&index.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => root(&unary.expr),
        other => plain_name(other),
    }
}

/// Looks for an assignment to any part of a variable.
struct Writes {
    variable: String,
    found: bool,
}

impl Writes {
    fn note(&mut self, target: &Expr) {
        match ungroup(target) {
            Expr::Tuple(tuple) => tuple.elems.iter().for_each(|target| self.note(target)),
            place => self.found |= root(place).is_some_and(|name| cpp_name(&name) == self.variable),
        }
    }
}

impl VisitMut for Writes {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Assign(assign) => self.note(&assign.left),
            Expr::Binary(binary) if operators::is_update(&binary.op) => self.note(&binary.left),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }

    fn visit_macro_mut(&mut self, call: &mut Macro) {
        if let Ok(mut list) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            list.iter_mut().for_each(|argument| self.visit_expr_mut(argument));
        } else if let Ok(mut choice) = macros::as_match(call) {
            self.visit_expr_match_mut(&mut choice);
        }
    }
}

impl Translator {
    /// Whether evaluating `later` may assign to the variable that `place` starts from.
    pub(super) fn is_changed_by(&self, place: &Expr, later: &Expr) -> bool {
        root(place).and_then(|name| self.variable(&name)).is_some_and(|variable| {
            let mut writes = Writes { variable: cpp_name(&variable.name), found: false };
            if variable.mutable {
                writes.visit_expr_mut(&mut later.clone());
            }
            writes.found
        })
    }

    /// An operand as it is before the `later` ones run: a copy if they may change it, and otherwise
    /// what `place` gives.
    pub(super) fn place_before<'a>(
        &mut self,
        expr: &Expr,
        later: impl IntoIterator<Item = &'a Expr>,
        place: fn(&mut Self, &Expr) -> Result<Both>,
    ) -> Result<Both> {
        // What a reference points to may have no size, and its address has been taken already.
        let is_pinned: bool = matches!(ungroup(expr), Expr::Unary(_));
        if is_pinned || !later.into_iter().any(|later| self.is_changed_by(expr, later)) {
            return place(self, expr);
        }
        let Both { rust, cpp } = self.value(expr)?;
        Ok(Both { rust: emit!(expr.span() => ::core::convert::identity(#rust)), cpp })
    }

    /// A place that has no side effects: its indices are variables, which `locate` sets.
    /// So nothing is borrowed while they are evaluated.
    fn target_of<'a>(
        &mut self,
        expr: &'a Expr,
        steps: &mut Vec<Step<'a>>,
        for_writing: bool,
    ) -> Result<Both> {
        let mut base_of = |base: &'a Expr| -> Result<Both> {
            let Both { rust, cpp } = self.target_of(base, steps, for_writing)?;
            Ok(Both { rust, cpp: if for_writing { cpp } else { format!("peel({cpp})") } })
        };
        match ungroup(expr) {
            Expr::Field(field) => {
                let base: Both = base_of(&field.base)?;
                Ok(self.field(base, &field.member, for_writing))
            }
            Expr::Index(index) => {
                let (base, span) = (base_of(&index.expr)?, index.bracket_token.span.open());
                let variable: Ident = format_ident!("{}", self.fresh("index"), span = at(span));
                self.line(format!("usize {variable} = 0;"));
                let (rust, site) = (&base.rust, crate::names::site(span));
                let method =
                    if for_writing { emit!(span => __index_mut) } else { emit!(span => __index) };
                let item = Both {
                    rust: emit!(span => (*#rust.#method(#variable, #site)?)),
                    cpp: format!("{}[{variable}]", base.cpp),
                };
                steps.push(Step { index, base, variable });
                Ok(item)
            }
            Expr::Unary(unary) if !for_writing => {
                let Both { rust, cpp } = self.target_of(&unary.expr, steps, false)?;
                let (span, rt) = (expr.span(), support(expr.span()));
                Ok(Both { rust: emit!(span => (*#rt::reference(#rust))), cpp: format!("(*{cpp})") })
            }
            other => match plain_name(other).filter(|name| self.variable(name).is_some()) {
                Some(name) => self.named(&name),
                None => refuse(
                    expr,
                    "a device function can assign only to its own variables, and to their fields and items",
                ),
            },
        }
    }

    /// Evaluates and checks each index in turn.
    fn locate(&mut self, steps: &[Step<'_>]) -> Result<TokenStream> {
        let mut rust = TokenStream::new();
        for Step { index, base, variable } in steps {
            let (span, at) = (index.bracket_token.span.open(), self.value(&index.index)?);
            self.line(format!("{variable} = {};", at.cpp));
            let site: TokenStream = self.check_index(&base.cpp, &at.cpp, span);
            let (base, at) = (&base.rust, at.rust);
            rust.extend(emit!(span => #variable = #at; #base.__index(#variable, #site)?;));
        }
        Ok(rust)
    }

    /// An item whose index assigns to the variable that it lies in. Rust evaluates and checks each
    /// index first, and only then reads the variable.
    pub(super) fn item_after_indices(&mut self, item: &Expr) -> Result<Both> {
        let mut steps: Vec<Step<'_>> = Vec::new();
        let Both { rust, cpp } = self.target_of(item, &mut steps, false)?;
        let (located, variables) = (self.locate(&steps)?, steps.iter().map(|step| &step.variable));
        let rust = emit!(item.span() => (*{ #(let #variables: usize;)* #located &#rust }));
        Ok(Both { rust, cpp: self.keep("auto&", cpp) })
    }

    pub(super) fn assign(&mut self, assign: &ExprAssign) -> Result<Both> {
        let value: Both = self.coerced(&assign.right)?;
        Ok(Both { rust: self.store(&assign.left, value)?, cpp: "Unit{}".into() })
    }

    /// Evaluates `value`, and then each place in `target`.
    fn store(&mut self, target: &Expr, value: Both) -> Result<TokenStream> {
        let (span, rt, Both { rust: value, cpp }) = (target.span(), support(target.span()), value);
        match ungroup(target) {
            Expr::Infer(_) => Ok(emit!(span => (_ = #value))),
            Expr::Tuple(tuple) => {
                let (mut parts, mut stores) = (Vec::new(), Vec::new());
                for (i, target) in tuple.elems.iter().enumerate() {
                    let part: Ident = format_ident!("{}", self.fresh("part"), span = at(span));
                    let to: Ident = self.probe(target.span());
                    let rust: TokenStream =
                        self.must_coerce(target.span(), emit!(span => #part), &to);
                    let value = Both {
                        rust: emit!(span => #rt::tie(#to, #rust)),
                        cpp: format!("{cpp}.f_{i}()"),
                    };
                    stores.push(self.store(target, value)?);
                    parts.push(part);
                }
                Ok(emit!(span => ({ let (#(#parts,)*) = #value; #(#stores;)* })))
            }
            _ => {
                let mut steps: Vec<Step<'_>> = Vec::new();
                let Both { rust: place, cpp: target } = self.target_of(target, &mut steps, true)?;
                let located: TokenStream = self.locate(&steps)?;
                self.line(format!("{target} = {cpp};"));
                if steps.is_empty() {
                    return Ok(emit!(span => (#place = #value)));
                }
                let variables = steps.iter().map(|step| &step.variable);
                Ok(emit!(span => (*{ #(let #variables: usize;)* #located &mut #place } = #value)))
            }
        }
    }

    /// `left op= right`. Which side Rust evaluates first depends on the type of `right`, so both
    /// copies can locate `left` before it or after it.
    pub(super) fn update(
        &mut self,
        name: &str,
        span: Span,
        left: &Expr,
        right: &Expr,
    ) -> Result<Both> {
        let (rt, mut steps) = (support(span), Vec::new());
        let (target, probe) = (self.target_of(left, &mut steps, true)?, self.probe(span));
        let right_first = emit!(span => #rt::is_built_in(#probe));
        let locate_if = |this: &mut Self, wanted: bool| -> Result<TokenStream> {
            if steps.is_empty() {
                return Ok(TokenStream::new());
            } else if this.updates == MAX_NESTED_UPDATES {
                return refuse(
                    left,
                    "these assignments are nested too deeply: split them with `let`",
                );
            }
            let holds = emit!(span => (#right_first == #wanted));
            let slot: String =
                this.slot(emit!(span => ::std::string::ToString::to_string(&#holds)));
            this.updates += 1;
            let located = this.braces(&format!("if ({slot})"), |this| this.locate(&steps))?;
            this.updates -= 1;
            Ok(emit!(span => if #holds { #located }))
        };
        let before: TokenStream = locate_if(self, false)?;
        let Both { rust: right, cpp } = self.value(right)?;
        let after: TokenStream = locate_if(self, true)?;

        let old = Both { rust: emit!(span => *place), cpp: target.cpp.clone() };
        let new: Both = self.compute(name, span, old, Both { rust: emit!(span => right), cpp });
        self.line(format!("{} = {};", target.cpp, new.cpp));
        let (variables, place, new) =
            (steps.iter().map(|step| &step.variable), target.rust, new.rust);
        let rust = emit! {span => ({
            #(let mut #variables: usize = 0;)*
            #before
            let right = #rt::tie(#probe, #right);
            #after
            let place = &mut #place;
            *place = #new;
        })};
        Ok(Both { rust, cpp: "Unit{}".into() })
    }
}
