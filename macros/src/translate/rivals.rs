//! Code that never runs, and compiles only if a method call means what the device takes it for.
//! See src/function/rivals.rs.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;

use crate::names::{emit, hidden, support};

/// A trait that has the name on every type. Its module keeps it from the user's constant expressions.
pub fn rival(name: &Ident) -> TokenStream {
    let module: Ident = hidden("rival", name);
    emit! {name.span() =>
        mod #module {
            pub trait OnlyBuiltInAndDeviceMethodsRunOnTheDevice: ::core::marker::Sized {
                fn #name(self) {}
            }
            impl<T> OnlyBuiltInAndDeviceMethodsRunOnTheDevice for T {}
            pub struct Exempt {}
            impl Exempt { pub fn #name(self) {} }
        }
    }
}

/// A statement that compiles only if no trait takes the call of `name` on what `reference` points to.
/// `method` is an expression for the method's kind, if the receiver does not say.
pub fn uncontested(
    reference: TokenStream,
    name: &Ident,
    method: Option<TokenStream>,
) -> TokenStream {
    let (span, rt) = (name.span(), support(name.span()));
    let (rival, kind_of) = (hidden("rival", name), hidden("kind", name));
    let method: TokenStream = method.unwrap_or_else(|| emit!(span => receiver.#kind_of()));
    let search = emit!(span => #rt::search(receiver, #method));
    let unhidden: Option<TokenStream> = unhidden(&search, name);
    emit! {span =>
        if false {
            let receiver = #reference;
            #unhidden
            {
                use #rival::OnlyBuiltInAndDeviceMethodsRunOnTheDevice as _;
                let __earlier = #search.__earlier(#rival::Exempt {});
                __earlier.0.#name(); __earlier.1.#name(); __earlier.2.#name(); __earlier.3.#name();
            }
        }
    }
}

/// If `name` is a method of `Ord` or `PartialOrd`, a block that compiles only if no inherent method
/// hides the standard one in `search`. It is for the cases that a derive cannot look into.
///
/// The two may have one signature, so no type tells them apart. But only the standard one uses the
/// import of its trait. That import has the user's span, as rustc lints no other.
fn unhidden(search: &TokenStream, name: &Ident) -> Option<TokenStream> {
    let span = name.span();
    let (import, arity): (TokenStream, usize) = match name.to_string().as_str() {
        "cmp" | "min" | "max" => (quote_spanned!(span => use ::core::cmp::Ord as _;), 1),
        "clamp" => (quote_spanned!(span => use ::core::cmp::Ord as _;), 2),
        "partial_cmp" => (quote_spanned!(span => use ::core::cmp::PartialOrd as _;), 1),
        _ => return None,
    };
    let reason = format!(
        "this type has a `{name}` method of its own, which does not run on the device: put \
         `#[hipthrust::device]` on it"
    );
    let arguments = std::iter::repeat_n(emit!(span => __value), arity);
    Some(emit! {span => {
        #[deny(unused_imports, reason = #reason)]
        #import
        let __value = #search.__may_hide();
        let _ = __value.#name(#(#arguments),*);
    }})
}
