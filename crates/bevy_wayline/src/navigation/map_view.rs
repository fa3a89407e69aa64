//! Questions about one map.

use super::Finder;
use crate::{
    fixtures::PlacedFixtures,
    maps::{MapCell, MapCrowd, NavFrame, NavWorld},
};
use bevy::prelude::*;
use std::sync::LazyLock;
use wayline::{Atlas, Grid, Moves, Overlay, PathError, PathQuery, Route, Terrain, Tiling, Work};

/// Answers questions about one map. Get it from [`Navigation`](super::Navigation).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn target_on(navigation: &Navigation, archer: UVec2, cell: UVec2) -> Option<Entity> {
///     let map = navigation.only_map()?;
///     map.occupant(cell).filter(|_| map.line_of_sight(archer, cell))
/// }
/// ```
#[derive(Clone, Copy)]
pub struct MapView<'a> {
    pub(super) map: Entity,
    pub(super) grid: Option<&'a Grid>,
    pub(super) frame: &'a NavFrame,
    pub(super) nav_world: NavWorld<'a>,
    pub(super) crowd: Option<&'a MapCrowd>,
    pub(super) fixtures: &'a PlacedFixtures,
    pub(super) finder: &'a Finder,
}

impl<'a> MapView<'a> {
    /// The map's entity.
    pub fn entity(&self) -> Entity {
        self.map
    }

    /// The map's grid. For a map of chunks, this grid has no cells: use [`MapView::terrain`] instead.
    pub fn grid(&self) -> &'a Grid {
        static NO_GROUND: LazyLock<Atlas> = LazyLock::new(|| Atlas::new(Moves::Four, Tiling::Square));
        self.grid.unwrap_or_else(|| NO_GROUND.grid())
    }

    /// Where the map's cells are in the world.
    pub fn frame(&self) -> &'a NavFrame {
        self.frame
    }

    /// A cell's terrain, with any obstacle on it, or `None` where no ground is loaded.
    pub fn terrain(&self, cell: impl Into<IVec2>) -> Option<Terrain> {
        self.nav_world.grid().get(self.place(cell.into().as_uvec2())?)
    }

    /// A cell's terrain as a team last saw it, or `None` if it is still under that team's [`NavFog`](crate::NavFog).
    pub fn known(&self, team: u32, cell: impl Into<IVec2>) -> Option<Terrain> {
        self.nav_world.grid().known(Overlay::Team(team), self.place(cell.into().as_uvec2())?)
    }

    /// The [`Solid`](crate::Solid) unit that stands on `cell` or is entering it. If there is none, the solid unit that
    /// is still leaving the cell.
    pub fn occupant(&self, cell: impl Into<UVec2>) -> Option<Entity> {
        let crowd = self
            .crowd
            .filter(|crowd| matches!(self.nav_world, NavWorld::Map(..)) || crowd.is_for(self.nav_world.grid()))?;
        crowd.entity(crowd.occupant(self.place(cell.into())?)?)
    }

    /// The route for any query. It may lead over linked maps.
    pub fn find(&self, query: &PathQuery) -> Result<Route, PathError> {
        self.search(&self.nav_world.place_query(self.map, query))
    }

    /// Whether no wall, edge or closed door lies between two cells. Water hides nothing; for other rules, see
    /// [`Grid::line_of_sight`].
    pub fn line_of_sight(&self, from: impl Into<UVec2>, to: impl Into<UVec2>) -> bool {
        let ends = self.place(from.into()).zip(self.place(to.into()));
        ends.is_some_and(|(from, to)| self.nav_world.grid().sees(from, to))
    }

    /// Whether `query` would have no route if the cells in `walls` were walls. The map is not changed.
    pub fn would_cut(&self, walls: impl IntoIterator<Item = UVec2>, query: &PathQuery) -> bool {
        let walls = walls.into_iter().filter_map(|cell| self.place(cell));
        self.nav_world.grid().would_cut(walls, &self.nav_world.place_query(self.map, query))
    }

    /// Where one of its cells is on the navigation world's grid.
    pub(super) fn place(&self, cell: UVec2) -> Option<UVec2> {
        self.nav_world.place(MapCell::from_unsigned(self.map, cell))
    }

    /// From a cell of the navigation world's grid.
    pub(super) fn query(&self, start: UVec2, goals: impl IntoIterator<Item = MapCell>) -> PathQuery {
        let is_here = |goal: &MapCell| goal.map == self.map || matches!(self.nav_world, NavWorld::Atlas(_));
        self.nav_world.query(start, &goals.into_iter().filter(is_here).collect::<Vec<_>>())
    }

    /// For a query on the navigation world's grid.
    pub(super) fn search(&self, query: &PathQuery) -> Result<Route, PathError> {
        Ok(self.nav_world.name_route(self.search_grid(query)?))
    }

    /// The end of the cheapest route to a wanted cell of the grid, if looking at so many cells finds one.
    pub(super) fn seek(&self, query: &PathQuery, is_wanted: impl FnMut(UVec2) -> bool, most: Work) -> Option<UVec2> {
        Some(
            self.finder
                .lend(|finder| finder.find_nearest_within(self.nav_world.grid(), query, is_wanted, most))?
                .ok()?
                .end(),
        )
    }

    /// Like `search`, with a route in that grid's numbers.
    pub(super) fn search_grid(&self, query: &PathQuery) -> Result<Route, PathError> {
        self.finder.lend(|finder| finder.find(self.nav_world.grid(), query))
    }
}
