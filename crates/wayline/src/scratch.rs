//! Memory that is kept only to be used again.

use std::ops::{Deref, DerefMut};

/// No result depends on what is in it, so a clone is empty and nothing of it is serialised.
#[derive(Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(bound = "T: Default"))]
pub(crate) struct Scratch<T> {
    #[cfg_attr(feature = "serde", serde(skip))]
    memory: T,
}

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> Deref for Scratch<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.memory
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.memory
    }
}
