//! Items that lie on the host or on the device.

use hipthrust::{DeviceSliceMut, DeviceVec, Error, ErrorKind, Policy, Result};

pub enum Column<'a, T> {
    Host(&'a mut [T]),
    Device(DeviceSliceMut<'a, T>),
}

/// What a rank has received.
pub(crate) enum Owned<T> {
    Host(Vec<T>),
    Device(DeviceVec<T>),
}

/// Expands `$body` for each kind of a `&mut Column`, with `$items` as an argument for `hipthrust`.
macro_rules! with_items {
    ($column:expr, $items:ident => $body:expr) => {
        match $column {
            $crate::column::Column::Host(items) => {
                let $items = &mut **items;
                $body
            }
            $crate::column::Column::Device(items) => {
                let $items = items.slice_mut(..);
                $body
            }
        }
    };
}
pub(crate) use with_items;

impl<T: Copy + Send + Sync + 'static> Column<'_, T> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Host(items) => items.len(),
            Self::Device(items) => items.len(),
        }
    }

    pub(crate) fn get(&self, index: usize) -> Result<T> {
        match self {
            Self::Host(items) => Ok(items[index]),
            Self::Device(items) => items.get(index),
        }
    }

    /// Overwrites the items with as many new ones.
    pub(crate) fn replace(&mut self, p: &Policy, new: &Owned<T>) -> Result<()> {
        let mut copy = || match (&mut *self, new) {
            (Self::Host(items), Owned::Host(new)) => {
                hipthrust::copy(&Policy::cpu(), new, &mut **items)
            }
            (this, Owned::Device(new)) => {
                with_items!(this, items => hipthrust::copy(p, new, items))
            }
            (Self::Device(items), Owned::Host(new)) => hipthrust::copy(p, new, items.slice_mut(..)),
        };
        // The other ranks have taken this one's old items by now, so giving up would lose the new.
        copy().or_else(|_| copy())
    }
}

impl<T: Copy + Send + Sync + 'static> Owned<T> {
    pub fn column(&mut self) -> Column<'_, T> {
        match self {
            Self::Host(items) => Column::Host(items),
            Self::Device(items) => Column::Device(items.slice_mut(..)),
        }
    }
}

/// An empty vector with room for `len` items. Running out of memory is an error, and no abort.
pub(crate) fn room_for<T>(len: usize) -> Result<Vec<T>> {
    let mut items: Vec<T> = Vec::new();
    items.try_reserve_exact(len).map_err(|_| {
        Error::new(
            ErrorKind::OutOfMemory,
            format!("out of memory: {} bytes were wanted on the host", len * size_of::<T>()),
        )
    })?;
    Ok(items)
}
