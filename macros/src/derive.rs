//! `derive(DeviceType)` and `derive(DeviceOrd)`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Fields, Generics, Ident, Member, Result, Type, parse_quote};

use crate::names::{cpp_name, emit, field_gates, field_name, support};

enum Body {
    Fields(Vec<(Member, Type)>),
    Variants(Vec<Ident>),
}

fn parse(item: TokenStream) -> Result<(DeriveInput, Body)> {
    let input: DeriveInput = syn::parse2(item)?;
    let refuse = |span: Span, message: &str| Err(Error::new(span, message));
    if let Some(lifetime) = input.generics.lifetimes().next() {
        return refuse(
            lifetime.span(),
            "the device cannot follow a reference: store an index instead",
        );
    }
    let repr = |word: &str| {
        let lists = input.attrs.iter().filter_map(|attr| attr.meta.require_list().ok());
        let mut words =
            lists.filter(|list| list.path.is_ident("repr")).flat_map(|l| l.tokens.clone());
        words.find(|token| token.to_string() == word)
    };
    if let Some(packed) = repr("packed") {
        return refuse(
            packed.span(),
            "the device cannot read unaligned fields: remove `packed`, or store such a field as \
             bytes and read it with `from_le_bytes`",
        );
    }
    let body: Body = match &input.data {
        Data::Struct(data) => {
            let types = data.fields.iter().map(|field| field.ty.clone());
            Body::Fields(data.fields.members().zip(types).collect())
        }
        Data::Enum(data) => {
            if let Some(variant) = data.variants.iter().find(|v| !matches!(v.fields, Fields::Unit))
            {
                return refuse(
                    variant.fields.span(),
                    "the device can read only enums without fields: use a struct that holds a \
                     fieldless enum beside the data",
                );
            }
            if let Some(align) = repr("align") {
                return refuse(align.span(), "put `align` on a struct around this enum instead");
            }
            if data.variants.is_empty() {
                return refuse(input.ident.span(), "the device needs an enum to have a variant");
            }
            Body::Variants(data.variants.iter().map(|variant| variant.ident.clone()).collect())
        }
        Data::Union(data) => {
            return refuse(
                data.union_token.span,
                "the device cannot read a union: store its bits as an integer",
            );
        }
    };
    Ok((input, body))
}

