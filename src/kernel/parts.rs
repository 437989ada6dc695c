//! A functor that is made of named parts: a kernel's inputs, outputs and functions.

use std::fmt::Write;

use super::arguments::{Arguments, FaultSink};
use super::source::Source;
use super::{Functor, Token};

/// Beside these it has a `sink`, to which the kernel reports bad input.
pub(crate) struct Parts<'a>(pub &'a [(&'static str, &'a dyn Functor)]);

impl Functor for Parts<'_> {
    fn identify(&self, id: &mut Vec<Token>) {
        self.0.iter().for_each(|(_, part)| part.identify(id));
    }

    fn declare(&self, source: &mut Source) -> String {
        let mut text = String::from("struct @ {\n    FaultSink sink;\n");
        for (name, part) in self.0 {
            let _ = writeln!(text, "    alignas(16) {} {name};", part.declare(source));
        }
        source.define("Parts", text + "};\n")
    }

    fn arguments(&self, sink: FaultSink, arguments: &mut Arguments) {
        arguments.push(&sink);
        self.0.iter().for_each(|(_, part)| arguments.push_part(sink, *part));
    }
}
