use super::{MOST_LANDMARKS, Potentials};
use std::{array, ops::Range};

/// A set of landmarks, one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LandmarkSet(u32);

impl LandmarkSet {
    pub(super) fn of(landmarks: Range<usize>) -> Self {
        Self(landmarks.map(|landmark| 1 << landmark).sum())
    }

    #[inline]
    pub(super) fn differing(a: &Potentials, b: &Potentials) -> Self {
        Self((0..MOST_LANDMARKS).fold(0, |bits, landmark| bits | u32::from(a[landmark] != b[landmark]) << landmark))
    }

    pub(super) fn iter(self) -> impl Iterator<Item = usize> {
        crate::tables::subgoals::ones(self.0.into()).map(|landmark| landmark as usize)
    }

    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(super) fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// All ones for each member, and zero for the rest.
    #[inline]
    pub(super) fn mask(self) -> Potentials {
        array::from_fn(|landmark| if self.0 & 1 << landmark != 0 { u16::MAX } else { 0 })
    }
}
