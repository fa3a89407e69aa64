//! Thin walls and ledges: the grid's own, and those of fixtures.

use super::{Grid, edits::Edits};
use crate::{
    Edge, FixtureId, GridError, Profile, Terrain,
    space::{Cell, CellMap, Counted, Dir, HashedLayer, Lattice, Sides},
};
use glam::UVec2;
use smallvec::SmallVec;

/// What one fixture does to a cell's sides.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Cover {
    pub(super) id: FixtureId,
    pub(super) sides: Sides,
    /// If so, it bars only those to whom this terrain is a wall.
    pub(super) lock: Option<Terrain>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Edges {
    /// `None` until there has been an edge of either sort.
    own: Option<HashedLayer<Sides>>,
    covers: CellMap<SmallVec<[Cover; 1]>>,
}

impl Edges {
    pub(super) fn have_been(&self) -> bool {
        self.own.is_some()
    }

    pub(super) fn checksum(&self) -> Option<u64> {
        self.own.as_ref().map(HashedLayer::checksum)
    }

    /// Without fixtures.
    #[inline]
    pub(super) fn beneath(&self, cell: Cell) -> Sides {
        self.own.as_ref().map_or(Sides::OPEN, |own| own.get(cell))
    }

    /// Those that bar everyone.
    #[inline]
    pub(super) fn on(&self, cell: Cell) -> Sides {
        self.beneath(cell).or(self.covered(cell, |lock| lock.is_none()))
    }

    #[inline]
    pub(super) fn locked_to(&self, profile: &Profile, cell: Cell) -> Sides {
        self.covered(cell, |lock| lock.is_some_and(|terrain| profile.traversability(terrain).weight == 0))
    }

    #[inline]
    fn covered(&self, cell: Cell, counts: impl Fn(Option<Terrain>) -> bool) -> Sides {
        let covers = self.covers.get(&cell).into_iter().flatten();
        covers.filter(|cover| counts(cover.lock)).fold(Sides::OPEN, |sides, cover| sides.or(cover.sides))
    }

    pub(super) fn is_covered(&self, cell: Cell) -> bool {
        self.covers.contains_key(&cell)
    }

    /// For a doorway on a side, which is an edge to some.
    pub(super) fn allow_for(&mut self, size: UVec2) {
        self.own_mut(size);
    }

    fn own_mut(&mut self, size: UVec2) -> &mut HashedLayer<Sides> {
        self.own.get_or_insert_with(|| HashedLayer::filled(size, Sides::OPEN))
    }

    pub(super) fn cover(&mut self, size: UVec2, cell: Cell, cover: Cover) {
        self.own_mut(size);
        self.covers.entry(cell).or_default().push(cover);
    }

    /// Returns whether the fixture was there.
    pub(super) fn uncover(&mut self, cell: Cell, id: FixtureId) -> bool {
        let Some(covers) = self.covers.get_mut(&cell) else { return false };
        let was_there = covers.iter().any(|cover| cover.id == id);
        covers.retain(|cover| cover.id != id);
        if covers.is_empty() {
            self.covers.remove(&cell);
        }
        was_there
    }

    pub(super) fn bytes(&self, counted: &mut Counted) -> usize {
        self.own.as_ref().map_or(0, |own| own.bytes(counted))
    }
}

