//! Refuses input so deep that parsing or translating it could overflow the compiler's stack, or so
//! long that it would take minutes.

use proc_macro2::{TokenStream, TokenTree};
use syn::{Error, Result};

/// Brackets of any kind, one inside another.
const MAX_NESTING: usize = 48;

/// Tokens in one expression, statement or list item, counted together with those of each that
/// encloses it. A chain such as `a + b + c` is as deep as it is long.
const MAX_CHAIN: usize = 600;

/// Tokens in one function or `impl` block.
const MAX_TOKENS: usize = 50_000;

pub fn check(tokens: &TokenStream) -> Result<()> {
    check_within(tokens.clone(), 0, 0, &mut 0)
}

fn check_within(
    tokens: TokenStream,
    nesting: usize,
    outer_chain: usize,
    total: &mut usize,
) -> Result<()> {
    let (mut chain, mut in_generics) = (outer_chain, 0usize);
    for token in tokens {
        (chain, *total) = (chain + 1, *total + 1);
        if *total > MAX_TOKENS {
            let message = format!(
                "this is too long for a device function (the limit is {MAX_TOKENS} tokens): split it into several"
            );
            return Err(Error::new(token.span(), message));
        }
        if nesting > MAX_NESTING || chain > MAX_CHAIN {
            let message = format!(
                "this is nested too deeply for a device function (the limits are {MAX_NESTING} \
                 brackets and {MAX_CHAIN} tokens to an expression): split it with `let`"
            );
            return Err(Error::new(token.span(), message));
        }
        match token {
            TokenTree::Group(group) => check_within(group.stream(), nesting + 1, chain, total)?,
            TokenTree::Punct(punct) => match punct.as_char() {
                // A comma may be inside `<..>` or `|..|`, which nest without being brackets.
                '<' | '|' => in_generics += 1,
                ',' => chain = outer_chain + in_generics,
                ';' => (chain, in_generics) = (outer_chain, 0),
                _ => {}
            },
            _ => {}
        }
    }
    Ok(())
}
