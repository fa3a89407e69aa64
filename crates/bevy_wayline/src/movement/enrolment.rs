//! Brings each changed unit's walker into line with its components.

use super::{changes::world_to_parent, tick::LastRound};
use crate::{
    maps::{Flattened, MapCrowd, NavFrame, NavGrid, OnMap},
    requests::{PathRequest, RequestRecord, fail},
    schedule::SameThread,
    units::{
        AnyAngle, Crowds, DesiredVelocity, HoldGround, Inbox, Mover, NavProfile, NavTeam, Solid, Steering, Track, Unit,
        UnitFrame,
    },
};
use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use std::collections::BTreeSet;
use wayline::{
    Grid, PathError, Profile,
    crowd::{self, Body, Driver, Gait, Team, Traits},
};

/// A change of parent that moves a unit by less than this many cells is rounding.
const ROUNDING: f32 = 1e-3;

pub(super) fn enrol_units(mut enrolment: Enrolment, _: SameThread) {
    *enrolment.profiles.in_use = None;
    enrolment.inbox.close_batch();
    for at in 0..enrolment.inbox.batch().len() {
        enrolment.enrol(enrolment.inbox.batch()[at]);
    }
}

/// Applies teleports and changes of speed that observers made in the middle of a tick. New requests wait for the next.
pub(super) fn follow_observers(round: Res<LastRound>, retuned: Query<(), Changed<Mover>>, mut enrolment: Enrolment) {
    *enrolment.profiles.in_use = None;
    for &entity in round.observed() {
        let Ok((unit, frame, track)) = enrolment.units.get(entity) else { continue };
        let was_moved =
            || enrolment.nodes.get(entity).is_ok_and(|(transform, _)| track.was_moved_by_game(frame, transform));
        if unit.map().is_some() && (retuned.contains(entity) || was_moved()) {
            enrolment.enrol(entity);
        }
    }
}

/// What a game has put on a unit.
#[derive(QueryData)]
struct Settings {
    mover: Option<&'static Mover>,
    is_solid: Has<Solid>,
    holds_ground: Has<HoldGround>,
    is_any_angle: Has<AnyAngle>,
    steering: Option<&'static Steering>,
    is_driven: Has<DesiredVelocity>,
    has_request: Has<PathRequest>,
    team: Option<&'static NavTeam>,
    profile: Option<&'static NavProfile>,
    on_map: Option<&'static OnMap>,
}

impl SettingsItem<'_, '_> {
    fn traits(&self) -> Traits {
        let body = match (self.is_solid, self.holds_ground) {
            (false, _) => Body::Ghost,
            (true, false) => Body::Solid,
            (true, true) => Body::Firm,
        };
        self.mover
            .map_or(Traits::new(0.0), Mover::traits)
            .with_body(body)
            .with_gait(if self.is_any_angle { Gait::AnyAngle } else { Gait::CellByCell })
            .with_team(Team(self.team.map_or(0, |team| team.0)))
    }

    fn driver(&self) -> Driver {
        let is_moved_by_game = self.is_driven || (self.mover.is_none() && self.is_solid);
        if self.steering.is_some() && is_moved_by_game { Driver::Caller } else { Driver::Crowd }
    }

    fn steering(&self) -> Option<crowd::Steering> {
        self.steering.map(|steering| steering.for_crowd(self.driver()))
    }

    fn profile(&self) -> Profile {
        self.profile.map(|profile| profile.0.clone()).unwrap_or_default()
    }

    /// The profile that its routes are planned for.
    fn widened_profile(&self) -> Result<Profile, PathError> {
        self.steering().map_or(Ok(self.profile()), |steering| steering.widen(&self.profile()))
    }

    /// Otherwise the game steers it, and it gets a path from where it asked.
    fn is_tracked(&self) -> bool {
        self.mover.is_some() || self.is_solid
    }
}

