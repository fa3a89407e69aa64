//! Questions that are answered at once.

use crate::{
    maps::{MapCrowd, NavFrame, NavGrid},
    units::{NavProfile, Steering, Unit},
};
use bevy::{ecs::system::SystemParam, prelude::*};
use std::sync::{Mutex, PoisonError};
use wayline::{
    Grid, MoveRange, PathError, PathQuery, Pathfinder, Profile, Route, Terrain, TerrainKind, crowd::WalkerId,
};

/// Answers questions about maps and the units on them, at once and outside the planning budget. Units count as they
/// stood after the last tick.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::prelude::*;
/// fn walk_if_near(unit: Single<Entity, With<Mover>>, navigation: Navigation, mut commands: Commands) {
///     let route = navigation.unit(*unit).and_then(|unit| unit.avoiding_units().preview((7, 3)).ok());
///     if let Some(route) = route.filter(|route| route.cost() <= 6.0) {
///         commands.entity(*unit).insert(PathRequest::along(&route));
///     }
/// }
/// ```
#[derive(SystemParam)]
pub struct Navigation<'w, 's> {
    maps: Query<'w, 's, (&'static NavGrid, &'static NavFrame, Option<&'static MapCrowd>)>,
    units: Query<'w, 's, (&'static Unit, Option<&'static NavProfile>, Option<&'static Steering>)>,
    finder: Local<'s, Mutex<Pathfinder>>,
}

impl Navigation<'_, '_> {
    /// The map, if there is exactly one.
    pub fn only_map(&self) -> Option<MapView<'_>> {
        let (grid, frame, crowd) = self.maps.single().ok()?;
        Some(MapView { grid, frame, crowd, finder: &self.finder })
    }

    /// The map on this entity.
    pub fn map(&self, map: Entity) -> Option<MapView<'_>> {
        let (grid, frame, crowd) = self.maps.get(map).ok()?;
        Some(MapView { grid, frame, crowd, finder: &self.finder })
    }

    /// A [`Mover`](crate::Mover) or [`Solid`](crate::Solid) unit, from its first tick on a map.
    pub fn unit(&self, entity: Entity) -> Option<UnitView<'_>> {
        let (unit, profile, steering) = self.units.get(entity).ok()?;
        let map = self.map(unit.membership()?.map)?;
        let walker = unit.membership()?.walker;
        let start = map.crowd?.way_ahead(walker).next()?;
        let profile = profile.map(|profile| profile.0.clone()).unwrap_or_default();
        let profile =
            steering.map_or(Ok(profile.clone()), |steering| steering.for_crowd(default()).widen(&profile)).ok()?;
        Some(UnitView { map, walker, start, profile, avoided: Vec::new() })
    }

    /// The world points that a unit means to pass: the centre that it heads straight for, then each turn.
    pub fn way_ahead(&self, unit: Entity) -> impl Iterator<Item = Vec3> {
        let is_steered = self.units.get(unit).is_ok_and(|(.., steering)| steering.is_some());
        self.unit(unit).into_iter().flat_map(move |unit| {
            let frame = unit.map.frame;
            let start = Some(unit.start).filter(|_| !is_steered || unit.waypoints().next().is_none());
            start.into_iter().chain(unit.waypoints()).map(move |cell| frame.center(cell))
        })
    }
}

/// One map, from [`Navigation`].
#[derive(Clone, Copy)]
pub struct MapView<'a> {
    grid: &'a Grid,
    frame: &'a NavFrame,
    crowd: Option<&'a MapCrowd>,
    finder: &'a Mutex<Pathfinder>,
}

impl<'a> MapView<'a> {
    /// Its cells.
    pub fn grid(&self) -> &'a Grid {
        self.grid
    }

    /// Where they are in the world.
    pub fn frame(&self) -> &'a NavFrame {
        self.frame
    }

    /// The [`Solid`](crate::Solid) unit that stands on a cell or is entering it, or else the one still leaving it.
    pub fn occupant(&self, cell: impl Into<UVec2>) -> Option<Entity> {
        let crowd = self.crowd?;
        crowd.entity(crowd.occupant(cell)?)
    }

    /// The route for any query.
    pub fn find(&self, query: &PathQuery) -> Result<Route, PathError> {
        self.finder.lock().unwrap_or_else(PoisonError::into_inner).find(self.grid, query)
    }

    /// Whether no wall or closed door lies between two cells. Water hides nothing; for other rules, see
    /// [`Grid::line_of_sight`].
    pub fn line_of_sight(&self, from: impl Into<UVec2>, to: impl Into<UVec2>) -> bool {
        self.grid.line_of_sight(from, to, |terrain: Terrain| terrain.is_wall() && terrain.kind() != TerrainKind::WATER)
    }

    /// Whether walls on these cells would leave the query without a route.
    pub fn would_cut(&self, walls: impl IntoIterator<Item = UVec2>, query: &PathQuery) -> bool {
        self.grid.would_cut(walls, query)
    }
}

/// Where one unit could go, with its own profile and size, from the cell that it stands on or is stepping to.
#[derive(Clone)]
#[must_use]
pub struct UnitView<'a> {
    map: MapView<'a>,
    walker: WalkerId,
    start: UVec2,
    profile: Profile,
    avoided: Vec<UVec2>,
}

impl<'a> UnitView<'a> {
    /// The map that it is on.
    pub fn map(&self) -> MapView<'a> {
        self.map
    }

    /// The cell that its routes start from.
    pub fn start(&self) -> UVec2 {
        self.start
    }

    /// The turns that it has left to take, with any dodges round other units, ending with its destination.
    pub fn waypoints(&self) -> impl Iterator<Item = UVec2> + use<'a> {
        let walker = self.walker;
        self.map.crowd.into_iter().flat_map(move |crowd| crowd.way_ahead(walker).skip(1))
    }

    /// Counts these cells as blocked.
    pub fn avoiding(mut self, cells: impl IntoIterator<Item = UVec2>) -> Self {
        self.avoided.extend(cells);
        self
    }

    /// Counts the cells of all other solid units as blocked.
    pub fn avoiding_units(self) -> Self {
        let Some(crowd) = self.map.crowd else { return self };
        let own = self.walker;
        self.avoiding(crowd.occupied().filter(|&(_, walker)| walker != own).map(|(cell, _)| cell))
    }

    /// The route to a cell. [`PathRequest::along`](crate::PathRequest::along) makes the unit walk it.
    pub fn preview(&self, goal: impl Into<UVec2>) -> Result<Route, PathError> {
        self.map.find(&self.query(goal.into()))
    }

    /// All cells that it can get to for this cost or less.
    pub fn range(&self, budget: f64) -> Result<MoveRange, PathError> {
        MoveRange::new(self.map.grid, &self.query(self.start), budget)
    }

    /// Whether any route leads to a cell.
    pub fn can_reach(&self, goal: impl Into<UVec2>) -> bool {
        !self.map.would_cut([], &self.query(goal.into()))
    }

    fn query(&self, goal: UVec2) -> PathQuery {
        PathQuery::new(self.start, goal).with_profile(&self.profile).avoiding(self.avoided.iter().copied())
    }
}
