//! Calls by path: constructors, the functions of numbers and of `std`'s traits, and
//! `#[device]` functions.

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;
use syn::{Expr, ExprCall, ExprPath, Path, PathArguments, QSelf, Result};

use super::{Both, Translator, refuse, ungroup};
use crate::names::{at, cpp_name, emit, hidden, is_capitalised, support};

const PRIMITIVES: &[&str] = &[
    "bool", "char", "u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128",
    "isize", "f16", "bf16", "f32", "f64",
];

/// The trait of `std` that has a function of this name, as `ty` implements it.
fn std_trait(name: &Ident, ty: &TokenStream) -> Option<TokenStream> {
    let span: Span = name.span();
    Some(match name.to_string().as_str() {
        "eq" | "ne" => emit!(span => ::core::cmp::PartialEq<#ty>),
        "lt" | "le" | "gt" | "ge" | "partial_cmp" => emit!(span => ::core::cmp::PartialOrd<#ty>),
        "cmp" | "min" | "max" | "clamp" => emit!(span => ::core::cmp::Ord),
        _ => return None,
    })
}

/// The path in `Ord::max` or `<T as Ord>::max`, if it starts with the name of a trait of `std::cmp`.
fn trait_path(callee: &Expr) -> Option<&ExprPath> {
    let Expr::Path(callee) = ungroup(callee) else { return None };
    let owner: &Ident = &callee.path.segments.iter().rev().nth(1)?.ident;
    ["Ord", "PartialOrd", "PartialEq"].iter().any(|name| owner == name).then_some(callee)
}

/// The path in a call such as `Some(x)`.
pub fn constructor(call: &ExprCall) -> Option<Path> {
    callee_path(&call.func)
        .filter(|path| path.segments.last().is_some_and(|last| is_capitalised(&last.ident)))
}

/// Whether a call of a free function may be of `std::cmp`'s `min` or `max`.
fn is_pick(path: &Path, arity: usize) -> bool {
    let last = path.segments.last().expect("a path has a segment");
    arity == 2 && last.arguments.is_none() && (last.ident == "min" || last.ident == "max")
}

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
        if let Some(callee) = trait_path(&call.func) {
            return self.trait_call(call, callee);
        }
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
            let rust = emit!(span => #rt::argument_of_std(#path, <#owner>::#name, #rust));
            let rust = emit!(span => <#owner as #rt::Construct<{ #rt::name(#text) }, _>>::construct(#rust));
            Ok(Both { rust: ty.tie(rust), cpp })
        } else if is_one_of(PRIMITIVES) || is_one_of(&["Ordering"]) {
            let Some(first) = call.args.first() else {
                return refuse(
                    &path,
                    "a device function cannot call this: write its value as a constant",
                );
            };
            if is_one_of(PRIMITIVES) {
                // A module may have the name of a number.
                let from_std = match std_trait(name, &emit!(span => #owner)) {
                    Some(bound) if !["min", "max", "clamp"].iter().any(|pick| name == pick) => {
                        emit!(span => <#owner as #bound>::#name)
                    }
                    _ => emit!(span => <#owner>::#name),
                };
                self.checks.extend(emit!(span => #rt::must_be_std(#path, #from_std);));
            }
            let Both { rust, cpp } = self.value(first)?;
            let receiver = Both { rust: emit!(span => #rt::receiver::<#owner, _>(#rust)), cpp };
            self.method(receiver, name, call.args.iter().skip(1))
        } else {
            let is_associated: bool = owner_name.is_some_and(is_capitalised);
            let in_own_scope: bool =
                if is_associated { owner.is_ident("Self") } else { owner_name.is_none() };
            if in_own_scope && self.own_name == Some((name.clone(), is_associated)) {
                return refuse(name, "a device function cannot call itself: use a loop");
            }
            let lookup = lookup(&path, is_associated.then_some(&owner), call.args.len());
            let is_pick: bool = !is_associated && is_pick(&path, call.args.len());
            self.function_call(call, span, lookup, is_pick)
        }
    }

    /// A function of `Ord`, `PartialOrd` or `PartialEq`, whatever methods the type has of its own.
    fn trait_call(&mut self, call: &ExprCall, callee: &ExprPath) -> Result<Both> {
        let mut path: Path = callee.path.clone();
        path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
        let name: &Ident = &path.segments.last().expect("a path has a segment").ident;
        let (span, rt) = (name.span(), support(name.span()));
        let byte = emit!(span => ::core::primitive::u8);
        let Some(bound) = std_trait(name, &byte) else {
            return refuse(name, "a device function cannot call this function of a trait");
        };
        self.checks.extend(emit!(span => #rt::must_be_std(#path, <#byte as #bound>::#name);));

        let (mut rust, cpp) = self.all_coerced(&call.args)?;
        let cpp: String = self.keep("const auto", format!("m_{name}(fault, {})", cpp.join(", ")));
        let can_fault: bool = name == "clamp";
        if can_fault {
            rust.push(self.check_fault(span));
        }
        let ty = callee.qself.as_ref().map(|QSelf { ty, .. }| emit!(span => ::<#ty>));
        let rust = emit!(span => #rt::standard::#name #ty(#(#rust),*));
        Ok(Both { rust: if can_fault { emit!(span => #rust?) } else { rust }, cpp })
    }

    fn function_call(
        &mut self,
        call: &ExprCall,
        span: Span,
        lookup: TokenStream,
        is_pick: bool,
    ) -> Result<Both> {
        let handle: Ident = format_ident!("{}", self.fresh("function"), span = at(span));
        self.setup.extend(emit!(span => let #handle = #lookup;));
        let (rust, cpp) = self.all_coerced(&call.args)?;
        let function: String = self.slot(emit!(span => (#handle.write)(source)));
        let cpp: String = self.keep(
            "const auto",
            format!("{function}({})", [vec!["fault".into()], cpp].concat().join(", ")),
        );
        self.check_fault(span);
        let callee =
            if is_pick { emit!(span => #handle.pick) } else { emit!(span => (#handle.call)) };
        Ok(Both { rust: emit!(span => #callee(#(#rust),*)?), cpp })
    }
}

/// An expression for the copies that `#[device]` made of the function at `path`.
///
/// If it made none, the lookup falls through to a stand-in, whose bound says what to do. For a free
/// function that is because `use` brings in a type only if there is one of that name. That type may
/// belong to a function that the callee shadows, so it is given the callee to check.
fn lookup(path: &Path, owner: Option<&Path>, arity: usize) -> TokenStream {
    let mut plain: Path = path.clone();
    let last = plain.segments.last_mut().expect("a path has a segment");
    let (name, generics) =
        (last.ident.clone(), std::mem::replace(&mut last.arguments, PathArguments::None));
    let (span, rt) = (name.span(), support(name.span()));
    let types: Vec<Ident> = (0..arity).map(|i| format_ident!("A{i}")).collect();
    let copies = emit!(span => #rt::Function<fn(#(#types),*) -> #rt::Outcome<R>, #rt::Writer>);
    let stand_in = |function: &Ident, rest: TokenStream| {
        emit! {span =>
            trait Unmarked {
                fn #function<#(#types,)* R> #rest where Self: #rt::Marked { ::core::unreachable!() }
            }
            impl<T: ?::core::marker::Sized> Unmarked for T {}
        }
    };
    if let Some(owner) = owner {
        let function: Ident = hidden("function", &name);
        let stand_in: TokenStream = stand_in(&function, emit!(span => () -> #copies));
        return emit!(span => { #stand_in #owner::#function #generics() });
    }

    let function = Ident::new("__function", at(span));
    let parameter = emit!(span => _: impl ::core::marker::Sized);
    let mut found = emit!(span => #rt::unshadowed(ThisFunction::#function #generics(__callee)));
    let stand_in: TokenStream = if is_pick(path, arity) {
        let is_max: bool = name == "max";
        found.extend(emit!(span => .must_be_std(__callee, ::core::cmp::#name::<u8>)));
        emit! {span =>
            impl ThisFunction {
                fn #function(#parameter) -> (#rt::StdPick<#is_max>, ()) { (#rt::StdPick::FUNCTION, ()) }
            }
        }
    } else {
        stand_in(&function, emit!(span => (#parameter) -> (#copies, ())))
    };
    emit! {span => {
        enum ThisFunction {}
        #stand_in
        { use #plain as ThisFunction; let __callee = ThisFunction #generics; #found }
    }}
}
