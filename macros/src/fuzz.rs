//! A seeded fuzzer: it mutates real device code, and each macro must accept the result or give an
//! error.
//!
//! `HIPTHRUST_FUZZ_ROUNDS` makes it run for longer, and `HIPTHRUST_SEED` reseeds it.

use std::panic::catch_unwind;
use std::time::{Duration, Instant};

use fastrand::Rng;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::{attribute, closure, derive};

/// Code that is not supported, or is easy to mistake.
const ODD: &str = r##"
    'a: loop { break 'a 1 }; async { x.await }; unsafe { *p }; const { 1 }; a?; &raw const a; yield 1;
    r#fn; 1e999; 0xffu7; 340282366920938463463374607431768211456; -0.0f16; b'\xff'; c"c"; "s"; br#"s"#;
    a.0.1.4294967296; ..=; <T as U>::V::<{ N }>; Self { ..b }; _ = (); [a, b @ .., c] = d; #[cfg(x)] 1;
    m![]; assert!(); matches!(a, ); for _ in .. {}; for (i, x) in a.iter().zip().step_by() {}; || || 1;
    let (ref mut a | box b): dyn T = !; match a { -1..=-'c' if let x = y => {} }; fn f(self: &mut Self) {};
    größe.ünï; a.cmp(); a.then_with(1, 2); (..).contains(); x.unwrap_or_else(|a| a); return return; continue 'b;
"##;

/// The items of the differential test, and some closures and types.
fn seeds() -> Vec<TokenStream> {
    let mut seeds = vec![
        quote!([t: &[u8], k: f32] |a: &S, (b, _): &(u8, u8)| -> bool { t[a.x[1] as usize] < b && k > 0.5 }),
        quote!(|a: &Hit, b: &Hit| b.score.total_cmp(&a.score).then_with(|| a.doc.cmp(&b.doc))),
        quote!(
            #[repr(u8)]
            enum E {
                A = 1,
                B,
            }
        ),
        quote!(
            #[repr(C, align(8))]
            pub struct S<T: Copy, const N: usize>
            where
                T: Sized,
            {
                a: [T; N],
                r#b: (u8,),
            }
        ),
    ];
    let corpus = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/corpus/src"));
    let mut paths: Vec<_> =
        corpus.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        collect(
            std::fs::read_to_string(path).unwrap().replace('$', "").parse().unwrap(),
            &mut seeds,
        );
    }
    seeds
}

