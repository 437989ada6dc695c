//! The part of an item that decides its place.

use std::alloc::Layout;

use super::Shape;
use crate::drivers::merge_sort::Comparison;
use crate::drivers::pairs::{self, Pairs};
use crate::kernel::arguments::{Arguments, FaultSink};
use crate::kernel::source::Source;
use crate::kernel::{Functor, Token};
use crate::order::{Less, Typed};

/// An order in the three forms that a sort by buckets needs. See hip/views/sort_key.hpp.
#[derive(Clone, Copy)]
pub(in crate::drivers) struct SortKey<'a> {
    /// What cuts a key out of an item.
    pub cut: &'a dyn Functor,
    pub of_items: Comparison<'a>,
    pub of_keys: Comparison<'a>,
    pub key: Layout,
    /// Whether a key is an unsigned number.
    pub is_word: bool,
}

impl<'a> SortKey<'a> {
    /// The key is a word of so many bytes.
    pub fn word(order: &'a OnePart<'a>, bytes: usize) -> Self {
        let of_words: &dyn Functor = match bytes {
            4 => const { &Typed::<u32, Less>::new(&Less) },
            _ => const { &Typed::<u64, Less>::new(&Less) },
        };
        let [of_items, of_keys] = [order, of_words].map(Comparison::valid);
        Self { cut: order, of_items, of_keys, key: pairs::word(bytes), is_word: true }
    }

    /// The key is the fields that the order reads, if those are given, or else the whole item.
    pub fn compared(
        by: Comparison<'a>,
        item: Layout,
        fields: Option<(&'a dyn Functor, Layout)>,
    ) -> Self {
        let (cut, key) =
            fields.filter(|(_, key)| key.size() < item.size()).unwrap_or((by.order, item));
        // In scratch a key is held as it is in registers.
        let key = Layout::array::<u8>(pairs::held_bytes(key.size())).unwrap_or(key);
        Self { cut, of_items: by, of_keys: Comparison { order: cut, ..by }, key, is_word: false }
    }

    pub fn shape(self, pairs: Pairs) -> Shape {
        let pair_bytes: usize =
            pairs::held_bytes(pairs.key_bytes()) + pairs::held_bytes(pairs.value_bytes());
        Shape { pair_bytes, key_bytes: self.key.size(), is_word: self.is_word }
    }
}

/// A radix order on one 64-bit part of its keys alone.
pub(in crate::drivers) struct OnePart<'a> {
    pub order: &'a dyn Functor,
    pub part: u32,
}

impl Functor for OnePart<'_> {
    fn identify(&self, id: &mut Vec<Token>) {
        id.push(Token::of::<Self>());
        self.order.identify(id);
    }

    fn declare(&self, source: &mut Source) -> String {
        source.include("views/sort_key.hpp");
        format!("OnePart<{}>", self.order.declare(source))
    }

    fn arguments(&self, sink: FaultSink, arguments: &mut Arguments) {
        arguments.push_part(sink, Some(self.order));
        arguments.push(&[self.part, 0, 0, 0]);
    }
}
