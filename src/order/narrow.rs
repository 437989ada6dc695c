//! Finds the fields of a big record that its order reads, so that a merge sort can move only those.

use std::fmt::Write;

use super::{Order, Typed};
use crate::DeviceType;
use crate::function::closure::Reads;
use crate::kernel::arguments::{Arguments, FaultSink};
use crate::kernel::source::Source;
use crate::kernel::{Functor, Token};
use crate::types::layout::{Shape, Type};

/// The widest key that a merge sort carries.
pub(crate) const MAX_MERGE_KEY: usize = 64;

/// The widest that is cut out of a record. Two buffers of keys and indices then fit in the size of
/// the record and 32 bytes.
const MAX_NARROW_KEY: usize = 32;

/// A kernel rebuilds a record round its key. The compiler removes all but the key, unless an array
/// in it is indexed by a variable: then the whole record is on each thread's stack.
const MAX_RECORD: usize = 4096;
const MAX_RECORD_WITH_ARRAY: usize = 256;

/// An order on the keys that are cut out of its records: `Narrowed` of hip/views/narrowed.hpp.
pub(crate) struct Narrowed<'a, T, O> {
    order: Typed<'a, T, O>,
    /// The size and offset of each number that is read, largest first so that each stays aligned.
    pieces: Vec<(usize, usize)>,
}

impl<'a, T: DeviceType, O: Order<T>> Narrowed<'a, T, O> {
    /// `None` if the order may read everything, or reads too much.
    pub fn new(order: &'a O) -> Option<Self> {
        if size_of::<T>() > MAX_RECORD {
            return None;
        }
        let narrowed = Self { order: Typed::new(order), pieces: pieces(T::TYPE, order.reads())? };
        (1..=MAX_NARROW_KEY).contains(&narrowed.key_bytes()).then_some(narrowed)
    }

    pub fn key_bytes(&self) -> usize {
        self.pieces.iter().map(|(bytes, _)| bytes).sum::<usize>().next_multiple_of(4)
    }
}

fn pieces(record: &'static Type, reads: Reads) -> Option<Vec<(usize, usize)>> {
    let mut pieces: Vec<(usize, usize)> = Vec::new();
    for path in reads {
        let (offset, ty) = path.iter().try_fold((0, record), |(at, ty), step| {
            part_of(ty, step).map(|(offset, part)| (at + offset, part))
        })?;
        if ty.size > MAX_NARROW_KEY || (record.size > MAX_RECORD_WITH_ARRAY && holds_array(ty)) {
            return None;
        }
        ty.for_each_leaf(offset, &mut |at, leaf| {
            // Only an opaque field, or an enum with fields, is longer than it is aligned.
            let bytes: usize = leaf.align.min(size_of::<u128>());
            pieces.extend((at..at + leaf.size).step_by(bytes).map(|at| (bytes, at)));
        });
    }
    pieces.sort_unstable_by_key(|&(bytes, at)| (std::cmp::Reverse(bytes), at));
    pieces.dedup();
    Some(pieces)
}

/// The offset and type of the field or item that `step` names.
fn part_of(ty: &'static Type, step: &str) -> Option<(usize, &'static Type)> {
    match ty.shape {
        Shape::Record(_, fields) | Shape::Foreign(_, fields) => {
            fields.iter().find(|field| field.name == step).map(|field| (field.offset, field.ty))
        }
        Shape::Array(item, len) => step
            .trim_matches(['[', ']'])
            .parse()
            .ok()
            .filter(|i: &usize| *i < len)
            .map(|i| (i * item.size, item)),
        Shape::Reversed(inner) => Some((0, inner)),
        _ => None,
    }
}

fn holds_array(ty: &Type) -> bool {
    match ty.shape {
        Shape::Array(..) | Shape::Foreign(..) => true,
        Shape::Tagged(_, variants) => {
            variants.iter().flat_map(|variant| variant.fields).any(|field| holds_array(field.ty))
        }
        Shape::Record(_, fields) => fields.iter().any(|field| holds_array(field.ty)),
        Shape::Reversed(inner) => holds_array(inner),
        _ => false,
    }
}

impl<T: DeviceType, O: Order<T>> Functor for Narrowed<'_, T, O> {
    fn identify(&self, id: &mut Vec<Token>) {
        id.push(Token::of::<Self>());
    }

    fn declare(&self, source: &mut Source) -> String {
        source.include("views/narrowed.hpp");
        let mut name = format!("Narrowed<{}, {}", self.order.declare(source), self.key_bytes());
        let mut in_key: usize = 0;
        for (bytes, in_record) in &self.pieces {
            let _ = write!(name, ", Piece<{in_record}, {in_key}, {bytes}>");
            in_key += bytes;
        }
        name + ">"
    }

    fn arguments(&self, sink: FaultSink, arguments: &mut Arguments) {
        self.order.arguments(sink, arguments);
    }
}
