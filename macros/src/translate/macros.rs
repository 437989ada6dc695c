//! The macros of `std` that a device function can use.

use proc_macro2::TokenStream;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Pat, Result, Token};

use super::{Both, Destination, Translator, refuse};
use crate::names::{emit, support};

/// `matches!(subject, pattern if guard)` as a `match`.
pub fn as_match(call: &Macro) -> Result<syn::ExprMatch> {
    call.parse_body_with(|input: ParseStream<'_>| {
        let (subject, _, pattern): (Expr, Token![,], Pat) =
            (input.parse()?, input.parse()?, Pat::parse_multi_with_leading_vert(input)?);
        let token: Option<Token![if]> = input.parse()?;
        let guard: Option<Expr> = token.map(|_| input.parse()).transpose()?;
        input.parse::<Option<Token![,]>>()?;
        syn::parse2(emit!(call.bang_token.span => match (#subject) { #pattern #token #guard => true, _ => false }))
    })
}

impl Translator {
    pub(super) fn macro_call(&mut self, call: &Macro, to: &Destination) -> Result<TokenStream> {
        let name = &call.path.segments.last().expect("a path has a segment").ident;
        let (span, rt) = (name.span(), support(name.span()));
        match name.to_string().as_str() {
            "matches" => self.choose(&as_match(call)?, to),
            // A release build leaves them out.
            "debug_assert" | "debug_assert_eq" | "debug_assert_ne" => Ok(emit!(span => ())),
            "panic" | "unreachable" | "todo" | "unimplemented" => {
                let Both { rust: site, cpp } = self.site(span);
                self.line(format!("HT_REQUIRE(false, PANIC, {cpp})"));
                Ok(
                    emit!(span => return #rt::Outcome::Err(#rt::Fault::new(#rt::Cause::Panic, #site))),
                )
            }
            kind @ ("assert" | "assert_eq" | "assert_ne") => {
                let arguments =
                    call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)?;
                let condition: TokenStream = match (kind, arguments.get(0), arguments.get(1)) {
                    ("assert", Some(condition), _) => emit!(span => #condition),
                    ("assert_eq", Some(a), Some(b)) => emit!(span => (#a) == (#b)),
                    ("assert_ne", Some(a), Some(b)) => emit!(span => (#a) != (#b)),
                    _ => return refuse(call, "this assertion lacks an argument"),
                };
                let (holds, site) = (self.value(&syn::parse2(condition)?)?, self.site(span));
                self.line(format!("HT_REQUIRE({}, PANIC, {})", holds.cpp, site.cpp));
                let (holds, site) = (holds.rust, site.rust);
                Ok(emit!(span => #rt::require(#holds, #rt::Cause::Panic, #site)?))
            }
            _ => refuse(
                &call.path,
                "a device function can use only `matches!`, `assert!`, `panic!` and their kin: \
                 write this macro's expansion out, or put it in a constant",
            ),
        }
    }
}
