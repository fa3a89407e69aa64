use glam::UVec2;
use rustc_hash::{FxHashMap, FxHashSet};

/// A cell's coordinates in one word, so that a step is one addition and a search node is four bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Cell(pub(crate) u32);

pub(crate) type CellMap<T> = FxHashMap<Cell, T>;
pub(crate) type CellSet = FxHashSet<Cell>;

impl Cell {
    #[inline]
    pub(crate) const fn new(x: u32, y: u32) -> Self {
        Self(y << 16 | x)
    }

    #[inline]
    pub(crate) const fn x(self) -> u32 {
        self.0 & 0xffff
    }

    #[inline]
    pub(crate) const fn y(self) -> u32 {
        self.0 >> 16
    }

    #[inline]
    pub(crate) const fn xy(self) -> UVec2 {
        UVec2::new(self.x(), self.y())
    }

    /// The cells from `min` up to but not including `end`, row by row.
    pub(crate) fn rectangle(min: UVec2, end: UVec2) -> impl Iterator<Item = Self> + Clone {
        (min.y..end.y).flat_map(move |y| (min.x..end.x).map(move |x| Self::new(x, y)))
    }
}
