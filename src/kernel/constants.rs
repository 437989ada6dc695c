//! Writes a Rust constant as a C++ expression with the same bits.

use super::source::Source;
use crate::types::layout::{Described, Shape, Type};

impl Source {
    /// A C++ expression that equals `value`.
    pub fn constant<T: Described>(&mut self, value: &T) -> String {
        // SAFETY: `T::TYPE` describes `value`.
        unsafe { self.value_at(T::TYPE, std::ptr::from_ref(value).cast()) }
    }

    /// # Safety
    ///
    /// `at` points to a valid value of the type that `ty` describes.
    unsafe fn value_at(&mut self, ty: &Type, at: *const u8) -> String {
        let twin: String = self.declare(ty);
        // SAFETY: each arm reads `at` as what the shape says that it is.
        unsafe {
            match ty.shape {
                _ if ty.size == 0 => format!("{twin}{{}}"),
                Shape::Scalar(_) | Shape::Enum { .. } => {
                    let mut bytes = [0u8; 16];
                    at.copy_to(bytes.as_mut_ptr(), ty.size);
                    let bits = u128::from_le_bytes(bytes);
                    match (bits as u64, (bits >> 64) as u64) {
                        (low, 0) => format!("with_bits<{twin}>({low:#x}u)"),
                        (low, high) => format!("with_bits<{twin}>({low:#x}u, {high:#x}u)"),
                    }
                }
                Shape::Ordering => format!("order_of({}, 0)", at.cast::<i8>().read()),
                Shape::Option(inner, payload) => match payload(at) {
                    payload if payload.is_null() => format!("{twin}{{}}"),
                    payload => format!("some({})", self.value_at(inner, payload)),
                },
                Shape::Ref(inner) => format!("borrow(*{})", self.table(inner, *at.cast(), 1)),
                Shape::Slice(item) => {
                    let slice: *const [u8] = *at.cast();
                    let items: String = self.table(item, slice.cast(), slice.len());
                    format!("{twin}{{{items}, {}}}", slice.len())
                }
                _ if ty.is_exact() => format!("(*{})", self.table(ty, at, 1)),
                _ => {
                    let fields: Vec<(String, &Type, usize)> = match ty.shape {
                        Shape::Array(item, len) => {
                            (0..len).map(|i| (format!("items[{i}]"), item, i * item.size)).collect()
                        }
                        Shape::Record(_, fields) => {
                            let named = |name: &str| format!("f_{name}()");
                            fields.iter().map(|f| (named(f.name), f.ty, f.offset)).collect()
                        }
                        Shape::Reversed(inner) => vec![("f_0()".into(), inner, 0)],
                        _ => unreachable!("every other shape has an arm above"),
                    };
                    let mut text = format!("[] {{ {twin} v; ");
                    for (place, ty, offset) in fields {
                        text += &format!("v.{place} = {}; ", self.value_at(ty, at.add(offset)));
                    }
                    text + "return v; }()"
                }
            }
        }
    }

    /// Puts `len` items into device memory, and returns a pointer to them.
    ///
    /// # Safety
    ///
    /// `at` points to `len` valid values of the type that `item` describes.
    unsafe fn table(&mut self, item: &Type, at: *const u8, len: usize) -> String {
        if !item.is_exact() {
            return self.fail(
                "a constant in a device function may refer only to `DeviceType` values".into(),
            );
        }
        let mut bytes: Vec<u8> = vec![0; (item.size * len).max(1)];
        for i in 0..len {
            item.for_each_leaf(i * item.size, &mut |offset, leaf| {
                // SAFETY: a leaf lies inside the items, and is never padding.
                unsafe { at.add(offset).copy_to(bytes[offset..].as_mut_ptr(), leaf.size) };
            });
        }
        let list: Vec<String> = bytes.iter().map(u8::to_string).collect();
        let definition =
            format!("alignas(16) __device__ const u8 @[] = {{{}}};\n", list.join(", "));
        let name: String = self.define("table", definition);
        format!("reinterpret_cast<const {}*>({name})", self.declare(item))
    }
}
