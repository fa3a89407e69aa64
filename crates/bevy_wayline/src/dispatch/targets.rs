//! Tells each crowd where the entities are that its units head for.

use super::lists::Pursuers;
use crate::{
    fixtures::Whereabouts,
    maps::{Aim, MapCell, MapCrowd, NavWorld, NavWorldData},
    requests::{Goal, PathRequest, RequestRecord},
    schedule::SameThread,
    units::Unit,
};
use bevy::{
    ecs::entity_disabling::Disabled,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use wayline::crowd::{Activity, Target};

pub(super) fn place_targets(
    mut pursuers: ResMut<Pursuers>,
    requests: Query<(&PathRequest, &RequestRecord, &Unit), Allow<Disabled>>,
    units: Query<&Unit>,
    mut nav_worlds: Query<(NavWorldData, &mut MapCrowd)>,
    whereabouts: Whereabouts,
    _: SameThread,
) {
    let (mut found, mut placed, mut lists) = (HashMap::new(), HashSet::new(), HashMap::new());
    pursuers.retain(|&pursuer| {
        let Ok((request, record, unit)) = requests.get(pursuer) else { return false };
        let (id, targets) = match (request.goal(), &record.job()) {
            (Goal::Entity(target), _) | (_, Some(target)) => (Aim::Entity(*target).id(), vec![*target]),
            (Goal::AnyEntity(_), None) if request.needs_job() => return false,
            (Goal::AwayFrom(listed) | Goal::AnyEntity(listed), _) => {
                (Aim::ListOf(pursuer).id(), listed.iter().copied().filter(|&other| other != pursuer).collect())
            }
            _ => return false,
        };
        let Some((own_map, holder)) =
            unit.map().zip(unit.nav_world()).filter(|&(_, holder)| placed.insert((holder, id)))
        else {
            return true;
        };
        let Ok((data, mut crowd)) = nav_worlds.get_mut(holder) else { return true };
        let Some(nav_world) = NavWorld::new(data) else { return true };
        if let Some(known) = lists.get(&(holder, targets.clone())).filter(|_| request.besets_many()) {
            crowd.place_target(id, Target::clone(known));
            return true;
        }
        let map_of = |target: Entity| {
            let map = whereabouts.map_of(target, units.get(target).ok().and_then(Unit::map));
            map.filter(|&map| whereabouts.nav_world_of(map) == Some(holder)).unwrap_or(own_map)
        };
        if targets.iter().any(|&target| whereabouts.is_flattened(map_of(target))) {
            return true;
        }
        let mut places = targets.iter().filter_map(|&target| {
            let find = || {
                let (map, rest_cell) = (
                    map_of(target),
                    units.get(target).ok().and_then(|target| rest_cell_of_displaced(target, holder, &crowd)),
                );
                let rest_cell =
                    rest_cell.and_then(|cell| nav_world.name(cell)).filter(|rest_cell| rest_cell.map == map);
                let walker = units
                    .get(target)
                    .ok()
                    .and_then(Unit::membership)
                    .filter(|own| own.nav_world == holder)
                    .map(|own| own.walker);
                Some(
                    walker
                        .into_iter()
                        .fold(locate(&whereabouts, nav_world, map, target, rest_cell)?, Target::with_walker),
                )
            };
            found.entry((holder, target)).or_insert_with(find).clone()
        });
        let place = match request.goal() {
            Goal::AwayFrom(_) => Some(Target::new(places.flat_map(|threat| threat.cells().to_vec()))),
            Goal::AnyEntity(_) if request.besets_many() => {
                let all: Vec<Target> = places.collect();
                let all = (!all.is_empty()).then(|| Target::all_of(nav_world.grid().tiling(), &all));
                lists.extend(all.clone().map(|all| ((holder, targets), all)));
                all
            }
            _ => places.next(),
        };
        match place {
            Some(place) => crowd.place_target(id, place),
            None => crowd.remove_target(id),
        }
        true
    });
}

fn locate(
    whereabouts: &Whereabouts,
    nav_world: NavWorld,
    map: Entity,
    target: Entity,
    rest_cell: Option<MapCell>,
) -> Option<Target> {
    let cells = whereabouts.cells_as_if_on(map, target, rest_cell.map(|rest_cell| rest_cell.cell.as_uvec2()))?;
    let place = Target::new(cells.into_iter().filter_map(|cell| nav_world.place(MapCell::from_unsigned(map, cell))));
    let body = whereabouts
        .body_on(map, target)
        .and_then(|(middle, radius)| Some((nav_world.place_point(map, middle)?, radius)));
    Some(body.into_iter().fold(place, |place, (middle, radius)| place.with_body(middle, radius)))
}

/// Where an idle unit will come to rest. A chaser that aimed at where it has pushed its target might never catch it.
fn rest_cell_of_displaced(unit: &Unit, nav_world: Entity, crowd: &MapCrowd) -> Option<UVec2> {
    let walker = unit.membership().filter(|membership| membership.nav_world == nav_world)?.walker;
    crowd.state(walker).filter(|state| state.activity == Activity::Idle && state.distance_left > 0.0)?;
    crowd.way_ahead(walker).last()
}
