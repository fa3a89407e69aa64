//! What stands on the ground and can be taken away again: obstacles, closed doors and links.

use super::{Grid, Revision};
use crate::{
    FixtureId, GridError, Terrain,
    limits::MAX_LINKS,
    space::{BlockCounts, Cell, CellMap, Cost, Hop, Links},
    tables::Change,
};
use glam::UVec2;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// Something placed on a grid with [`Grid::place_fixture`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Fixture {
    /// Gives cells another terrain. Where several overlap, the dearest counts.
    Obstacle(Vec<UVec2>, Terrain),
    /// Routes lead through these cells, but walkers wait before them until the fixture is removed.
    /// A terrain, if given, lies there as an obstacle's does, and so decides which profiles may use the door.
    ClosedDoor(Vec<UVec2>, Option<Terrain>),
    /// A portal or a stair.
    Link(Link),
}

/// A way between any two cells. It works for every unit that can stand on both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[must_use]
pub struct Link {
    from: UVec2,
    to: UVec2,
    cost: u16,
    ways: Ways,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "bevy_reflect", derive(bevy_reflect::Reflect))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Ways {
    One,
    Two,
}

impl Link {
    /// From one cell to another, at the cost of one step.
    pub fn one_way(from: impl Into<UVec2>, to: impl Into<UVec2>) -> Self {
        Self { from: from.into(), to: to.into(), cost: 1, ways: Ways::One }
    }

    /// There and back, at the cost of one step.
    pub fn two_way(a: impl Into<UVec2>, b: impl Into<UVec2>) -> Self {
        Self { ways: Ways::Two, ..Self::one_way(a, b) }
    }

    /// Costs as much, and takes as long, as so many steps over open ground.
    pub fn with_cost(self, cost: u16) -> Self {
        Self { cost, ..self }
    }

    fn hops(self, id: FixtureId) -> impl Iterator<Item = Hop> {
        let [from, to] = [self.from, self.to].map(|at| Cell::new(at.x, at.y));
        let hop = Hop { from, to, cost: Cost::STRAIGHT * self.cost.into(), id };
        let back = (self.ways == Ways::Two).then_some(Hop { from: to, to: from, ..hop });
        [hop].into_iter().chain(back).filter(|hop| hop.from != hop.to)
    }
}

impl Fixture {
    fn cells(&self) -> SmallVec<[UVec2; 4]> {
        match self {
            Self::Obstacle(cells, _) | Self::ClosedDoor(cells, _) => cells[..].into(),
            Self::Link(link) => [link.from, link.to][..].into(),
        }
    }

    fn terrain(&self) -> Option<Terrain> {
        match *self {
            Self::Obstacle(_, terrain) => Some(terrain),
            Self::ClosedDoor(_, terrain) => terrain,
            Self::Link(_) => None,
        }
    }
}

/// A cell that has fixtures with a terrain.
#[derive(Clone)]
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
pub(crate) struct Fixtures {
    pub(super) placed: BTreeMap<FixtureId, Fixture>,
    stacks: CellMap<Stack>,
    doors: CellMap<SmallVec<[FixtureId; 1]>>,
    /// Of the cells of `doors`. `None` until there has been one.
    door_counts: Option<BlockCounts>,
    /// Tells each closing of a door from its last.
    closings: BTreeMap<FixtureId, Revision>,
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

    #[inline]
    pub(crate) fn has_doors(&self) -> bool {
        !self.doors.is_empty()
    }

    /// True only if no closed door is in the box from one cell to another.
    #[inline]
    pub(crate) fn has_no_door_between(&self, min: Cell, max: Cell) -> bool {
        self.door_counts.as_ref().is_none_or(|counts| counts.has_none_between(min, max))
    }

    pub(crate) fn closed_on(&self, door: FixtureId) -> Option<Revision> {
        self.closings.get(&door).copied()
    }

    pub(crate) fn cells_of(&self, id: FixtureId) -> SmallVec<[UVec2; 4]> {
        self.placed.get(&id).map(Fixture::cells).unwrap_or_default()
    }

    pub(crate) fn door(&self, cell: Cell) -> Option<FixtureId> {
        self.doors.get(&cell)?.iter().copied().min()
    }
}

/// Where fixtures have come or gone in the records, and the grid has yet to follow.
#[derive(Default)]
struct Touched {
    cells: Vec<Cell>,
    link_ends: Vec<(Cell, Change)>,
}

impl Grid {
    /// Puts a fixture on the grid, in place of any with the same id. After an error, nothing has changed.
    pub fn place_fixture(&mut self, id: FixtureId, fixture: Fixture) -> Result<(), GridError> {
        self.set_fixtures([(id, Some(fixture))]).pop().map_or(Ok(()), |(_, error)| Err(error))
    }

