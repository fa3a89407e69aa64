//! What stands on the ground and can be taken away again: obstacles, edges, doors, links and areas.

use super::{
    Grid,
    doors::{Doors, Doorway},
    doorways::Lock,
    edges::Cover,
    edits::Edits,
};
use crate::{
    AreaId, Edge, FixtureId, GridError, Terrain,
    limits::MAX_LINKS,
    space::{Cell, CellMap, Cost, Hop, HopKind, Links, Sides},
    tables::Change,
};
use glam::UVec2;
use smallvec::SmallVec;
use std::{collections::BTreeMap, sync::Arc};

/// Something placed on a grid with [`Grid::place_fixture`].
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Fixture {
    /// Covers these cells with a terrain. Where obstacles overlap, the most costly terrain counts.
    Obstacle(Vec<UVec2>, Terrain),
    /// A closed door. Routes lead through these cells, but agents wait in front of them until the fixture is removed.
    ///
    /// The terrain, if given, covers the cells as an obstacle does. A wall terrain therefore locks the door to the
    /// profiles that cannot cross it. Profiles that can cross it still pay for any obstacle on the same cells.
    ClosedDoor(Vec<UVec2>, Option<Terrain>),
    /// A portal or a stair.
    Link(Link),
    /// A thin wall or a ledge between two cells that share a side. Where several overlap, a direction is blocked if any
    /// of them blocks it.
    Edge(UVec2, UVec2, Edge),
    /// A closed door between two cells that share a side. The terrain, if given, locks the door to the profiles that
    /// treat that terrain as a wall.
    ClosedEdge(UVec2, UVec2, Option<Terrain>),
    /// The cells of a door, whether it is open or closed. A doorway separates [rooms](Grid::room), and may have a lock.
    Doorway(Vec<UVec2>, Lock),
    /// Like `Doorway`, for a door between two cells that share a side.
    EdgeDoorway(UVec2, UVec2, Lock),
    /// Cells of an area that profiles [keep out of](crate::Profile::keeping_out_of) or
    /// [in](crate::Profile::keeping_in). Several fixtures may add to one area. Cells that are off the grid are skipped.
    Area(Arc<[UVec2]>, AreaId),
}

/// A portal or a stair between any two cells. It works for every agent that can stand on both cells.
///
/// ```
/// # use wayline::{Fixture, FixtureId, Grid, Link, Moves};
/// let mut grid = Grid::from_picture(".#.", Moves::Four)?;
/// grid.place_fixture(FixtureId(0), Fixture::Link(Link::one_way((0, 0), (2, 0))))?;
/// assert!(grid.is_reachable((0, 0), (2, 0)) && !grid.is_reachable((2, 0), (0, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[must_use]
pub struct Link {
    from: UVec2,
    to: UVec2,
    cost: u16,
    ways: Ways,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Ways {
    One,
    Two,
}

impl Link {
    /// A link that leads only from `from` to `to`, at the cost of one step.
    pub fn one_way(from: impl Into<UVec2>, to: impl Into<UVec2>) -> Self {
        Self { from: from.into(), to: to.into(), cost: 1, ways: Ways::One }
    }

    /// A link that leads both ways between `a` and `b`, at the cost of one step.
    pub fn two_way(a: impl Into<UVec2>, b: impl Into<UVec2>) -> Self {
        Self { ways: Ways::Two, ..Self::one_way(a, b) }
    }

    /// Makes the link cost as much, and take as long, as `cost` steps over open ground.
    pub fn with_cost(self, cost: u16) -> Self {
        Self { cost, ..self }
    }

    pub(crate) fn ends(self) -> [UVec2; 2] {
        [self.from, self.to]
    }

    pub(crate) fn with_ends(self, [from, to]: [UVec2; 2]) -> Self {
        Self { from, to, ..self }
    }

    fn hops(self, id: FixtureId) -> impl Iterator<Item = Hop> {
        let [from, to] = [self.from, self.to].map(|at| Cell::new(at.x, at.y));
        let hop = Hop { from, to, cost: Cost::STRAIGHT * self.cost.into(), kind: HopKind::Link(id) };
        let back = (self.ways == Ways::Two).then_some(Hop { from: to, to: from, ..hop });
        [hop].into_iter().chain(back).filter(|hop| hop.from != hop.to)
    }
}

impl Fixture {
    /// Those that must be on the grid.
    fn cells(&self) -> SmallVec<[UVec2; 4]> {
        match self {
            Self::Obstacle(cells, _) | Self::ClosedDoor(cells, _) | Self::Doorway(cells, _) => cells[..].into(),
            Self::Area(..) => SmallVec::new(),
            Self::Link(link) => link.ends()[..].into(),
            &Self::Edge(from, to, _) | &Self::ClosedEdge(from, to, _) | &Self::EdgeDoorway(from, to, _) => {
                [from, to][..].into()
            }
        }
    }

    fn terrain(&self) -> Option<Terrain> {
        match *self {
            Self::Obstacle(_, terrain) => Some(terrain),
            Self::ClosedDoor(_, terrain) => terrain,
            _ => None,
        }
    }

