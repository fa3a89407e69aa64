//! Catches requests as a game gives and takes them, at once and on any frame.

use super::{
    lists::{Jobseekers, Pursuers},
    outcomes::{Lingering, fail},
};
use crate::{
    maps::{MapCrowd, NavChunk, NavChunks, NavGrid},
    requests::{Goal, Halt, PathCancelled, PathRequest, RequestRecord},
    units::{Bearing, Inbox, Membership, Mover, Path, Unit},
};
use bevy::{ecs::entity_disabling::Disabled, prelude::*};
use wayline::PathError;

pub(super) fn take_request(
    on: On<Insert, PathRequest>,
    mut units: Query<(&mut RequestRecord, &PathRequest, Has<Path>, Has<Bearing>), Allow<Disabled>>,
    mut inbox: ResMut<Inbox>,
    mut pursuers: ResMut<Pursuers>,
    mut jobseekers: ResMut<Jobseekers>,
    mut commands: Commands,
) {
    let Ok((mut record, request, has_path, has_bearing)) = units.get_mut(on.entity) else { return };
    record.open();
    inbox.push(on.entity);
    match request.goal() {
        Goal::Entity(_) | Goal::AwayFrom(_) => _ = pursuers.insert(on.entity),
        Goal::AnyEntity(_) if request.besets_many() => _ = pursuers.insert(on.entity),
        Goal::AnyEntity(_) => _ = jobseekers.insert(on.entity),
        _ => {}
    }
    if has_path || has_bearing {
        commands.entity(on.entity).try_remove::<(Path, Bearing)>();
    }
}

pub(super) fn drop_request(
    on: On<Discard, PathRequest>,
    mut units: Query<(&Unit, &mut RequestRecord, &PathRequest), Allow<Disabled>>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    let entity = on.entity;
    let Ok((unit, mut record, request)) = units.get_mut(entity) else { return };
    if let Some(membership) = unit.membership() {
        let dropped = request.clone();
        commands.queue(move |world: &mut World| halt_unless_repeated(world, entity, membership, &dropped));
        inbox.push(entity);
    }
    if record.close() {
        let cancelled = PathCancelled { entity, goal: request.goal().clone(), tag: request.tag() };
        commands.queue(move |world: &mut World| {
            // A unit that was despawned has no outcome.
            if let Ok(mut unit) = world.get_entity_mut(entity) {
                unit.remove::<Path>();
                world.trigger(cancelled);
            }
        });
    }
}

/// Only once a request is gone can it be seen what took its place.
fn halt_unless_repeated(world: &mut World, entity: Entity, membership: Membership, dropped: &PathRequest) {
    let is_member = world.get::<Unit>(entity).and_then(Unit::membership) == Some(membership);
    let is_repeated =
        world.get::<PathRequest>(entity).is_some_and(|request| request.repeats(dropped) && !request.needs_job());
    if !is_repeated
        && let Ok(mut unit) = world.get_entity_mut(entity)
        && unit.contains::<Lingering>()
    {
        unit.remove::<Lingering>();
    }
    if is_member
        && !is_repeated
        && let Some(mut crowd) = world.get_mut::<MapCrowd>(membership.nav_world)
    {
        crowd.halt(membership.walker);
    }
}

pub(super) fn halt(on: On<Halt>, mut commands: Commands) {
    if let Ok(mut unit) = commands.get_entity(on.entity) {
        unit.try_remove::<PathRequest>();
    }
}

pub(super) fn drop_mover(on: On<Remove, Mover>, mut commands: Commands) {
    commands.entity(on.entity).try_remove::<PathRequest>();
}

pub(super) fn drop_map(
    on: On<Remove, (NavGrid, NavChunks)>,
    chunks: Query<(), (With<NavChunk>, Allow<Disabled>)>,
    units: Query<(Entity, &Unit, &RequestRecord), With<PathRequest>>,
    mut commands: Commands,
) {
    if chunks.contains(on.entity) {
        return;
    }
    // Another observer may have taken them out of their crowd already.
    let mut bereft: Vec<_> = units.iter().filter(|(_, unit, _)| unit.last_map() == Some(on.entity)).collect();
    bereft.sort_by_key(|(_, _, record)| record.walker());
    for (entity, _, record) in bereft {
        commands.queue(fail(entity, record, PathError::MapRemoved));
    }
}
