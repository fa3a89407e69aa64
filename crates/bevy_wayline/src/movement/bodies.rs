//! What passes between a game and its round bodies on each tick: blows in, and advice out.

use crate::{
    maps::{MapCrowd, NavFrame},
    schedule::SameThread,
    units::{DesiredVelocity, Knockback, Unit, UnitFrame},
};
use bevy::{ecs::entity::MapEntities, prelude::*};

/// Blows wait for the tick, by which time a unit that was spawned with one is on its map.
#[derive(Resource, Default, Clone, MapEntities, Deref)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Blows(#[entities] Vec<Knockback>);

pub(super) fn take_blow(on: On<Knockback>, mut blows: ResMut<Blows>) {
    blows.0.push(*on.event());
}

pub(super) fn deal_blows(
    mut blows: ResMut<Blows>,
    units: Query<(&Unit, &UnitFrame)>,
    mut crowds: Query<&mut MapCrowd>,
    _: SameThread,
) {
    for Knockback { entity, velocity } in blows.0.drain(..) {
        if let Ok((unit, frame)) = units.get(entity)
            && let Some(membership) = unit.membership()
            && let Ok(mut crowd) = crowds.get_mut(membership.nav_world)
            && let Err(error) = crowd.knock_back(membership.walker, frame.layout().axes_of_offset(velocity))
        {
            warn!("the Knockback on {entity} was ignored: {error}");
        }
    }
}

pub(super) fn advise(
    mut units: Query<(Option<(&Unit, &UnitFrame)>, &mut DesiredVelocity)>,
    crowds: Query<&MapCrowd>,
    maps: Query<&NavFrame>,
    _: SameThread,
) {
    for (unit, mut desired) in &mut units {
        let advice = unit.and_then(|(unit, frame)| {
            let membership = unit.membership()?;
            let velocity = crowds.get(membership.nav_world).ok()?.desired_velocity(membership.walker)?;
            Some(DesiredVelocity(frame.layout().offset(velocity), maps.get(unit.map()?).ok()?.layout.offset(velocity)))
        });
        desired.set_if_neq(advice.unwrap_or_default());
    }
}
