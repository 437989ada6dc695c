//! The names and spans that the generated code uses.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::Member;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

/// A span for generated tokens: errors point at `span`, but lints and hygiene know them as ours.
pub fn at(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// Generated tokens, whose errors point at the user's `$span`. `#rt` is the run-time support.
macro_rules! emit {
    ($span:expr => $($tokens:tt)*) => { quote::quote_spanned!($crate::names::at($span) => $($tokens)*) };
}
pub(crate) use emit;

/// The path of the run-time support.
pub fn support(span: Span) -> TokenStream {
    emit!(span => ::hipthrust::__private)
}

/// An expression for the file, line and column of `span`. It needs the user's own span, or it would
/// give those of the whole macro call.
pub fn site(span: Span) -> TokenStream {
    quote_spanned!(span => ::hipthrust::__private::here())
}

/// A hidden item that belongs to the user's `name`.
pub fn hidden(kind: &str, name: &Ident) -> Ident {
    format_ident!("__{kind}_{}", name.unraw(), span = at(name.span()))
}

/// A Rust identifier in C++'s alphabet. Callers add a prefix, so it is never a keyword.
pub fn cpp_name(name: &Ident) -> String {
    let escape = |c: char| if c.is_ascii() { c.to_string() } else { format!("U{:06x}", c as u32) };
    name.unraw().to_string().chars().map(escape).collect()
}

pub fn field_name(member: &Member) -> String {
    match member {
        Member::Named(name) => cpp_name(name),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// The hidden methods that come before reading a field, and before writing it.
pub fn field_gates(member: &Member) -> [Ident; 2] {
    let (name, span) = (field_name(member), at(member.span()));
    ["read", "write"].map(|access| format_ident!("__{access}_{name}", span = span))
}

/// By Rust's conventions, the name of a type, a variant or a constant, and not of a variable.
pub fn is_capitalised(name: &Ident) -> bool {
    name.unraw().to_string().trim_start_matches('_').starts_with(char::is_uppercase)
}
