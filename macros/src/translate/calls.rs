//! Calls by path: constructors, the associated functions of numbers, and `#[device]` functions.

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{Expr, ExprCall, Path, PathArguments, Result};

use super::{Both, Translator, refuse, ungroup};
use crate::names::{at, cpp_name, emit, hidden, is_capitalised, support};

const PRIMITIVES: &[&str] = &[
    "bool", "char", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
    "isize", "f16", "bf16", "f32", "f64",
];

/// Their functions are all methods, and the first argument says of which type.
const STD_TRAITS_AND_ENUMS: &[&str] = &["Ord", "PartialOrd", "PartialEq", "Ordering"];

/// Looks through the invisible parentheses around a `$ty` from `macro_rules!`.
fn callee_path(callee: &Expr) -> Option<Path> {
    let Expr::Path(callee) = ungroup(callee) else { return None };
    let Some(qself) = &callee.qself else { return Some(callee.path.clone()) };
    match super::ungroup_type(&qself.ty) {
        syn::Type::Path(owner) if qself.position == 0 && owner.qself.is_none() => {
            let mut path: Path = owner.path.clone();
            path.segments.extend(callee.path.segments.iter().cloned());
            Some(path)
        }
        _ => None,
    }
}

impl Translator {
    pub(super) fn call(&mut self, call: &ExprCall) -> Result<Both> {
        let Some(path) = callee_path(&call.func)
            .filter(|p| p.get_ident().is_none_or(|n| self.variable(n).is_none()))
        else {
            return refuse(
                &call.func,
                "a device function can call only a `#[device]` function, by its path",
            );
        };
        let mut owner: Path = path.clone();
        let last = owner.segments.pop().expect("a path has a segment").into_value();
        owner.segments.pop_punct();
        let (name, owner_name) = (&last.ident, owner.segments.last().map(|segment| &segment.ident));
        let is_one_of =
            |names: &[&str]| owner_name.is_some_and(|owner| names.iter().any(|n| owner == n));
        let (span, rt) = (name.span(), support(name.span()));

        if is_capitalised(name) {
            self.tuple_structure(call, &path)
        } else if is_one_of(PRIMITIVES)
            && name.to_string().starts_with("from")
            && call.args.len() == 1
        {
            let (Both { rust, cpp }, ty, text) =
                (self.value(&call.args[0])?, self.infer(span), cpp_name(name));
            let cpp: String =
                self.keep("const auto", format!("c_{text}<{}>(fault, {cpp})", ty.cpp));
            let rust = emit!(span => <#owner as #rt::Construct<{ #rt::name(#text) }, _>>::construct(#rust));
            Ok(Both { rust: ty.tie(rust), cpp })
        } else if is_one_of(PRIMITIVES) || is_one_of(STD_TRAITS_AND_ENUMS) {
            let Some(first) = call.args.first() else {
                return refuse(
                    &path,
                    "a device function cannot call this: write its value as a constant",
                );
            };
            let mut receiver: Both = self.place(first)?;
            if is_one_of(PRIMITIVES) {
                let rust: TokenStream = receiver.rust;
                receiver.rust = emit!(span => #rt::operand::<#owner>(#rust));
            }
            self.method(receiver, name, call.args.iter().skip(1))
        } else {
            let is_associated: bool = owner_name.is_some_and(is_capitalised);
            let in_own_scope: bool =
                if is_associated { owner.is_ident("Self") } else { owner_name.is_none() };
            if in_own_scope && self.own_name == Some((name.clone(), is_associated)) {
                return refuse(name, "a device function cannot call itself: use a loop");
            }
            let lookup = lookup(&path, is_associated.then_some(&owner), call.args.len());
            self.function_call(call, span, lookup)
        }
    }

    fn function_call(&mut self, call: &ExprCall, span: Span, lookup: TokenStream) -> Result<Both> {
        let (rt, handle) =
            (support(span), format_ident!("{}", self.fresh("function"), span = at(span)));
        self.setup.extend(emit!(span => let #handle = #lookup;));
        let (rust, cpp) = self.values(&call.args)?;
        let passed = call
            .args
            .iter()
            .zip(rust)
            .map(|(argument, rust)| emit!(argument.span() => #rt::pass(#rust)));
        let function: String = self.slot(emit!(span => (#handle.write)(source)));
        let cpp: String = self.keep(
            "const auto",
            format!("{function}({})", [vec!["fault".into()], cpp].concat().join(", ")),
        );
        self.check_fault(span);
        Ok(Both { rust: emit!(span => (#handle.call)(#(#passed),*)?), cpp })
    }
}

/// An expression for the copies that `#[device]` made of the function at `path`.
///
/// If it made none, the lookup falls through to a stand-in, whose bound says what to do. For a free
/// function that is because `use` brings in a type only if there is one of that name.
fn lookup(path: &Path, owner: Option<&Path>, arity: usize) -> TokenStream {
    let mut plain: Path = path.clone();
    let last = plain.segments.last_mut().expect("a path has a segment");
    let (name, generics) =
        (last.ident.clone(), std::mem::replace(&mut last.arguments, PathArguments::None));
    let (span, rt) = (name.span(), support(name.span()));
    let function: Ident = if owner.is_some() {
        hidden("function", &name)
    } else {
        Ident::new("__function", at(span))
    };
    let types: Vec<Ident> = (0..arity).map(|i| format_ident!("A{i}")).collect();
    let stand_in = emit! {span =>
        trait Unmarked {
            fn #function<#(#types,)* R>() -> #rt::Function<fn(#(#types),*) -> #rt::Outcome<R>, #rt::Writer>
            where Self: #rt::Marked {
                ::core::unreachable!()
            }
        }
        impl<T: ?::core::marker::Sized> Unmarked for T {}
    };
    if let Some(owner) = owner {
        return emit!(span => { #stand_in #owner::#function #generics() });
    }
    if arity == 2 && generics.is_none() && (name == "min" || name == "max") {
        let is_max: bool = name == "max";
        return emit! {span => {
            enum ThisFunction {}
            impl ThisFunction {
                fn #function() -> #rt::StdPick<#is_max> { #rt::StdPick }
            }
            { use #plain as ThisFunction; ThisFunction::#function().must_be_std(ThisFunction, ::core::cmp::#name::<u8>) }
        }};
    }
    emit! {span => {
        enum ThisFunction {}
        #stand_in
        { use #plain as ThisFunction; ThisFunction::#function #generics() }
    }}
}
