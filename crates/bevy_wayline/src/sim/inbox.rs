//! Brings each changed unit's walker into line with its components.

use super::{
    state::{Errand, GroupId, Inbox, Tie, Traffic, Unit, UnitTraits},
    sync::world_to_parent,
    track::Track,
};
use crate::{Goal, Mover, NavFrame, NavGrid, NavProfile, NavState, OnMap, PathRequest};
use bevy::{ecs::system::SystemParam, prelude::*};
use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};
use wayline::{
    Grid, PathError, PathQuery, Profile,
    crowd::{Activity, WalkerId},
};

/// A request that has had no map for this long looks like a mistake.
const LONG_WAIT: Duration = Duration::from_secs(5);
/// A change of parent that moves a unit by less than this many cells is rounding.
const ROUNDING: f32 = 1e-3;

type Groups = BTreeMap<(GroupId, Entity), (PathQuery, Vec<WalkerId>)>;

#[derive(SystemParam)]
pub(crate) struct Enrolment<'w, 's> {
    units: Query<'w, 's, (&'static mut Unit, &'static mut Track)>,
    states: Query<'w, 's, &'static mut NavState>,
    wishes: Query<'w, 's, (UnitTraits, Option<&'static PathRequest>, Option<&'static OnMap>)>,
    nodes: Query<'w, 's, (&'static mut Transform, Option<&'static ChildOf>)>,
    frames: Query<'w, 's, (Entity, Ref<'static, NavFrame>), With<Traffic>>,
    traffic: Query<'w, 's, &'static mut Traffic>,
    grids: Query<'w, 's, &'static mut NavGrid>,
    profiles: Profiles<'w, 's>,
    inbox: ResMut<'w, Inbox>,
    commands: Commands<'w, 's>,
}

#[derive(SystemParam)]
struct Profiles<'w, 's> {
    worn: Query<'w, 's, &'static NavProfile>,
    /// Listed at most once a tick, when a grid is full.
    in_use: Local<'s, Option<BTreeSet<Profile>>>,
}

impl Profiles<'_, '_> {
    /// Has a grid serve a profile, if need be in place of those that no unit has any more.
    fn admit(&mut self, grid: &mut Grid, profile: &Profile) -> Result<(), PathError> {
        let admitted = grid.keep_tables_for(profile);
        if admitted != Err(PathError::TooManyProfiles) {
            return admitted;
        }
        let in_use = self.in_use.get_or_insert_with(|| self.worn.iter().map(|worn| worn.0.clone()).collect());
        grid.retain_profiles(|profile| in_use.contains(profile));
        grid.keep_tables_for(profile)
    }
}

pub(crate) fn read_inbox(mut enrolment: Enrolment, time: Res<Time>) {
    let mut groups = Groups::new();
    *enrolment.profiles.in_use = None;
    for entity in std::mem::take(&mut enrolment.inbox.units) {
        if enrolment.place(entity) {
            enrolment.send(entity, &mut groups);
        }
        enrolment.refresh_state(entity);
    }
    for ((_, map), (query, walkers)) in groups {
        if let Ok(mut traffic) = enrolment.traffic.get_mut(map) {
            traffic.crowd.send_group(walkers, query);
        }
    }
    enrolment.warn_of_long_waits(time.delta());
}

/// Applies teleports and changes of speed that observers made in the middle of a tick. New requests wait for the next.
pub(super) fn look_again(
    InRef(entities): InRef<[Entity]>,
    retuned: Query<(), Changed<Mover>>,
    mut enrolment: Enrolment,
) {
    for &entity in entities {
        if (retuned.contains(entity) || enrolment.was_moved_by_game(entity))
            && enrolment.units.get(entity).is_ok_and(|(unit, _)| unit.tie.is_some())
        {
            enrolment.place(entity);
        }
    }
}

impl Enrolment<'_, '_> {
    fn was_moved_by_game(&self, entity: Entity) -> bool {
        let both = self.units.get(entity).ok().zip(self.nodes.get(entity).ok());
        both.is_some_and(|((_, track), (transform, _))| track.was_moved_by_game(transform))
    }

