//! The part of a profile that only takes ground away: its areas, and the keys that it lacks. It needs no tables of its
//! own.

use crate::{AreaId, TerrainKind, space::Cell};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Bans {
    pub(crate) keys: Keys,
    /// Sorted.
    pub(crate) kept_out_of: Vec<AreaId>,
    pub(crate) kept_in: Option<AreaId>,
    /// Sorted cells that no area bars, for a unit that is on its way back to where it belongs.
    pub(crate) way_back: Option<Arc<[Cell]>>,
    pub(crate) doorways: Doorways,
}

/// A bit for each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Keys([u64; 4]);

/// Which doorways are walls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Doorways {
    #[default]
    Locked,
    /// As the shared tables have it.
    None,
    /// As rooms have it.
    All,
}

impl Keys {
    pub(super) fn insert(&mut self, TerrainKind(key): TerrainKind) {
        self.0[usize::from(key / 64)] |= 1 << (key % 64);
    }

    #[inline]
    pub(crate) fn has(self, TerrainKind(key): TerrainKind) -> bool {
        self.0[usize::from(key / 64)] >> (key % 64) & 1 == 1
    }

    #[cfg(feature = "serde")]
    pub(super) fn iter(self) -> impl Iterator<Item = TerrainKind> {
        (0..=u8::MAX).map(TerrainKind).filter(move |&key| self.has(key))
    }
}

impl Bans {
    pub(crate) const NONE: &Self = &Self {
        keys: Keys([0; 4]),
        kept_out_of: Vec::new(),
        kept_in: None,
        way_back: None,
        doorways: Doorways::Locked,
    };

    pub(crate) fn areas(&self) -> impl Iterator<Item = AreaId> {
        self.kept_out_of.iter().copied().chain(self.kept_in)
    }

    #[inline]
    pub(crate) fn has_areas(&self) -> bool {
        !self.kept_out_of.is_empty() || self.kept_in.is_some()
    }

    #[inline]
    pub(crate) fn is_on_way_back(&self, cell: Cell) -> bool {
        self.way_back.as_ref().is_some_and(|way| way.binary_search(&cell).is_ok())
    }

    /// Quick to work out, and seldom the same for two colonists.
    #[inline]
    pub(super) fn rough_hash(&self) -> u64 {
        let way_back = self.way_back.as_ref().and_then(|way| way.first()).map_or(0, |cell| cell.0.into());
        let numbers = self.keys.0.into_iter().chain(self.areas().map(|area| area.0)).chain([way_back]);
        numbers.fold(self.doorways as u64, |hash, number| {
            (hash.rotate_left(23) ^ number).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        }) >> 40
    }
}
