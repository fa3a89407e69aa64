//! Shows on their units what a crowd's walkers have done.

use super::{
    smoothing::Moving,
    state::{Traffic, Unit},
    track::{Track, is_worth_a_scan},
};
use crate::NavState;
use bevy::{ecs::system::SystemParam, prelude::*};
use wayline::crowd::WalkerState;

type Shown = (Entity, &'static mut Track, &'static mut Transform, &'static mut NavState);

#[derive(SystemParam)]
pub(super) struct Stage<'w, 's> {
    movers: Query<'w, 's, (&'static Unit, Shown)>,
    moving: Option<ResMut<'w, Moving>>,
    /// By walker index, where the walker last stood in a list of changes.
    places: Local<'s, Vec<u32>>,
}

impl Stage<'_, '_> {
    pub(super) fn show(&mut self, map: Entity, traffic: &Traffic) {
        let (Self { movers, moving, places }, changed) = (self, traffic.crowd.changed());
        let mut moved = moving.as_mut().map(|moving| &mut moving.units);
        if !is_worth_a_scan(changed.len(), movers.iter().len()) {
            for (walker, state) in changed {
                if let Some((_, mover)) = traffic.entity(*walker).and_then(|entity| movers.get_mut(entity).ok()) {
                    show(mover, state, &mut moved);
                }
            }
            return;
        }
        for ((walker, _), place) in changed.iter().zip(0..) {
            if places.len() <= walker.index() {
                places.resize(walker.index() + 1, 0);
            }
            places[walker.index()] = place;
        }
        movers.iter_mut().for_each(|(unit, mover)| {
            if let Some(tie) = unit.tie.as_ref().filter(|tie| tie.map == map)
                && let Some((walker, state)) = places.get(tie.walker.index()).and_then(|&at| changed.get(at as usize))
                && *walker == tie.walker
            {
                show(mover, state, &mut moved);
            }
        });
    }

    pub(super) fn forget_move(&mut self, unit: Entity) {
        if let Ok((_, (_, mut track, ..))) = self.movers.get_mut(unit) {
            track.forget_move();
        }
    }
}

#[inline(always)]
fn show(
    (entity, mut track, mut transform, mut shown): (Entity, Mut<Track>, Mut<Transform>, Mut<NavState>),
    state: &WalkerState,
    moved: &mut Option<&mut Vec<Entity>>,
) {
    let track = track.bypass_change_detection();
    // A teleport by another unit's observer stands, and is taken up on the next tick.
    if track.was_moved_by_game(&transform) {
        return;
    }
    if track.position != state.position {
        if let Some(moved) = moved.as_mut().filter(|_| !track.has_moved()) {
            moved.push(entity);
        }
        track.move_to(state.position);
        track.show(&mut transform);
    }
    track.describe(*state, &mut shown);
}
