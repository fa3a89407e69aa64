//! Finds out whether a game could notice a unit entering a cell. If not, the crowd need not stop at each.

use crate::{requests::CellEntered, schedule::NavSubstep};
use bevy::prelude::*;
use std::any::TypeId;
use wayline::crowd::Entries;

/// How many systems the plugin itself has in [`NavSubstep`].
const OWN_SYSTEMS: usize = 3;

#[derive(Resource, Default)]
pub(super) struct Listeners(pub(super) Entries);

pub(super) fn look_for_listeners(world: &mut World) {
    let observers = world.event_key::<CellEntered>().and_then(|key| world.observers().try_get_observers(key));
    let is_observed =
        observers.is_some_and(|some| !some.global_observers().is_empty() || !some.entity_observers().is_empty());
    let has_other_systems = world.resource::<Schedules>().get(NavSubstep).is_some_and(|substep| {
        let systems = substep.systems().into_iter().flatten();
        let sync_points = systems.filter(|(_, system)| system.system_type() == TypeId::of::<ApplyDeferred>()).count();
        substep.graph().systems.len() > OWN_SYSTEMS + sync_points
    });
    world.resource_mut::<Listeners>().0 =
        if is_observed || has_other_systems { Entries::Told } else { Entries::Untold };
}
