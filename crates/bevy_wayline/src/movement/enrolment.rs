//! Brings each changed unit's walker into line with its components.

use super::{
    changes::world_to_parent,
    settings::{Areas, Profiles, Settings},
    tick::LastSubstep,
};
use crate::{
    dispatch::fail,
    maps::{Flattened, MapCell, MapFinder, MapNews, NavFrame, NavWorldGrid, grid_mut},
    requests::{Halt, RequestRecord},
    schedule::SameThread,
    units::{Blocs, Crowds, Inbox, Mover, Track, Unit, UnitFrame},
};
use bevy::{
    ecs::{
        entity_disabling::Disabled,
        system::{SystemChangeTick, SystemParam},
    },
    prelude::*,
};
use wayline::{PathError, crowd::Driver};

/// A change of parent that moves a unit by less than this many cells is rounding.
const ROUNDING: f32 = 1e-3;

pub(super) fn enrol_units(mut enrolment: Enrolment, _: SameThread) {
    enrolment.profiles.begin_substep();
    enrolment.inbox.close_batch();
    for at in 0..enrolment.inbox.batch().len() {
        enrolment.enrol(enrolment.inbox.batch()[at]);
    }
    *enrolment.news = MapNews::default();
}

/// Applies teleports and changes of speed that observers made in the middle of a tick. New requests wait for the next.
pub(super) fn follow_observers(
    substep: Res<LastSubstep>,
    movers: Query<Ref<Mover>>,
    now: SystemChangeTick,
    mut enrolment: Enrolment,
) {
    enrolment.profiles.begin_substep();
    for &entity in substep.observed() {
        let Ok((unit, frame, track)) = enrolment.units.get(entity) else { continue };

        let was_moved =
            || enrolment.nodes.get(entity).is_ok_and(|(transform, _)| track.was_moved_by_game(frame, transform));
        let was_retuned =
            movers.get(entity).is_ok_and(|mover| mover.last_changed().is_newer_than(substep.planned(), now.this_run()));
        if unit.map().is_some() && (was_retuned || was_moved()) {
            enrolment.enrol(entity);
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Enrolment<'w, 's> {
    units: Query<'w, 's, (&'static mut Unit, &'static mut UnitFrame, &'static mut Track)>,
    settings: Query<'w, 's, Settings>,
    records: Query<'w, 's, &'static RequestRecord>,
    nodes: Query<'w, 's, (&'static mut Transform, Option<&'static ChildOf>), Allow<Disabled>>,
    frames: Query<'w, 's, (&'static NavFrame, Has<Flattened>)>,
    news: ResMut<'w, MapNews>,
    maps: MapFinder<'w, 's>,
    crowds: Crowds<'w, 's>,
    grids: Query<'w, 's, NavWorldGrid>,
    profiles: Profiles<'w, 's>,
    areas: Areas<'w, 's>,
    blocs: Res<'w, Blocs>,
    inbox: ResMut<'w, Inbox>,
    commands: Commands<'w, 's>,
}

impl Enrolment<'_, '_> {
    fn enrol(&mut self, entity: Entity) {
        let Some((map, nav_world)) = self.choose_map(entity) else { return };
        let Err(reason) = self.place(entity, map, nav_world).and_then(|momentum| self.apply_settings(entity, momentum))
        else {
            return self.inbox.stop_waiting(entity);
        };
        if let Ok((mut unit, ..)) = self.units.get_mut(entity) {
            unit.leave(&mut self.crowds);
        }
        if matches!(reason, PathError::InvalidRadius | PathError::InvalidAcceleration | PathError::InvalidTurnRate) {
            warn!("the Steering on {entity} cannot be used: {reason}");
        }
        self.inbox.wait_for_map(entity);
        if let Ok(record) = self.records.get(entity) {
            self.commands.queue(fail(entity, record, reason));
        }
    }

    /// The map that the unit belongs on, if any, and that map's navigation world. It leaves any other.
    fn choose_map(&mut self, entity: Entity) -> Option<(Entity, Entity)> {
        let (mut unit, ..) = self.units.get_mut(entity).ok()?;
        let needs_walker = self.settings.get(entity).ok()?.needs_walker();
        let last_map = unit.last_map().filter(|&map| self.maps.is_map(map) || self.maps.is_disabled(map));
        let map = self.maps.named_by(entity).or(last_map).or_else(|| self.maps.implied_for(entity));
        let nav_world = map
            .and_then(|map| self.maps.nav_world_of(map))
            .filter(|&nav_world| needs_walker && self.crowds.contains(nav_world));
        let chosen = map.zip(nav_world);
        if unit.map().zip(unit.nav_world()) != chosen {
            unit.leave(&mut self.crowds);
        }
        if needs_walker && chosen.is_none() {
            self.inbox.wait_for_map(entity);
        }
        chosen
    }

    /// Adds the unit's walker, or gives it the unit's traits and position. Returns the velocity that a new one goes on
    /// with.
    fn place(&mut self, entity: Entity, map: Entity, nav_world: Entity) -> Result<Option<Vec2>, PathError> {
        let Ok((frame, is_flattened)) = self.frames.get(map) else { return Ok(None) };
        let Ok((_, child_of)) = self.nodes.get(entity) else { return Ok(None) };
        let layout = match child_of {
            Some(_) => frame.layout.transformed(world_to_parent(child_of, |entity| self.nodes.get(entity).ok())),
            None => frame.layout,
        };
        let has_flat_parent = child_of.is_some() && frame.layout.has_area() && !layout.has_area();
        let Ok((mut transform, _)) = self.nodes.get_mut(entity) else { return Ok(None) };
        let Ok((mut unit, mut own_frame, mut track)) = self.units.get_mut(entity) else { return Ok(None) };
        let Ok(settings) = self.settings.get(entity) else { return Ok(None) };
        let Ok(mut crowd) = self.crowds.get_mut(nav_world) else { return Ok(None) };
        if is_flattened || has_flat_parent {
            // Nobody can tell where it is until the scale comes back.
            self.inbox.push(entity);
            return Ok(None);
        }
        let was_moved = track.was_moved_by_game(&own_frame, &transform);
        let access = settings.access(&self.areas);
        if unit.access != access {
            unit.access = access;
        }
        let rides_with_map =
            unit.membership().is_some() && self.news.moved.contains(&map) && settings.is_mover() && !was_moved;
        let offset = match self.grids.get(nav_world) {
            Ok((Some(_), _)) if rides_with_map => own_frame.offset(),
            Ok((Some(atlas), _)) => {
                let cell = NavFrame { layout, ..*frame }
                    .cell_on_or_off(transform.translation)
                    .ok_or(PathError::NonFinitePoint)?;
                atlas.cell(MapCell::new(map, cell).on_floor()).ok_or(PathError::StartOutside)?.as_ivec2() - cell
            }
            _ => IVec2::ZERO,
        };
        let new_frame = UnitFrame::new(layout, frame.tiling, offset);
        let old_frame = std::mem::replace(&mut *own_frame, new_frame);
        let position = new_frame.layout().axes(transform.translation);
        let Some(membership) = unit.membership() else {
            let momentum =
                unit.take_momentum().filter(|_| !was_moved && unit.last_map() == Some(map) && old_frame.is_for(layout));
            let position = momentum.map_or(position, |_| track.position() + new_frame.shift_from(&old_frame));
            *track = Track::at(&new_frame, transform.translation, position, settings.driver());
            unit.join(map, nav_world, crowd.add_unit(entity, position, settings.traits(&self.blocs))?);
            return Ok(momentum);
        };
        crowd.set_traits(membership.walker, settings.traits(&self.blocs));
        let is_reframed = new_frame.layout() != old_frame.layout();
        let is_ours = settings.driver() == Driver::Crowd;
        track.set_driver(settings.driver());
        if is_ours && is_reframed && (rides_with_map || position.abs_diff_eq(track.position(), ROUNDING)) {
            track.reframe(&new_frame);
            track.show(&new_frame, &mut transform);
        } else if is_reframed || was_moved {
            *track = Track::new(&new_frame, transform.translation, settings.driver());
            if settings.is_tracked() {
                crowd.track(membership.walker, position)?;
            }
        }
        Ok(None)
    }

    /// Gives the walker the unit's profile and way of moving.
    fn apply_settings(&mut self, entity: Entity, momentum: Option<Vec2>) -> Result<(), PathError> {
        let Some((membership, frame)) =
            self.units.get(entity).ok().and_then(|(unit, frame, _)| Some((unit.membership()?, frame)))
        else {
            return Ok(());
        };
        let Ok(mut nav_world) = self.grids.get_mut(membership.nav_world) else { return Ok(()) };
        let Some(grid) = grid_mut(&mut nav_world) else { return Ok(()) };
        let Ok(mut crowd) = self.crowds.get_mut(membership.nav_world) else { return Ok(()) };
        let Ok(settings) = self.settings.get(entity) else { return Ok(()) };
        self.profiles.admit(grid, &settings.shared_profile(grid)?)?;
        crowd.set_steering(grid, membership.walker, &settings.profile(grid, &self.areas), settings.steering())?;
        if let Some(velocity) = momentum {
            crowd.carry_on(grid, membership.walker, velocity);
            // One on cells, or one that has never moved, has no heading to keep.
            _ = crowd.set_heading(membership.walker, frame.layout().axes_of_offset(settings.heading()));
        }
        if let Err(reason) = settings.traits(&self.blocs).check_mass() {
            warn!("the NavMass on {entity} cannot be used: {reason}");
        }
        let direction = frame.layout().axes_of_offset(settings.direction());
        let throttle = settings.direction().reject_from_normalized(frame.layout().normal()).length();
        match crowd.steer(membership.walker, direction, throttle) {
            Err(reason) => warn!("the DirectControl on {entity} cannot be used: {reason}"),
            Ok(()) if direction != Vec2::ZERO && settings.has_plans() => self.commands.trigger(Halt { entity }),
            Ok(()) => {}
        }
        Ok(())
    }
}
