//! Method calls.
//!
//! `x.name(..)` becomes `x.__device_name(..)`. That is an inherent method if the user marked `name`
//! with `#[device]`, and otherwise falls to a trait that looks among the built-in methods.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{Expr, ExprClosure, ExprMethodCall, ExprRange, RangeLimits, Result, ReturnType};

use super::{Both, Translator, refuse, ungroup};
use crate::names::{at, cpp_name, emit, hidden, support};

/// The methods of numbers that take `&self`.
fn takes_reference(name: &str) -> bool {
    let comparison =
        ["cmp", "partial_cmp", "total_cmp", "eq", "ne", "lt", "le", "gt", "ge", "clone"];
    comparison.contains(&name) || name.contains("ascii")
}

/// The items behind the calls of one name. See `Contested` in `hipthrust` for the rival.
fn method_traits(name: &Ident) -> TokenStream {
    let (span, rt, text) = (name.span(), support(name.span()), cpp_name(name));
    let (method, writer, cpp) =
        (hidden("device", name), hidden("source", name), format!("m_{text}"));
    let [built_in, rival, exempt] =
        ["BuiltIn", "OnlyBuiltInAndDeviceMethodsRunOnTheDevice", "Exempt"]
            .map(|stem| format_ident!("{stem}_{text}", span = at(span)));
    let call = emit!(span => #rt::Call<'a, { #rt::name(#text) }, A>);
    let rivalled = if takes_reference(&text) {
        emit!(span => <T: #rt::Primitive> #rival for T)
    } else {
        emit!(span => <T> #rival for &T)
    };
    emit! {span =>
        trait #built_in {
            #[inline(always)]
            fn #method<'a, A>(&'a self, _: #rt::Probe<()>, site: #rt::Site, arguments: A)
                -> #rt::Outcome<<Self as #call>::Output>
            where Self: #call {
                <Self as #call>::call(self, site, arguments)
            }
            fn #writer(&self, _: &mut #rt::Source) -> ::std::string::String {
                ::std::string::String::from(#cpp)
            }
        }
        impl<T: #rt::Subject + ?::core::marker::Sized> #built_in for T {}
        trait #rival: ::core::marker::Sized { fn #name(self) {} }
        impl #rivalled {}
        struct #exempt {}
        impl #exempt { fn #name(self) {} }
    }
}

impl Translator {
    pub(super) fn method_call(&mut self, call: &ExprMethodCall) -> Result<Both> {
        let (name, span, rt) = (&call.method, call.method.span(), support(call.method.span()));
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
            ("contains", Expr::Range(range), 1) => self.range_contains(range, &call.args[0]),
            ("into", _, 0) => {
                let (Both { rust, cpp }, ty) = (self.value(&call.receiver)?, self.infer(span));
                let cpp: String =
                    self.keep("const auto", format!("cast<{}>(fault, {cpp})", ty.cpp));
                Ok(Both { rust: ty.tie(emit!(span => #rt::convert(#rust))), cpp })
            }
            ("expect", _, 1) if super::values::literal(&call.args[0]).is_some() => {
                let receiver: Both = self.place(&call.receiver)?;
                self.method(receiver, &Ident::new("unwrap", span), [])
            }
            (_, receiver, _) => {
                let on_self: bool =
                    matches!(receiver, Expr::Path(path) if path.path.is_ident("self"));
                if on_self && self.own_name == Some((name.clone(), true)) {
                    return refuse(name, "a device function cannot call itself: use a loop");
                }
                let receiver: Both = self.place(receiver)?;
                self.method(receiver, name, &call.args)
            }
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
                other => self.value(other)?,
            };
            rust.push(argument.rust);
            cpp += &format!(", {}", argument.cpp);
        }
        self.methods.entry(text.clone()).or_insert_with(|| method_traits(name));

        let (method, writer, owner, ty) =
            (hidden("device", name), hidden("source", name), self.probe(span), self.infer(span));
        let function: String = self.slot(emit!(span => (*#rt::owner(#owner)).#writer(source)));
        let cpp: String = self.keep(&format!("const {}", ty.cpp), format!("{function}({cpp})"));
        let site: TokenStream = self.check_fault(span);

        let contested: Ident = match text.as_str() {
            "min" | "max" | "clamp" => Ident::new("__contested_pick", at(span)),
            _ if takes_reference(&text) => Ident::new("__contested_by_ref", at(span)),
            _ => Ident::new("__contested_by_value", at(span)),
        };
        let (exempt, receiver) = (format_ident!("Exempt_{text}", span = at(span)), receiver.rust);
        let rust = emit! {span =>
            (match &#receiver {
                mut receiver => {
                    if false {
                        receiver.#contested(#exempt {}).#name();
                    }
                    receiver
                }
            }).#method(#owner, #site, (#(#rust,)*))?
        };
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

    fn range_contains(&mut self, range: &ExprRange, item: &Expr) -> Result<Both> {
        let (span, ([start, end], rust)) = (item.span(), self.range(range)?);
        let (Both { rust: item, cpp }, rt) = (self.value(item)?, support(span));
        let below: &str =
            if matches!(range.limits, RangeLimits::Closed(_)) { "is_at_most" } else { "is_less" };
        let start: String =
            start.map_or("true".into(), |start| format!("is_at_most({start}, {cpp})"));
        let end: String = end.map_or("true".into(), |end| format!("{below}({cpp}, {end})"));
        let cpp: String = self.keep("const bool", format!("{start} && {end}"));
        Ok(Both { rust: emit!(span => #rt::range_contains(#rust, #item)), cpp })
    }
}
