//! What a macro must know of the built-in methods and functions, by their names alone.
//! They are all in src/function/calls/.

use proc_macro2::TokenStream;
use quote::quote;

fn is_in(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|listed| listed == name)
}

/// Whether a user's type may have the built-in method of this name.
pub fn is_of_any_type(name: &str) -> bool {
    is_in("cmp partial_cmp min max clamp eq ne lt le gt ge clone into", name)
}

/// Whether an iterator has a method of this name that takes `self`.
pub fn consumes_iterator(name: &str) -> bool {
    is_in(
        "rev copied cloned enumerate skip take step_by zip chain map filter filter_map flat_map \
         flatten skip_while take_while map_while scan peekable cycle is_sorted count last fold reduce for_each sum \
         product min max min_by max_by min_by_key max_by_key cmp partial_cmp eq ne lt le gt ge",
        name,
    )
}

const CHANGES_SLICE: &str = "iter_mut chunks_mut get_mut first_mut last_mut fill copy_from_slice sort sort_by \
                             sort_by_key sort_unstable sort_unstable_by sort_unstable_by_key";

/// Whether the name is that of a method of slices that takes `&mut self`, and of another type's that
/// does not.
pub fn borrows_either_way(name: &str) -> bool {
    is_in("swap reverse", name)
}

/// Whether the method takes `&mut self`, unless one of the functions above says otherwise.
pub fn borrows_mutably(name: &str) -> bool {
    let others: &str = "take by_ref next next_back nth peek any all find find_map position rposition try_fold try_for_each";
    is_in(CHANGES_SLICE, name) || is_in(others, name) || borrows_either_way(name)
}

/// How Rust reaches the method. See src/function/rivals.rs.
pub fn kind(name: &str) -> &'static str {
    let of_slices: &str = "len is_empty get first last iter windows chunks chunks_exact split split_at \
                           split_first split_last contains starts_with ends_with strip_prefix is_sorted \
                           trim_ascii trim_ascii_start trim_ascii_end \
                           partition_point binary_search binary_search_by binary_search_by_key";
    match name {
        "cmp" | "partial_cmp" | "eq" | "ne" | "lt" | "le" | "gt" | "ge" | "clone" => "OfTrait",
        "into" | "try_into" => "OfEveryType",
        "min" | "max" | "clamp" => "OfOrd",
        "total_cmp" | "is_some" | "is_none" | "as_slice" | "as_ref" | "is_ok" | "is_err" => {
            "TakesReference"
        }
        _ if is_in(of_slices, name) || is_in(CHANGES_SLICE, name) => "OfSlice",
        _ if name.contains("ascii") || crate::atomics::is_method(name) => "TakesReference",
        _ => "TakesValue",
    }
}

/// How many parameters the closure has that a method or a function takes last.
pub fn closure_parameters(name: &str) -> Option<usize> {
    let by_count: [&str; 3] = [
        "then then_with unwrap_or_else or_else",
        "map map_or map_or_else and_then filter filter_map flat_map take_while skip_while map_while \
         any all find find_map position rposition for_each try_for_each is_some_and is_none_or is_ok_and \
         min_by_key max_by_key sort_by_key sort_unstable_by_key partition_point binary_search_by \
         binary_search_by_key split from_fn successors",
        "fold try_fold reduce scan min_by max_by sort_by sort_unstable_by",
    ];
    by_count.iter().position(|names| is_in(names, name))
}

/// Whether rustc has an attribute of this name, in which case no macro can be imported by it.
pub fn is_attribute(name: &str) -> bool {
    let words: &str = "allow cfg cold coroutine coverage deny deprecated doc expect feature forbid \
                       fundamental ignore inline lang link linkage marker naked optimize path repr \
                       sanitize splat stable unroll unstable used warn";
    let starts: &str = "allow_ automatically_ cfg_ cfi_ collapse_ compiler_ const_ crate_ custom_ debugger_ \
                        default_ export_ ffi_ force_ instruction_ link_ loop_ macro_ may_ move_ must_ \
                        needs_ no_ non_ panic_ patchable_ pin_ prelude_ proc_ profiler_ recursion_ \
                        reexport_ register_ rustc_ should_ target_ test_ thread_ track_ type_ windows_";
    is_in(words, name) || starts.split_whitespace().any(|start| name.starts_with(start))
}

/// An instance of the built-in free function with this name and so many parameters.
pub fn free_function(name: &str, arity: usize) -> Option<TokenStream> {
    let (function, rt) = (quote::format_ident!("{name}"), quote!(::hipthrust::__private));
    Some(match (name, arity) {
        ("min" | "max", 2) => quote!(::core::cmp::#function::<u8>),
        ("swap" | "replace", 2) | ("take", 1) => quote!(::core::mem::#function::<u8>),
        ("once", 1) => quote!(::core::iter::once::<u8>),
        ("zip", 2) => quote!(::core::iter::zip::<[u8; 1], [u8; 1]>),
        ("successors", 2) => {
            quote!(::core::iter::successors::<u8, fn(&u8) -> ::core::option::Option<u8>>)
        }
        ("from_fn", 1) => quote!(::core::array::from_fn::<u8, 1, fn(usize) -> u8>),
        (_, 2..=4)
            if name.trim_start_matches(['d', 'i', 'u']) == format!("vec{arity}")
                && name.len() <= 5 =>
        {
            quote!(#rt::vectors::#function)
        }
        _ => return None,
    })
}
