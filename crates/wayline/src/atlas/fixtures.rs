//! Fixtures in the floors' numbers, and their copies on the grid.
//!
//! Invariant: the grid has as much of each as lies on its pages.

use super::ChunkId;
use crate::{
    Fixture, FixtureId, FloorCell, FloorId, Grid, GridError, Link,
    space::{AtlasPages, Cell},
};
use glam::UVec2;
use std::{collections::BTreeMap, sync::Arc};

/// A [`Fixture`] of an [`Atlas`](super::Atlas).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct FloorFixture {
    /// What its cells count from. The second is for a link's exit.
    origins: [FloorCell; 2],
    fixture: Fixture,
}

impl FloorFixture {
    /// A fixture whose cells are offsets from `origin`.
    pub fn new(origin: FloorCell, fixture: Fixture) -> Self {
        Self { origins: [origin; 2], fixture }
    }

    /// A link that leads only from `from` to `to`, on any floors. It costs as much as `cost` steps over open ground.
    pub fn one_way(from: FloorCell, to: FloorCell, cost: u16) -> Self {
        Self { origins: [from, to], fixture: Fixture::Link(Link::one_way(UVec2::ZERO, UVec2::ZERO).with_cost(cost)) }
    }

    /// A link that leads both ways between `a` and `b`, on any floors. It costs as much as `cost` steps over open
    /// ground.
    pub fn two_way(a: FloorCell, b: FloorCell, cost: u16) -> Self {
        Self { origins: [a, b], fixture: Fixture::Link(Link::two_way(UVec2::ZERO, UVec2::ZERO).with_cost(cost)) }
    }

    fn on_grid(&self, pages: &AtlasPages) -> Option<Fixture> {
        let [origin, far] = self.origins;
        let place = |cell: UVec2| pages.cell(origin.plus(cell)).map(Cell::xy);
        let all = |cells: &[UVec2]| -> Vec<UVec2> { cells.iter().copied().filter_map(place).collect() };
        Some(match self.fixture {
            Fixture::Obstacle(ref cells, terrain) => Fixture::Obstacle(all(cells), terrain),
            Fixture::ClosedDoor(ref cells, terrain) => Fixture::ClosedDoor(all(cells), terrain),
            Fixture::Edge(from, to, edge) => Fixture::Edge(place(from)?, place(to)?, edge),
            Fixture::ClosedEdge(from, to, lock) => Fixture::ClosedEdge(place(from)?, place(to)?, lock),
            Fixture::Doorway(ref cells, lock) => Fixture::Doorway(all(cells), lock),
            Fixture::EdgeDoorway(from, to, lock) => Fixture::EdgeDoorway(place(from)?, place(to)?, lock),
            Fixture::Area(ref cells, area) => Fixture::Area(Arc::from(all(cells)), area),
            Fixture::Link(link) => {
                let [from, to] = link.ends();
                Fixture::Link(link.with_ends([place(from)?, pages.cell(far.plus(to))?.xy()]))
            }
        })
    }
}

/// A fixture's chunk, if it has one, and its own id.
pub(super) type Source = (Option<ChunkId>, FixtureId);

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Anchors {
    /// Each with its id on the grid.
    fixtures: BTreeMap<Source, (FixtureId, FloorFixture)>,
    sources: BTreeMap<FixtureId, Source>,
    issued: u64,
}

impl Anchors {
    pub(super) fn source(&self, id: FixtureId) -> Option<Source> {
        self.sources.get(&id).copied()
    }

    pub(super) fn rename_floors(&mut self, mut rename: impl FnMut(FloorId) -> FloorId) {
        self.fixtures
            .values_mut()
            .flat_map(|(_, fixture)| &mut fixture.origins)
            .for_each(|origin| origin.floor = rename(origin.floor));
    }

    pub(super) fn set(
        &mut self,
        grid: &mut Grid,
        pages: &AtlasPages,
        changes: impl IntoIterator<Item = (Source, Option<FloorFixture>)>,
    ) -> Vec<(Source, GridError)> {
        let mut on_grid = Vec::new();
        for (source, fixture) in changes {
            let old = self.fixtures.remove(&source).map(|(id, _)| id);
            let Some(fixture) = fixture else {
                on_grid.extend(old.map(|id| (id, None)));
                old.and_then(|id| self.sources.remove(&id));
                continue;
            };
            self.issued += 1;
            let id = old.unwrap_or(FixtureId(self.issued));
            on_grid.push((id, fixture.on_grid(pages)));
            self.sources.insert(id, source);
            self.fixtures.insert(source, (id, fixture));
        }
        self.place(grid, on_grid)
    }

    /// For a new grid.
    pub(super) fn place_all(&mut self, grid: &mut Grid, pages: &AtlasPages) -> Vec<(Source, GridError)> {
        let on_grid = self.fixtures.values().map(|(id, fixture)| (*id, fixture.on_grid(pages))).collect();
        self.place(grid, on_grid)
    }

    fn place(&self, grid: &mut Grid, on_grid: Vec<(FixtureId, Option<Fixture>)>) -> Vec<(Source, GridError)> {
        let refused = grid.set_fixtures(on_grid);
        refused.iter().for_each(|&(id, _)| grid.remove_fixture(id));
        refused.into_iter().filter_map(|(id, error)| Some((self.source(id)?, error))).collect()
    }

    /// What it takes to have those of a chunk as they are now. `None` stands for one that is not loaded.
    pub(super) fn changes_for(
        &self,
        id: ChunkId,
        chunk: Option<(FloorCell, &Grid)>,
    ) -> Vec<(Source, Option<FloorFixture>)> {
        let known = self.fixtures.range((Some(id), FixtureId(0))..=(Some(id), FixtureId(u64::MAX)));
        let is_gone = |own: FixtureId| chunk.is_none_or(|(_, grid)| grid.fixture(own).is_none());
        let gone = known.map(|(&source, _)| source).filter(|&(_, own)| is_gone(own)).map(|source| (source, None));
        let new = chunk.into_iter().flat_map(|(corner, grid)| {
            let is_new = move |&(&own, fixture): &(&FixtureId, &Fixture)| {
                self.fixtures
                    .get(&(Some(id), own))
                    .is_none_or(|(_, old)| (old.origins[0], &old.fixture) != (corner, fixture))
            };
            let new = grid.fixtures.placed.iter().filter(is_new);
            new.map(move |(&own, fixture)| ((Some(id), own), Some(FloorFixture::new(corner, fixture.clone()))))
        });
        gone.chain(new).collect()
    }
}
