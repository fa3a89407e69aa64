//! Which unit has claimed which entity.

use super::{
    events::{PathCancelled, PathFailed},
    request::Goal,
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};

/// Marks an entity that a unit has [claimed](crate::PathRequest::claiming), so that other claiming units do not choose
/// it. It holds the unit's entity.
///
/// The component stays after the unit has arrived: remove it once the work is done. The plugin removes it if the
/// request fails or is cancelled, if the unit claims another entity, or if the unit is despawned.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_wayline::{ClaimedBy, prelude::*};
/// fn give_up(job: Entity, commands: &mut Commands) {
///     commands.entity(job).remove::<ClaimedBy>();
/// }
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component)]
#[relationship(relationship_target = Claims)]
#[type_path = "bevy_wayline::requests::jobs"]
pub struct ClaimedBy(pub Entity);

/// The entities that this unit has claimed. Each of them has a `ClaimedBy`.
#[derive(Component, Debug, Deref, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = ClaimedBy)]
#[type_path = "bevy_wayline::requests::jobs"]
pub struct Claims(Vec<Entity>);

pub(super) fn release_on_failure(on: On<PathFailed>, claims: Query<&Claims, Allow<Disabled>>, commands: Commands) {
    release(&on.goal, claims.get(on.entity).ok(), commands);
}

pub(super) fn release_on_cancellation(
    on: On<PathCancelled>,
    claims: Query<&Claims, Allow<Disabled>>,
    commands: Commands,
) {
    release(&on.goal, claims.get(on.entity).ok(), commands);
}

fn release(goal: &Goal, claims: Option<&Claims>, mut commands: Commands) {
    let (Goal::AnyEntity(listed), Some(claims)) = (goal, claims) else { return };
    claims.iter().filter(|job| listed.contains(job)).for_each(|job| _ = commands.entity(job).try_remove::<ClaimedBy>());
}
