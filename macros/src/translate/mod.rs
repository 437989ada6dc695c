//! Turns one function's syntax tree into a Rust copy and a C++ copy, side by side.
//!
//! Each step returns the Rust tokens for its node and appends C++ statements. Every operation gets
//! a C++ variable of its own, in Rust's order of evaluation, so nothing is left to C++'s.
//!
//! The C++ is a template. A slot in it, `$n$`, is filled at run time with a type, a constant, a
//! function's name or a fault site, none of which a macro can know.

mod assignments;
mod calls;
mod coercions;
mod constants;
mod control;
mod loops;
mod macros;
mod methods;
mod operators;
mod patterns;
mod places;
mod reads;
mod statements;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream};
use quote::format_ident;
use syn::spanned::Spanned;
use syn::{Error, Expr, Pat, Result, Type};

use crate::names::{self, at, cpp_name, emit, support};

pub struct Parameter {
    pub pattern: Pat,
    pub ty: Type,
}

pub struct Translated {
    /// The probes, and the other items and statements that both closures need.
    pub setup: (TokenStream, TokenStream),
    /// A closure: the Rust copy.
    pub call: TokenStream,
    /// A closure that adds the C++ copy to a `Source` and returns its name.
    pub write: TokenStream,
    /// The paths from the parameters that the function reads.
    pub reads: BTreeSet<Vec<String>>,
}

/// An expression in both languages. The C++ has no side effects.
struct Both {
    rust: TokenStream,
    cpp: String,
}

/// Where the value of an expression goes in C++.
#[derive(Clone)]
enum Destination {
    Nowhere,
    /// A variable, and its type if a value may be coerced to that.
    Variable(String, Option<Inferred>),
    Return,
}

/// A type that rustc will infer: the probe to tie in Rust, and its slot in C++.
#[derive(Clone)]
struct Inferred {
    probe: Ident,
    cpp: String,
}

struct Variable {
    name: Ident,
    cpp: String,
    mutable: bool,
}

/// What `return`, `break` and `continue` refer to. An inner closure has a frame of its own.
struct Frame {
    output: Inferred,
    /// The return type as it is written, or `_`.
    declared: TokenStream,
    targets: Vec<control::Target>,
    temporaries: Vec<Ident>,
}

#[derive(Default)]
pub struct Translator {
    cpp: String,
    indent: usize,
    /// C++ declarations for the top of the function.
    hoisted: String,
    names: usize,
    probes: Vec<Ident>,
    slots: Vec<TokenStream>,
    /// Items and statements that come before both closures.
    setup: TokenStream,
    /// Statements that only have to compile.
    checks: TokenStream,
    /// Those that rustc must see after the Rust copy, when it knows the types.
    late_checks: TokenStream,
    /// The traits behind each method that is called, and each field that is reached.
    traits: BTreeMap<String, TokenStream>,
    /// Those in scope, innermost last.
    variables: Vec<Variable>,
    frames: Vec<Frame>,
    reads: reads::Reads,
    /// How many compound assignments hold this expression in their left sides.
    updates: usize,
    /// The function's own name, and whether it belongs to a type.
    own_name: Option<(Ident, bool)>,
}

fn refuse<T>(tokens: impl quote::ToTokens, message: impl std::fmt::Display) -> Result<T> {
    Err(Error::new_spanned(tokens, message))
}

/// What stands for `self` in the copies.
pub fn self_variable(span: Span) -> Ident {
    Ident::new("__self", at(span))
}

/// Looks through parentheses, and through the invisible ones that `macro_rules!` adds.
pub fn ungroup(mut expr: &Expr) -> &Expr {
    loop {
        match expr {
            Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Group(syn::ExprGroup { expr: inner, .. }) => expr = inner,
            _ => return expr,
        }
    }
}

pub fn ungroup_type(ty: &Type) -> &Type {
    match ty {
        Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) => {
            ungroup_type(elem)
        }
        _ => ty,
    }
}

impl Translator {
    pub fn refuse_recursion(&mut self, name: &Ident, is_associated: bool) {
        self.own_name = Some((name.clone(), is_associated));
    }

