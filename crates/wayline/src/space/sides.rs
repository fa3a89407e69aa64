//! What stands between cells: thin walls, and ledges that can be crossed one way.

use super::{Cell, Dir, Dirs};

/// What stands between two cells that share a side, as it is met on the way from the first to the second.
///
/// Where it stops a step, it also stops sight and round bodies. No diagonal step passes its ends.
///
/// ```
/// # use wayline::{Edge, Grid, Moves};
/// let mut grid = Grid::from_picture("..", Moves::Four)?;
/// grid.set_edge((0, 0), (1, 0), Edge::Wall)?;
/// assert!(!grid.is_reachable((0, 0), (1, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Edge {
    /// Nothing.
    #[default]
    Open,
    /// A thin wall.
    Wall,
    /// A ledge or a turnstile, which can be crossed only from the first cell. An agent that is larger than a cell can
    /// cross only where its whole width fits.
    OneWay,
    /// It can be crossed only from the second cell.
    OneWayBack,
}

/// The edges round one cell.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sides {
    pub(crate) no_exit: Dirs,
    pub(crate) no_entry: Dirs,
}

impl Sides {
    pub(crate) const OPEN: Self = Self { no_exit: Dirs::NONE, no_entry: Dirs::NONE };

    #[inline]
    pub(crate) fn walled(sides: Dirs) -> Self {
        Self { no_exit: sides, no_entry: sides }
    }

    /// The sides that are barred either way.
    #[inline]
    pub(crate) fn fenced(self) -> Dirs {
        self.no_exit.or(self.no_entry)
    }

    /// The sides by which one can leave, and not come back.
    #[inline]
    pub(crate) fn ledges(self) -> Dirs {
        self.no_entry.minus(self.no_exit)
    }

    /// Bars all that either bars.
    pub(crate) fn or(self, other: Self) -> Self {
        Self { no_exit: self.no_exit.or(other.no_exit), no_entry: self.no_entry.or(other.no_entry) }
    }

    pub(crate) fn edge(self, side: Dir) -> Edge {
        match (self.no_exit.has(side), self.no_entry.has(side)) {
            (false, false) => Edge::Open,
            (true, true) => Edge::Wall,
            (false, true) => Edge::OneWay,
            (true, false) => Edge::OneWayBack,
        }
    }

    pub(crate) fn with(self, side: Dir, edge: Edge) -> Self {
        Self {
            no_exit: self.no_exit.without(side).with_if(side, matches!(edge, Edge::Wall | Edge::OneWayBack)),
            no_entry: self.no_entry.without(side).with_if(side, matches!(edge, Edge::Wall | Edge::OneWay)),
        }
    }

    /// One of them, as it is to the cell beyond it.
    pub(crate) fn across(self, side: Dir) -> Self {
        Self::OPEN.with(side.opposite(), self.edge(side).reversed())
    }
}

impl Edge {
    /// This edge as it is met from the other cell: `OneWay` and `OneWayBack` swap.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::OneWay => Self::OneWayBack,
            Self::OneWayBack => Self::OneWay,
            other => other,
        }
    }
}

/// The side that two cells share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Border([Cell; 2]);

impl Border {
    pub(crate) fn between(a: Cell, b: Cell) -> Self {
        Self([a.min(b), a.max(b)])
    }

    pub(crate) fn first(self) -> Cell {
        self.0[0]
    }
}
