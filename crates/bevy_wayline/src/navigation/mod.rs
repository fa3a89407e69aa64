//! Questions that are answered at once.

mod finder;
mod map_view;
mod rooms;
mod unit_view;

use crate::{
    fixtures::PlacedFixtures,
    maps::{IsMap, MapCell, MapCrowd, NavFrame, NavGrid, NavWorld, NavWorldData, NavWorlds},
    requests::{GroupMove, ResolvedTarget, Setting},
    units::{NavProfile, Steering, Unit},
};
use bevy::{ecs::system::SystemParam, prelude::*};
use finder::Finder;
pub use map_view::MapView;
pub(crate) use rooms::tell_of_rooms;
pub use rooms::{Room, RoomsChanged};
pub use unit_view::UnitView;
use wayline::{PathError, Profile, Route};

/// Answers questions about maps and the units on them. It answers at once, and does not use the planning budget. It
/// sees units where they stood after the last tick.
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
    maps: Query<'w, 's, (Entity, Option<&'static NavGrid>, &'static NavFrame), IsMap>,
    nav_worlds: Query<'w, 's, (NavWorldData, Option<&'static MapCrowd>)>,
    units: Query<'w, 's, (&'static Unit, Option<&'static NavProfile>, Option<&'static Steering>)>,
    links: NavWorlds<'w, 's>,
    fixtures: Res<'w, PlacedFixtures>,
    finder: Local<'s, Finder>,
}

impl Navigation<'_, '_> {
    /// The map, if there is exactly one.
    pub fn only_map(&self) -> Option<MapView<'_>> {
        self.map(self.links.only()?)
    }

    /// The map on this entity.
    pub fn map(&self, map: Entity) -> Option<MapView<'_>> {
        let (_, grid, frame) = self.maps.get(map).ok()?;
        let (nav_world, crowd) = self.nav_worlds.get(self.links.nav_world_of(map)?).ok()?;
        Some(MapView {
            map,
            grid: grid.map(|grid| &**grid),
            frame,
            nav_world: NavWorld::new(nav_world)?,
            crowd,
            fixtures: &self.fixtures,
            finder: &self.finder,
        })
    }

    /// A view of a [`Mover`](crate::Mover) or [`Solid`](crate::Solid) unit. `None` before the unit's first tick on a
    /// map.
    pub fn unit(&self, entity: Entity) -> Option<UnitView<'_>> {
        let (unit, profile, steering) = self.units.get(entity).ok()?;
        let (map, membership) = (self.map(unit.map()?)?, unit.membership()?);
        // Between ticks, an atlas may have a new grid and no crowd for it yet.
        let is_current =
            |crowd: &&MapCrowd| matches!(map.nav_world, NavWorld::Map(..)) || crowd.is_for(map.nav_world.grid());
        let start = map.crowd.filter(is_current)?.way_ahead(membership.walker).next()?;
        let profile = unit.access.profile_on(map.nav_world.grid(), profile);
        let profile =
            steering.map_or(Ok(profile.clone()), |steering| steering.for_crowd(default()).widen(&profile)).ok()?;
        let profile = map.crowd?.profile_for(membership.walker, &profile);
        Some(UnitView { map, walker: membership.walker, start, profile, avoided: Vec::new() })
    }

    /// The route from `from` to whichever cell in `to` is the cheapest to reach, over any maps that are linked.
    /// [`Route::floor_cells`] tells which map each waypoint is on.
    pub fn find(
        &self,
        from: MapCell,
        to: impl IntoIterator<Item = MapCell>,
        profile: &Profile,
    ) -> Result<Route, PathError> {
        let map = self.map(from.map).ok_or(PathError::StartOutside)?;
        let start = map.nav_world.place(from).ok_or(PathError::StartOutside)?;
        map.search(&map.query(start, to).with_profile(profile))
    }

    /// The world point on which each unit of a group would stand, if the group were sent
    /// [in formation](crate::PathRequest::in_formation). With `Formation::keeping_pace`, the units may end up on the
    /// same points in a different order.
    pub fn preview(&self, group: &GroupMove) -> Vec<(Entity, Vec3)> {
        let preview = || {
            let first = group.units.iter().find_map(|&unit| self.unit(unit))?.map;
            let (nav_world, crowd, holder) = (first.nav_world, first.crowd?, self.links.nav_world_of(first.map));
            let maps = self.maps.iter().filter(|&(map, ..)| self.links.nav_world_of(map) == holder);
            let maps: Vec<_> = maps.map(|(map, _, frame)| (map, *frame)).collect();
            let order = group
                .request
                .order(&Setting { nav_world, base_map: first.map, maps: &maps }, ResolvedTarget::default())
                .ok()?;
            let members = self.units.iter_many(&group.units).filter_map(|(unit, ..)| unit.membership());
            let walkers = members.filter(|member| Some(member.nav_world) == holder).map(|member| member.walker);
            let tiling = nav_world.grid().tiling();
            let in_world = |(walker, point): (_, Vec2)| {
                let axes = tiling.nearest_axes(point);
                let at = nav_world.name(tiling.from_axes(axes).as_uvec2())?;
                let frame = self.maps.get(at.map).ok()?.2;
                Some((
                    crowd.entity(walker)?,
                    frame.signed_center(at.cell) + frame.layout.offset(point - axes.as_vec2()),
                ))
            };
            Some(crowd.preview(nav_world.grid(), walkers, &order).into_iter().filter_map(in_world).collect())
        };
        preview().unwrap_or_default()
    }

    /// The world points that a unit plans to pass: the cell centre that it is heading straight for, then each turn of
    /// its route.
    pub fn way_ahead(&self, unit: Entity) -> impl Iterator<Item = Vec3> {
        let is_steered = self.units.get(unit).is_ok_and(|(.., steering)| steering.is_some());
        self.unit(unit).into_iter().flat_map(move |unit| {
            let start =
                unit.map.nav_world.name(unit.start).filter(|_| !is_steered || unit.map_waypoints().next().is_none());
            let cells = start.into_iter().chain(unit.map_waypoints());
            cells.filter_map(|at| Some(self.maps.get(at.map).ok()?.2.signed_center(at.cell)))
        })
    }

    /// Where to draw a unit that is inside a link: a world point on the line from the link's entry to its exit. The
    /// unit's `Transform` stays on the entry until the unit comes out.
    pub fn position_in_link(&self, unit: Entity) -> Option<Vec3> {
        let UnitView { map, walker, .. } = self.unit(unit)?;
        let (ends, share) = map.crowd?.link_passage(map.nav_world.grid(), walker)?;
        let [entry, exit] = ends.map(|cell| {
            let at = map.nav_world.name(cell)?;
            Some(self.maps.get(at.map).ok()?.2.signed_center(at.cell))
        });
        Some(entry?.lerp(exit?, share))
    }
}