    /// Takes a fixture away, if it is there, and lays bare what was beneath it.
    pub fn remove_fixture(&mut self, id: FixtureId) {
        _ = self.set_fixtures([(id, None)]);
    }

    /// Places many fixtures in order, or with `None` removes them, faster than one at a time.
    /// Returns those that it refused, with the reasons.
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
        self.restack(&touched);
        refused
    }

    /// Enters a fixture in the records.
    fn put(&mut self, id: FixtureId, fixture: Fixture, touched: &mut Touched) -> Result<(), GridError> {
        let old = self.fixtures.placed.get(&id);
        if old == Some(&fixture) {
            return Ok(());
        }
        let cells: Vec<Cell> = fixture.cells().into_iter().map(|cell| self.checked(cell)).collect::<Result<_, _>>()?;
        let adds_link = matches!(fixture, Fixture::Link(_)) && !matches!(old, Some(Fixture::Link(_)));
        if adds_link && self.fixtures.link_count == MAX_LINKS {
            return Err(GridError::TooManyLinks);
        }
        self.lift(id, touched);
        let size = self.size();
        let Fixtures { placed, stacks, doors, door_counts, closings, link_count, links } = &mut self.fixtures;
        if matches!(fixture, Fixture::ClosedDoor(..)) {
            closings.insert(id, self.history.now());
        }
        for &cell in &cells {
            if let Some(terrain) = fixture.terrain() {
                let beneath = self.terrain[self.view.ground.lattice.index(cell)];
                stacks.entry(cell).or_insert(Stack { beneath, covers: SmallVec::new() }).covers.push((id, terrain));
            }
            if matches!(fixture, Fixture::ClosedDoor(..)) {
                if !doors.contains_key(&cell) {
                    door_counts.get_or_insert_with(|| BlockCounts::new(size)).insert(cell);
                }
                doors.entry(cell).or_default().push(id);
            }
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
        touched.link_ends.extend(self.link_ends_of(id, Change::Cheaper));
        Ok(())
    }

    /// The fixture with this id.
    pub fn fixture(&self, id: FixtureId) -> Option<&Fixture> {
        self.fixtures.placed.get(&id)
    }

    /// A cell's terrain without its fixtures, which is what [`Grid::set`] changes.
    pub fn beneath(&self, cell: impl Into<UVec2>) -> Option<Terrain> {
        let cell = self.lattice().cell(cell.into())?;
        self.fixtures.stacks.get(&cell).map(|stack| stack.beneath).or_else(|| self.get(cell.xy()))
    }

    fn link_ends_of(&self, id: FixtureId, change: Change) -> SmallVec<[(Cell, Change); 4]> {
        let Some(Fixture::Link(link)) = self.fixture(id) else { return SmallVec::new() };
        [link.from, link.to].into_iter().map(|at| (Cell::new(at.x, at.y), change)).collect()
    }

    /// Takes a fixture out of the records.
    fn lift(&mut self, id: FixtureId, touched: &mut Touched) {
        touched.link_ends.extend(self.link_ends_of(id, Change::Dearer));
        let Fixtures { placed, stacks, doors, door_counts, closings, link_count, links } = &mut self.fixtures;
        closings.remove(&id);
        let Some(fixture) = placed.remove(&id) else { return };
        let cells: Vec<Cell> = fixture.cells().iter().map(|at| Cell::new(at.x, at.y)).collect();
        for cell in &cells {
            if let Some(stack) = stacks.get_mut(cell) {
                stack.covers.retain(|cover| cover.0 != id);
            }
            if let Some(ids) = doors.get_mut(cell) {
                ids.retain(|door| *door != id);
                if ids.is_empty() {
                    doors.remove(cell);
                    door_counts.iter_mut().for_each(|counts| counts.remove(*cell));
                }
            }
        }
        if let Fixture::Link(link) = fixture {
            link.hops(id).for_each(|hop| links.remove(hop));
            *link_count -= 1;
        }
        touched.cells.extend(cells);
    }

    fn restack(&mut self, Touched { cells, link_ends }: &Touched) {
        let mut edits = Vec::new();
        for &cell in cells {
            self.history.record(cell);
            if let Some(stack) = self.fixtures.stacks.get(&cell) {
                edits.push((cell, stack.top()));
                if stack.covers.is_empty() {
                    self.fixtures.stacks.remove(&cell);
                }
            }
        }
        self.write(&edits, link_ends);
    }
}
