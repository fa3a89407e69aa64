//! Questions about one unit.

use super::MapView;
use crate::maps::{MapCell, floor_of};
use bevy::prelude::*;
use wayline::{MoveRange, PathError, PathQuery, Profile, Route, crowd::WalkerId};

/// Where one unit could go, with its own profile and size and by what its team knows, from the cell that it stands on
/// or is stepping to.
#[derive(Clone)]
#[must_use]
pub struct UnitView<'a> {
    pub(super) map: MapView<'a>,
    pub(super) walker: WalkerId,
    /// On the site's grid, as are the avoided cells.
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
        self.map.site.name(self.start).map_or(self.start, |at| at.cell.as_uvec2())
    }

    /// The turns that it has left to take, with any dodges round other units, ending with its destination.
    pub fn waypoints(&self) -> impl Iterator<Item = UVec2> + use<'a> {
        self.map_waypoints().map(|at| at.cell.as_uvec2())
    }

    /// The same, each with its map.
    pub fn map_waypoints(&self) -> impl Iterator<Item = MapCell> + use<'a> {
        let (walker, site) = (self.walker, self.map.site);
        self.map
            .crowd
            .into_iter()
            .flat_map(move |crowd| crowd.way_ahead(walker).skip(1))
            .filter_map(move |cell| site.name(cell))
    }

    /// Counts these cells as blocked.
    pub fn avoiding(mut self, cells: impl IntoIterator<Item = UVec2>) -> Self {
        self.avoided.extend(cells.into_iter().filter_map(|cell| self.map.place(cell)));
        self
    }

    /// Counts the cells of all other solid units as blocked.
    pub fn avoiding_units(mut self) -> Self {
        let occupied = self.map.crowd.into_iter().flat_map(|crowd| crowd.occupied());
        self.avoided.extend(occupied.filter(|&(_, walker)| walker != self.walker).map(|(cell, _)| cell));
        self
    }

    /// The route to a cell. [`PathRequest::along`](crate::PathRequest::along) makes the unit walk it.
    pub fn preview(&self, goal: impl Into<UVec2>) -> Result<Route, PathError> {
        self.preview_any([MapCell::from_unsigned(self.map.map, goal.into())])
    }

    /// The route to the cheapest of some cells, on any maps that are linked.
    pub fn preview_any(&self, goals: impl IntoIterator<Item = MapCell>) -> Result<Route, PathError> {
        self.map.search(&self.query(goals))
    }

    /// All cells of its map that it can get to for this cost or less.
    pub fn range(&self, budget: f64) -> Result<MoveRange, PathError> {
        self.map.site.range(&self.query([]), budget)
    }

    /// The same for a map that is linked to its own.
    pub fn range_on(&self, map: Entity, budget: f64) -> Result<MoveRange, PathError> {
        let range = self.range(budget)?;
        if map == self.map.map { Ok(range) } else { range.on_floor(floor_of(map)).ok_or(PathError::Unreachable) }
    }

    /// Whether any route leads to a cell.
    pub fn can_reach(&self, goal: impl Into<UVec2>) -> bool {
        !self.map.site.grid().would_cut([], &self.query([MapCell::from_unsigned(self.map.map, goal.into())]))
    }

    fn query(&self, goals: impl IntoIterator<Item = MapCell>) -> PathQuery {
        self.map.query(self.start, goals).with_profile(&self.profile).avoiding(self.avoided.iter().copied())
    }
}