/// Adds each item, and a closure round each statement, at any depth.
fn collect(tokens: TokenStream, seeds: &mut Vec<TokenStream>) {
    if let Ok(file) = syn::parse2::<syn::File>(tokens.clone()) {
        let items = file.items.iter().filter(|item| {
            matches!(item, syn::Item::Fn(_) | syn::Item::Impl(_) | syn::Item::Struct(_))
        });
        seeds.extend(items.map(ToTokens::to_token_stream));
    }
    let trees: Vec<TokenTree> = tokens.into_iter().collect();
    for statement in
        trees.split(|tree| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == ';'))
    {
        let closure = quote!(|a: &u32, b: &u32| { #(#statement)* });
        if closure::expand(closure.clone()).is_ok() {
            seeds.push(closure);
        }
    }
    for tree in trees {
        if let TokenTree::Group(group) = tree {
            collect(group.stream(), seeds);
        }
    }
}

/// Some tokens from any depth of `tokens`.
fn snippet(tokens: &TokenStream, rng: &mut Rng) -> Vec<TokenTree> {
    let trees: Vec<TokenTree> = tokens.clone().into_iter().collect();
    let start = rng.usize(..=trees.len());
    match trees.get(start) {
        Some(TokenTree::Group(group)) if rng.bool() => snippet(&group.stream(), rng),
        _ => trees.into_iter().skip(start).take(1 + rng.usize(..6) * rng.usize(..2)).collect(),
    }
}

fn mutate(tokens: TokenStream, donor: &TokenStream, rng: &mut Rng) -> TokenStream {
    let mut trees: Vec<TokenTree> = tokens.into_iter().collect();
    let groups: Vec<usize> =
        (0..trees.len()).filter(|&i| matches!(trees[i], TokenTree::Group(_))).collect();
    let inside = groups
        .last()
        .filter(|_| rng.bool())
        .copied()
        .or(rng.choice(groups))
        .filter(|_| rng.u8(..4) > 0);
    if let Some(TokenTree::Group(group)) = inside.map(|i| &mut trees[i]) {
        *group = Group::new(group.delimiter(), mutate(group.stream(), donor, rng));
        return trees.into_iter().collect();
    }
    let start = rng.usize(..=trees.len());
    let range = start..trees.len().min(start + rng.usize(..3));
    let new: Vec<TokenTree> = match rng.u8(..6) {
        0 => Vec::new(),
        1 => {
            let delimiter =
                [Delimiter::Parenthesis, Delimiter::Brace, Delimiter::Bracket, Delimiter::None]
                    [rng.usize(..4)];
            vec![Group::new(delimiter, trees[range.clone()].iter().cloned().collect()).into()]
        }
        _ => snippet(donor, rng),
    };
    trees.splice(range, new);
    trees.into_iter().collect()
}

/// Runs every macro, and returns whether the one for a function accepted the tokens.
fn expand(tokens: &TokenStream) -> bool {
    let _ = (derive::device_type(tokens.clone()), derive::device_ord(tokens.clone()));
    let function = attribute::expand(TokenStream::new(), tokens.clone()).to_string();
    closure::expand(tokens.clone()).is_ok() || !function.contains("compile_error")
}

#[test]
fn no_input_makes_a_macro_panic() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |text: String| text.parse().unwrap());
    let (rounds, mut rng) =
        (setting("HIPTHRUST_FUZZ_ROUNDS", 5000), Rng::with_seed(setting("HIPTHRUST_SEED", 1)));
    let (mut seeds, odd) = (seeds(), ODD.parse::<TokenStream>().unwrap());
    collect(odd.clone(), &mut seeds);
    seeds.retain(|seed| seed.to_string().len() < 1500);
    let mut accepted = 0;
    for _ in 0..rounds {
        let (seed, other) = (rng.usize(..seeds.len()), rng.usize(..seeds.len()));
        let donor = if rng.bool() { &odd } else { &seeds[other] };
        let input = mutate(seeds[seed].clone(), donor, &mut rng);
        let outcome = catch_unwind(std::panic::AssertUnwindSafe(|| expand(&input)));
        // What is accepted is mutated again, and so strays further from the seeds.
        if outcome.unwrap_or_else(|_| panic!("a macro panicked on: {input}")) {
            accepted += 1;
            seeds.push(input);
        }
    }
    println!("{accepted} of {rounds} were accepted");
    assert!(accepted > rounds / 50 && accepted < rounds, "the mutations are too wild or too tame");
}

#[test]
fn input_past_a_limit_is_refused_quickly() {
    let (deep, long) = ("nested too deeply", "too long");
    for (body, cause) in [
        ("(".repeat(500) + "1" + &")".repeat(500), deep),
        ("-".repeat(100_000) + "1", deep),
        ("a".to_owned() + &".b".repeat(100_000), deep),
        ("|x, y| ".repeat(50_000) + "1", deep),
        ("1 as ".to_owned() + &"A<u8, ".repeat(50_000), deep),
        ("let x = 1;".repeat(50_000), long),
    ] {
        let body: TokenStream = body.parse().unwrap();
        let start = Instant::now();
        let closure = closure::expand(quote!(|a: &u8| { #body })).unwrap_err().to_string();
        let function =
            attribute::expand(TokenStream::new(), quote!(fn f(a: u8) { #body })).to_string();
        assert!(closure.contains(cause) && function.contains(cause), "{closure}");
        assert!(start.elapsed() < Duration::from_secs(10));
    }
}