impl Grid {
    /// Puts a thin wall or a ledge between two cells that share a side, or with [`Edge::Open`] takes it away.
    ///
    /// `to` may lie just off the grid, for when the grid is a chunk of an [`Atlas`](crate::Atlas).
    ///
    /// ```
    /// # use wayline::*;
    /// let mut grid = Grid::from_picture("...", Moves::Four)?;
    /// grid.set_edge((1, 0), (2, 0), Edge::OneWay)?;
    /// assert!(grid.is_reachable((0, 0), (2, 0)) && !grid.is_reachable((2, 0), (0, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn set_edge(&mut self, from: impl Into<UVec2>, to: impl Into<UVec2>, edge: Edge) -> Result<(), GridError> {
        self.set_edges([(from.into(), to.into(), edge)])
    }

    /// Changes many edges, faster than one at a time. After an error, nothing has changed.
    pub fn set_edges(&mut self, edges: impl IntoIterator<Item = (UVec2, UVec2, Edge)>) -> Result<(), GridError> {
        let checked = edges.into_iter().map(|(from, to, edge)| Ok((self.checked_side(from, to)?, edge)));
        let checked: Vec<_> = checked.collect::<Result<_, _>>()?;
        let mut edits = Edits::default();
        for ((cell, side), edge) in checked {
            self.put_sides(cell, self.surface.edges.beneath(cell).with(side, edge), &mut edits);
            if let Some(next) = self.lattice().neighbour(cell, side) {
                self.put_sides(
                    next,
                    self.surface.edges.beneath(next).with(side.opposite(), edge.reversed()),
                    &mut edits,
                );
            }
        }
        self.commit(edits);
        Ok(())
    }

    /// The edge between two cells, counting fixtures other than doors. `None` unless the cells share a side.
    pub fn edge(&self, from: impl Into<UVec2>, to: impl Into<UVec2>) -> Option<Edge> {
        let (cell, side) = self.checked_side(from.into(), to.into()).ok()?;
        Some(self.sides_of(cell).edge(side))
    }

    /// Lists once each edge that is not open, counting fixtures other than doors. A one-way edge is listed in the
    /// direction in which it can be crossed, so [`Edge::OneWayBack`] appears only where the second cell is off the
    /// grid.
    pub fn edges(&self) -> impl Iterator<Item = (UVec2, UVec2, Edge)> {
        self.list_edges(|cell| self.sides_of(cell))
    }

    /// The edges that the grid has without its fixtures.
    pub(super) fn edges_beneath(&self) -> impl Iterator<Item = (UVec2, UVec2, Edge)> {
        self.list_edges(|cell| self.surface.edges.beneath(cell))
    }

    fn list_edges(&self, sides: impl Fn(Cell) -> Sides) -> impl Iterator<Item = (UVec2, UVec2, Edge)> {
        let lattice = self.lattice();
        let cells = self.surface.edges.have_been().then(|| self.cells()).into_iter().flatten();
        cells.flat_map(move |cell| {
            let sides = sides(cell);
            sides.fenced().filter_map(move |side| {
                let is_first = match sides.edge(side) {
                    _ if lattice.neighbour(cell, side).is_none() => true,
                    Edge::Wall => cell < lattice.step(cell, side),
                    edge => edge == Edge::OneWay,
                };
                let next = lattice.tiling.from_axes(lattice.axes(cell) + side.offset()).as_uvec2();
                is_first.then(|| (cell.xy(), next, sides.edge(side)))
            })
        })
    }

    /// Those that bar everyone.
    pub(super) fn sides_of(&self, cell: Cell) -> Sides {
        let edges = &self.surface.edges;
        edges.on(cell).or(joined_sides(self.lattice(), cell, |cell| edges.on(cell)))
    }

    pub(super) fn checked_side(&self, from: UVec2, to: UVec2) -> Result<(Cell, Dir), GridError> {
        let cell = self.checked(from)?;
        Ok((cell, self.lattice().side_toward(cell, to).ok_or(GridError::NoEdge(from, to))?))
    }

    pub(super) fn put_sides(&mut self, cell: Cell, sides: Sides, edits: &mut Edits) {
        let (size, old) = (self.size(), self.surface.edges.beneath(cell));
        if old != sides {
            self.surface.edges.own_mut(size).replace(cell, sides);
            self.note_sides(cell, edits);
            if old.or(sides) != sides {
                self.history.record_opening(cell);
            }
        }
    }
}

/// A cell's sides with all that it or its neighbour says of each: the two may be of different chunks, or have been seen
/// at different times.
#[inline]
pub(super) fn joined_sides(lattice: &Lattice, cell: Cell, said_by: impl Fn(Cell) -> Sides) -> Sides {
    let own = said_by(cell);
    let of_side = |side: Dir| {
        let theirs = said_by(lattice.neighbour(cell, side)?).across(side.opposite());
        Some(theirs.or(Sides::OPEN.with(side, own.edge(side))))
    };
    lattice.sides().filter_map(of_side).fold(Sides::OPEN, Sides::or)
}