    /// Returns whether the unit has a walker.
    fn place(&mut self, entity: Entity) -> bool {
        let (Ok((mut unit, mut track)), Ok((wish, request, on_map))) =
            (self.units.get_mut(entity), self.wishes.get(entity))
        else {
            return false;
        };
        let is_needed = wish.mover.is_some() || wish.is_solid || request.is_some();
        let only_map = || self.frames.single().ok().map(|(map, _)| map);
        let map = on_map.map(|on_map| on_map.0).or(unit.tie.map(|tie| tie.map)).or_else(only_map);
        let map = map.filter(|_| is_needed).and_then(|map| self.frames.get(map).ok());
        if unit.tie.map(|tie| tie.map) != map.as_ref().map(|(map, _)| *map) {
            unit.untie(&mut self.traffic);
        }
        let (Some((map, frame)), Ok((_, child_of))) = (map, self.nodes.get(entity)) else {
            self.inbox.waiting.extend(is_needed.then_some(entity));
            return false;
        };
        let layout = frame.layout.transformed(world_to_parent(child_of, |entity| self.nodes.get(entity).ok()));
        let (Ok(mut traffic), Ok((mut transform, _))) = (self.traffic.get_mut(map), self.nodes.get_mut(entity)) else {
            return false;
        };
        let position = layout.axes(transform.translation);
        let mut placed = Ok(());
        if let Some(Tie { walker, .. }) = unit.tie {
            traffic.crowd.set_traits(walker, wish.traits());
            let (was_moved, is_reframed) = (track.was_moved_by_game(&transform), layout != track.layout);
            let rides = frame.is_changed() && wish.mover.is_some() && !was_moved;
            if is_reframed && (rides || position.abs_diff_eq(track.position, ROUNDING)) {
                track.reframe(layout);
                track.show(&mut transform);
            } else if is_reframed || was_moved {
                *track = Track::new(layout, transform.translation);
                // A unit that the game steers itself gets a path from where it asked.
                if wish.mover.is_some() || wish.is_solid {
                    placed = traffic.crowd.teleport(walker, position);
                }
            }
        } else {
            *track = Track::new(layout, transform.translation);
            placed = traffic.crowd.add(position, wish.traits()).map(|walker| {
                traffic.register(walker, entity);
                unit.tie = Some(Tie { map, walker });
            });
        }
        if let (Ok(()), Some(tie), Ok(mut grid)) = (&placed, unit.tie, self.grids.get_mut(map)) {
            let (grid, plain) = (grid.bypass_change_detection(), Profile::default());
            let profile = wish.profile.map_or(&plain, |profile| &profile.0);
            placed =
                self.profiles.admit(grid, profile).and_then(|()| traffic.crowd.set_profile(grid, tie.walker, profile));
        }
        if let Err(reason) = placed {
            unit.untie(&mut self.traffic);
            self.inbox.waiting.insert(entity);
            self.commands.queue(unit.order(entity).fail(reason));
        } else if !self.inbox.waiting.is_empty() {
            self.inbox.waiting.swap_remove(&entity);
        }
        unit.tie.is_some()
    }

    fn send(&mut self, entity: Entity, groups: &mut Groups) {
        let (Ok((mut unit, _)), Ok((_, Some(request), _))) = (self.units.get_mut(entity), self.wishes.get(entity))
        else {
            return;
        };
        let (Errand::Unsent, Some(tie)) = (unit.errand, unit.tie) else { return };
        let (Ok((_, frame)), Ok(mut traffic)) = (self.frames.get(tie.map), self.traffic.get_mut(tie.map)) else {
            return;
        };
        let query = match (&unit.pursuit, request.goal()) {
            (Some(pursuit), _) => request.query(&frame, &pursuit.cells),
            (None, Goal::Entity(_)) => return,
            (None, _) => request.query(&frame, &[]),
        };
        unit.errand = Errand::Sent;
        match (query, unit.group.filter(|_| unit.pursuit.is_none())) {
            (Err(reason), _) => self.commands.queue(unit.order(entity).fail(reason)),
            (Ok(query), None) => match request.given.clone() {
                Some(route) => traffic.crowd.send_along(tie.walker, route),
                None => traffic.crowd.send(tie.walker, query),
            },
            (Ok(query), Some(group)) => {
                groups.entry((group, tie.map)).or_insert((query, Vec::new())).1.push(tie.walker)
            }
        }
    }

    fn refresh_state(&mut self, entity: Entity) {
        let (Ok((unit, mut track)), Ok(mut shown)) = (self.units.get_mut(entity), self.states.get_mut(entity)) else {
            return;
        };
        let mut described = *shown;
        match unit.tie.and_then(|tie| self.traffic.get(tie.map).ok()?.crowd.state(tie.walker)) {
            Some(state) => track.describe(state, &mut described),
            None => {
                let activity = if unit.errand == Errand::None { Activity::Idle } else { Activity::Planning };
                described = NavState { activity, ..default() };
            }
        }
        shown.set_if_neq(described);
    }

    fn warn_of_long_waits(&mut self, delta: Duration) {
        let before = self.inbox.waited;
        if before >= LONG_WAIT {
            return;
        }
        let has_request =
            |&&entity: &&Entity| self.units.get(entity).is_ok_and(|(unit, _)| unit.errand != Errand::None);
        let stuck = self.inbox.waiting.iter().find(has_request).copied();
        self.inbox.waited = if stuck.is_some() { before + delta } else { Duration::ZERO };
        if let Some(unit) = stuck.filter(|_| self.inbox.waited >= LONG_WAIT) {
            let advice =
                match (self.wishes.get(unit).ok().and_then(|(_, _, on_map)| on_map), self.frames.iter().count()) {
                    (Some(_), _) => "its OnMap names an entity that has no NavGrid or TilemapNav",
                    (None, 0) => "spawn a NavGrid, or put TilemapNav on a tilemap",
                    (None, _) => "there are several maps, so give the unit an OnMap",
                };
            warn!("the PathRequest on {unit} is still waiting for a map: {advice}");
        }
    }
}
