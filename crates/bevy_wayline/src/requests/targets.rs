//! Tells each crowd where the entities are that its units head for.

use super::{
    ordering::{target_id, threats_id},
    record::RequestRecord,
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
    platform::collections::{HashMap, HashSet},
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
    requests: Query<(&PathRequest, &RequestRecord, &Unit), Allow<Disabled>>,
    units: Query<&Unit>,
    mut sites: Query<(SiteData, &mut MapCrowd)>,
    whereabouts: Whereabouts,
    _: SameThread,
) {
    let (mut found, mut placed) = (HashMap::new(), HashSet::new());
    pursuers.0.retain(|&pursuer| {
        let Ok((request, record, unit)) = requests.get(pursuer) else { return false };
        let (id, targets) = match (request.goal(), &record.job()) {
            (Goal::Entity(target), _) | (_, Some(target)) => (target_id(*target), vec![*target]),
            (Goal::AwayFrom(threats), _) => {
                (threats_id(pursuer), threats.iter().copied().filter(|&threat| threat != pursuer).collect())
            }
            _ => return false,
        };
        let Some((own_map, holder)) = unit.map().zip(unit.site()).filter(|&(_, holder)| placed.insert((holder, id)))
        else {
            return true;
        };
        let Ok((data, mut crowd)) = sites.get_mut(holder) else { return true };
        let Some(site) = Site::new(data) else { return true };
        let map_of = |target: Entity| {
            let map = whereabouts.map_of(target, units.get(target).ok().and_then(Unit::map));
            map.filter(|&map| whereabouts.site_of(map) == Some(holder)).unwrap_or(own_map)
        };
        if targets.iter().any(|&target| whereabouts.is_flattened(map_of(target))) {
            return true;
        }
        let mut places = targets.iter().filter_map(|&target| {
            let find = || {
                let (map, home) = (
                    map_of(target),
                    units.get(target).ok().and_then(|target| home_of_displaced(target, holder, &crowd)),
                );
                let home = home.and_then(|cell| site.name(cell)).filter(|home| home.map == map);
                let walker = units
                    .get(target)
                    .ok()
                    .and_then(Unit::membership)
                    .filter(|own| own.site == holder)
                    .map(|own| own.walker);
                Some(walker.into_iter().fold(locate(&whereabouts, site, map, target, home)?, Target::with_walker))
            };
            found.entry((holder, target)).or_insert_with(find).clone()
        });
        let place = match request.goal() {
            Goal::AwayFrom(_) => Some(Target::new(places.flat_map(|threat| threat.cells().to_vec()))),
            _ => places.next(),
        };
        match place {
            Some(place) => crowd.place_target(id, place),
            None => crowd.remove_target(id),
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
