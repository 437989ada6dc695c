//! Method calls.
//!
//! `x.name(..)` becomes `x.__device_name(..)`. That is an inherent method if the user marked `name`
//! with `#[device]`, and otherwise falls to a trait that looks among the built-in methods.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, ExprMethodCall, ExprRange, Lit, RangeLimits, Result, ReturnType};

use super::values::literal;
use super::{Both, Translator, refuse, ungroup};
use crate::names::{at, cpp_name, emit, hidden, support};

/// How Rust reaches the built-in method of this name. See src/function/rivals.rs.
fn kind(name: &str) -> &'static str {
    match name {
        "cmp" | "partial_cmp" | "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "clone" => "OfTrait",
        "into" => "OfEveryType",
        "min" | "max" | "clamp" => "OfOrd",
        "len" | "is_empty" | "get" | "first" | "last" | "iter" => "OfSlice",
        "contains" | "starts_with" | "ends_with" => "OfSlice",
        "total_cmp" | "is_some" | "is_none" | "as_slice" => "TakesReference",
        "is_ok" | "is_err" => "TakesReference",
        _ if name.contains("ascii") || crate::atomics::is_method(name) => "TakesReference",
        _ => "TakesValue",
    }
}

/// The items behind the calls of one name. The rival has a module, to keep it from the user's
/// constant expressions.
fn method_traits(name: &Ident) -> TokenStream {
    let (span, rt, text) = (name.span(), support(name.span()), cpp_name(name));
    let [method, writer, kind_of, rival] =
        ["device", "source", "kind", "rival"].map(|stem| hidden(stem, name));
    let (built_in, cpp) = (format_ident!("BuiltIn_{text}", span = at(span)), format!("m_{text}"));
    let (call, kind) =
        (emit!(span => #rt::Call<'a, { #rt::name(#text) }, A>), Ident::new(kind(&text), at(span)));
    // The result of `into` is inferred from its use, and not from its arguments.
    let fallback: TokenStream = if text == "into" {
        emit! {span =>
            fn #method<R>(&self, _: #rt::Probe<()>, _: #rt::Site, _: ()) -> #rt::Outcome<R>
            where Self: #rt::Primitive, R: #rt::Primitive + ::core::convert::From<Self> {
                #rt::Outcome::Ok(::core::convert::From::from(*self))
            }
        }
    } else {
        emit! {span =>
            fn #method<'a, A>(&'a self, _: #rt::Probe<()>, site: #rt::Site, arguments: A)
                -> #rt::Outcome<<Self as #call>::Output>
            where Self: #call {
                <Self as #call>::call(self, site, arguments)
            }
        }
    };
    emit! {span =>
        trait #built_in {
            #[inline(always)]
            #fallback
            fn #writer(&self, _: &mut #rt::Source) -> ::std::string::String {
                ::std::string::String::from(#cpp)
            }
            fn #kind_of(&self) -> #rt::Method<#rt::#kind, Self> {
                ::core::marker::PhantomData
            }
        }
        impl<T: #rt::Subject + ?::core::marker::Sized> #built_in for T {}
        mod #rival {
            pub trait OnlyBuiltInAndDeviceMethodsRunOnTheDevice: ::core::marker::Sized {
                fn #name(self) {}
            }
            impl<T> OnlyBuiltInAndDeviceMethodsRunOnTheDevice for T {}
            pub struct Exempt {}
            impl Exempt { pub fn #name(self) {} }
        }
    }
}

/// If `name` is `cmp` or `partial_cmp`, a block that compiles only if no inherent method of a generic
/// type hides the standard one in `search`.
///
/// The two may have one signature, so no type tells them apart. But only the standard one uses the
/// import of its trait. That import has the user's span, as rustc lints no other.
fn unhidden(search: &TokenStream, name: &Ident) -> Option<TokenStream> {
    let span = name.span();
    let import: TokenStream = match name.to_string().as_str() {
        "cmp" => quote_spanned!(span => use ::core::cmp::Ord as _;),
        "partial_cmp" => quote_spanned!(span => use ::core::cmp::PartialOrd as _;),
        _ => return None,
    };
    let reason = format!(
        "this type has a `{name}` method of its own, which does not run on the device: put \
         `#[hipthrust::device]` on it"
    );
    Some(emit! {span =>
        if false {
            #[deny(unused_imports, reason = #reason)]
            #import
            let __value = #search.__may_hide();
            let _ = __value.#name(__value);
        }
    })
}

