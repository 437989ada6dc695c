//! `#[device]`: leaves a function as it is, and adds hidden items that hold its device copies.
//!
//! A free function gets an empty type of the same name, which every `use` of it brings along. A
//! method or an associated function gets hidden siblings.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{
    Error, Expr, ExprBlock, FnArg, GenericParam, Generics, ImplItem, ImplItemFn, ItemImpl,
    Lifetime, Result, ReturnType, Signature, Type, parse_quote,
};

use crate::limits;
use crate::names::{cpp_name, emit, hidden, support};
use crate::translate::{Parameter, Translated, Translator, self_variable};

pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let expanded = || -> Result<TokenStream> {
        if !arguments.is_empty() {
            return Err(Error::new_spanned(&arguments, "`#[device]` takes no arguments"));
        }
        limits::check(&item)?;
        if let Ok(block) = syn::parse2::<ItemImpl>(item.clone()) {
            return impl_block(block);
        }
        let function: ImplItemFn = syn::parse2(item.clone()).map_err(|error| {
            Error::new(
                error.span(),
                "`#[device]` goes on a function with a body, or on an `impl` block",
            )
        })?;
        let is_associated: bool = function.sig.receiver().is_some() || mentions_self(item.clone());
        let copies: TokenStream =
            if is_associated { associated(&function)? } else { free(&function)? };
        Ok(quote!(#[allow(dead_code)] #item #copies))
    };
    // The item is kept, so that one mistake gives one message.
    expanded()
        .unwrap_or_else(|error| [item.clone(), error.into_compile_error()].into_iter().collect())
}

fn mentions_self(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Group(group) => mentions_self(group.stream()),
        proc_macro2::TokenTree::Ident(name) => name == "Self",
        _ => false,
    })
}

