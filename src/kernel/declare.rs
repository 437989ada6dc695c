//! Writes the C++ twin of a Rust type.

use std::fmt::Write;

use super::source::Source;
use crate::types::layout::{Field, Shape, Type};

/// No load is wider than this, so no twin needs more.
const MAX_ALIGN: usize = 16;

impl Source {
    /// Declares `ty` if need be, and returns its C++ name.
    pub fn declare(&mut self, ty: &Type) -> String {
        match ty.shape {
            Shape::Scalar(name) => name.into(),
            Shape::Enum { first, .. } if ty.size == 0 => format!("OnlyVariant<{first}>"),
            Shape::Enum { signed, .. } => {
                format!("Enum<{}{}>", if signed { 'i' } else { 'u' }, ty.size * 8)
            }
            Shape::Array(item, len) => format!("Array<{}, {len}>", self.declare(item)),
            Shape::Record(name, fields) => self.declare_record(name, ty, fields),
            Shape::Reversed(inner) => format!("Reversed<{}>", self.declare(inner)),
            Shape::Ordering => "Ordering".into(),
            Shape::Option(inner, _) => format!("Option<{}>", self.declare(inner)),
            Shape::Ref(inner) => format!("Ref<{}>", self.declare(inner)),
            Shape::Slice(item) => format!("Slice<{}>", self.declare(item)),
        }
    }

    /// Declares a type whose `make_valid` makes zeroed bytes a valid `ty`, as `sample` does.
    pub(crate) fn declare_validator(&mut self, ty: &Type) -> String {
        let mut stores = String::new();
        ty.for_each_leaf(0, &mut |offset, leaf| {
            let Shape::Enum { first, .. } = leaf.shape else { return };
            let bytes = first.to_le_bytes().into_iter().take(leaf.size).zip(offset..);
            for (byte, at) in bytes.filter(|(byte, _)| *byte != 0) {
                let _ = write!(stores, " bytes[{at}] = {byte};");
            }
        });
        self.define(
            "Valid",
            format!(
                "struct @ {{\n    static HT_FN void make_valid(u8* bytes) {{{stores} }}\n}};\n"
            ),
        )
    }

    fn declare_record(&mut self, name: &str, ty: &Type, fields: &[Field]) -> String {
        if fields.is_empty() && ty.align == 1 {
            return "Unit".into();
        }
        let exact: bool = ty.is_exact();
        let typed: Vec<(&Field, String)> = fields.iter().map(|f| (f, self.declare(f.ty))).collect();
        // C++ has no member of size zero, so such a field has only its accessors.
        let is_stored = |field: &Field| !exact || field.ty.size > 0;
        let mut stored: Vec<&(&Field, String)> = typed.iter().filter(|f| is_stored(f.0)).collect();
        stored.sort_by_key(|(field, _)| field.offset);

        let alignment: String =
            if exact { format!("alignas({}) ", ty.align.min(MAX_ALIGN)) } else { String::new() };
        let mut text = format!("struct {alignment}@ {{\n");
        let mut end: usize = 0;
        let pad = |text: &mut String, from: usize, to: usize, align: usize| {
            if exact && from.next_multiple_of(align.min(MAX_ALIGN)) < to {
                let _ = writeln!(text, "    u8 padding_{from}[{}];", to - from);
            }
        };
        for (field, twin) in stored {
            pad(&mut text, end, field.offset, field.ty.align);
            let _ = writeln!(text, "    {twin} m_{};", field.name);
            end = field.offset + field.ty.size;
        }
        pad(&mut text, end, ty.size, ty.align);

        let mut visits = String::new();
        for (field, twin) in &typed {
            let name: &str = field.name;
            let _ = match is_stored(field) {
                true => writeln!(text, "    HT_FIELD({name})"),
                false => writeln!(text, "    HT_EMPTY_FIELD({name}, {twin})"),
            };
            let _ = writeln!(visits, "        visit(f_{name}(), other.f_{name}());");
        }
        let _ = writeln!(
            text,
            "    template <class V> HT_FN void each_field(const @& other, V& visit) const {{\n\
             {visits}    }}\n}};"
        );
        if exact && ty.size > 0 {
            let _ = writeln!(text, "static_assert(sizeof(@) == {}, \"as in Rust\");", ty.size);
        }
        self.define(name, text)
    }
}
