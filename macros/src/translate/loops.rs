//! `loop`, `while`, and `for` with what it can run over. See hip/rust/loops.hpp.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{Block, Expr, ExprForLoop, RangeLimits, Result};

use super::patterns::Context;
use super::{Both, Destination, Translator, refuse, ungroup};
use crate::names::{emit, support};

/// Whether the expression is one of `std`'s iterators. On anything else, a method with the name of
/// an adapter is the user's own.
fn is_iterator(expr: &Expr) -> bool {
    match ungroup(expr) {
        Expr::MethodCall(call) => {
            call.method == "iter" || call.method == "into_iter" || is_iterator(&call.receiver)
        }
        other => matches!(other, Expr::Range(_)),
    }
}

impl Translator {
    pub(super) fn repeat(&mut self, expr: &Expr, to: &Destination) -> Result<TokenStream> {
        let span = expr.span();
        match expr {
            Expr::Loop(repeat) => self.breakable(repeat.label.as_ref(), true, to, |this, stem| {
                let (label, body) =
                    (&repeat.label, this.braces("for (;;)", |this| this.turn(&repeat.body, stem))?);
                Ok(emit!(span => #label loop #body))
            }),
            Expr::While(repeat) => self.breakable(repeat.label.as_ref(), true, to, |this, stem| {
                let (condition, body) = this.braces("for (;;)", |this| {
                    let both = this.when(&repeat.cond, &mut |this| {
                        let body: TokenStream = this.block(&repeat.body, &Destination::Nowhere)?;
                        this.line(format!("goto {stem}_next;"));
                        Ok(body)
                    })?;
                    this.line(format!("break; {stem}_next:;"));
                    Ok(both)
                })?;
                let label = &repeat.label;
                Ok(emit!(span => #label while #condition #body))
            }),
            Expr::ForLoop(repeat) => self.for_loop(repeat, to),
            _ => unreachable!("only loops come here"),
        }
    }

    /// A loop's body, and the label that `continue` jumps to.
    fn turn(&mut self, body: &Block, stem: &str) -> Result<TokenStream> {
        let body: TokenStream = self.block(body, &Destination::Nowhere)?;
        self.line(format!("{stem}_next:;"));
        Ok(body)
    }

    fn for_loop(&mut self, repeat: &ExprForLoop, to: &Destination) -> Result<TokenStream> {
        let (span, label, pattern) = (repeat.expr.span(), &repeat.label, &repeat.pat);
        let (Both { rust: items, cpp }, ty, more) =
            (self.sequence(&repeat.expr)?, self.infer(span), self.fresh("more"));
        self.breakable(label.as_ref(), true, to, |this, stem| {
            let number: String = this.keep("auto", format!("decltype({cpp}.last)(0)"));
            let head = format!(
                "for (bool {more} = !{cpp}.is_empty; {more}; {more} = {number}++ != {cpp}.last)"
            );
            this.braces(&head, |this| {
                let item: String = this.keep(&ty.cpp, "{}");
                this.line(format!("{cpp}.get({number}, {item});"));
                let (test, ties) = this.pattern(pattern, &item, Context::Irrefutable)?;
                this.line(format!("(void)({test});"));
                let (item, body) = (ty.tie(emit!(span => item)), this.turn(&repeat.body, stem)?);
                Ok(emit!(span => #label for item in #items { let #pattern = #item; #ties #body }))
            })
        })
    }

    /// An iterator in Rust, and a `Sequence` in C++.
    fn sequence(&mut self, expr: &Expr) -> Result<Both> {
        let (expr, span, rt) = (ungroup(expr), expr.span(), support(expr.span()));
        let items_of =
            |Both { rust, cpp }| (emit!(span => #rt::sequence(#rust)), format!("items_of({cpp})"));
        let (rust, cpp): (TokenStream, String) = match expr {
            Expr::Range(range) => {
                let ([Some(start), Some(end)], rust) = self.range(range)? else {
                    return refuse(
                        range,
                        "on the device, a range to loop over needs both ends: give one, or use `loop`",
                    );
                };
                let inclusive: bool = matches!(range.limits, RangeLimits::Closed(_));
                (emit!(span => #rt::sequence(#rust)), format!("range({start}, {end}, {inclusive})"))
            }
            Expr::MethodCall(call) if is_iterator(expr) => {
                match (call.method.to_string().as_str(), call.args.first()) {
                    ("iter", None) => {
                        let Both { rust, cpp } = self.receiver(&call.receiver)?;
                        let rust: TokenStream = self.uncontested(rust, &call.method, None);
                        items_of(Both { rust: emit!(span => #rust.__items()), cpp })
                    }
                    ("into_iter", None) => return self.sequence(&call.receiver),
                    (name @ ("rev" | "enumerate"), None) => {
                        let (Both { rust, cpp }, method) =
                            (self.sequence(&call.receiver)?, &call.method);
                        (
                            emit!(span => ::core::iter::Iterator::#method(#rust)),
                            format!("s_{name}({cpp})"),
                        )
                    }
                    (name @ ("step_by" | "skip" | "take" | "zip"), Some(argument))
                        if call.args.len() == 1 =>
                    {
                        let (Both { rust, cpp }, method) =
                            (self.sequence(&call.receiver)?, &call.method);
                        let other: Both = if name == "zip" {
                            self.sequence(argument)?
                        } else {
                            self.value(argument)?
                        };
                        let (cpp, argument) =
                            (format!("s_{name}({cpp}, {})", other.cpp), other.rust);
                        if name == "step_by" {
                            let Both { rust: site, cpp: number } = self.site(method.span());
                            self.line(format!(
                                "HT_REQUIRE({} > 0, BAD_ARGUMENT, {number})",
                                other.cpp
                            ));
                            (emit!(span => #rt::step_by(#rust, #argument, #site)?), cpp)
                        } else {
                            (emit!(span => ::core::iter::Iterator::#method(#rust, #argument)), cpp)
                        }
                    }
                    _ => items_of(self.value(expr)?),
                }
            }
            _ => items_of(self.place_or_copy(expr)?),
        };
        Ok(Both { rust, cpp: self.keep("const auto", cpp) })
    }

    /// An array that is looped over by value needs an address, and must not see later changes.
    fn place_or_copy(&mut self, expr: &Expr) -> Result<Both> {
        let Both { rust, cpp } = self.value(expr)?;
        Ok(Both { rust, cpp: self.keep("const auto&", cpp) })
    }
}