    /// What it puts between its two cells, and whom that bars if not everyone.
    fn edge(&self) -> Option<(Edge, Option<Terrain>)> {
        match *self {
            Self::Edge(_, _, edge) => Some((edge, None)),
            Self::ClosedEdge(_, _, lock @ Some(_)) => Some((Edge::Wall, lock)),
            _ => None,
        }
    }

    fn is_on_edge(&self) -> bool {
        matches!(self, Self::Edge(..) | Self::ClosedEdge(..) | Self::EdgeDoorway(..))
    }
}

/// A cell that has fixtures with a terrain.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Stack {
    beneath: Terrain,
    covers: SmallVec<[(FixtureId, Terrain); 1]>,
}

impl Stack {
    fn top(&self) -> Terrain {
        self.covers.iter().map(|&(_, terrain)| terrain).max().unwrap_or(self.beneath)
    }
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Fixtures {
    pub(crate) placed: BTreeMap<FixtureId, Fixture>,
    stacks: CellMap<Stack>,
    pub(crate) doors: Doors,
    link_count: usize,
    pub(crate) links: Links,
}

impl Fixtures {
    /// Notes new ground on a cell, and returns what the cell then is.
    pub(super) fn set_beneath(&mut self, cell: Cell, terrain: Terrain) -> Terrain {
        self.stacks.get_mut(&cell).map_or(terrain, |stack| {
            stack.beneath = terrain;
            stack.top()
        })
    }

    /// The fixtures that give a cell a terrain, each with that terrain.
    pub(super) fn covers(&self, cell: Cell) -> &[(FixtureId, Terrain)] {
        self.stacks.get(&cell).map_or(&[], |stack| &stack.covers)
    }

