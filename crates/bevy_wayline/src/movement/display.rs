//! Shows on their units what a crowd's walkers have done.

use crate::{
    maps::MapCrowd,
    requests::RequestRecord,
    schedule::SameThread,
    units::{Inbox, MovedUnits, NavState, Track, Unit, is_worth_a_scan},
};
use bevy::{ecs::system::SystemParam, prelude::*};
use wayline::crowd::{Activity, Driver, WalkerState};

pub(super) fn describe_changed_units(
    inbox: Res<Inbox>,
    mut units: Query<(&Unit, &mut Track, &mut NavState, Option<&RequestRecord>)>,
    crowds: Query<&MapCrowd>,
    _: SameThread,
) {
    let mut changed = units.iter_many_mut(inbox.batch());
    while let Some((unit, mut track, mut shown, record)) = changed.fetch_next() {
        let mut described = *shown;
        match unit.membership().and_then(|membership| crowds.get(membership.map).ok()?.state(membership.walker)) {
            Some(state) => track.describe(state, &mut described),
            None if record.is_some_and(RequestRecord::is_open) => {
                described = NavState { activity: Activity::Planning, ..default() };
            }
            None => described = NavState::default(),
        }
        shown.set_if_neq(described);
    }
}

/// By walker index, where the walker last stood in a list of changes.
#[derive(Resource, Default)]
pub(super) struct ChangeIndex(Vec<u32>);

type Shown = (Entity, &'static mut Track, &'static mut Transform, &'static mut NavState);

#[derive(SystemParam)]
pub(super) struct Display<'w, 's> {
    movers: Query<'w, 's, (&'static Unit, Shown)>,
    moved: Option<ResMut<'w, MovedUnits>>,
    index: ResMut<'w, ChangeIndex>,
}

impl Display<'_, '_> {
    pub(super) fn show(&mut self, map: Entity, crowd: &MapCrowd) {
        let changed = crowd.changed();
        let mut moved = self.moved.as_deref_mut();
        if !is_worth_a_scan(changed.len(), self.movers.iter().len()) {
            for (walker, state) in changed {
                if let Some((_, mover)) = crowd.entity(*walker).and_then(|entity| self.movers.get_mut(entity).ok()) {
                    show(mover, state, &mut moved);
                }
            }
            return;
        }
        let index = &mut self.index.0;
        for ((walker, _), place) in changed.iter().zip(0..) {
            if index.len() <= walker.index() {
                index.resize(walker.index() + 1, 0);
            }
            index[walker.index()] = place;
        }
        self.movers.iter_mut().for_each(|(unit, mover)| {
            if let Some(own) = unit.membership().filter(|membership| membership.map == map)
                && let Some((walker, state)) = index.get(own.walker.index()).and_then(|&at| changed.get(at as usize))
                && *walker == own.walker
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
    moved: &mut Option<&mut MovedUnits>,
) {
    let track = track.bypass_change_detection();
    let is_ours = track.driver() == Driver::Crowd;
    // A teleport by another unit's observer stands, and is taken up on the next tick.
    if is_ours && track.was_moved_by_game(&transform) {
        return;
    }
    if is_ours && track.position() != state.position {
        if let Some(moved) = moved.as_mut().filter(|_| !track.has_moved()) {
            moved.push(entity);
        }
        track.move_to(state.position);
        track.show(&mut transform);
    }
    track.describe(*state, &mut shown);
}
