//! A layer that keeps a checksum of its values.

use super::{Cell, Layer};
use crate::Checksum;
use glam::UVec2;
use std::{hash::Hash, ops::Deref};

/// Invariant: the checksum follows from the values and the one that the layer was first filled with, whatever the order
/// of the edits.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(bound(serialize = "Layer<T>: serde::Serialize", deserialize = "Layer<T>: serde::Deserialize<'de>"))
)]
pub(crate) struct HashedLayer<T> {
    layer: Layer<T>,
    checksum: u64,
}

impl<T: Copy + Hash + PartialEq + Send + Sync> HashedLayer<T> {
    pub(crate) fn filled(size: UVec2, value: T) -> Self {
        Self { layer: Layer::filled(size, value), checksum: Checksum::of(value) }
    }

    /// As if it had been filled with `usual`, and then edited.
    pub(crate) fn new(layer: Layer<T>, size: UVec2, usual: T) -> Self {
        let changes = layer.cells_other_than(usual, size).map(|cell| change(cell, usual, layer.get(cell)));
        Self { checksum: changes.fold(Checksum::of(usual), u64::wrapping_add), layer }
    }

    /// Returns the old value.
    pub(crate) fn replace(&mut self, cell: Cell, value: T) -> T {
        let old = self.layer.replace(cell, value);
        self.checksum = self.checksum.wrapping_add(change(cell, old, value));
        old
    }

    pub(crate) fn checksum(&self) -> u64 {
        self.checksum
    }
}

#[inline]
fn change(cell: Cell, old: impl Hash, new: impl Hash) -> u64 {
    Checksum::of((cell, new)).wrapping_sub(Checksum::of((cell, old)))
}

impl<T> Deref for HashedLayer<T> {
    type Target = Layer<T>;

    #[inline(always)]
    fn deref(&self) -> &Layer<T> {
        &self.layer
    }
}
