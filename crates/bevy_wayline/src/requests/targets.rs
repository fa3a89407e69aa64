//! Tells each crowd where the entities are that its units head for.

use super::{
    ordering::target_id,
    request::{Goal, PathRequest},
};
use crate::{
    fixtures::Whereabouts,
    maps::{MapCell, MapCrowd, Site, SiteData},
    schedule::SameThread,
    units::Unit,
};
use bevy::{
    ecs::{entity::EntityIndexSet, entity_disabling::Disabled},
    platform::collections::HashSet,
    prelude::*,
};
use wayline::crowd::{Activity, Target};

/// The units whose goal is an entity, or lately was.
#[derive(Resource, Default)]
pub(super) struct Pursuers(EntityIndexSet);

impl Pursuers {
    pub(super) fn insert(&mut self, unit: Entity) {
        self.0.insert(unit);
    }
}

pub(super) fn place_targets(
    mut pursuers: ResMut<Pursuers>,
    requests: Query<(&PathRequest, &Unit), Allow<Disabled>>,
    units: Query<&Unit>,
    mut sites: Query<(SiteData, &mut MapCrowd)>,
    whereabouts: Whereabouts,
    _: SameThread,
) {
    let mut placed = HashSet::new();
    pursuers.0.retain(|&pursuer| {
        let Ok((request, unit)) = requests.get(pursuer) else { return false };
        let &Goal::Entity(target) = request.goal() else { return false };
        let Some((own_map, holder)) = unit.map().zip(unit.site()) else { return true };
        if !placed.insert((holder, target)) {
            return true;
        }
        let target_unit = units.get(target).ok();
        let map = whereabouts.map_of(target, target_unit.and_then(Unit::map));
        let map = map.filter(|&map| whereabouts.site_of(map) == Some(holder)).unwrap_or(own_map);
        if !whereabouts.is_flattened(map)
            && let Ok((data, mut crowd)) = sites.get_mut(holder)
            && let Some(site) = Site::new(data)
        {
            let home = target_unit
                .and_then(|target| home_of_displaced(target, holder, &crowd))
                .and_then(|cell| site.name(cell));
            match locate(&whereabouts, site, map, target, home.filter(|home| home.map == map)) {
                Some(place) => crowd.place_target(target_id(target), place),
                None => crowd.remove_target(target_id(target)),
            }
        }
        true
    });
}

fn locate(whereabouts: &Whereabouts, site: Site, map: Entity, target: Entity, home: Option<MapCell>) -> Option<Target> {
    let cells = whereabouts.cells_as_if_on(map, target, home.map(|home| home.cell.as_uvec2()))?;
    let place = Target::new(cells.into_iter().filter_map(|cell| site.place(MapCell::from_unsigned(map, cell))));
    let body =
        whereabouts.body_on(map, target).and_then(|(middle, radius)| Some((site.place_point(map, middle)?, radius)));
    Some(body.into_iter().fold(place, |place, (middle, radius)| place.with_body(middle, radius)))
}

/// Where an idle unit will come to rest. A chaser that aimed at where it has pushed its target might never catch it.
fn home_of_displaced(unit: &Unit, site: Entity, crowd: &MapCrowd) -> Option<UVec2> {
    let walker = unit.membership().filter(|membership| membership.site == site)?.walker;
    crowd.state(walker).filter(|state| state.activity == Activity::Idle && state.distance_left > 0.0)?;
    crowd.way_ahead(walker).last()
}