    pub(super) fn on_edges(&self) -> Vec<(FixtureId, Fixture)> {
        self.placed
            .iter()
            .filter(|(_, fixture)| fixture.is_on_edge())
            .map(|(&id, fixture)| (id, fixture.clone()))
            .collect()
    }
}

/// Where fixtures have come or gone in the records, and the grid has yet to follow.
#[derive(Default)]
struct Touched {
    cells: Vec<Cell>,
    edits: Edits,
}

impl Grid {
    /// Puts a fixture on the grid, in place of any with the same id. After an error, nothing has changed.
    pub fn place_fixture(&mut self, id: FixtureId, fixture: Fixture) -> Result<(), GridError> {
        self.set_fixtures([(id, Some(fixture))]).pop().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Removes the fixture `id`, if it is there. Its cells go back to the terrain that was beneath it.
    pub fn remove_fixture(&mut self, id: FixtureId) {
        _ = self.set_fixtures([(id, None)]);
    }

    /// Places many fixtures in order, or with `None` removes them, faster than one at a time. Returns the fixtures that
    /// it refused, with the reasons.
    #[must_use]
    pub fn set_fixtures(
        &mut self,
        changes: impl IntoIterator<Item = (FixtureId, Option<Fixture>)>,
    ) -> Vec<(FixtureId, GridError)> {
        let (mut touched, mut refused) = (Touched::default(), Vec::new());
        for (id, fixture) in changes {
            match fixture {
                Some(fixture) => refused.extend(self.put(id, fixture, &mut touched).err().map(|error| (id, error))),
                None => self.lift(id, &mut touched),
            }
        }
        self.restack(touched);
        refused
    }

    /// Enters a fixture in the records.
    fn put(&mut self, id: FixtureId, fixture: Fixture, touched: &mut Touched) -> Result<(), GridError> {
        let old = self.fixtures.placed.get(&id);
        if old == Some(&fixture) {
            return Ok(());
        }
        let cells: Vec<Cell> = fixture.cells().into_iter().map(|cell| self.checked(cell)).collect::<Result<_, _>>()?;
        let side = fixture.is_on_edge().then(|| self.checked_side(cells[0].xy(), cells[1].xy())).transpose()?;
        let adds_link = matches!(fixture, Fixture::Link(_)) && !matches!(old, Some(Fixture::Link(_)));
        if adds_link && self.fixtures.link_count == MAX_LINKS {
            return Err(GridError::TooManyLinks);
        }
        // An area that is only redrawn changes no more than the cells that differ.
        if !matches!((old, &fixture), (Some(Fixture::Area(_, before)), Fixture::Area(_, area)) if before == area) {
            self.lift(id, touched);
        }
        match (&fixture, side) {
            (Fixture::Area(cells, area), _) => self.put_area(*area, id, cells, &mut touched.edits),
            (&Fixture::Doorway(_, lock), _) => {
                cells.iter().for_each(|&cell| self.hang(id, cell, None, lock, &mut touched.edits))
            }
            (&Fixture::EdgeDoorway(.., lock), Some((_, side))) => {
                self.hang(id, cells[0], Some(side), lock, &mut touched.edits);
                self.hang(id, cells[1], Some(side.opposite()), lock, &mut touched.edits);
            }
            _ => {}
        }
        let size = self.size();
        if let Some(((edge, lock), (_, side))) = fixture.edge().zip(side) {
            let sides = Sides::OPEN.with(side, edge);
            for (cell, sides) in [(cells[0], sides), (cells[1], sides.across(side))] {
                self.surface.edges.cover(size, cell, Cover { id, sides, lock });
                self.note_sides(cell, &mut touched.edits);
            }
        }
        let Fixtures { placed, stacks, doors, link_count, links } = &mut self.fixtures;
        match fixture {
            Fixture::ClosedDoor(..) => doors.close(id, Doorway::Cells(cells.clone()), size, self.history.now()),
            Fixture::ClosedEdge(..) => doors.close(id, Doorway::Between(cells[0], cells[1]), size, self.history.now()),
            _ => {}
        }
        for (&cell, terrain) in cells.iter().zip(fixture.terrain().into_iter().cycle()) {
            let beneath = self.surface.terrain.get(cell);
            stacks.entry(cell).or_insert(Stack { beneath, covers: SmallVec::new() }).covers.push((id, terrain));
        }
        if let Fixture::Link(link) = fixture {
            for hop in link.hops(id) {
                links.insert(hop, &self.view.ground.lattice);
                self.history.record(hop.from);
                self.history.record_opening(hop.from);
            }
            *link_count += 1;
        }
        placed.insert(id, fixture);
        touched.cells.extend(cells);
        touched.edits.link_ends.extend(self.link_ends_of(id, Change::Cheaper));
        Ok(())
    }

    /// The fixture with this id.
    pub fn fixture(&self, id: FixtureId) -> Option<&Fixture> {
        self.fixtures.placed.get(&id)
    }

    /// A cell's terrain without its fixtures, which is what [`Grid::set`] changes.
    pub fn beneath(&self, cell: impl Into<UVec2>) -> Option<Terrain> {
        self.existing(cell.into()).map(|cell| self.terrain_beneath(cell))
    }

    #[inline]
    pub(super) fn terrain_beneath(&self, cell: Cell) -> Terrain {
        self.fixtures.stacks.get(&cell).map_or_else(|| self.surface.terrain.get(cell), |stack| stack.beneath)
    }

    fn link_ends_of(&self, id: FixtureId, change: Change) -> SmallVec<[(Cell, Change); 4]> {
        let Some(Fixture::Link(link)) = self.fixture(id) else { return SmallVec::new() };
        [link.from, link.to].into_iter().map(|at| (Cell::new(at.x, at.y), change)).collect()
    }

    /// Takes a fixture out of the records.
    fn lift(&mut self, id: FixtureId, touched: &mut Touched) {
        touched.edits.link_ends.extend(self.link_ends_of(id, Change::Dearer));
        self.fixtures.doors.open(id);
        let Some(fixture) = self.fixtures.placed.remove(&id) else { return };
        let cells: Vec<Cell> = fixture.cells().iter().map(|at| Cell::new(at.x, at.y)).collect();
        if let Fixture::Area(_, area) = fixture {
            self.put_area(area, id, &[], &mut touched.edits);
        }
        for &cell in &cells {
            self.unhang(id, cell, &mut touched.edits);
            if let Some(stack) = self.fixtures.stacks.get_mut(&cell) {
                stack.covers.retain(|cover| cover.0 != id);
            }
            if self.surface.edges.uncover(cell, id) {
                self.note_sides(cell, &mut touched.edits);
                self.history.record_opening(cell);
            }
        }
        if let Fixture::Link(link) = fixture {
            link.hops(id).for_each(|hop| self.fixtures.links.remove(hop));
            self.fixtures.link_count -= 1;
        }
        touched.cells.extend(cells);
    }

    fn put_behind_lock(&mut self, cell: Cell, edits: &mut Edits) {
        let covers = self.fixtures.covers(cell);
        let is_lock = |cover: &(FixtureId, Terrain)| {
            cover.1.is_wall() && matches!(self.fixture(cover.0), Some(Fixture::ClosedDoor(..)))
        };
        let has_lock = covers.len() > 1 && covers.iter().any(is_lock);
        let top = covers.iter().map(|cover| cover.1).max().filter(|_| has_lock);
        let behind = top.and_then(|top| covers.iter().map(|cover| cover.1).filter(|&terrain| terrain != top).max());
        let old = match behind {
            Some(terrain) => self.surface.behind_locks.insert(cell, terrain),
            None => self.surface.behind_locks.remove(&cell),
        };
        edits.cells.extend((old != behind).then_some(cell));
    }

    fn restack(&mut self, Touched { cells, mut edits }: Touched) {
        for cell in cells {
            self.history.record(cell);
            self.put_behind_lock(cell, &mut edits);
            self.follow_doors(cell, &mut edits);
            if let Some(stack) = self.fixtures.stacks.get(&cell) {
                let top = stack.top();
                if stack.covers.is_empty() {
                    self.fixtures.stacks.remove(&cell);
                }
                self.put_terrain(cell, top, &mut edits);
            }
        }
        self.commit(edits);
    }
}
