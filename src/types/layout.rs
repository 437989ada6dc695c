//! Descriptions of Rust types as plain data, from which their C++ twins are written.

use std::mem::MaybeUninit;

/// Where the parts of a type lie in memory.
#[derive(Debug)]
pub struct Type {
    pub size: usize,
    pub align: usize,
    pub shape: Shape,
}

#[derive(Debug)]
pub enum Shape {
    /// A primitive, by its name in `hip/core/types.hpp`.
    Scalar(&'static str),
    /// A fieldless enum, stored as its discriminant. `first` is that of its first variant.
    Enum {
        signed: bool,
        first: i128,
    },
    Array(&'static Type, usize),
    /// A struct or a tuple, with its fields in the order of declaration.
    Record(&'static str, &'static [Field]),
    Reversed(&'static Type),
    // The rest exist only inside device functions, so their C++ layout need not be Rust's.
    Ordering,
    /// The function gives the address of the payload, or null for `None`.
    Option(&'static Type, unsafe fn(*const u8) -> *const u8),
    Ref(&'static Type),
    Slice(&'static Type),
}

#[derive(Debug)]
pub struct Field {
    pub name: &'static str,
    pub offset: usize,
    pub ty: &'static Type,
}

impl Type {
    pub const fn new<T>(shape: Shape) -> Self {
        Self { size: size_of::<T>(), align: align_of::<T>(), shape }
    }

    /// Describes a fieldless enum, and checks that each variant is stored as its discriminant.
    ///
    /// # Safety
    ///
    /// `T` has no padding, as is so of a fieldless enum without `repr(align)`.
    pub const unsafe fn enumeration<T>(variants: &[(T, i128)]) -> Self {
        let (mut signed, mut i) = (false, 0);
        while i < variants.len() {
            let (variant, discriminant) = &variants[i];
            signed |= *discriminant < 0;
            let mut byte: usize = 0;
            while byte < size_of::<T>() {
                // SAFETY: the byte is inside `variant`, and is not padding.
                let stored: u8 = unsafe { *(variant as *const T).cast::<u8>().add(byte) };
                assert!(stored == discriminant.to_le_bytes()[byte], "give the enum a `repr`");
                byte += 1;
            }
            i += 1;
        }
        Self::new::<T>(Shape::Enum { signed, first: variants[0].1 })
    }

    /// Whether the C++ twin has the same bytes as the Rust type.
    pub(crate) fn is_exact(&self) -> bool {
        match self.shape {
            Shape::Scalar(_) | Shape::Enum { .. } => true,
            Shape::Array(inner, _) | Shape::Reversed(inner) => inner.is_exact(),
            Shape::Record(_, fields) => fields.iter().all(|field| field.ty.is_exact()),
            Shape::Ordering | Shape::Option(..) | Shape::Ref(_) | Shape::Slice(_) => false,
        }
    }

    /// Calls `visit` with the offset and the type of each primitive or enum in an exact type.
    pub(crate) fn for_each_leaf(&self, at: usize, visit: &mut dyn FnMut(usize, &Type)) {
        match self.shape {
            _ if self.size == 0 => {}
            Shape::Array(item, len) => {
                (0..len).for_each(|i| item.for_each_leaf(at + i * item.size, visit));
            }
            Shape::Record(_, fields) => {
                fields.iter().for_each(|field| field.ty.for_each_leaf(at + field.offset, visit));
            }
            Shape::Reversed(inner) => inner.for_each_leaf(at, visit),
            _ => visit(at, self),
        }
    }
}

/// A type that a device function can hold.
///
/// # Safety
///
/// `TYPE` is true of `Self`.
#[diagnostic::on_unimplemented(
    message = "the device cannot hold a `{Self}`",
    label = "not a `DeviceType`",
    note = "for a struct or a fieldless enum, add `#[derive(Clone, Copy, DeviceType)]`",
    note = "for a pointer, string or `Vec`, store offsets into a device buffer instead"
)]
pub unsafe trait Described: Copy {
    /// The same type with every lifetime made `'static`.
    type Erased: Described + 'static;
    const TYPE: &'static Type;
}

/// A type at which the search for a field or a method stops: anything but a reference. That keeps
/// a user's `Deref` out of device functions.
pub trait Subject {}

/// Some valid value of `T`, for looking up its hidden methods.
pub(crate) fn sample<T: super::DeviceType>() -> Box<T> {
    let mut value: Box<MaybeUninit<T>> = Box::new_uninit();
    let bytes: *mut u8 = value.as_mut_ptr().cast();
    T::TYPE.for_each_leaf(0, &mut |offset, leaf| {
        let bits: i128 = if let Shape::Enum { first, .. } = leaf.shape { first } else { 0 };
        // SAFETY: the leaf lies inside `value`, and has at most 16 bytes.
        unsafe { bytes.add(offset).copy_from(bits.to_le_bytes().as_ptr(), leaf.size) };
    });
    // SAFETY: each primitive is zero, which is valid for all, and each enum is its first variant.
    unsafe { value.assume_init() }
}
