//! Questions about one unit.

use super::MapView;
use crate::maps::{MapCell, NavWorld, floor_of};
use bevy::prelude::*;
use wayline::{MoveRange, PathError, PathQuery, Profile, Route, Work, crowd::WalkerId};

/// Answers questions about where one unit could go. Get it from `Navigation::unit`.
///
/// Answers use the unit's own profile and size, and what its team knows of the map. Routes start from the cell that the
/// unit stands on or is stepping to.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn cells_in_reach(navigation: &Navigation, hero: Entity) -> Option<usize> {
///     let range = navigation.unit(hero)?.avoiding_units().range(5.0).ok()?;
///     Some(range.cells().count())
/// }
/// ```
#[derive(Clone)]
#[must_use]
pub struct UnitView<'a> {
    pub(super) map: MapView<'a>,
    pub(super) walker: WalkerId,
    /// On the navigation world's grid, as are the avoided cells.
    pub(super) start: UVec2,
    pub(super) profile: Profile,
    pub(super) avoided: Vec<UVec2>,
}

impl<'a> UnitView<'a> {
    /// The map that it is on.
    pub fn map(&self) -> MapView<'a> {
        self.map
    }

    /// The cell that its routes start from.
    pub fn start(&self) -> UVec2 {
        self.map.nav_world.name(self.start).map_or(self.start, |at| at.cell.as_uvec2())
    }

    /// The turns that are left on the unit's route, including any detours round other units. The last is its
    /// destination.
    pub fn map_waypoints(&self) -> impl Iterator<Item = MapCell> + use<'a> {
        let (walker, nav_world) = (self.walker, self.map.nav_world);
        self.map
            .crowd
            .into_iter()
            .flat_map(move |crowd| crowd.way_ahead(walker).skip(1))
            .filter_map(move |cell| nav_world.name(cell))
    }

    /// The other units on this unit's map whose centres are within `range` cells of its centre, the nearest first.
    /// Units behind walls or under fog are included.
    pub fn units_within(&self, range: f32) -> impl Iterator<Item = Entity> + use<'a> {
        self.walkers_within(range).map(|(entity, _)| entity)
    }

    /// The units of [`units_within`](Self::units_within) that this unit can see, the nearest first. Walls, edges and
    /// closed doors between the two units' cells hide a unit. Water and other units do not.
    pub fn units_in_sight(&self, range: f32) -> impl Iterator<Item = Entity> + use<'a> {
        let MapView { nav_world, crowd, .. } = self.map;
        let cell_of = move |walker| Some(crowd?.state(walker)?.cell);
        let eye = cell_of(self.walker);
        let is_seen = move |other| eye.zip(cell_of(other)).is_some_and(|(from, to)| nav_world.grid().sees(from, to));
        self.walkers_within(range).filter(move |&(_, other)| is_seen(other)).map(|(entity, _)| entity)
    }

    fn walkers_within(&self, range: f32) -> impl Iterator<Item = (Entity, WalkerId)> + use<'a> {
        let (MapView { map, nav_world, crowd, .. }, walker) = (self.map, self.walker);
        crowd.into_iter().flat_map(move |crowd| {
            let is_on_map = move |&other: &WalkerId| {
                matches!(nav_world, NavWorld::Map(..))
                    || crowd.state(other).and_then(|state| nav_world.name(state.cell)).is_some_and(|at| at.map == map)
            };
            crowd
                .walkers_within(walker, range)
                .filter(is_on_map)
                .filter_map(|other| Some((crowd.entity(other)?, other)))
        })
    }

    /// Treats `cells` as blocked in this view's later searches.
    pub fn avoiding(mut self, cells: impl IntoIterator<Item = UVec2>) -> Self {
        self.avoided.extend(cells.into_iter().filter_map(|cell| self.map.place(cell)));
        self
    }

    /// Treats the cells of all other solid units as blocked in this view's later searches.
    pub fn avoiding_units(self) -> Self {
        self.avoiding_units_where(|_| true)
    }

    /// Treats the cells of the solid units for which `is_avoided` is true, such as enemies, as blocked in this view's
    /// later searches.
    pub fn avoiding_units_where(mut self, is_avoided: impl Fn(Entity) -> bool) -> Self {
        if let Some(crowd) = self.map.crowd {
            let others = crowd
                .occupied()
                .filter(|&(_, walker)| walker != self.walker && crowd.entity(walker).is_some_and(&is_avoided));
            self.avoided.extend(others.map(|(cell, _)| cell));
        }
        self
    }

    /// The route to a cell. [`PathRequest::along`](crate::PathRequest::along) makes the unit walk it.
    pub fn preview(&self, goal: impl Into<UVec2>) -> Result<Route, PathError> {
        self.preview_any([MapCell::from_unsigned(self.map.map, goal.into())])
    }

    /// The route to whichever of `goals` is the cheapest to reach, on any maps that are linked.
    pub fn preview_any(&self, goals: impl IntoIterator<Item = MapCell>) -> Result<Route, PathError> {
        self.map.search(&self.query(goals))
    }

    /// All cells of the unit's map that it can reach for a cost of `budget` or less. A step over open ground costs 1.
    pub fn range(&self, budget: f64) -> Result<MoveRange, PathError> {
        self.map.nav_world.range(&self.query([]), budget)
    }

    /// The unit's [range](Self::range) on `map`, which is its own map or is linked to it.
    pub fn range_on(&self, map: Entity, budget: f64) -> Result<MoveRange, PathError> {
        let range = self.range(budget)?;
        if map == self.map.map { Ok(range) } else { range.on_floor(floor_of(map)).ok_or(PathError::Unreachable) }
    }

    /// Whether any route leads to a cell.
    pub fn can_reach(&self, goal: impl Into<UVec2>) -> bool {
        !self.map.nav_world.grid().would_cut([], &self.query([MapCell::from_unsigned(self.map.map, goal.into())]))
    }

    /// Returns a function that tells, without a search, whether the unit can get onto a cell or beside it. The function
    /// ignores the cells that this view avoids.
    pub fn reachable(&self) -> impl Fn(MapCell) -> bool + use<'a> {
        let (nav_world, reachable) = (self.map.nav_world, self.map.nav_world.grid().reachable(&self.query([])).ok());
        move |at| reachable.as_ref().zip(nav_world.place(at)).is_some_and(|(reachable, cell)| reachable.adjoins(cell))
    }

    /// The cheapest cell to reach for which `is_wanted` is true, on the unit's map or any linked map. It searches
    /// outward and stops at the first match. So a match nearby is quick to find, but if there is no match, it searches
    /// every cell in reach.
    ///
    /// `is_wanted` is called only for cells that the unit could stand on. To find a tree or a rock, return true for the
    /// cells beside one.
    pub fn nearest(&self, mut is_wanted: impl FnMut(MapCell) -> bool) -> Option<MapCell> {
        let nav_world = self.map.nav_world;
        nav_world.name(self.map.seek(
            &self.outward(),
            |cell| nav_world.name(cell).is_some_and(&mut is_wanted),
            Work::UNLIMITED,
        )?)
    }

    /// Like [`cheapest`](Self::cheapest), for things that are looked up by cell. `None` if none is found within `most`.
    pub(crate) fn cheapest_nearby<T>(
        &self,
        range: f32,
        mut thing_on: impl FnMut(MapCell) -> Option<T>,
        refine: impl Fn(PathQuery) -> PathQuery,
        most: Work,
    ) -> Option<T> {
        let (nav_world, grid) = (self.map.nav_world, self.map.nav_world.grid());
        let reach = range.ceil() as i32 + i32::from(self.profile.size() / 2);
        let mut offsets: Vec<IVec2> =
            (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| ivec2(x, y))).collect();
        offsets.sort_by_key(|offset| offset.length_squared());
        let (tiling, mut found) = (grid.tiling(), None);
        let is_wanted = |end: UVec2| {
            found = offsets.iter().find_map(|&offset| {
                let cell = tiling.from_axes(tiling.to_axes(end) + offset).as_uvec2();
                let thing = thing_on(nav_world.name(cell)?)?;
                refine(self.own(PathQuery::new(self.start, cell))).may_end_on(grid, end).then_some(thing)
            });
            found.is_some()
        };
        self.map.seek(&self.outward(), is_wanted, most).and(found)
    }

    fn outward(&self) -> PathQuery {
        self.own(PathQuery::from_cell(self.start)).avoiding(self.avoided.iter().copied())
    }

    /// Of things that cover some cells, the cheapest to reach. `None` if none is on its ground.
    pub(crate) fn cheapest<T: Copy>(
        &self,
        things: impl Iterator<Item = (T, MapCell)>,
        refine: impl Fn(PathQuery) -> PathQuery,
    ) -> Option<Result<T, PathError>> {
        let placed: Vec<(T, UVec2)> =
            things.filter_map(|(thing, at)| Some((thing, self.map.nav_world.place(at)?))).collect();
        let (&(any, _), tiling) = (placed.first()?, self.map.nav_world.grid().tiling());
        let query = self.own(PathQuery::to_any(self.start, placed.iter().map(|&(_, cell)| cell)));
        Some(self.map.search_grid(&refine(query)).map(|route| {
            let (grid, end) = (self.map.nav_world.grid(), route.end());
            let distance = |cell: UVec2| (tiling.to_axes(cell) - tiling.to_axes(end)).length_squared();
            let least = placed.iter().map(|&(_, cell)| distance(cell)).min();
            // Of two that are as near, one may be behind a thin wall.
            let nearest = placed.iter().filter(|&&(_, cell)| Some(distance(cell)) == least);
            nearest.min_by_key(|&&(_, cell)| !grid.sees(end, cell)).map_or(any, |&(thing, _)| thing)
        }))
    }

    fn query(&self, goals: impl IntoIterator<Item = MapCell>) -> PathQuery {
        self.own(self.map.query(self.start, goals)).avoiding(self.avoided.iter().copied())
    }

    /// As an order to the unit would put it.
    fn own(&self, query: PathQuery) -> PathQuery {
        self.map
            .crowd
            .and_then(|crowd| crowd.query_for(self.walker, query.clone()))
            .unwrap_or(query)
            .with_profile(&self.profile)
    }
}