#[derive(SystemParam)]
pub(super) struct Enrolment<'w, 's> {
    units: Query<'w, 's, (&'static mut Unit, &'static mut UnitFrame, &'static mut Track)>,
    settings: Query<'w, 's, Settings>,
    records: Query<'w, 's, &'static RequestRecord>,
    nodes: Query<'w, 's, (&'static mut Transform, Option<&'static ChildOf>)>,
    frames: Query<'w, 's, (Entity, Ref<'static, NavFrame>, Has<Flattened>), With<MapCrowd>>,
    crowds: Crowds<'w, 's>,
    grids: Query<'w, 's, &'static mut NavGrid>,
    profiles: Profiles<'w, 's>,
    inbox: ResMut<'w, Inbox>,
    commands: Commands<'w, 's>,
}

impl Enrolment<'_, '_> {
    fn enrol(&mut self, entity: Entity) {
        let Some(map) = self.choose_map(entity) else { return };
        let Err(reason) = self.place(entity, map).and_then(|()| self.fit_profile(entity)) else {
            return self.inbox.stop_waiting(entity);
        };
        if let Ok((mut unit, ..)) = self.units.get_mut(entity) {
            unit.leave(&mut self.crowds);
        }
        if matches!(reason, PathError::InvalidRadius | PathError::InvalidAcceleration) {
            warn!("the Steering on {entity} cannot be used: {reason}");
        }
        self.inbox.wait_for_map(entity);
        if let Ok(record) = self.records.get(entity) {
            self.commands.queue(fail(entity, record, reason));
        }
    }

    /// The map that the unit belongs on, if any. It leaves any other.
    fn choose_map(&mut self, entity: Entity) -> Option<Entity> {
        let (mut unit, ..) = self.units.get_mut(entity).ok()?;
        let settings = self.settings.get(entity).ok()?;
        let needs_walker = settings.is_tracked() || settings.has_request;
        let only_map = || self.frames.single().ok().map(|(map, ..)| map);
        let last_map = unit.last_map().filter(|&map| self.crowds.contains(map));
        let named = settings.on_map.map(|on_map| on_map.0);
        let map = named.or(last_map).or_else(only_map).filter(|&map| needs_walker && self.frames.contains(map));
        if unit.map() != map {
            unit.leave(&mut self.crowds);
        }
        if needs_walker && map.is_none() {
            self.inbox.wait_for_map(entity);
        }
        map
    }

    /// Adds the unit's walker, or gives it the unit's traits and position.
    fn place(&mut self, entity: Entity, map: Entity) -> Result<(), PathError> {
        let Ok((_, frame, is_flattened)) = self.frames.get(map) else { return Ok(()) };
        let Ok((_, child_of)) = self.nodes.get(entity) else { return Ok(()) };
        let layout = match child_of {
            Some(_) => frame.layout.transformed(world_to_parent(child_of, |entity| self.nodes.get(entity).ok())),
            None => frame.layout,
        };
        let has_flat_parent = child_of.is_some() && frame.layout.has_area() && !layout.has_area();
        let Ok((mut transform, _)) = self.nodes.get_mut(entity) else { return Ok(()) };
        let Ok((mut unit, mut own_frame, mut track)) = self.units.get_mut(entity) else { return Ok(()) };
        let Ok(settings) = self.settings.get(entity) else { return Ok(()) };
        let Ok(mut crowd) = self.crowds.get_mut(map) else { return Ok(()) };

        if is_flattened || has_flat_parent {
            // Nobody can tell where it is until the scale comes back.
            self.inbox.push(entity);
            return Ok(());
        }
        let position = layout.axes(transform.translation);
        let Some(membership) = unit.membership() else {
            *own_frame = UnitFrame::new(layout);
            *track = Track::new(&own_frame, transform.translation, settings.driver());
            unit.join(map, crowd.add_unit(entity, position, settings.traits())?);
            return Ok(());
        };
        crowd.set_traits(membership.walker, settings.traits());
        let was_moved = track.was_moved_by_game(&own_frame, &transform);
        let is_reframed = layout != own_frame.layout();
        if is_reframed {
            *own_frame = UnitFrame::new(layout);
        }
        let is_ours = settings.driver() == Driver::Crowd;
        track.set_driver(settings.driver());
        let rides_with_map = frame.is_changed() && settings.mover.is_some() && !was_moved;
        if is_ours && is_reframed && (rides_with_map || position.abs_diff_eq(track.position(), ROUNDING)) {
            track.reframe(&own_frame);
            track.show(&own_frame, &mut transform);
        } else if is_reframed || was_moved {
            *track = Track::new(&own_frame, transform.translation, settings.driver());
            if settings.is_tracked() {
                crowd.track(membership.walker, position)?;
            }
        }
        Ok(())
    }

    fn fit_profile(&mut self, entity: Entity) -> Result<(), PathError> {
        let Some(membership) = self.units.get(entity).ok().and_then(|(unit, ..)| unit.membership()) else {
            return Ok(());
        };
        let Ok(mut grid) = self.grids.get_mut(membership.map) else { return Ok(()) };
        let Ok(mut crowd) = self.crowds.get_mut(membership.map) else { return Ok(()) };
        let Ok(settings) = self.settings.get(entity) else { return Ok(()) };
        let grid = grid.bypass_change_detection();
        self.profiles.admit(grid, &settings.widened_profile()?)?;
        crowd.set_steering(grid, membership.walker, &settings.profile(), settings.steering())
    }
}

#[derive(SystemParam)]
struct Profiles<'w, 's> {
    of_units: Query<'w, 's, Settings, Or<(With<NavProfile>, With<Steering>)>>,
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
        let in_use =
            self.in_use.get_or_insert_with(|| self.of_units.iter().flat_map(|own| own.widened_profile()).collect());
        grid.retain_profiles(|profile| in_use.contains(profile));
        grid.keep_tables_for(profile)
    }
}
