//! Questions that are answered at once.

mod map_view;
mod unit_view;

pub use map_view::MapView;
pub use unit_view::UnitView;

use crate::{
    maps::{IsMap, MapCell, MapCrowd, MapSites, NavFrame, NavGrid, Site, SiteData},
    units::{NavProfile, Steering, Unit, profile_on},
};
use bevy::{ecs::system::SystemParam, prelude::*};
use std::sync::Mutex;
use wayline::{PathError, Pathfinder, Profile, Route};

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
    maps: Query<'w, 's, (Option<&'static NavGrid>, &'static NavFrame), IsMap>,
    sites: Query<'w, 's, (SiteData, Option<&'static MapCrowd>)>,
    units: Query<'w, 's, (&'static Unit, Option<&'static NavProfile>, Option<&'static Steering>)>,
    links: MapSites<'w, 's>,
    finder: Local<'s, Mutex<Pathfinder>>,
}

impl Navigation<'_, '_> {
    /// The map, if there is exactly one.
    pub fn only_map(&self) -> Option<MapView<'_>> {
        self.map(self.links.only()?)
    }

    /// The map on this entity.
    pub fn map(&self, map: Entity) -> Option<MapView<'_>> {
        let (grid, frame) = self.maps.get(map).ok()?;
        let (site, crowd) = self.sites.get(self.links.site_of(map)?).ok()?;
        Some(MapView {
            map,
            grid: grid.map(|grid| &**grid),
            frame,
            site: Site::new(site)?,
            crowd,
            finder: &self.finder,
        })
    }

    /// A [`Mover`](crate::Mover) or [`Solid`](crate::Solid) unit, from its first tick on a map.
    pub fn unit(&self, entity: Entity) -> Option<UnitView<'_>> {
        let (unit, profile, steering) = self.units.get(entity).ok()?;
        let (map, membership) = (self.map(unit.map()?)?, unit.membership()?);
        // Between ticks, an atlas may have a new grid and no crowd for it yet.
        let is_current = |crowd: &&MapCrowd| matches!(map.site, Site::Map(..)) || crowd.is_for(map.site.grid());
        let start = map.crowd.filter(is_current)?.way_ahead(membership.walker).next()?;
        let profile = profile_on(map.site.grid(), profile, Some(&unit.team));
        let profile =
            steering.map_or(Ok(profile.clone()), |steering| steering.for_crowd(default()).widen(&profile)).ok()?;
        Some(UnitView { map, walker: membership.walker, start, profile, avoided: Vec::new() })
    }

    /// The route from a cell to the cheapest of some others, over any maps that are linked.
    /// [`Route::floor_cells`] tells its maps apart.
    pub fn find(
        &self,
        from: MapCell,
        to: impl IntoIterator<Item = MapCell>,
        profile: &Profile,
    ) -> Result<Route, PathError> {
        let map = self.map(from.map).ok_or(PathError::StartOutside)?;
        let start = map.site.place(from).ok_or(PathError::StartOutside)?;
        map.search(&map.query(start, to).with_profile(profile))
    }

    /// The world points that a unit means to pass: the centre that it heads straight for, then each turn.
    pub fn way_ahead(&self, unit: Entity) -> impl Iterator<Item = Vec3> {
        let is_steered = self.units.get(unit).is_ok_and(|(.., steering)| steering.is_some());
        self.unit(unit).into_iter().flat_map(move |unit| {
            let start = unit.map.site.name(unit.start).filter(|_| !is_steered || unit.waypoints().next().is_none());
            let cells = start.into_iter().chain(unit.map_waypoints());
            cells.filter_map(|at| Some(self.maps.get(at.map).ok()?.1.signed_center(at.cell)))
        })
    }
}
