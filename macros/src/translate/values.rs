//! Expressions that give a value: the dispatch, constants, and tuples, arrays and structs.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::{Expr, ExprStruct, Lit, Member, Result, UnOp};

use super::{Both, Destination, Translator, refuse, ungroup};
use crate::names::{emit, field_name, support};

/// The literal in `1` or `-1`. A negative one is taken whole, since `128` alone is no `i8`.
pub fn literal(expr: &Expr) -> Option<&Lit> {
    match ungroup(expr) {
        Expr::Lit(literal) => Some(&literal.lit),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => match ungroup(&unary.expr) {
            Expr::Lit(literal) => Some(&literal.lit),
            _ => None,
        },
        _ => None,
    }
}

impl Translator {
    /// The C++ is a value that no later statement changes.
    pub(super) fn value(&mut self, expr: &Expr) -> Result<Both> {
        let (expr, span) = (ungroup(expr), expr.span());
        if let Some(literal) = literal(expr) {
            return self.literal(expr, literal);
        }
        match expr {
            _ if self.is_immutable_variable(expr) => self.place(expr),
            _ if Self::is_place(expr) => {
                let Both { rust, cpp } = self.place(expr)?;
                Ok(Both { rust, cpp: self.keep("const auto", cpp) })
            }
            Expr::Unary(unary) => self.unary(unary),
            Expr::Binary(binary) => self.binary(binary),
            Expr::Assign(assign) => self.assign(assign),
            Expr::Cast(cast) => self.cast(cast),
            Expr::Reference(reference) => self.borrow(reference),
            Expr::Call(call) => self.call(call),
            Expr::MethodCall(call) => self.method_call(call),
            Expr::Struct(value) => self.structure(value),
            Expr::Tuple(tuple) => {
                let place = |i: usize| format!(".f_{i}()");
                self.aggregate(
                    span,
                    tuple.elems.iter(),
                    place,
                    |items| emit!(span => (#(#items,)*)),
                )
            }
            Expr::Array(array) => {
                let place = |i: usize| format!("[{i}]");
                self.aggregate(
                    span,
                    array.elems.iter(),
                    place,
                    |items| emit!(span => [#(#items),*]),
                )
            }
            Expr::Repeat(repeat) => {
                let (Both { rust, cpp: item }, ty, len) =
                    (self.value(&repeat.expr)?, self.infer(span), &repeat.len);
                let cpp: String = self.keep(&ty.cpp, "{}");
                self.line(format!("fill({cpp}, {item});"));
                Ok(Both { rust: ty.tie(emit!(span => [#rust; #len])), cpp })
            }
            _ if Self::is_control_flow(expr) => {
                let ty = self.infer(span);
                let cpp: String = self.keep(&ty.cpp, "{}");
                Ok(Both {
                    rust: ty.tie(self.flow(expr, &Destination::Variable(cpp.clone()))?),
                    cpp,
                })
            }
            Expr::Closure(_) => refuse(
                expr,
                "on the device, a closure can only be the argument of `then_with` or \
                 `unwrap_or_else`: write a `#[device]` function, a `match` or a `for` loop",
            ),
            Expr::Range(_) => refuse(
                expr,
                "on the device, a range can only be looped over, sliced by, or asked what it `contains`",
            ),
            Expr::Try(tried) => refuse(
                tried.question_token,
                "a device function cannot use `?`: write a `match` or `let ... else`",
            ),
            Expr::Unsafe(block) => {
                refuse(block.unsafe_token, "a device function cannot hold `unsafe` code")
            }
            _ => refuse(expr, "a device function cannot hold this kind of expression"),
        }
    }

    pub(super) fn values<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<(Vec<TokenStream>, Vec<String>)> {
        exprs.into_iter().map(|expr| self.value(expr).map(|both| (both.rust, both.cpp))).collect()
    }

    fn literal(&mut self, expr: &Expr, literal: &Lit) -> Result<Both> {
        if matches!(literal, Lit::Str(_) | Lit::CStr(_)) {
            return refuse(literal, "the device has no strings: write bytes, as in `b\"text\"`");
        }
        let (span, rt, probe) = (expr.span(), support(expr.span()), self.probe(expr.span()));
        let rust = emit!(span => #rt::tie_exact(#probe, #expr));
        Ok(Both { cpp: self.slot(emit!(span => source.constant(&#rust))), rust })
    }

    /// A place that holds a constant. `const` keeps out a variable of the enclosing function.
    pub(super) fn constant(&mut self, constant: impl ToTokens, span: Span) -> Both {
        let (rt, probe) = (support(span), self.probe(span));
        let rust = emit!(span => (*#rt::tie_exact(#probe, const { &(#constant) })));
        let text: String = self.slot(emit!(span => source.constant(&#rust)));
        Both { rust, cpp: self.keep("const auto&", text) }
    }

    /// A value made of `items`. `place` gives where each goes in C++, and `build` the Rust.
    fn aggregate<'a>(
        &mut self,
        span: Span,
        items: impl IntoIterator<Item = &'a Expr>,
        place: impl Fn(usize) -> String,
        build: impl FnOnce(Vec<TokenStream>) -> TokenStream,
    ) -> Result<Both> {
        let ((rust, items), ty) = (self.values(items)?, self.infer(span));
        let cpp: String = self.keep(&ty.cpp, "{}");
        for (i, item) in items.iter().enumerate() {
            self.line(format!("{cpp}{} = {item};", place(i)));
        }
        Ok(Both { rust: ty.tie(build(rust)), cpp })
    }

    fn structure(&mut self, value: &ExprStruct) -> Result<Both> {
        if value.qself.is_some() || (value.fields.is_empty() && value.rest.is_none()) {
            return Ok(self.constant(value, value.span()));
        }
        let (span, path) = (value.path.span(), &value.path);
        let members: Vec<&Member> = value.fields.iter().map(|field| &field.member).collect();
        let (rust, items) = self.values(value.fields.iter().map(|field| &field.expr))?;
        let (rest, start) = match &value.rest {
            Some(rest) => {
                self.value(rest).map(|Both { rust, cpp }| (emit!(span => ..#rust), cpp))?
            }
            None => (TokenStream::new(), "{}".into()),
        };
        let ty = self.infer(span);
        let cpp: String = self.keep(&ty.cpp, start);
        self.line(format!("give_fields({cpp});"));
        for (member, item) in members.iter().zip(items) {
            self.line(format!("{cpp}.f_{}() = {item};", field_name(member)));
        }
        Ok(Both { rust: ty.tie(emit!(span => #path { #(#members: #rust,)* #rest })), cpp })
    }

    /// `Some(x)` or `Point(x, y)`. With braces, it compiles only if the path is no function.
    pub(super) fn tuple_structure(
        &mut self,
        call: &syn::ExprCall,
        path: &syn::Path,
    ) -> Result<Both> {
        let (members, items) = ((0..call.args.len()).map(syn::Index::from), call.args.iter());
        self.structure(&syn::parse2(emit!(call.span() => #path { #(#members: #items),* }))?)
    }
}
