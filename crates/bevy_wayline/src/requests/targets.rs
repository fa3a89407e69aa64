//! Tells each crowd where the entities are that its units head for.

use super::request::{Goal, PathRequest, target_id};
use crate::{fixtures::Whereabouts, maps::MapCrowd, schedule::SameThread, units::Unit};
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
    mut crowds: Query<&mut MapCrowd>,
    whereabouts: Whereabouts,
    _: SameThread,
) {
    let mut placed = HashSet::new();
    pursuers.0.retain(|&pursuer| {
        let Ok((request, unit)) = requests.get(pursuer) else { return false };
        let &Goal::Entity(target) = request.goal() else { return false };
        if let Some(map) = unit.map().filter(|&map| !whereabouts.is_flattened(map) && placed.insert((map, target)))
            && let Ok(mut crowd) = crowds.get_mut(map)
        {
            let home = units.get(target).ok().and_then(|target| home_of_displaced(target, map, &crowd));
            match whereabouts.cells_as_if_on(map, target, home) {
                Some(cells) => {
                    let place = Target::new(cells);
                    let place = match whereabouts.body_on(map, target) {
                        Some((middle, radius)) => place.with_body(middle, radius),
                        None => place,
                    };
                    crowd.place_target(target_id(target), place);
                }
                None => crowd.remove_target(target_id(target)),
            }
        }
        true
    });
}

/// Where an idle unit will come to rest. A chaser that aimed at where it has pushed its target might never catch it.
fn home_of_displaced(unit: &Unit, map: Entity, crowd: &MapCrowd) -> Option<UVec2> {
    let walker = unit.membership().filter(|membership| membership.map == map)?.walker;
    crowd.state(walker).filter(|state| state.activity == Activity::Idle && state.distance_left > 0.0)?;
    crowd.way_ahead(walker).last()
}