fn impl_block(mut block: ItemImpl) -> Result<TokenStream> {
    if let Some((_, path, _)) = &block.trait_ {
        return Err(Error::new_spanned(
            path,
            "a trait's methods cannot run on the device: move the body into an inherent \
             `#[device]` method, and call that from here and from device code",
        ));
    }
    let mut copies = TokenStream::new();
    for item in &mut block.items {
        if let ImplItem::Fn(function) = item {
            function
                .attrs
                .retain(|attr| attr.path().segments.last().is_none_or(|s| s.ident != "device"));
            copies.extend(associated(function)?);
        }
    }
    block.items.push(ImplItem::Verbatim(copies));
    Ok(quote!(#[allow(dead_code)] #block))
}

/// Gives every reference one lifetime, or none.
struct Lifetimes(Option<Lifetime>);

impl VisitMut for Lifetimes {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference.lifetime.clone_from(&self.0);
        visit_mut::visit_type_mut(self, &mut reference.elem);
    }
}

fn with_lifetime(ty: &Type, lifetime: Option<Lifetime>) -> Type {
    let mut ty: Type = ty.clone();
    Lifetimes(lifetime).visit_type_mut(&mut ty);
    ty
}

/// Replaces each part of a type that holds no reference with a new type parameter.
#[derive(Default)]
struct Skeleton {
    parameters: Vec<TokenStream>,
}

impl Skeleton {
    fn replace(&mut self, ty: &mut Type, bounds: TokenStream) {
        if borrows(ty.to_token_stream()) {
            return visit_mut::visit_type_mut(self, ty);
        }
        let name = format_ident!("Part{}", self.parameters.len());
        self.parameters.push(quote!(#name: 'static #bounds));
        *ty = parse_quote!(#name);
    }
}

impl VisitMut for Skeleton {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        self.replace(ty, TokenStream::new());
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        self.replace(&mut reference.elem, quote!(+ ?::core::marker::Sized));
    }
}

fn borrows(ty: TokenStream) -> bool {
    ty.to_string().contains('&')
}

/// A signature as the device copy has it.
struct Shape {
    parameters: Vec<Parameter>,
    output: Type,
    /// The type and const parameters.
    generics: Generics,
}

impl Shape {
    fn of(signature: &Signature) -> Result<Self> {
        if let Some(span) =
            signature.asyncness.map(|t| t.span).or(signature.unsafety.map(|t| t.span))
        {
            return Err(Error::new(span, "a device function can be neither `async` nor `unsafe`"));
        }
        let parameter = |input: &FnArg| -> Result<Parameter> {
            let (pattern, ty) = match input {
                FnArg::Typed(typed) => ((*typed.pat).clone(), &*typed.ty),
                FnArg::Receiver(receiver) => {
                    let (mutable, name) =
                        (receiver.mutability, self_variable(receiver.self_token.span));
                    (parse_quote!(#mutable #name), &*receiver.ty)
                }
            };
            match ty {
                Type::Reference(reference) if reference.mutability.is_some() => {
                    Err(Error::new_spanned(
                        input,
                        "a device function cannot take `&mut`: take the value, and return the new one",
                    ))
                }
                Type::ImplTrait(_) => {
                    Err(Error::new_spanned(ty, "name this type, or make it a type parameter"))
                }
                _ => Ok(Parameter { pattern, ty: with_lifetime(ty, None) }),
            }
        };
        let output: Type = match &signature.output {
            ReturnType::Type(_, ty) => with_lifetime(ty, None),
            ReturnType::Default => parse_quote!(()),
        };
        let mut generics: Generics = signature.generics.clone();
        let is_lifetime = |parameter: &GenericParam| matches!(parameter, GenericParam::Lifetime(_));
        generics.params = generics.params.into_iter().filter(|p| !is_lifetime(p)).collect();
        Ok(Self {
            parameters: signature.inputs.iter().map(parameter).collect::<Result<_>>()?,
            output,
            generics,
        })
    }

    /// The parameters' types and the output, with `'device` on every reference. An output that
    /// borrows from no parameter can only be `'static`.
    fn types(&self) -> (Vec<Type>, Type) {
        let inputs: Vec<Type> = self
            .parameters
            .iter()
            .map(|p| with_lifetime(&p.ty, Some(parse_quote!('device))))
            .collect();

        let lifetime: Lifetime = if borrows(quote!(#(#inputs)*)) {
            parse_quote!('device)
        } else {
            parse_quote!('static)
        };
        (inputs, with_lifetime(&self.output, Some(lifetime)))
    }

    /// A function, `with_lifetimes`, that gives a closure passed through it these lifetimes. It is
    /// a nested item, so it cannot name the outer types.
    fn lifetime_guide(&self) -> TokenStream {
        let ((mut inputs, mut output), mut skeleton) = (self.types(), Skeleton::default());
        inputs.iter_mut().chain([&mut output]).for_each(|ty| skeleton.visit_type_mut(ty));
        let (parameters, rt) = (skeleton.parameters, support(Span::call_site()));
        quote! {
            fn with_lifetimes<#(#parameters,)* F>(call: F) -> F
            where F: for<'device> Fn(#(#inputs),*) -> #rt::Outcome<#output> {
                call
            }
        }
    }
}

/// The attributes of each hidden item: those that decide whether the function exists, and silence.
fn attributes(function: &ImplItemFn) -> TokenStream {
    let conditions = function.attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
    quote! {
        #(#conditions)*
        #[doc(hidden)]
        #[allow(unused, deprecated, unreachable_code, non_snake_case, non_camel_case_types, clippy::all, clippy::pedantic)]
    }
}

/// A function that returns both copies.
///
/// For a free function it also takes the value that a caller's path names, and pairs that with the
/// original. See `Callee` in src/function/closure.rs.
fn handle(function: &ImplItemFn, shape: &Shape, handle: &syn::Ident) -> Result<TokenStream> {
    let is_free: bool = handle == "__function";
    let (name, span) = (&function.sig.ident, function.sig.ident.span());
    let body =
        Expr::Block(ExprBlock { attrs: Vec::new(), label: None, block: function.block.clone() });
    let by_reference: bool =
        function.sig.receiver().is_some_and(|receiver| matches!(*receiver.ty, Type::Reference(_)));
    let template = |output: &str, parameters: &str, body: &str| {
        let function = format!("__device__ inline {output} @({parameters}) {{\n{body}}}\n");
        // A method call passes its receiver without references.
        let overload: &str = "template <class Self, class... Rest>\n\
            HT_FN auto @(Fault& fault, const Self& self, const Rest&... rest) {\n    \
                return @_by_reference(fault, borrow(peel(self)), rest...);\n}\n";
        if by_reference { function.replace('@', "@_by_reference") + overload } else { function }
    };
    let mut translator = Translator::default();
    translator.refuse_recursion(name, !is_free);
    let Translated { setup: (probes, rest), call, write, .. } = translator.function(
        &cpp_name(name),
        &shape.parameters,
        Some(&shape.output),
        &body,
        1,
        template,
    )?;

    let (rt, text, (inputs, output)) = (support(span), name.to_string(), shape.types());
    let (attributes, visibility, (params, arguments, bounds)) =
        (attributes(function), &function.vis, shape.generics.split_for_impl());
    let guide: TokenStream = shape.lifetime_guide();
    let shareable = quote!(::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync);
    let ty = emit! {span =>
        #rt::Function<
            impl for<'device> Fn(#(#inputs),*) -> #rt::Outcome<#output> + #shareable,
            impl Fn(&mut #rt::Source) -> ::std::string::String + #shareable,
        >
    };
    let copies = emit! {span =>
        #guide
        #probes
        #rest
        #rt::Function {
            call: with_lifetimes(#call),
            write: move |source: &mut #rt::Source| source.once(#text, #write),
        }
    };
    let (head, body) = if is_free {
        let (opaque, arguments) = (quote!(impl ::core::marker::Sized), arguments.as_turbofish());
        (
            emit!(span => (__callee: #opaque) -> (#ty, #opaque)),
            emit!(span => ({ #copies }, #rt::Callee(__callee, #name #arguments))),
        )
    } else {
        (emit!(span => () -> #ty), copies)
    };
    Ok(emit!(span => #attributes #[inline] #visibility fn #handle #params #head #bounds { #body }))
}

fn free(function: &ImplItemFn) -> Result<TokenStream> {
    let (name, visibility, attributes) = (&function.sig.ident, &function.vis, attributes(function));
    let handle = handle(function, &Shape::of(&function.sig)?, &format_ident!("__function"))?;
    Ok(quote! {
        #attributes
        #visibility enum #name {}
        #attributes
        impl #name { #handle }
    })
}

fn associated(function: &ImplItemFn) -> Result<TokenStream> {
    let (name, shape) = (&function.sig.ident, Shape::of(&function.sig)?);
    let handle_name = hidden("function", name);
    let mut items: TokenStream = handle(function, &shape, &handle_name)?;
    let Some(receiver) = function.sig.receiver() else { return Ok(items) };
    if let Some(parameter) = shape.generics.params.first() {
        return Err(Error::new(
            parameter.span(),
            "a `#[device]` method cannot have generics of its own: put them on the `impl`, or use a free function",
        ));
    }

    let (span, rt, (inputs, output)) = (Span::call_site(), support(name.span()), shape.types());
    let (attributes, visibility, bounds) =
        (attributes(function), &function.vis, &shape.generics.where_clause);
    let [method, writer, kind_of] = ["device", "source", "kind"].map(|stem| hidden(stem, name));
    // The result of a method that takes `self` by value does not borrow the receiver.
    let (this, kind, lifetime) = if matches!(*receiver.ty, Type::Reference(_)) {
        (emit!(span => self), emit!(span => #rt::TakesReference), emit!(span => 'device))
    } else {
        (emit!(span => *self), emit!(span => #rt::TakesValue), emit!(span => '_))
    };
    let positions = (0..inputs.len() - 1).map(syn::Index::from);
    let inputs = inputs[1..].iter().map(ToTokens::to_token_stream);
    items.extend(emit! {span =>
        #attributes
        #[inline]
        #visibility fn #method<'device>(
            &#lifetime self,
            _: #rt::Probe<Self>,
            _: #rt::Site,
            arguments: (#(#inputs,)*),
        ) -> #rt::Outcome<#output> #bounds {
            (Self::#handle_name().call)(#this, #(arguments.#positions),*)
        }

        #attributes
        #visibility fn #kind_of(&self) -> #rt::Method<#kind, Self> #bounds {
            ::core::marker::PhantomData
        }

        #attributes
        #visibility fn #writer(&self, source: &mut #rt::Source) -> ::std::string::String #bounds {
            (Self::#handle_name().write)(source)
        }
    });
    Ok(items)
}