/// The type's generics, with `bound` on each field if it has any. The bound is not put on the
/// parameters, so that one which only marks a `PhantomData` needs none.
fn bounded(input: &DeriveInput, body: &Body, bound: TokenStream) -> Generics {
    let mut generics: Generics = input.generics.clone();
    if let (Body::Fields(fields), false) = (body, generics.params.is_empty()) {
        let predicates = &mut generics.make_where_clause().predicates;
        predicates.extend(
            fields.iter().map(|(_, ty)| -> syn::WherePredicate { parse_quote!(#ty: #bound) }),
        );
        predicates.push(parse_quote! {
            Self: ::core::marker::Copy + ::core::marker::Send + ::core::marker::Sync + 'static
        });
    }
    generics
}

pub fn device_type(item: TokenStream) -> Result<TokenStream> {
    let (input, body) = parse(item)?;
    let (name, rt) = (&input.ident, support(Span::call_site()));
    let generics: Generics = bounded(&input, &body, quote!(::hipthrust::DeviceType));
    let (params, args, bounds) = generics.split_for_impl();

    let description: TokenStream = match &body {
        Body::Fields(fields) => {
            let described = fields.iter().map(|(member, ty)| {
                let (text, layout) = (field_name(member), emit!(ty.span() => #rt::layout_of::<#ty>()));
                quote!(#rt::Field { name: #text, offset: ::core::mem::offset_of!(Self, #member), ty: #layout })
            });
            let text: String = cpp_name(name);
            quote!(#rt::Type::new::<Self>(#rt::Shape::Record(#text, &[#(#described),*])))
        }
        Body::Variants(variants) => {
            // SAFETY: `parse` has refused every enum that could have padding.
            let list = quote!(&[#((Self::#variants, Self::#variants as i128)),*]);
            quote!(unsafe { #rt::Type::enumeration::<Self>(#list) })
        }
    };
    let gates: TokenStream = gates(&input);
    // SAFETY: the offsets and sizes in the description are the compiler's own.
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #params #rt::Described for #name #args #bounds {
            type Erased = Self;
            const TYPE: &'static #rt::Type = &#description;
        }
        #[automatically_derived]
        unsafe impl #params ::hipthrust::DeviceType for #name #args #bounds {}
        #[automatically_derived]
        impl #params #rt::Subject for #name #args #bounds {}
        #gates
    })
}

/// The methods through which a device function reaches each field. They are as private as it is,
/// since Rust passes over a private field and follows `Deref`.
fn gates(input: &DeriveInput) -> TokenStream {
    let Data::Struct(data) = &input.data else { return TokenStream::new() };
    let (name, (params, args, bounds)) = (&input.ident, input.generics.split_for_impl());
    let methods = data.fields.members().zip(&data.fields).map(|(member, field)| {
        let ([read, write], visibility) = (field_gates(&member), &field.vis);
        quote! {
            #[doc(hidden)]
            #[inline(always)]
            #visibility fn #read(&self) -> &Self { self }
            #[doc(hidden)]
            #[inline(always)]
            #visibility fn #write(&mut self) -> &mut Self { self }
        }
    });
    quote!(impl #params #name #args #bounds { #(#methods)* })
}

pub fn device_ord(item: TokenStream) -> Result<TokenStream> {
    // `derive(DeviceType)` reports the same mistakes.
    let Ok((input, body)) = parse(item) else { return Ok(TokenStream::new()) };
    let (name, rt) = (&input.ident, support(Span::call_site()));
    let generics: Generics = bounded(&input, &body, quote!(::hipthrust::DeviceOrd));
    let (params, args, bounds) = generics.split_for_impl();

    // The pairs to compare, in order.
    let pairs: Vec<(Span, TokenStream)> = match &body {
        Body::Fields(fields) => {
            fields.iter().map(|(m, ty)| (ty.span(), quote!(&a.#m, &b.#m))).collect()
        }
        Body::Variants(_) => vec![(name.span(), quote!(&(*a as i128), &(*b as i128)))],
    };
    let total = pairs.iter().map(|(span, pair)| emit!(*span => #rt::rank_cmp(#pair)));
    let partial = pairs.iter().map(|(_, pair)| quote!(#rt::Compared::compared(#pair)));
    let (lookup, hides_cmp) = inherent_lookup(&input);
    let equal = quote!(::core::cmp::Ordering::Equal);
    Ok(quote! {
        const _: () = {
            #lookup

            #[automatically_derived]
            impl #params ::hipthrust::DeviceOrd for #name #args #bounds {}

            #[automatically_derived]
            impl #params #rt::Ranked for #name #args #bounds {
                type Route = #rt::Merge;

                #[inline]
                fn rank_cmp(a: &Self, b: &Self) -> ::core::cmp::Ordering {
                    #equal #(.then_with(|| #total))*
                }
            }

            #[automatically_derived]
            impl #params #rt::Compared for #name #args #bounds {
                const HIDES_CMP: bool = #hides_cmp;

                #[inline]
                fn compared(a: &Self, b: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                    #(match #partial {
                        ::core::option::Option::Some(#equal) => {}
                        decided => return decided,
                    })*
                    ::core::option::Option::Some(#equal)
                }
            }
        };
    })
}

/// Items, and a constant that says whether the type has an inherent `cmp` or `partial_cmp`.
///
/// In a module with no traits in scope, each name is the inherent function, which has no bytes, or
/// else a stand-in that has one. A generic type has no instance to ask about, so it is marked for
/// each call to check.
fn inherent_lookup(input: &DeriveInput) -> (TokenStream, TokenStream) {
    let name: &Ident = &input.ident;
    if !input.generics.params.is_empty() {
        let (params, args, bounds) = input.generics.split_for_impl();
        let rt: TokenStream = support(Span::call_site());
        return (quote!(impl #params #rt::GenericOrd for #name #args #bounds {}), quote!(false));
    }
    let items = quote! {
        #[no_implicit_prelude]
        #[allow(non_upper_case_globals, dead_code)]
        mod __inherent {
            pub(super) trait Names { type Type; }
            pub(super) struct Name;
            trait StandIn {
                const cmp: u8 = 0;
                const partial_cmp: u8 = 0;
            }
            impl<T> StandIn for T {}
            type Type = <Name as Names>::Type;
            pub(super) const FOUND: bool = ::core::mem::size_of_val(&Type::cmp) == 0
                || ::core::mem::size_of_val(&Type::partial_cmp) == 0;
        }
        impl __inherent::Names for __inherent::Name { type Type = #name; }
    };
    (items, quote!(__inherent::FOUND))
}
