//! Items as a part of a kernel: their C++ type, and its bytes.

use std::fmt::Write;

use super::{Items, Kind};
use crate::kernel::arguments::{Arguments, FaultSink};
use crate::kernel::source::Source;
use crate::kernel::{Functor, Token, widest_load};

impl Functor for Items<'_> {
    fn identify(&self, id: &mut Vec<Token>) {
        let (tag, detail, inner): (u64, u64, Option<&Self>) = match &self.kind {
            Kind::Buffer(ptr, _) => (1, widest_load(self.bytes() | ptr.addr()), None),
            Kind::Constant(_) => (2, 0, None),
            Kind::Repeated(inner) => (3, inner.len as u64, Some(inner)),
            Kind::Counting(_) => (4, 0, None),
            Kind::Mapped(inner, _) => (5, 0, Some(inner)),
            Kind::Neighbours(inner, _) => (6, 0, Some(inner)),
            Kind::Widened(inner, signed) => (7, u64::from(*signed), Some(inner)),
            Kind::Counts { inner, .. } => (8, 0, Some(inner)),
            Kind::Zip(parts) => (9, parts.len() as u64, None),
            Kind::Converted(inner, _) => (10, 0, Some(inner)),
            Kind::Multiples(_) => (11, 0, None),
            Kind::Discard => (12, 0, None),
        };
        id.push(Token::Number(tag << 32 | detail));
        id.push(Token::Number(self.bytes() as u64));
        inner.inspect(|inner| inner.identify(id));
        self.function().inspect(|function| function.identify(id));
        if let Kind::Zip(parts) = &self.kind {
            for (offset, part) in parts {
                id.push(Token::Number(*offset as u64));
                part.identify(id);
            }
        }
    }

    fn declare(&self, source: &mut Source) -> String {
        let bytes: usize = self.bytes();
        match &self.kind {
            Kind::Buffer(ptr, _) => format!("Plain<{bytes}, {}>", widest_load(bytes | ptr.addr())),
            Kind::Constant(_) => format!("Constant<{bytes}>"),
            Kind::Repeated(inner) => format!("Repeated<{}, {}>", inner.declare(source), inner.len),
            Kind::Counting(_) => format!("Counting<{bytes}>"),
            Kind::Multiples(_) => "Multiples".into(),
            Kind::Discard => format!("Discarded<{bytes}>"),
            Kind::Mapped(inner, function) => {
                format!("Mapped<{}, {}>", inner.declare(source), function.declare(source))
            }
            Kind::Converted(inner, function) => {
                format!("Converted<{}, {}>", inner.declare(source), function.declare(source))
            }
            Kind::Neighbours(inner, relation) => {
                format!("Neighbours<{}, {}>", inner.declare(source), relation.declare(source))
            }
            Kind::Widened(inner, signed) => format!("Widened<{}, {signed}>", inner.declare(source)),
            Kind::Counts { inner, .. } => format!("Counts<{}>", inner.declare(source)),
            Kind::Zip(parts) => declare_zip(source, bytes, parts),
        }
    }

    fn arguments(&self, sink: FaultSink, arguments: &mut Arguments) {
        match &self.kind {
            Kind::Buffer(ptr, _) => arguments.push(ptr),
            // SAFETY: the constant is borrowed for as long as the items are.
            Kind::Constant(value) => unsafe { arguments.push_bytes(*value, self.item) },
            Kind::Counting(start) => arguments.push(start),
            Kind::Multiples(width) => arguments.push(width),
            Kind::Discard => arguments.push(&0u8),
            Kind::Repeated(inner) | Kind::Widened(inner, _) => inner.arguments(sink, arguments),
            Kind::Mapped(inner, _) | Kind::Converted(inner, _) | Kind::Neighbours(inner, _) => {
                arguments.push_part(sink, Some(&**inner));
                self.function().inspect(|function| arguments.push_part(sink, Some(*function)));
            }
            Kind::Counts { inner, largest, failed } => {
                arguments.push_part(sink, Some(&**inner));
                arguments.push(&sink);
                arguments.push(largest);
                arguments.push(failed);
            }
            Kind::Zip(parts) => {
                parts.iter().for_each(|(_, part)| arguments.push_part(sink, Some(part)))
            }
        }
    }
}

/// Both methods are templates, so that the parts need only the one that is used.
fn declare_zip(source: &mut Source, bytes: usize, parts: &[(usize, Items<'_>)]) -> String {
    let (mut members, mut loads, mut stores) = (String::new(), String::new(), String::new());
    for (i, (offset, part)) in parts.iter().enumerate() {
        let _ = writeln!(members, "    alignas(16) {} part{i};", part.declare(source));
        let call = format!("<{offset}, {}>(item, part{i}, i);", part.bytes());
        let _ = write!(loads, " zip_load{call}");
        let _ = write!(stores, " zip_store{call}");
    }
    let text = format!(
        "struct @ {{\n    using Item = Blob<{bytes}>;\n{members}    \
         template <class I> HT_FN Item load(I i) const {{ Item item{{}};{loads} return item; }}\n    \
         template <class I> HT_FN void store(I i, const Item& item) const {{{stores} }}\n}};\n"
    );
    source.define("Zip", text)
}
