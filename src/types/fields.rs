//! What a derived type may have as a field: a [`DeviceType`], or plain data that rides along.

use std::marker::PhantomData;

use super::layout::{Shape, Type};
use super::{DeviceOrd, DeviceType};

/// `FieldOf::<T>::IS_DEVICE_TYPE` is the inherent constant if that applies, and else [`Foreign`]'s.
pub struct FieldOf<T>(PhantomData<T>);

impl<T: DeviceType> FieldOf<T> {
    pub const IS_DEVICE_TYPE: bool = true;
}

pub trait Foreign {
    const IS_DEVICE_TYPE: bool = false;
}
impl<T> Foreign for FieldOf<T> {}

#[diagnostic::on_unimplemented(
    message = "the device cannot read `{Self}`",
    label = "neither a `DeviceType` nor `bytemuck::Pod`",
    note = "for a struct or an enum, add `#[derive(Clone, Copy, DeviceType)]`",
    note = "another crate's type can ride along if it is `bytemuck::Pod`: turn on that crate's \
            `bytemuck` feature, or store the value as numbers or bytes",
    note = "for a pointer, string or `Vec`, store offsets into a device buffer instead"
)]
pub trait Storable<const IS_DEVICE_TYPE: bool> {
    const STORED: &'static Type;
}

#[diagnostic::do_not_recommend]
impl<T: DeviceType> Storable<true> for T {
    const STORED: &'static Type = T::TYPE;
}

#[diagnostic::do_not_recommend]
impl<T: bytemuck::Pod + Send + Sync> Storable<false> for T {
    const STORED: &'static Type = &Type::new::<T>(Shape::Opaque);
}

/// The layout of a derived type's field, whose error names the field's type.
pub const fn layout_of<T: Storable<IS_DEVICE_TYPE>, const IS_DEVICE_TYPE: bool>() -> &'static Type {
    T::STORED
}

/// Likewise, it shows that a field has an order.
pub const fn must_be_ordered<T: DeviceOrd>() {}