    /// Brings a capture into scope. Returns its C++ declaration, and the statement that ties it.
    pub fn capture(&mut self, name: &Ident) -> (String, TokenStream) {
        let (ty, cpp) = (self.infer(name.span()), self.fresh(&cpp_name(name)));
        let (rt, probe) = (support(name.span()), &ty.probe);
        self.variables.push(Variable { name: name.clone(), cpp: cpp.clone(), mutable: false });
        (format!("{} {cpp}", ty.cpp), emit!(name.span() => #rt::tie_ref(#probe, &#name);))
    }

    /// `template` lays out the C++ from its return type, its parameters and its body.
    pub fn function(
        mut self,
        stem: &str,
        parameters: &[Parameter],
        output: Option<&Type>,
        body: &Expr,
        indent: usize,
        template: impl FnOnce(&str, &str, &str) -> String,
    ) -> Result<Translated> {
        let (span, rt) = (Span::call_site(), support(Span::call_site()));
        self.indent = indent;
        let (mut cpp_parameters, mut names, mut prologue) =
            ("Fault& fault".to_owned(), Vec::new(), TokenStream::new());
        for Parameter { pattern, ty } in parameters {
            let (inferred, cpp) = (self.infer(ty.span()), self.fresh("argument"));
            let (name, probe) = (format_ident!("{cpp}", span = at(ty.span())), &inferred.probe);
            cpp_parameters += &format!(", const {} {cpp}", inferred.cpp);
            let (test, ties) = self.pattern(pattern, &cpp, patterns::Context::Irrefutable)?;
            self.line(format!("(void)({test});"));
            self.note_parameter(pattern);
            prologue.extend(emit! {ty.span() =>
                let #name: #ty = #name;
                let #pattern = #rt::tie(#probe, #name);
                #ties
            });
            names.push(name);
        }
        let mut body: Expr = self.hoist_items(body);
        statements::refuse_conditional(&mut body)?;
        let (rust, result) = self.body(&body, output)?;

        let text: String = template(&result.cpp, &cpp_parameters, &(self.hoisted + &self.cpp));
        let (probes, slots, checks, setup) = (self.probes, self.slots, self.checks, self.setup);
        let (traits, late_checks) = (self.traits.values(), self.late_checks);
        Ok(Translated {
            reads: self.reads.paths,
            setup: (
                emit!(span => #(let #probes = #rt::probe();)*),
                emit! {span =>
                    use #rt::{Place as _, Uncontested as _};
                    #(#traits)*
                    #setup
                    #checks
                },
            ),
            call: emit!(span => move |#(#names),*| { #prologue #rust }),
            write: emit! {span =>
                move |source: &mut #rt::Source| {
                    #late_checks
                    let slots = [#(#slots),*];
                    source.function(#stem, #text, &slots)
                }
            },
        })
    }

    /// The body of a function or of an inner closure, and its return type.
    fn body(&mut self, body: &Expr, declared: Option<&Type>) -> Result<(TokenStream, Inferred)> {
        let (span, rt) = (body.span(), support(body.span()));
        let output: Inferred = self.infer(declared.map_or(span, Spanned::span));
        let ty: TokenStream = declared.map_or(emit!(span => _), |ty| emit!(span => #ty));
        self.frames.push(Frame {
            output: output.clone(),
            declared: ty.clone(),
            targets: Vec::new(),
            temporaries: Vec::new(),
        });
        let value: TokenStream = self.flow(body, &Destination::Return)?;
        let value: TokenStream = self.returned(span, value);
        self.line("return {};");
        let temporaries: Vec<Ident> =
            self.frames.pop().map(|frame| frame.temporaries).unwrap_or_default();
        // The first `return` gives the closure its type before the body needs it.
        let probe: &Ident = &output.probe;
        let rust = emit! {span =>
            if false {
                return #rt::Outcome::<#ty>::Ok(#rt::tie_unset(#probe));
            }
            #(let mut #temporaries;)*
            #value
        };
        Ok((rust, output))
    }

    fn frame(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("an expression is inside a body")
    }

    fn returned(&mut self, span: Span, value: TokenStream) -> TokenStream {
        let (rt, frame) = (support(span), self.frame());
        let (probe, ty) = (&frame.output.probe, &frame.declared);
        emit!(span => #rt::Outcome::<#ty>::Ok(#rt::tie(#probe, #value)))
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.cpp += &format!("{}{}\n", "    ".repeat(self.indent), line.as_ref());
    }

    /// A C++ block after `head`, which is also a scope for Rust's variables.
    fn braces<T>(&mut self, head: &str, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.line(format!("{head} {{").trim_start());
        self.indent += 1;
        let variables: usize = self.variables.len();
        let result: T = inside(self)?;
        self.variables.truncate(variables);
        self.indent -= 1;
        self.line("}");
        Ok(result)
    }

    /// A C++ name that nothing else has.
    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("v{}_{stem}", self.names)
    }

    /// Puts a C++ expression into a variable of the given type, and returns its name.
    fn keep(&mut self, ty: &str, value: impl AsRef<str>) -> String {
        self.names += 1;
        let name = format!("t{}", self.names);
        self.line(format!("{ty} {name} = {};", value.as_ref()));
        name
    }

    /// `text` is an expression for a `String`, which may use `source`.
    fn slot(&mut self, text: TokenStream) -> String {
        self.slots.push(text);
        format!("${}$", self.slots.len() - 1)
    }

    fn probe(&mut self, span: Span) -> Ident {
        let probe: Ident = format_ident!("probe_{}", self.probes.len(), span = at(span));
        self.probes.push(probe.clone());
        probe
    }

    fn infer(&mut self, span: Span) -> Inferred {
        let (probe, rt) = (self.probe(span), support(span));
        Inferred { cpp: self.slot(emit!(span => #rt::type_name(source, #probe))), probe }
    }

    /// A place that can fault: its location in Rust, and its number in C++.
    fn site(&mut self, span: Span) -> Both {
        let rust: TokenStream = names::site(span);
        Both { cpp: self.slot(emit!(span => source.site(#rust))), rust }
    }
}

impl Inferred {
    fn tie(&self, value: TokenStream) -> TokenStream {
        let (probe, span) = (&self.probe, self.probe.span());
        let rt: TokenStream = support(span);
        emit!(span => #rt::tie(#probe, #value))
    }
}
