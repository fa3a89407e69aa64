//! Notices what a game has changed in place: grids, transforms and speeds.

use super::{
    smoothing::Moving,
    state::{Inbox, Traffic, Unit},
    track::Track,
};
use crate::{Mover, NavFrame, NavGrid, NavProfile, NavTeam};
use bevy::{math::Affine3A, prelude::*};

pub(crate) fn follow_maps(
    maps: Query<(Entity, &NavGrid, Ref<NavFrame>)>,
    mut traffic: Query<&mut Traffic>,
    mut units: Query<&mut Unit>,
    mut inbox: ResMut<Inbox>,
    mut commands: Commands,
) {
    for (map, grid, frame) in &maps {
        let Ok(current) = traffic.get(map) else {
            commands.entity(map).try_insert(Traffic::new(grid));
            inbox.retry_waiting();
            continue;
        };
        let is_replaced = !current.crowd.is_for(grid);
        if !is_replaced && !frame.is_changed() {
            continue;
        }
        let entities: Vec<Entity> = current.entities().collect();
        if is_replaced {
            let mut linked = units.iter_many_mut(&entities);
            while let Some(mut unit) = linked.fetch_next() {
                unit.untie(&mut traffic);
            }
            commands.entity(map).try_insert(Traffic::new(grid));
        }
        inbox.units.extend(entities);
        // Units that were off the map may now be on it.
        inbox.retry_waiting();
    }
}

pub(crate) fn follow_units(
    moved: Query<(Entity, &Unit, &Track, Ref<Transform>), Changed<Transform>>,
    moving: Option<Res<Moving>>,
    changed: Query<Entity, (With<Unit>, Or<(Changed<Mover>, Changed<NavTeam>, Changed<NavProfile>)>)>,
    children: Query<(Entity, &Unit, &Track, &ChildOf)>,
    nodes: Query<(&Transform, Option<&ChildOf>)>,
    units: Query<&Unit>,
    frames: Query<&NavFrame>,
    mut inbox: ResMut<Inbox>,
) {
    let first = inbox.units.len();
    let restored = moving.map(|moving| moving.restored);
    moved.iter().for_each(|(entity, unit, track, transform)| {
        if Some(transform.last_changed()) != restored && (track.was_moved_by_game(&transform) || unit.tie.is_none()) {
            inbox.units.push(entity);
        }
    });
    inbox.units.extend(&changed);
    // Siblings mostly come in runs, so the last answer is kept.
    let mut last = None;
    for (entity, unit, track, child_of) in &children {
        let Some(tie) = &unit.tie else { continue };
        let key = (child_of.parent(), tie.map);
        if last.is_none_or(|(known, _)| known != key) {
            let into_parent = world_to_parent(Some(child_of), |entity| nodes.get(entity).ok());
            last = frames.get(tie.map).ok().map(|frame| (key, frame.layout.transformed(into_parent)));
        }
        if last.is_some_and(|(_, layout)| layout != track.layout) {
            inbox.units.push(entity);
        }
    }
    // Queries run in an order that depends on unrelated components.
    inbox.units[first..].sort_by_cached_key(|&entity| units.get(entity).ok().and_then(|unit| Some(unit.tie?.walker)));
}

pub(super) fn world_to_parent<'a>(
    child_of: Option<&ChildOf>,
    node: impl Fn(Entity) -> Option<(&'a Transform, Option<&'a ChildOf>)>,
) -> Affine3A {
    let ancestors = std::iter::successors(child_of.and_then(|child_of| node(child_of.parent())), |(_, above)| {
        node((*above)?.parent())
    });
    ancestors
        .map(|(transform, _)| transform.compute_affine())
        .reduce(|inner, outer| outer * inner)
        .map_or(Affine3A::IDENTITY, |affine| affine.inverse())
}
