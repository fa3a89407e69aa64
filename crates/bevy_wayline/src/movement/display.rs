//! Shows on their units what a crowd's walkers have done.

use crate::{
    maps::MapCrowd,
    requests::RequestRecord,
    schedule::SameThread,
    units::{Inbox, MovedUnits, NavState, Reckoning, Row, Shown, Unit, UnitFrame, is_worth_a_scan, scan},
};
use bevy::{ecs::system::SystemParam, prelude::*};
use wayline::crowd::{Activity, Driver, WalkerState};

pub(super) fn describe_changed_units(
    inbox: Res<Inbox>,
    mut units: Query<(&Unit, &UnitFrame, &mut Reckoning, &mut NavState, Option<&RequestRecord>)>,
    crowds: Query<&MapCrowd>,
    _: SameThread,
) {
    let mut changed = units.iter_many_mut(inbox.batch());
    while let Some((unit, frame, mut reckoning, mut shown, record)) = changed.fetch_next() {
        let mut described = *shown;
        let state =
            unit.membership().and_then(|membership| crowds.get(membership.nav_world).ok()?.state(membership.walker));
        *reckoning = Reckoning(unit.nav_world().zip(state.and_then(|state| state.reckoning)));
        match state {
            Some(state) => described.describe(frame, &state),
            None if record.is_some_and(RequestRecord::is_open) => {
                described = NavState { activity: Activity::Planning, ..default() };
            }
            None => described = NavState::default(),
        }
        shown.set_if_neq(described);
    }
}

const UNCHANGED: u32 = u32::MAX;

/// By walker index, where the walker stands in the list of changes that is being shown.
#[derive(Resource, Default)]
pub(super) struct ChangeIndex(Vec<u32>);

#[derive(SystemParam)]
pub(super) struct Display<'w, 's> {
    movers: Query<'w, 's, Shown>,
    moved: Option<ResMut<'w, MovedUnits>>,
    index: ResMut<'w, ChangeIndex>,
}

impl Display<'_, '_> {
    /// Besides the crowd's changes, so many walkers have `reckoned`.
    pub(super) fn show(&mut self, nav_world: Entity, crowd: &MapCrowd, reckoned: usize) {
        let all = self.movers.count();
        if is_worth_a_scan(crowd.changed().len(), all) {
            return self.scan_for_changes(nav_world, crowd, reckoned);
        }
        for (walker, state) in crowd.changed() {
            self.look_up(crowd.entity(*walker), |unit| show_state(unit, nav_world, state));
        }
        if is_worth_a_scan(reckoned, all) {
            scan(
                &mut self.movers,
                #[inline(always)]
                |mut unit| show_reckoning(&mut unit, nav_world, crowd),
            );
            self.moved.iter_mut().for_each(|moved| moved.stop_listing());
        } else if reckoned > 0 {
            crowd
                .reckoning()
                .for_each(|walker| self.look_up(crowd.entity(walker), |unit| show_reckoning(unit, nav_world, crowd)));
        }
    }

    fn look_up(&mut self, entity: Option<Entity>, show: impl FnOnce(&mut Row)) {
        let Some((entity, unit)) = entity.and_then(|entity| Some((entity, self.movers.get_mut(entity).ok()?))) else {
            return;
        };
        let mut unit = Row::new(unit);
        let had_moved = unit.track.has_moved();
        show(&mut unit);
        if let Some(moved) = self.moved.as_mut().filter(|_| !had_moved && unit.track.has_moved()) {
            moved.push(entity);
        }
    }

    /// One scan shows the changes and those that have `reckoned`.
    fn scan_for_changes(&mut self, nav_world: Entity, crowd: &MapCrowd, reckoned: usize) {
        let (changed, index) = (crowd.changed(), &mut self.index.0);
        for ((walker, _), place) in changed.iter().zip(0..) {
            if index.len() <= walker.index() {
                index.resize(walker.index() + 1, UNCHANGED);
            }
            index[walker.index()] = place;
        }
        let places = &index[..];
        scan(
            &mut self.movers,
            #[inline(always)]
            |mut unit| {
                if let Some(own) = unit.unit.membership().filter(|own| own.nav_world == nav_world)
                    && let Some((walker, state)) =
                        places.get(own.walker.index()).and_then(|&at| changed.get(at as usize))
                    && *walker == own.walker
                {
                    show_state(&mut unit, nav_world, state);
                }
                if reckoned > 0 {
                    show_reckoning(&mut unit, nav_world, crowd);
                }
            },
        );
        changed.iter().for_each(|(walker, _)| index[walker.index()] = UNCHANGED);
        self.moved.iter_mut().for_each(|moved| moved.stop_listing());
    }

    pub(super) fn forget_move(&mut self, unit: Entity) {
        if let Ok(unit) = self.movers.get_mut(unit) {
            Row::new(unit).track.forget_move();
        }
    }
}

#[inline(always)]
fn show_state(unit: &mut Row, nav_world: Entity, state: &WalkerState) {
    *unit.reckoning = Reckoning(state.reckoning.map(|reckoning| (nav_world, reckoning)));
    let frame = unit.frame;
    if let Some(shown) = show_position(unit, state.position) {
        shown.describe(frame, state);
    }
}

#[inline(always)]
fn show_reckoning(unit: &mut Row, nav_world: Entity, crowd: &MapCrowd) {
    if let Some((_, reckoning)) = unit.reckoning.0.as_ref().filter(|(own, _)| *own == nav_world) {
        let (sample, frame) = (crowd.sample(reckoning), unit.frame);
        if let Some(shown) = show_position(unit, sample.position) {
            shown.note_sample(frame, sample);
        }
    }
}

/// Returns the unit's state, if that is to be brought up to date too.
#[inline(always)]
fn show_position<'a>(
    Row { frame, track, transform, state, .. }: &'a mut Row,
    position: Vec2,
) -> Option<&'a mut NavState> {
    let (state, is_ours) = (state.as_mut()?, track.driver() == Driver::Crowd);
    // A teleport by another unit's observer stands, and is taken up on the next tick.
    if is_ours && track.was_moved_by_game(frame, transform) {
        return None;
    }
    if is_ours && track.position() != position {
        track.move_to(position);
        track.show(frame, transform);
    }
    Some(state)
}
