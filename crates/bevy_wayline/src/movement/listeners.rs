//! Finds out whether a game could notice a unit entering a cell, or a bump. If not, the crowd need not look for them.

use crate::{
    requests::{Bumped, CellEntered},
    schedule::NavSubstep,
};
use bevy::prelude::*;
use std::any::TypeId;
use wayline::crowd::{Bumps, Entries};

/// How many systems the plugin itself has in [`NavSubstep`].
const OWN_SYSTEMS: usize = 3;

#[derive(Resource, Default)]
pub(super) struct Listeners {
    pub(super) entries: Entries,
    pub(super) bumps: Bumps,
}

fn is_observed<E: Event>(world: &World) -> bool {
    let observers = world.event_key::<E>().and_then(|key| world.observers().try_get_observers(key));
    observers.is_some_and(|some| !some.global_observers().is_empty() || !some.entity_observers().is_empty())
}

pub(super) fn look_for_listeners(world: &mut World) {
    let has_other_systems = world.resource::<Schedules>().get(NavSubstep).is_some_and(|substep| {
        let systems = substep.systems().into_iter().flatten();
        let sync_points = systems.filter(|(_, system)| system.system_type() == TypeId::of::<ApplyDeferred>()).count();
        substep.graph().systems.len() > OWN_SYSTEMS + sync_points
    });
    let entries = if is_observed::<CellEntered>(world) || has_other_systems { Entries::Told } else { Entries::Untold };
    let bumps = if is_observed::<Bumped>(world) { Bumps::Told } else { Bumps::Untold };
    *world.resource_mut::<Listeners>() = Listeners { entries, bumps };
}