impl Translator {
    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Result<Both> {
        let name: &Ident = &call.method;
        if let Some(generics) = &call.turbofish {
            return refuse(
                generics,
                "a device function cannot call a generic method: use a `for` loop or a free function",
            );
        }
        match (name.to_string().as_str(), ungroup(&call.receiver), call.args.len()) {
            ("iter" | "into_iter", _, 0) => refuse(
                name,
                "on the device, an iterator can only be the subject of a `for` loop; arrays and \
                 slices also compare as a whole, with `cmp` and the operators",
            ),
            ("contains", Expr::Range(range), 1) => self.range_contains(range, name, &call.args[0]),
            (_, receiver, _) => {
                let on_self: bool =
                    matches!(receiver, Expr::Path(path) if path.path.is_ident("self"));
                if on_self && self.own_name == Some((name.clone(), true)) {
                    return refuse(name, "a device function cannot call itself: use a loop");
                }
                // The device has no strings, and a fault carries no message.
                let is_message = |argument: &&Expr| {
                    name == "expect" && matches!(literal(argument), Some(Lit::Str(_)))
                };
                let Both { rust, cpp } = self.place_before(receiver, &call.args, Self::receiver)?;
                let receiver = Both { rust: self.uncontested(rust, name, None), cpp };
                self.method(receiver, name, call.args.iter().filter(|a| !is_message(a)))
            }
        }
    }

    /// A reference to `receiver`, which compiles only if no trait takes the call of `name` on it.
    /// `method` is an expression for the method's kind, if the receiver does not say.
    pub(super) fn uncontested(
        &mut self,
        receiver: TokenStream,
        name: &Ident,
        method: Option<TokenStream>,
    ) -> TokenStream {
        self.traits.entry(cpp_name(name)).or_insert_with(|| method_traits(name));
        let (span, rt) = (name.span(), support(name.span()));
        let (rival, kind_of) = (hidden("rival", name), hidden("kind", name));
        let method: TokenStream = method.unwrap_or_else(|| emit!(span => receiver.#kind_of()));
        let search = emit!(span => #rt::search(receiver, #method));
        let unhidden: Option<TokenStream> = unhidden(&search, name);
        emit! {span =>
            (match &#receiver {
                receiver => {
                    #unhidden
                    if false {
                        use #rival::OnlyBuiltInAndDeviceMethodsRunOnTheDevice as _;
                        let __earlier = #search.__earlier(#rival::Exempt {});
                        __earlier.0.#name(); __earlier.1.#name(); __earlier.2.#name(); __earlier.3.#name();
                    }
                    receiver
                }
            })
        }
    }

    pub(super) fn method<'a>(
        &mut self,
        receiver: Both,
        name: &Ident,
        arguments: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Both> {
        let (span, rt, text) = (name.span(), support(name.span()), cpp_name(name));
        let (mut rust, mut cpp) = (Vec::new(), format!("fault, peel({})", receiver.cpp));
        for argument in arguments {
            let argument: Both = match ungroup(argument) {
                Expr::Closure(closure) if closure.inputs.is_empty() => self.closure(closure)?,
                other => self.coerced(other)?,
            };
            rust.push(argument.rust);
            cpp += &format!(", {}", argument.cpp);
        }
        self.traits.entry(text).or_insert_with(|| method_traits(name));

        let (method, writer, owner, ty) =
            (hidden("device", name), hidden("source", name), self.probe(span), self.infer(span));
        let function: String = self.slot(emit!(span => (*#rt::owner(#owner)).#writer(source)));
        let cpp: String = self.keep(&format!("const {}", ty.cpp), format!("{function}({cpp})"));
        let site: TokenStream = self.check_fault(span);

        let receiver: TokenStream = receiver.rust;
        let rust = emit!(span => #receiver.#method(#owner, #site, (#(#rust,)*))?);
        Ok(Both { rust: ty.tie(rust), cpp })
    }

    fn closure(&mut self, closure: &ExprClosure) -> Result<Both> {
        let declared = match &closure.output {
            ReturnType::Type(_, ty) => Some(&**ty),
            ReturnType::Default => None,
        };
        if let Some(token) = closure.capture {
            return refuse(token, "inside a device function, a closure needs no `move`: remove it");
        }
        // The lambda's head needs the type that translating its body gives.
        let (cpp, start) = (self.fresh("closure"), self.cpp.len());
        let (body, output) = self.braces("", |this| this.body(&closure.body, declared))?;
        self.cpp.insert_str(
            start,
            &format!("{}const auto {cpp} = [&]() -> {}\n", "    ".repeat(self.indent), output.cpp),
        );
        self.line(";");
        Ok(Both { rust: emit!(closure.span() => || { #body }), cpp })
    }

    fn range_contains(&mut self, range: &ExprRange, name: &Ident, item: &Expr) -> Result<Both> {
        let (span, ([start, end], rust)) = (item.span(), self.range(range)?);
        let (Both { rust: item, cpp }, rt) = (self.coerced(item)?, support(span));
        let below: &str =
            if matches!(range.limits, RangeLimits::Closed(_)) { "is_at_most" } else { "is_less" };
        let start: String =
            start.map_or("true".into(), |start| format!("is_at_most({start}, {cpp})"));
        let end: String = end.map_or("true".into(), |end| format!("{below}({cpp}, {end})"));
        let cpp: String = self.keep("const bool", format!("{start} && {end}"));
        let method = emit!(span => #rt::method_of::<#rt::TakesReference, _>(receiver));
        let rust: TokenStream = self.uncontested(rust, name, Some(method));
        Ok(Both { rust: emit!(span => #rt::range_contains(#rust, #item)), cpp })
    }
}
