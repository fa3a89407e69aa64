//! What passes between a game and its round bodies on each tick: blows in, and advice out.

use crate::{
    maps::{MapCrowd, NavFrame, NavWorld, NavWorldData},
    schedule::SameThread,
    units::{DesiredVelocity, Knockback, Unit, UnitFrame},
};
use bevy::{ecs::entity::MapEntities, prelude::*};

/// Blows wait for the tick, by which time a unit that was spawned with one is on its map.
#[derive(Resource, Default, Clone, MapEntities, Deref)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(map_entities)]
pub(crate) struct Blows(#[entities] Vec<Knockback>);

/// How a round body was moving when it was saved, in its parent's space, until it is on its map again.
#[derive(Component, Clone, Copy, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedMotion {
    pub(crate) velocity: Vec3,
    pub(crate) blow: Vec3,
    pub(crate) heading: Vec3,
}

pub(super) fn resume_motion(
    units: Query<(Entity, &SavedMotion, &Unit, &UnitFrame)>,
    mut nav_worlds: Query<(NavWorldData, &mut MapCrowd)>,
    mut commands: Commands,
    _: SameThread,
) {
    let mut placed: Vec<_> = units
        .iter()
        .filter_map(|(entity, motion, unit, frame)| Some((unit.membership()?, entity, motion, frame)))
        .collect();
    // Queries run in an order that depends on unrelated components.
    placed.sort_by_key(|(membership, ..)| membership.walker);
    for (membership, entity, motion, frame) in placed {
        let Ok((data, mut crowd)) = nav_worlds.get_mut(membership.nav_world) else { continue };
        let Some(nav_world) = NavWorld::new(data) else { continue };
        let [velocity, blow, heading] =
            [motion.velocity, motion.blow, motion.heading].map(|own| frame.layout().axes_of_offset(own));
        crowd.carry_on(nav_world.grid(), membership.walker, velocity);
        // What a damaged save holds here is only left out.
        _ = crowd.set_heading(membership.walker, heading);
        if blow != Vec2::ZERO {
            _ = crowd.knock_back(membership.walker, blow);
        }
        commands.entity(entity).try_remove::<SavedMotion>();
    }
}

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
